//! The scenarios in `scenarios/`, on the cpu device, on real HIP over the simulated device, and on the faulty
//! runtime with no fault.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use walkdir::WalkDir;

use crate::support::{Finish, SimulatedHip, repository, runner};
use crate::test_libraries::{FaultyRuntime, file_library};

/// The params that make the slower scenarios short.
const REDUCED: [&str; 5] = ["loads=2000", "uploads=5000", "attempts=3", "settle=0s", "duration=500ms"];

const ONLY_ROUTINES: &str = "shared.yaml";

const ABORTS_ON_HIP: (&str, &str) = ("load-text-file", "known_failure");
const HANGS_ON_HIP: (&str, &str) = ("killed-worker-thread", "known_failure");
const NEED_A_CALLBACK_THREAD: [(&str, &str); 2] =
    [("stopped-callback-thread[fate=suspended]", "skip"), ("stopped-callback-thread[fate=killed]", "skip")];
const NEEDS_TWO_DEVICES: (&str, &str) = ("event-overflow[gpus=2]", "skip");
const NEED_MORE_DEVICES: [(&str, &str); 2] =
    [("event-overflow[gpus=4]", "skip"), ("event-overflow[gpus=8]", "skip")];

/// Every file must run, and every case pass but exactly these, so that a new skip cannot hide.
fn all_pass_except(mut command: Command, exceptions: &[(&str, &str)]) {
    command.env("LD_LIBRARY_PATH", file_library());
    command.arg("scenarios").args(REDUCED.iter().flat_map(|param| ["--set", param]));
    let (finished, report) = command.finish_with_report();
    let said = finished.exits(0).stdout;
    let cases = report["cases"].as_array().expect("the report lists cases");
    let column = |key| cases.iter().map(move |case| case[key].as_str().expect("it is text"));

    let not_passed: BTreeMap<_, _> =
        column("id").zip(column("verdict")).filter(|&(_, verdict)| verdict != "pass").collect();
    assert_eq!(
        not_passed,
        exceptions.iter().chain(&NEED_MORE_DEVICES).chain(&NEED_A_CALLBACK_THREAD).copied().collect(),
        "{said}"
    );

    let entries = WalkDir::new(repository("scenarios")).into_iter().map(|entry| entry.expect("an entry"));
    let files =
        entries.map(|entry| entry.into_path()).filter(|path| path.extension() == Some("yaml".as_ref()));
    let shipped = files.filter(|path| !path.ends_with(ONLY_ROUTINES));
    assert_eq!(column("file").map(repository).collect::<BTreeSet<_>>(), shipped.collect());
}

#[test]
fn pass_on_cpu() {
    all_pass_except(runner(["run", "--backend", "cpu"]), &[NEEDS_TWO_DEVICES]);
}

#[test]
fn pass_on_hip_with_one_device() {
    let Some(hip) = SimulatedHip::find() else { return };
    all_pass_except(hip.runner(1, ["run"]), &[ABORTS_ON_HIP, HANGS_ON_HIP, NEEDS_TWO_DEVICES]);
}

#[test]
fn pass_on_hip_with_two_devices() {
    let Some(hip) = SimulatedHip::find() else { return };
    all_pass_except(hip.runner(2, ["run"]), &[ABORTS_ON_HIP, HANGS_ON_HIP]);
}

#[test]
fn pass_on_the_faulty_runtime_with_no_fault() {
    let mut command = FaultyRuntime::runner("", ["run"]);
    command.env("FAULTY_DEVICES", "2");
    all_pass_except(command, &[]);
}
