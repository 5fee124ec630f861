//! A scenario as data: one tree that can be read, edited and written back.
//!
//! The tree knows a scenario's structure, and leaves its meaning to the planner. Only `read` imports from the rest of
//! the engine, so that the tests of the binary can include the other files.

pub mod build;
mod layout;
mod model;
#[cfg(test)]
pub mod random;
mod read;
mod scalar;
mod write;

pub use model::{Body, Map, Op, Origin, Scenario, Step, Value};
pub use read::read;
pub use scalar::Scalar;
pub use write::{Owner, Written, write};
