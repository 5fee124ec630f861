//! Tests of the real binary.

mod as_saved;
mod commands;
mod compilation;
mod discovery;
mod documents;
mod fault_table;
mod faulty_runtime;
mod files;
mod golden;
mod gpus;
mod junit;
mod layers;
mod limits;
mod other_tools;
mod processes;
mod reports;
mod scratch;
mod shipped;
mod support;
mod test_libraries;
mod thread_faults;
mod trace;
mod watched;
