//! What `schema` prints: the JSON Schemas and the reference page, made from the lists that the checker reads.

mod argument_schema;
mod real_runs;
pub mod reference;
pub mod schema;
