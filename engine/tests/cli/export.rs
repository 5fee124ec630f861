//! Exports build against real HIP headers, and end as their scenarios do on the simulated device.

use std::path::Path;
use std::process::Command;

use crate::support::{Finish, Finished, Folder, SimulatedHip, repository, skip};
use crate::test_libraries::file_library;

/// Debian's, since the HIP 6.3.3 package has none.
const HEADER: &str = "/usr/include/hip/hip_runtime_api.h";

fn export(folder: &Folder, scenario: &Path, flags: &str) -> Finished {
    folder.runner(["export", "--out", "case.cpp"]).arg(scenario).args(flags.split_whitespace()).finish()
}

/// Builds with the export's own first line, less its optimization, and runs the result.
fn run_on_hip(folder: &Folder, scenario: &Path, flags: &str) -> Option<Finished> {
    let hip = SimulatedHip::find()?;
    if !Path::new(HEADER).exists() {
        skip("HIP's headers are missing; install libamdhip64-dev");
        return None;
    }
    export(folder, scenario, &format!("--to hip --runtime-version 6.3 {flags}")).exits(0);
    let program = std::fs::read_to_string(folder.path("case.cpp")).expect("the export");
    let line = program.lines().next().and_then(|line| line.strip_prefix("// ")).expect("a compile line");
    let (runtime, files) = (hip.library(), file_library().join("libhipfile.so.0"));
    for (name, library) in
        [("amdhip64", &runtime), ("hiprtc", &runtime.with_file_name("libhiprtc.so.6")), ("hipfile", &files)]
    {
        std::os::unix::fs::symlink(library, folder.path(&format!("lib{name}.so"))).expect("a link");
    }
    let libraries = runtime.parent().expect("a folder").display();
    let line = format!("{line} -O0 -Wall -Werror -L. -Wl,-rpath,.:{libraries},--allow-shlib-undefined");
    Command::new("sh").args(["-c", &line]).current_dir(folder.path("")).finish().exits(0);
    Some(
        Command::new(folder.path("repro"))
            .env("LD_PRELOAD", hip.device())
            .current_dir(folder.path(""))
            .finish(),
    )
}

#[track_caller]
fn ends_with(scenario: &str, flags: &str, code: i32, text: &str) {
    run_on_hip(&Folder::new(), &repository(scenario), flags).map(|finished| finished.exits(code).says(text));
}

#[test]
fn the_reference_scenarios_that_pass_still_do() {
    ends_with("scenarios/reference/event-overflow.yaml", "--set settle=10ms --set duration=300ms", 0, "");
    ends_with("scenarios/reference/module-load-threads.yaml", "--set spin=false", 0, "");
    ends_with(
        "scenarios/reference/profiler-attach.yaml",
        "--set fork_child=true --set workers=2",
        0,
        "thread 1 completed",
    );
    ends_with("scenarios/reference/file-roundtrip.yaml", "", 0, "65536 bytes, hash 0x1ec0db407f352325");
}

#[test]
fn the_killed_worker_hangs_its_export_too() {
    ends_with("scenarios/reference/killed-worker-thread.yaml", "", 124, "hang: timed out");
}

#[test]
fn gates_graphs_and_callbacks_are_exported() {
    ends_with("scenarios/conformance/graphs/results.yaml", "", 0, "");
    ends_with("scenarios/quick/events/elapsed-needs-finished-events.yaml", "", 0, "");
}

#[test]
fn values_that_are_wrong_on_purpose_reach_the_runtime() {
    ends_with("scenarios/conformance/devices/errors.yaml", "", 0, "");
    ends_with("scenarios/conformance/files/errors.yaml", "", 0, "");
}

#[test]
fn a_failure_stays_one_and_text_stays_text() {
    let folder = Folder::new();
    let scenario = folder.write(
        "case.yaml",
        r#"
name: 'a */ ??/ \'
buffers: {int: {size: 4, memory: pinned}}
steps:
  - let: {errno: 3, now: 4}
  - print: '%s "\n" ??/ é ${errno + now}'
  - fill: {buffer: int, value: element}
  - check: {buffer: int, equals: "min(element, 2)"}
"#,
    );
    let Some(finished) = run_on_hip(&folder, &scenario, "") else { return };
    finished.exits(1).says(r#"%s "\n" ??/ é 7"#).says("element 3 is 3, expected 2");
}

#[test]
fn what_it_cannot_express_is_an_error_at_its_step() {
    let folder = Folder::new();
    let scenario = folder.write(
        "case.yaml",
        "routines: {idle: [sync_device]}\nsteps:\n  - init\n  - spawn: {name: other, routine: idle}",
    );
    export(&folder, &scenario, "--to cuda").exits(2).says("case.yaml:4: `export` cannot express `spawn`");
    assert!(!folder.path("case.cpp").exists());
}

/// Without a GPU, this holds the CUDA form still.
#[test]
fn a_cuda_export_has_its_kernel_loop_and_threads() {
    let folder = Folder::new();
    export(&folder, &repository("scenarios/reference/event-overflow.yaml"), "--to cuda").exits(0);
    let program = std::fs::read_to_string(folder.path("case.cpp")).expect("the export");
    let (_, test) = program.split_once("namespace scenario {\n").expect("its test");
    snapbox::Assert::new().action_env("SNAPSHOTS").eq(test, snapbox::file!["event-overflow.exported": Text]);
}

#[test]
fn an_export_orders_a_u64_and_refuses_to_round_as_the_runner_does() {
    ends_with(
        "engine/tests/must-pass/u64-arithmetic.yaml",
        "--set with_call=false",
        0,
        "18446744073709551615 0xffffffffffffffff",
    );
    ends_with("engine/tests/must-fail/u64-is-never-negative.yaml", "--set use=order", 1, "< Wide(100)");
    let rounds = "engine/tests/must-fail/check-that-would-round.yaml";
    ends_with(rounds, "--set mistake=fraction", 1, "no integer equals 0.01");
}
