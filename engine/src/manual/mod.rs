//! What the runner says of itself: the JSON Schemas, the reference and the help, made from the lists that the checker
//! reads, and the scenarios that come with it.

mod argument_schema;
pub mod functions;
mod real_runs;
pub mod reference;
pub mod schema;
pub mod shipped;
pub mod topics;
