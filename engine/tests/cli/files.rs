//! File ops on `cpu`, and on real HIP against the test library with hipFile's ABI.

use std::process::Command;

use crate::support::{Finish, Finished, Folder, SimulatedHip, full_size, repository, runner};
use crate::test_libraries::{file_library, library};

const ROUND_TRIP: &str = "scenarios/reference/file-roundtrip.yaml";
/// What AMD's program prints.
const ORIGINAL_HASH: &str = "65536 bytes, hash 0x1ec0db407f352325";

fn with_file_library(hip: &SimulatedHip, scenario: &str) -> Command {
    let mut command = hip.runner(1, ["run", scenario]);
    command.env("LD_LIBRARY_PATH", file_library());
    command
}

/// So that a failure's files are removed with the test's own.
fn finish_in_own_folder(command: &mut Command) -> Finished {
    let folder = Folder::new();
    command.arg("--scratch").arg(folder.path("")).finish()
}

fn round_trips(command: impl Fn() -> Command) {
    command().finish().exits(0).says(ORIGINAL_HASH);
    for (size, said) in
        [("1", "1 bytes, hash 0xaf63bd4c8601b7df"), ("4097", "4097 bytes, hash 0x5853c3bf321647df")]
            .into_iter()
            .chain(full_size().then_some(("256MiB", "268435456 bytes, hash 0xfd5dfc95b4222325")))
    {
        command().args(["--timeout", "10min", "--set", &format!("size={size}")]).finish().exits(0).says(said);
    }
}

#[test]
fn the_round_trip_passes_on_cpu() {
    round_trips(|| runner(["run", "--backend", "cpu", ROUND_TRIP]));
}

#[test]
fn the_round_trip_passes_against_the_test_library() {
    let Some(hip) = SimulatedHip::find() else { return };
    round_trips(|| with_file_library(&hip, ROUND_TRIP));
}

#[test]
fn the_round_trip_fails_against_a_broken_library() {
    let Some(hip) = SimulatedHip::find() else { return };
    for (call, fault, said) in [
        ("WRITE", "nothing", "`first == wanted and second == wanted` is false"),
        ("READ", "nothing", "`first == wanted and second == wanted` is false"),
        ("WRITE", "0", "the write moved 0 of 65536 bytes"),
        ("WRITE", "short", "the write moved 32768 of 65536 bytes"),
        ("READ", "short", "`got == size` is false (got = 32768"),
        ("WRITE", "-1", "hipFileWrite returned ENOSPC"),
        ("WRITE", "silent", "hipFileWrite returned unknown"),
        ("READ", "-5022", "hipFileRead returned file_invalid_value (hipFileInvalidValue, 5022)"),
        ("READ", "-2", "hipFileRead returned out_of_memory (hipErrorOutOfMemory, 2)"),
    ] {
        let mut command = with_file_library(&hip, ROUND_TRIP);
        finish_in_own_folder(command.env(format!("FILE_LIBRARY_{call}"), fault)).exits(1).says(said);
    }
}

#[test]
fn every_call_reaches_the_test_library() {
    let Some(hip) = SimulatedHip::find() else { return };
    let calls = || with_file_library(&hip, "engine/tests/must-pass/file-calls.yaml");
    calls().finish().exits(0).says("5000, then 0");
    finish_in_own_folder(calls().env("FILE_LIBRARY_OPEN", "101"))
        .exits(1)
        .says("hipFileDriverOpen returned file_runtime_error (hipFileHipDriverError, 5011)")
        .says("the runtime's status is invalid_device");
    let in_flight = "engine/tests/must-pass/file-transfers-in-flight.yaml";
    with_file_library(&hip, in_flight).finish().exits(0).says("1 passed");
}

#[test]
fn a_missing_library_skips_the_case_and_leaves_nothing() {
    let Some(hip) = SimulatedHip::find() else { return };
    let folder = Folder::new();
    let mut command = hip.runner(1, ["run", ROUND_TRIP]);
    command.arg("--scratch").arg(folder.path(""));
    command.env_remove("LD_LIBRARY_PATH").env_remove("ROCM_PATH").env_remove("HIP_PATH");
    command.finish().exits(0).says("1 skipped").says("hipFile was not found: there is no libhipfile.so.0");
    assert_eq!(folder.path("").read_dir().unwrap().count(), 0);
}

#[test]
fn only_a_case_with_file_calls_opens_the_library() {
    let Some(hip) = SimulatedHip::find() else { return };
    let folder = Folder::new();
    for (step, opens) in [("open_driver", true), ("open: {name: f, path: a, flags: create}", false)] {
        let scenario =
            folder.write("case.yaml", format!("env: {{LD_DEBUG: libs}}\nsteps: [sync_device, {step}]"));
        let (_, report) = with_file_library(&hip, scenario.to_str().unwrap()).finish_with_report();
        assert_eq!(report["cases"][0]["verdict"], "pass");
        assert_eq!(report["cases"][0]["output"].as_str().unwrap().contains("libhipfile"), opens, "{step}");
    }
}

#[test]
fn relative_libraries_and_kernels_are_found_from_the_scratch_folder() {
    let Some(hip) = SimulatedHip::find() else { return };
    let folder = Folder::new();
    let link = |target, name| std::os::unix::fs::symlink(target, folder.path(name)).unwrap();
    link(file_library(), "files");
    link(hip.library().ancestors().nth(3).unwrap().to_owned(), "hip");
    link(library("marker-library"), "markers.so");
    folder.write("own.hip", std::fs::read(repository("kernels/empty.hip")).unwrap());
    folder.write(
        "case.yaml",
        "kernels: {empty: {source: own.hip, via: file}}\nsteps: [open_driver, launch: empty, sync_device]",
    );
    folder
        .runner(["run", "case.yaml", "--simulate", "--library", "hip/rocm/lib/libamdhip64.so.6"])
        .envs([("LD_PRELOAD", "./markers.so"), ("LD_LIBRARY_PATH", "files")])
        .env("SCENARIO_RUNNER_CACHE", "cache")
        .finish()
        .exits(0)
        .says("1 passed");
}
