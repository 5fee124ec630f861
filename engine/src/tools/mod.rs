//! Commands that work on a scenario as data, without running it as written.

#[cfg(any(test, fuzzing))]
pub mod exercise;
pub mod explain;
mod native_notation;
mod notation;
mod process_notation;
mod real_runs;
pub mod reference;
pub mod schema;
