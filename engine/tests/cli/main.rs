//! Tests of the real binary.

mod compilation;
mod discovery;
mod golden;
mod reports;
mod supervision;
mod support;
