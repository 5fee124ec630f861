//! Every file in `scenarios/`, once on the cpu device and once on real HIP over the simulated device.
//!
//! A new file needs nothing here. A case that does not pass needs a line in `engine/tests/shipped-exceptions.txt`.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use walkdir::WalkDir;

use crate::support::{Finish, SimulatedHip, isolated, repository, runner};

/// The params that make the slower scenarios short.
pub const REDUCED: [&str; 6] =
    ["loads=2000", "uploads=5000", "attempts=3", "settle=0s", "duration=200ms", "file_size=16MiB"];

/// What the simulated device cannot do.
const SIMULATED: [&str; 2] = ["--set=runs_own_kernels=false", "--set=counts_all_processes=false"];

const ONLY_ROUTINES: &str = "shared.yaml";

/// The verdict of each case that does not pass on a runtime.
fn exceptions(runtime: &str) -> BTreeMap<&'static str, &'static str> {
    let lines = include_str!("../shipped-exceptions.txt").lines();
    let exception = |line: &'static str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [runtimes, verdict, case] => runtimes.split(',').any(|it| it == runtime).then_some((case, verdict)),
        _ => panic!("`{line}` is not RUNTIMES VERDICT CASE"),
    };
    lines.filter(|line| !line.is_empty() && !line.starts_with('#')).filter_map(exception).collect()
}

/// Every file must run, and every case pass but exactly the runtime's exceptions.
fn all_pass_on(runtime: &str, mut command: Command) {
    #[cfg(unix)]
    command.env("LD_LIBRARY_PATH", crate::test_libraries::file_library());
    command.arg("scenarios").args(REDUCED.iter().flat_map(|param| ["--set", param]));
    let (finished, report) = command.finish_with_report();
    let said = finished.exits(0).stdout;
    let cases = report["cases"].as_array().expect("the report lists cases");
    let column = |key| cases.iter().map(move |case| case[key].as_str().expect("it is text"));

    let not_passed: BTreeMap<_, _> =
        column("id").zip(column("verdict")).filter(|&(_, verdict)| verdict != "pass").collect();
    assert_eq!(not_passed, exceptions(runtime), "{said}");

    let entries = WalkDir::new(repository("scenarios")).into_iter().map(|entry| entry.expect("an entry"));
    let files =
        entries.map(|entry| entry.into_path()).filter(|path| path.extension() == Some("yaml".as_ref()));
    let shipped = files.filter(|path| !path.ends_with(ONLY_ROUTINES));
    assert_eq!(column("file").map(repository).collect::<BTreeSet<_>>(), shipped.collect());
}

#[test]
fn pass_on_cpu() {
    all_pass_on(
        if cfg!(windows) { "wine" } else { "cpu" },
        runner(["run", "--backend", "cpu", "--cpu-devices", "2"]),
    );
}

#[test]
fn pass_on_hip() {
    let Some(hip) = SimulatedHip::find() else { return };
    all_pass_on("hip6", hip.runner(2, [&["run"], &SIMULATED[..]].concat()));
}

#[test]
#[ignore = "it downloads HIP 7.2 from Debian experimental"]
fn pass_on_hip7() {
    let mut command = isolated(Command::new(repository("engine/tests/simulated-device/hip7.sh")));
    command.args([env!("CARGO_BIN_EXE_scenario-runner"), "run"]).args(SIMULATED).env("SIMULATED_GPUS", "2");
    all_pass_on("hip7", command);
}
