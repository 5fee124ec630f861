//! What `schema` and `functions` print: the JSON Schemas and the reference, made from the lists that the checker reads.

mod argument_schema;
pub mod functions;
mod real_runs;
pub mod reference;
pub mod schema;
