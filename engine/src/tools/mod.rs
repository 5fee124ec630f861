//! Commands that work on a scenario as data, without running it as written.

pub mod explain;
mod notation;
pub mod reference;
pub mod schema;
