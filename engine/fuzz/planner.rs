//! Any file is a set of cases or a list of diagnostics.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = std::env::temp_dir().join(format!("fuzzed-{}.yaml", std::process::id()));
    std::fs::write(&path, bytes).expect("a temporary file");
    scenario_runner::exercise::scenario(&path);
});
