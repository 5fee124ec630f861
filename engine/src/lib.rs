//! Runs YAML test scenarios on AMD HIP, NVIDIA CUDA or an embedded `cpu` device.
//!
//! The product is the `scenario-runner` binary. `docs/architecture.md` describes the modules.

pub mod api;
pub mod backend;
pub mod board;
pub mod cli;
pub mod expr;
pub mod limits;
pub mod ops;
pub mod os;
pub mod outcome;
pub mod plan;
pub mod probe;
pub mod program;
pub mod report;
pub mod scope;
pub mod span;
pub mod spec;
pub mod supervisor;
pub mod tools;
pub mod worker;

pub use cli::main;
