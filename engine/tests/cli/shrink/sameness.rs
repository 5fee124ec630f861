//! Which failures count as the same one.

use super::{assert_has, on_cpu, on_faulty_runtime, shrunk};
#[cfg(unix)]
use crate::support::{Folder, skip};

/// Each of these fails at the same step without its `let`, and `cpu` sees nothing wrong with that.
#[test]
fn what_came_and_what_was_expected_stay() {
    for (step, message) in [
        ("check: {buffer: host, equals: n}", "is 6, expected 7"),
        ("{steps: [{read: {buffer: host}, save: got}, assert: got == n]}", "(got = 6, n = 7)"),
    ] {
        let scenario = format!(
            "
buffers: {{host: {{size: 1, memory: pinned}}}}
steps:
  - let: {{n: 3}}
  - let: {{n: n + 4}}
  - memset: {{buffer: host, value: n}}
  - sync_device
  - {step}"
        );
        let (finished, small) = shrunk(&scenario, &mut on_faulty_runtime("corrupt hipMemset"));
        finished.says(message);
        assert_has(&small, &["n + 4"], &[]);
    }
}

#[test]
fn an_expected_status_stays() {
    let scenario = "steps: [device_count, {set_device: 1, expect: [success, not_ready]}]";
    let mut command = on_faulty_runtime("");
    command.arg("--against").arg(crate::test_libraries::FaultyRuntime::library());
    let (finished, small) = shrunk(scenario, &mut command);
    finished.says("expected success or not_ready");
    assert_has(&small, &["[success, not_ready]"], &["device_count"]);
}

#[test]
fn a_value_that_differs_in_every_run_is_left_out() {
    let (finished, _) = shrunk("steps: [device_count, get_device, assert: pid < 0]", &mut on_cpu());
    finished.says("has 1 of the 3 steps, and fails 2 of 2");
}

/// The library crashes in one function once it has been prepared, and in another if it has not. `cpu` skips both calls.
#[cfg(unix)]
#[test]
fn a_crash_stays_at_its_place_in_the_library() {
    if std::process::Command::new("eu-stack").arg("--version").output().is_err() {
        return skip("eu-stack is not installed");
    }
    let folder = Folder::new();
    let source = folder.write(
        "library.c",
        "#include <stdlib.h>
static int is_prepared;
void prepare(void) { is_prepared = 1; }
void the_bug(void) { abort(); }
void a_misuse(void) { abort(); }
void work(void) { if (is_prepared) the_bug(); else a_misuse(); }",
    );
    let library = folder.path("library.so");
    let mut compiler = std::process::Command::new("cc");
    assert!(
        compiler.args(["-shared", "-fPIC", "-o"]).args([&library, &source]).status().expect("cc").success()
    );
    let call = |function| {
        format!(
            "{{call: {{function: {function}, library: {}, returns: void}}, when: not skips}}",
            library.display()
        )
    };
    // Only the faulty runtime has a device of 4 GiB.
    let scenario = format!(
        "steps:\n  - {{mem_info: total, save: total}}\n  - let: {{skips: total != 4GiB}}\n  - {}\n  - device_count\n  - {}",
        call("prepare"),
        call("work")
    );
    let (finished, small) = shrunk(&scenario, &mut on_faulty_runtime(""));
    finished.says("crash with SIGABRT at the_bug (library.so)").says("It passes on cpu.");
    assert_has(&small, &["prepare", "work"], &["device_count"]);
}

#[test]
fn a_hang_stays_in_its_call() {
    let scenario = "
timeout: 1s
streams: [s]
gates: [g]
steps: [hold: {gate: g, stream: s}, release: g, sync: s, get_device, sync_device]";
    let (finished, small) = shrunk(scenario, &mut on_faulty_runtime("hang hipDeviceSynchronize"));
    finished.says("timed out after 1s: thread main is in hipDeviceSynchronize");
    assert_has(&small, &["timeout: 1s", "sync_device"], &["hold", "streams", "get_device"]);
}

/// The second call hangs. The first is slow, which looks the same until somebody waits.
#[test]
fn a_slow_call_is_not_taken_for_the_hang() {
    let scenario = "timeout: 3s\nsteps: [get_device, {repeat: 5, steps: [sync_device]}]";
    let mut command = on_faulty_runtime("slow hipDeviceSynchronize 1,hang hipDeviceSynchronize 2");
    let (finished, small) = shrunk(scenario, command.env("FAULTY_SLOW_MS", "400"));
    finished.says("goes back to one that does").says("timed out after 3s");
    assert_has(&small, &["repeat: 2"], &["get_device"]);
}

#[test]
fn a_loop_that_never_ends_stays_the_same_loop() {
    let scenario = "
timeout: 2s
streams: [s]
latches: [done]
steps:
  - {repeat: 3, steps: [get_device]}
  - sync: s
  - {repeat: {until: done}, steps: [{query: s, save: is_over}, {raise: done, when: is_over}, sleep: 60ms]}";
    let (finished, small) = shrunk(scenario, &mut on_faulty_runtime("late hipStreamQuery"));
    finished.says("timed out after 2s").says("It passes on cpu.");
    assert_has(&small, &["until: done", "query", "raise"], &["get_device"]);
}

/// It fails always with its second `let`, and without that half of the time. `cpu` has more memory, and so passes.
#[test]
fn a_certain_failure_stays_certain() {
    let scenario = "
steps:
  - {mem_info: total, save: total}
  - let: {least: 1}
  - let: {least: 2}
  - {when: total == 4GiB and noise(pid) % 2 < least, steps: [fail: it]}";
    let mut command = crate::test_libraries::FaultyRuntime::runner("", ["shrink", "--runs", "20"]);
    let (finished, _) = shrunk(scenario, &mut command);
    finished.says("fails 20 of 20");
}

#[test]
fn a_slow_call_before_the_real_failure_is_not_taken_for_a_hang() {
    let mut command = on_faulty_runtime("slow hipDeviceSynchronize,crash hipGetDevice");
    command.args(["--jobs", "2"]).env("FAULTY_SLOW_MS", "1500");
    let (finished, small) = shrunk("timeout: 10s\nsteps: [sync_device, get_device]", &mut command);
    finished.says("shrinking starts again").says("was in hipGetDevice");
    assert_has(&small, &["get_device"], &["sync_device"]);
}
