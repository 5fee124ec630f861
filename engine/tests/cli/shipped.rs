//! Every file in `scenarios/`, on the cpu device and on each version of real HIP over the simulated device.
//!
//! A new file needs nothing here. A case that does not pass needs a line in `engine/tests/shipped-exceptions.txt`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::process::Command;

use walkdir::WalkDir;

use crate::support::{Finish, SimulatedHip, repository, runner};

/// The params that make the slower scenarios short.
pub const REDUCED: [&str; 7] = [
    "loads=2000",
    "uploads=5000",
    "warmup_uploads=2000",
    "attempts=3",
    "settle=0s",
    "duration=200ms",
    "file_size=16MiB",
];

/// HIP 7 grows for longer, and so keeps the scenario's own value.
const NOT_FOR_HIP_7: &str = "warmup_uploads=";

const INTERMITTENT: &str = "engine/tests/shipped-intermittent.yaml";

const ONLY_ROUTINES: &str = "shared.yaml";

/// Each file that has cases.
pub fn files() -> BTreeSet<PathBuf> {
    let entries = WalkDir::new(repository("scenarios")).into_iter().map(|entry| entry.expect("an entry"));
    let files =
        entries.map(|entry| entry.into_path()).filter(|path| path.extension() == Some("yaml".as_ref()));
    files.filter(|path| !path.ends_with(ONLY_ROUTINES)).collect()
}

/// The verdict of each case that does not pass on a runtime.
pub fn exceptions(runtime: &str) -> BTreeMap<&'static str, &'static str> {
    let lines = include_str!("../shipped-exceptions.txt").lines();
    let covers = |name| name == runtime || (name == "hip" && runtime.starts_with(name));
    let exception = |line: &'static str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [runtimes, verdict, case] => runtimes.split(',').any(covers).then_some((case, verdict)),
        _ => panic!("`{line}` is not RUNTIMES VERDICT CASE"),
    };
    lines.filter(|line| !line.is_empty() && !line.starts_with('#')).filter_map(exception).collect()
}

/// Every file must run, and every case pass but exactly the runtime's exceptions.
fn all_pass_on(runtime: &str, mut command: Command) {
    #[cfg(unix)]
    command.env("LD_LIBRARY_PATH", crate::test_libraries::file_library());
    let reduced =
        REDUCED.iter().filter(|param| !(runtime.starts_with("hip7") && param.starts_with(NOT_FOR_HIP_7)));
    command.args(["scenarios", "--strict"]).args(reduced.flat_map(|param| ["--set", param]));
    let (finished, report) = command.args(["--known-failures", INTERMITTENT]).finish_with_report();
    let cases = report["cases"].as_array().expect("the report lists cases");
    let column = |key| cases.iter().map(move |case| case[key].as_str().expect("it is text"));

    let intermittent = std::fs::read_to_string(repository(INTERMITTENT)).expect("the list");
    let mut exceptions = exceptions(runtime);
    let mut complaints = Vec::new();
    for (case, (id, verdict)) in cases.iter().zip(column("id").zip(column("verdict"))) {
        let expected = exceptions.remove(id).unwrap_or("pass");
        let is_excused = verdict == "known_failure" && intermittent.contains(&format!("id: {id}\n"));
        // Such a line means that the case met something that the device lacks, or that the device is noisy.
        let device_spoke = case.to_string().contains("simulated device: ");
        if (verdict != expected && !is_excused) || device_spoke || case.get("warnings").is_some() {
            complaints.push(format!("{id} should be a quiet `{expected}`, but is {case:#}"));
        }
    }
    complaints.extend(exceptions.keys().map(|id| format!("{id} is listed as an exception, but did not run")));
    // The whole run's output is so long that a log would cut the reason away.
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
    assert!(!finished.stderr.contains("simulated device: "), "{}", finished.stderr);
    finished.exits(0);

    assert_eq!(column("file").map(repository).collect::<BTreeSet<_>>(), files());
}

#[test]
fn pass_on_cpu() {
    all_pass_on(
        if cfg!(windows) { "wine" } else { "cpu" },
        runner(["run", "--backend", "cpu", "--cpu-devices", "2"]),
    );
}

fn all_pass_on_hip(version: &'static str) {
    let Some(with_hip) = SimulatedHip::with_version(version) else { return };
    // The script takes the nearest version once Debian has dropped this one.
    let listed = with_hip(&["devices"]).finish().exits(0).stdout;
    let in_use =
        listed.lines().next().and_then(|line| line.strip_prefix("hip: version ")).expect("a version");
    all_pass_on(&format!("hip{in_use}"), with_hip(&["run", "--simulated-gpus", "2"]));
}

#[test]
fn pass_on_hip_6_3() {
    all_pass_on_hip("6.3");
}

#[test]
fn pass_on_hip_6_4() {
    all_pass_on_hip("6.4");
}

#[test]
fn pass_on_hip_7_2() {
    all_pass_on_hip("7.2");
}
