//! `shrink` keeps a failure while it takes the rest away.

mod buried;
mod guards;
mod sameness;

use std::process::Command;

use crate::support::{Finish, Finished, Folder, SimulatedHip, full_size, repository};
use crate::test_libraries::FaultyRuntime;

fn steps_in(yaml: &str) -> usize {
    yaml.lines().filter(|line| line.trim_start().starts_with("- ")).count()
}

/// Shrinks a scenario with a command that lacks only its file and `--out`. Also gives the result.
fn shrunk(scenario: &str, command: &mut Command) -> (Finished, String) {
    let folder = Folder::new();
    folder.write("case.yaml", scenario);
    let finished =
        command.args(["case.yaml", "--out", "small.yaml"]).current_dir(folder.path("")).finish().exits(0);
    (finished, folder.read("small.yaml"))
}

fn on_faulty_runtime(faults: &str) -> Command {
    FaultyRuntime::runner(faults, ["shrink", "--runs", "2"])
}

fn on_cpu() -> Command {
    crate::support::runner(["shrink", "--runs", "2", "--backend", "cpu"])
}

#[track_caller]
fn assert_has(small: &str, kept: &[&str], gone: &[&str]) {
    let body = Vec::from_iter(small.lines().filter(|line| !line.starts_with('#'))).join("\n");
    kept.iter().for_each(|text| assert!(body.contains(text), "`{text}` has gone from:\n{small}"));
    gone.iter().for_each(|text| assert!(!body.contains(text), "`{text}` is still in:\n{small}"));
}

#[test]
fn the_exit_hang_of_hip_comes_down_to_a_dozen_steps() {
    let Some(hip) = SimulatedHip::find() else { return };
    let folder = Folder::new();
    let large = std::fs::read_to_string(repository("engine/benches/exit-hang.yaml")).expect("the file");
    assert_eq!(steps_in(&large), 206);
    folder.write("large.yaml", large);
    let run = |line: &str| hip.runner(1, line.split(' ')).current_dir(folder.path("")).finish();
    // The short timeout leaves no time to compile HIP's own kernels first.
    folder.write("first.yaml", "buffers: {dev: {size: 4}}\nsteps: [memset: {buffer: dev, value: 1}]");
    run("run first.yaml").exits(0);
    let timeout = if full_size() { "5s" } else { "2500ms" };
    run(&format!("shrink large.yaml --out small.yaml --runs 2 --timeout {timeout}"))
        .exits(0)
        .says("of 2 on simulated hip 6.3: hang in the exit phase")
        .says("is in __hipUnregisterFatBinary")
        .says("It passes on cpu.");
    let small = std::fs::read_to_string(folder.path("small.yaml")).expect("the result");
    assert!(steps_in(&small) <= 12 && !small.contains("busy"), "{small}");
}

#[test]
fn a_case_is_cut_down_to_what_its_failure_needs() {
    let folder = Folder::new();
    folder.write("in/shared.yaml", "routines: {fetch: [memcpy: {to: host, from: dev}, increment: copies]}");
    folder.write(
        "in/case.yaml",
        "
include: shared.yaml
params: {passes: 5, size: 1MiB, label: {text: a}}
matrix: {memory: [pinned, pageable]}
counters: [copies]
streams: [unused]
buffers: {dev: {size: size}, host: {size: size, memory: '${memory}'}}
threads: {idle: {count: 4, steps: [sleep: 1ms]}}
steps:
  - print: 'a: #${label}, [b]'
  - memset: {buffer: dev, value: 7}
  - repeat: passes
    steps: [use: fetch, check: {buffer: host, equals: 7}, sync_device]
",
    );
    let run = |line: &str| {
        FaultyRuntime::runner("corrupt hipMemcpy 30", line.split(' ')).current_dir(folder.path("")).finish()
    };
    run("shrink in/case.yaml --out small.yaml").exits(2).says("2 are selected");
    run("shrink in/case.yaml --set memory=pinned --out in/shared.yaml").exits(2).says("would replace");
    run("shrink in/case.yaml --set memory=pinned --out small.yaml --runs 1").exits(1).says("passed 10 runs");
    run("shrink in/case.yaml --set memory=pinned --set passes=100 --out small.yaml --runs 2")
        .exits(0)
        .says("fails 2 of 2");
    snapbox::Assert::new().action_env("SNAPSHOTS").eq(
        std::fs::read_to_string(folder.path("small.yaml")).expect("the result"),
        snapbox::file!["shrunk.yaml": Text],
    );
    run("run small.yaml").exits(1).says("expected 7");
    run("shrink small.yaml --out again.yaml --runs 1").exits(0);
}

#[test]
fn a_flaky_failure_is_followed() {
    let folder = Folder::new();
    // A candidate as flaky as the first file is missed one time in 20, but each step here has several chances to go.
    folder.write("case.yaml", "steps: [device_count, get_device, print: a, assert: noise(pid) % 2 == 0]");
    folder
        .on_cpu("shrink case.yaml --out small.yaml --runs 40")
        .finish()
        .exits(0)
        .says("has 1 of the 4 steps")
        .says(" of 40 on cpu");
}

#[test]
fn a_call_keeps_its_arguments() {
    let folder = Folder::new();
    let call = "{call: {function: abort, library: c, args: [{i32: -41}], returns: void}}";
    folder.write("case.yaml", format!("steps: [device_count, {call}]"));
    folder.on_cpu("shrink case.yaml --out small.yaml --runs 1").finish().exits(0);
    let small = std::fs::read_to_string(folder.path("small.yaml")).expect("the result");
    assert!(small.contains("i32: -41") && !small.contains("device_count"), "{small}");
}

#[test]
fn a_direct_call_keeps_its_source_file_in_another_folder() {
    let folder = Folder::new();
    folder.write("in/own.hip", "extern \"C\" __global__ void own() {}");
    folder.write("in/case.yaml", "steps: [{hipModuleLoadData: [module, {source: own.hip}], expect: error}]");
    folder.on_cpu("shrink in/case.yaml --out small.yaml").finish().exits(0);
    folder.on_cpu("run small.yaml").finish().exits(1).says("cpuModuleLoadData returned success");
}

#[test]
fn an_axis_of_lists_keeps_its_value_and_a_kernel_its_file() {
    let folder = Folder::new();
    folder.write("in/k.hip", "__global__ void k() {}");
    folder.write(
        "in/case.yaml",
        "
matrix: {sizes: [[1, 2]]}
kernels: {k: {source: k.hip}}
steps: [sync_device, {launch: {kernel: k, block: sizes(1)}, expect: error}]",
    );
    folder.on_cpu("shrink in/case.yaml --out small.yaml --runs 1").finish().exits(0);
    assert!(folder.read("small.yaml").contains("matrix: {sizes: [[1, 2]]}"));
    folder.on_cpu("run small.yaml").finish().exits(1).says("expected an error");
}

#[test]
fn what_is_unused_goes_and_an_axis_is_written_in() {
    let scenario = "
timeout: 30s
params: {unused: 3}
matrix: {kind: [pinned], other: [1]}
counters: [idle]
streams: {s: {priority: 0}, spare: {}}
buffers: {host: {size: 64, memory: '${kind}'}, dev: {size: 64}}
routines: {never: [sync_device], wait: {params: [idly], steps: [sync: s]}}
steps:
  - {device_count: , save: count}
  - {memset: {buffer: host, value: 7, stream: s}, when: other == 1, expect: any, measure: took}
  - {use: wait, with: {idly: 1}}
  - check: {buffer: host, equals: 7}";
    let (_, small) = shrunk(scenario, &mut on_faulty_runtime("corrupt hipMemsetAsync"));
    let body = "streams: [s]
buffers: {host: {size: 1, memory: pinned}}
routines:
  wait:
    - sync: s
steps:
  - memset: {buffer: host, value: 7, stream: s}
  - use: wait
  - check: {buffer: host, equals: 7}
";
    assert!(small.ends_with(&format!("# It passes on cpu.\n{body}")), "{small}");
}

#[test]
fn an_output_that_cannot_be_written_is_found_first_and_a_search_that_was_cut_short_says_so() {
    let folder = Folder::new();
    folder.write("case.yaml", "steps: [device_count, fail: it]");
    let finished =
        folder.on_cpu("shrink case.yaml --out nowhere/small.yaml").finish().exits(3).says("cannot write");
    assert!(!finished.stderr.contains("runs"), "{}", finished.stderr);
    folder
        .on_cpu("shrink case.yaml --out small.yaml --for 1ns")
        .finish()
        .exits(0)
        .says("has 2 of the 2 steps");
    assert!(folder.read("small.yaml").contains("# Warning: the time of --for ran out"));
}
