//! Runs YAML test scenarios on AMD HIP, NVIDIA CUDA or an embedded `cpu` device.
//!
//! The product is the `scenario-runner` binary. `docs/architecture.md` describes the modules.

mod api;
mod backend;
mod board;
mod cli;
mod expr;
mod interrupt;
mod limits;
mod ops;
mod os;
mod outcome;
mod plan;
mod probe;
mod program;
mod report;
mod scope;
mod span;
mod spec;
mod supervisor;
mod tools;
mod worker;

pub use cli::main;
#[cfg(fuzzing)]
pub use tools::exercise;
