//! Tests of the real binary.

mod golden;
mod support;
