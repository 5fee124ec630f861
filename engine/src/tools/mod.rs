//! Commands that work on a scenario as data, without running it as written.

#[cfg(any(test, fuzzing))]
pub mod exercise;
pub mod explain;
pub mod explore;
pub mod export;
mod native_notation;
mod notation;
mod process_notation;
pub mod races;
mod real_runs;
pub mod reference;
pub mod schema;
pub mod shrink;
pub mod trials;
