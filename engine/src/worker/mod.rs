//! The process that runs one case: its threads and the interpreter.

mod job;

pub use job::{Handover, Job};
