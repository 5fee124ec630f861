//! Any text is an expression or a diagnostic.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| scenario_runner::exercise::expression(text));
