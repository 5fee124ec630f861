//! Tests of the real binary.

mod commands;
mod compilation;
mod discovery;
mod documents;
mod faulty_runtime;
mod golden;
mod layers;
mod other_tools;
mod reports;
mod shipped;
mod supervision;
mod support;
mod test_libraries;
mod thread_faults;
