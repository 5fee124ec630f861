//! Expressions: their syntax, their types, and their evaluation.
//!
//! A checked [`Expr`] has no names left in it, and every value is one 64-bit word.

mod chunk;
mod evaluate;
mod operator;
mod scalar;
mod tree;
mod value;

pub use chunk::CHUNK;
pub use evaluate::{Environment, Fault};
pub use operator::{Domain, Operator, Unary};
pub use scalar::Scalar;
pub use tree::{Element, Expr, Input, Place, Slot, Statistic};
pub use value::{FOREVER, Piece, Template, Type, format_duration};
