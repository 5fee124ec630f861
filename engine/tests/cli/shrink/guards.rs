//! What keeps a candidate from becoming a wrong test: a control, `races`, and else the failing step's dependencies.

use super::{assert_has, on_cpu, on_faulty_runtime, shrunk};
use crate::support::{Finish, Folder, SimulatedHip};
use crate::test_libraries::FaultyRuntime;

const DEPENDENCIES_ARE_KEPT: &str = "Every step that the failing step depends on is kept";

#[test]
fn the_control_reads_the_facts_of_the_runtime_under_test() {
    let scenario = "
requires: [backend == 'hip', runtime_version > 700, arch != 'cpu']
buffers: {host: {size: 1, memory: pinned}}
steps:
  - {when: backend == 'hip', memset: {buffer: host, value: 1}}
  - {set_device: 99, expect: {hip7: invalid_device}}
  - sync_device
  - check: {buffer: host, equals: 1}";
    let (finished, small) = shrunk(scenario, &mut on_faulty_runtime("drop hipMemset"));
    assert!(!finished.says("It passes on cpu.").stderr.contains("warning"));
    assert_has(
        &small,
        &["backend == 'hip'", "runtime_version > 700", "arch != 'cpu'", "memset"],
        &["set_device"],
    );
}

/// Only the faulty runtime has a device of 4 GiB.
#[test]
fn a_skip_is_no_pass() {
    let scenario = "steps:\n  - {mem_info: total, save: total}\n  - {when: total != 4GiB, skip: elsewhere}\n  - sync_device";
    let (finished, _) = shrunk(scenario, &mut on_faulty_runtime("crash hipDeviceSynchronize"));
    finished.says("there is no control, because the case is skipped on cpu (case.yaml:3: elsewhere)");
}

/// In each, the control would pass without the step, and the crash would stay.
#[test]
fn no_race_no_dead_handle_and_no_unwritten_read_is_added() {
    let resources = "streams: [a, b]\nbuffers: {one: {size: 64}, two: {size: 64}}";
    for (fault, steps, kept) in [
        (
            "hipMemcpyAsync",
            "[memset: {buffer: one, value: 1}, sync_device, memcpy: {to: two, from: one, stream: b}]",
            "memset",
        ),
        (
            "hipMemsetAsync 2",
            "[memset: {buffer: one, value: 1, stream: a}, sync: a, memset: {buffer: one, value: 2, stream: per_thread}]",
            "sync: a",
        ),
        (
            "hipEventDestroy 2",
            "[create_event: e, destroy: e, create_event: e, {destroy: e, expect: any}]",
            "destroy: e\n  - create_event: e",
        ),
    ] {
        let scenario = format!("{resources}\nsteps: {steps}");
        let (_, small) = shrunk(&scenario, &mut on_faulty_runtime(&format!("crash {fault}")));
        assert_has(&small, &[kept], &[]);
    }
}

#[test]
fn the_zeros_that_a_stale_read_finds_are_still_written() {
    for first in ["fill: {buffer: host, value: element}", "launch: {kernel: set, args: [host, 0, 1]}"] {
        let scenario = format!(
            "
buffers: {{host: {{size: 4, memory: pinned}}}}
kernels: {{set: {{builtin: set}}}}
steps: [{first}, memset: {{buffer: host, value: 1}}, sync_device, check: {{buffer: host, equals: 1}}]"
        );
        let (_, small) = shrunk(&scenario, &mut on_faulty_runtime("drop hipMemset"));
        assert_has(&small, &[first.split_once(' ').expect("an op").0], &[]);
    }
}

/// Without its gate or its slow kernel, each would pass on `cpu` most of the time, and fail on any faster runtime.
#[test]
fn a_poll_keeps_what_makes_its_answer_right() {
    for (before, after, kept) in [
        ("hold: {gate: g, stream: s}", "release: g", "hold"),
        ("launch: {kernel: delay, stream: s, args: [200ms]}", "get_device", "200ms"),
    ] {
        let scenario = format!(
            "
streams: [s]
events: [e]
gates: [g]
kernels: {{delay: {{builtin: delay}}}}
steps: [device_count, {before}, record: {{event: e, stream: s}}, {{query: e, expect: not_ready}}, {after}, sync: s]"
        );
        let (finished, small) = shrunk(&scenario, &mut on_faulty_runtime("early hipEventRecord"));
        assert!(!finished.stderr.contains("goes back"), "{}", finished.stderr);
        assert_has(&small, &[kept], &["device_count"]);
    }
}

#[test]
fn without_a_control_a_leak_keeps_its_free() {
    for steps in [
        "{mem_info: free, save: before}, alloc: {name: a, size: 64MiB}, free: a, {mem_info: free, save: after}, assert: after == before",
        "{leak_check: {times: 10, warmup: 2, device_memory: 0}, steps: [alloc: {name: a, size: 1MiB}, free: a]}",
    ] {
        let mut command = on_faulty_runtime("leak hipFree");
        command.arg("--against").arg(FaultyRuntime::library());
        let (_, small) = shrunk(&format!("steps: [device_count, {steps}]"), &mut command);
        assert_has(&small, &["free: a", "MiB"], &["device_count"]);
    }
}

#[test]
fn without_a_control_a_step_that_never_runs_still_goes() {
    let scenario = "
matrix: {shape: [rows]}
buffers: {h: {size: 1, memory: pinned}}
steps: [{when: shape == 'flat', steps: [fill: {buffer: h, value: 2}]}, fill: {buffer: h, value: 1}, check: {buffer: h, equals: 3}]";
    assert_has(&shrunk(scenario, &mut on_cpu()).1, &["value: 1"], &["shape"]);
}

#[test]
fn without_a_control_a_check_keeps_what_wrote_its_buffer() {
    let scenario = "
streams: [s]
buffers: {d: {size: 1KiB}, h: {size: 1KiB, memory: pinned}, other: {size: 4}}
steps:
  - memset: {buffer: d, value: 7}
  - memset: {buffer: other, value: 1}
  - memset: {buffer: d + 512, value: 8, size: 4}
  - memcpy: {to: h, from: d}
  - check: {buffer: h, equals: 7}
  - memset: {buffer: d, value: 9}";
    let (finished, small) = shrunk(scenario, &mut on_cpu());
    let warning =
        format!("there is no control, because cpu is the runtime under test. {DEPENDENCIES_ARE_KEPT}");
    assert!(
        finished.stderr.contains(&warning) && finished.stdout.contains(&warning) && small.contains(&warning)
    );
    finished.says("has 4 of the 6 steps").says("element 512 of `h` is 8, expected 7");
    assert_has(&small, &["value: 7", "value: 8", "memcpy"], &["other", "streams", "value: 9"]);
}

/// Each fails in the same way with only its last step and what that names, but would then test nothing.
#[test]
fn without_a_control_the_runtimes_own_state_counts_too() {
    for (steps, kept) in [
        ("set_device: 0, {get_device: , save: device}, assert: device == 1", "set_device"),
        (
            "{set_device: 99, expect: any}, {last_error: , expect: any}, {last_error: , expect: error}",
            "set_device",
        ),
        ("launch: {kernel: k, stream: s}, sync: s, {query: s, expect: not_ready}", "launch"),
        ("launch: k, sync_device, {query: s, expect: not_ready}", "launch"),
        ("start: helper, join: helper, assert: n == 5", "increment"),
    ] {
        let scenario = format!(
            "
streams: [s]
counters: [n]
kernels: {{k: {{builtin: empty}}}}
threads: {{helper: {{start: manual, steps: [increment: {{counter: n, by: 0}}]}}}}
steps: [device_count, {steps}{}]",
            if steps.contains("helper") { "" } else { ", start: helper" }
        );
        let (_, small) = shrunk(&scenario, &mut on_cpu());
        assert_has(&small, &[kept], &["device_count"]);
    }
}

#[test]
fn a_control_comes_into_use_once_what_kept_it_away_has_gone() {
    let scenario = "
buffers: {dev: {size: 1MiB}}
steps:
  - {mem_info: total, save: total}
  - assert: total == 4GiB
  - memset: {buffer: dev, value: 1}";
    let (finished, small) = shrunk(scenario, &mut on_faulty_runtime("crash hipMemset"));
    finished
        .says("does not pass on cpu (case.yaml:5: `total == 4GiB` is false")
        .says("its control from here on");
    assert!(small.contains("# It passes on cpu.") && !small.contains("Warning"), "{small}");
    assert_has(&small, &["size: 1}"], &["assert"]);
}

#[test]
fn a_library_that_fails_too_is_no_control_and_a_missing_one_is_an_error() {
    let mut command = on_faulty_runtime("crash hipDeviceSynchronize");
    let (finished, small) =
        shrunk("steps: [sync_device]", command.arg("--against").arg(FaultyRuntime::library()));
    finished
        .says("the case does not pass on hip 7.99 (")
        .says("(case.yaml:1: SIGSEGV")
        .says(DEPENDENCIES_ARE_KEPT);
    assert!(!small.contains("It passes"), "{small}");

    let folder = Folder::new();
    folder.write("case.yaml", "steps: [fail: it]");
    let mut command = folder.on_cpu("shrink case.yaml --out small.yaml --against nothing.so");
    command.finish().exits(3).says("--against nothing.so is no runtime here");
}

#[test]
fn another_build_is_a_control() {
    let (Some(new), Some(old)) = (SimulatedHip::with_version("7.2"), SimulatedHip::find()) else { return };
    let scenario =
        std::fs::read_to_string(crate::support::repository("scenarios/bugs/virtual-memory-tail.yaml"));
    let scenario = format!("requires: runtime_version >= 700\n{}", scenario.expect("the file"));
    let (finished, small) =
        shrunk(&scenario, new(&["shrink", "--runs", "1", "--against"]).arg(old.library()));
    finished
        .says("on simulated hip 7.2: hipMemSetAccess returned invalid_value")
        .says("It passes on simulated hip 6.3 (");
    assert_has(&small, &["requires: runtime_version >= 700", "hipMemSetAccess"], &["memcpy"]);
}

#[test]
fn a_race_that_the_original_had_is_a_warning_while_it_stays() {
    let scenario = "
streams: [a, b]
buffers: {dev: {size: 1}}
steps:
  - memset: {buffer: dev, value: 1, stream: a}
  - memset: {buffer: dev, value: 2, stream: b}";
    let warning = "`races` finds a mistake in the test itself: a race on bytes 0..1 of `dev`";
    let (finished, small) = shrunk(scenario, &mut on_faulty_runtime("crash hipMemsetAsync 2"));
    assert!(finished.stderr.contains(warning) && small.contains(warning), "{small}");
    let (_, small) = shrunk(scenario, &mut on_faulty_runtime("crash hipMemsetAsync 1"));
    assert!(!small.contains("Warning"), "{small}");
}

/// Without its `wait`, the thread may release the gate too early, which hangs at the same step.
#[test]
fn without_a_control_a_deadlock_keeps_the_wait_that_causes_it() {
    let scenario = "
timeout: 500ms
streams: [s]
gates: [g]
latches: [go]
threads: {opener: {steps: [wait: go, device_count, release: g]}}
steps: [hold: {gate: g, stream: s}, sync: s, raise: go]";
    let (finished, small) = shrunk(scenario, &mut on_cpu());
    finished.says("a mistake in the test itself: a deadlock");
    assert_has(&small, &["wait: go", "release: g"], &["device_count"]);
}

#[test]
fn a_direct_call_keeps_its_buffers_whole_and_loses_the_edges_that_it_can() {
    let scenario = "
buffers: {dev: {size: 256}, plain: {size: 256, memory: pageable}}
steps:
  - hipMemset: [dev, 7, 256]
  - hipGraphCreate: [g, 0]
  - hipGraphAddEmptyNode: [idle, g, [], 0]
  - hipGraphAddMemcpyNode1D: [copy, g, [idle], 1, plain + 128, dev, 128, hipMemcpyDeviceToHost]
";
    let (_, small) = shrunk(scenario, &mut on_faulty_runtime("crash hipGraphAddMemcpyNode1D"));
    assert_has(&small, &["plain: {size: 256", "[copy, g, [], 0, plain + 128"], &["idle"]);
}
