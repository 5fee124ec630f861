//! Expressions: their syntax, their types, and their evaluation.
//!
//! A checked [`Expr`] has no names left in it, and every value is one 64-bit word.

mod check;
mod chunk;
mod evaluate;
pub mod found_texts;
mod literal;
mod operator;
mod scalar;
mod status;
mod syntax;
mod tree;
mod value;
mod wide;

pub use check::{FUNCTIONS, Names, Typed, check};
pub use chunk::CHUNK;
pub use evaluate::{Environment, Fault};
pub use literal::is_digits_then_text;
pub use operator::{Domain, Operator, Unary, noise};
pub use scalar::Scalar;
pub use syntax::{Form, Syntax, is_name, parse};
pub use tree::{Element, Expr, Input, Place, Slot, Statistic};
pub use value::{FOREVER, Piece, Template, Type, format_duration, format_hex};
