//! `shrink` keeps a failure while it takes the rest away.

use std::fmt::Write;

use crate::support::{Finish, Folder, SimulatedHip, full_size, repository};
use crate::test_libraries::FaultyRuntime;

fn steps_in(yaml: &str) -> usize {
    yaml.lines().filter(|line| line.trim_start().starts_with("- ")).count()
}

/// The reference scenario that hangs HIP's exit, among 200 steps and 8 threads that have nothing to do with it.
fn hidden_exit_hang() -> String {
    const CHORES: [&str; 6] = [
        "memset: {buffer: dev, value: 1, stream: own}",
        "memcpy: {to: host, from: dev, stream: own}",
        "record: {event: mark, stream: own}",
        "launch: {kernel: noop, stream: own}",
        "sync: mark",
        "increment: chores",
    ];
    const RESOURCES: [&str; 3] = [
        "streams: [own]",
        "events: [mark]",
        "buffers: {dev: {size: 4KiB}, host: {size: 4KiB, memory: pinned}}",
    ];
    let reference = std::fs::read_to_string(repository("scenarios/reference/killed-worker-thread.yaml"))
        .expect("the file");
    let (head, rest) = reference.split_once("\nthreads:\n").expect("its threads");
    let (killer, steps) = rest.split_once("\nsteps:\n").expect("its steps");
    let mut chores = CHORES.iter().cycle();
    let mut text = format!("{head}\ncounters: [chores]\nthreads:\n{killer}");
    for thread in 0..6 {
        _ = writeln!(
            text,
            "  busy{thread}:\n    start: manual\n    {}\n    steps:",
            RESOURCES.join("\n    ")
        );
        chores.by_ref().take(24).for_each(|chore| _ = writeln!(text, "      - {chore}"));
    }
    // They end first, since their frees would wait for the stopped worker.
    text += "steps:\n";
    for op in ["start", "join"] {
        (0..6).for_each(|thread| _ = writeln!(text, "  - {op}: busy{thread}"));
    }
    for step in steps.split("\n  - ").map(|step| step.trim_start_matches("  - ").trim_end()) {
        _ = writeln!(text, "  - get_device\n  - increment: chores\n  - device_count\n  - {step}");
    }
    text
}

#[test]
fn the_exit_hang_of_hip_comes_down_to_a_dozen_steps() {
    let Some(hip) = SimulatedHip::find() else { return };
    let folder = Folder::new();
    assert!(steps_in(&hidden_exit_hang()) >= 200);
    folder.write("large.yaml", hidden_exit_hang());
    let run = |line: &str| hip.runner(1, line.split(' ')).current_dir(folder.path("")).finish();
    // Each candidate that hangs waits for its timeout, so that leaves no time to compile HIP's own kernels first.
    folder.write("first.yaml", "buffers: {dev: {size: 4}}\nsteps: [memset: {buffer: dev, value: 1}]");
    run("run first.yaml").exits(0);
    let timeout = if full_size() { "4s" } else { "1500ms" };
    run(&format!("shrink large.yaml --out small.yaml --runs 2 --timeout {timeout}"))
        .exits(0)
        .says("of 2 on simulated hip 6.3: hang in the exit phase");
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
    // A candidate as flaky as the first file is missed one time in 20. So this one fails 9 runs in 32, and 20
    // without its `increment`.
    folder.write(
        "case.yaml",
        "counters: [n]\nsteps: [sync_device, increment: n, assert: noise(pid) % 32 >= 20 - 11 * n, last_error]",
    );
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
    folder.write("case.yaml", format!("steps: [sync_device, {call}]"));
    folder.on_cpu("shrink case.yaml --out small.yaml --runs 1").finish().exits(0);
    let small = std::fs::read_to_string(folder.path("small.yaml")).expect("the result");
    assert!(small.contains("i32: -41") && !small.contains("sync_device"), "{small}");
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
steps: [sync_device, {launch: {kernel: k}, expect: error, when: sizes(1) == 2}]",
    );
    folder.on_cpu("shrink in/case.yaml --out small.yaml --runs 1").finish().exits(0);
    assert!(folder.read("small.yaml").contains("matrix: {sizes: [[1, 2]]}"));
    folder.on_cpu("run small.yaml").finish().exits(1).says("expected an error");
}
