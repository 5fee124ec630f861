//! Runs YAML test scenarios on AMD HIP, NVIDIA CUDA or an embedded `cpu` device.
//!
//! The product is the `scenario-runner` binary. `docs/architecture.md` describes the modules.

mod api;
mod backend;
mod board;
mod cli;
mod cpu;
mod effects;
#[cfg(all(test, not(fuzzing)))]
mod exercise;
#[cfg(fuzzing)]
pub mod exercise;
mod explain;
mod explore;
mod export;
mod expr;
mod fuzz;
mod interrupt;
mod limits;
mod lowering;
mod manual;
mod ops;
mod os;
mod outcome;
mod plan;
#[doc(hidden)]
pub mod preloaded;
mod probe;
mod program;
mod races;
mod record;
mod report;
mod scope;
mod shrink;
mod span;
mod spec;
mod supervisor;
mod tree;
mod trials;

mod worker;

pub use cli::main;
