//! A scenario or its runtime goes wrong.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use serde_json::json;

use super::{Case, ended};
use crate::support::full_size;
use crate::test_libraries::{FaultyRuntime, file_library};
use crate::watched::Watched;

const PLACE: &[&str] = &["verdict", "phase", "location/line"];

#[test]
fn one_of_a_thousand_threads_fails_while_the_others_wait_in_every_way() {
    let case = Case::new(
        "\
timeout: forever
latches: [never]
counters: [waiting]
gates: [by_kernel, by_callback]
barriers:
  asleep: {}
  spinning: {spin: true}
threads:
  lane:
    count: 1000
    streams: [s]
    steps:
      - {hold: {gate: by_kernel, stream: s}, when: thread == 0}
      - {hold: {gate: by_callback, stream: s, via: callback}, when: thread == 1}
      - increment: waiting
      - {sync: s, when: thread < 2}
      - {sleep: forever, when: thread == 2}
      - {wait: never, when: thread == 3}
      - {wait: waiting < 0, when: thread == 4}
      - {barrier: spinning, when: thread == 5}
      - when: thread == 137
        steps:
          - wait: waiting == 1000
          - assert: thread != 137
      - {barrier: asleep, when: thread > 5}
      - print: thread ${thread} went on
teardown:
  - print: the main thread went on
",
    );
    for command in [case.on_cpu(), case.with_faults("")] {
        let run = ended(&command, 1, "thread lane[137]: `thread != 137` is false");
        assert_eq!(run.fields(&["verdict", "location/line", "output"]), json!(["fail", 24, null]));
    }
}

#[test]
fn an_exit_handler_hangs() {
    let case = Case::new("steps: [init]\ntimeout: 2s");
    let run = ended(&case.with_faults("hang at_exit"), 1, "every step is done");
    assert_eq!(run.fields(PLACE), json!(["hang", "exit", 2]));
}

#[test]
fn a_failure_keeps_its_verdict_when_the_worker_then_hangs_or_crashes() {
    let case = Case::new("timeout: forever\nsteps:\n  - init\n  - set_device: 9");
    for fault in ["hang at_exit", "crash at_exit"] {
        let run = ended(&case.with_faults(fault), 1, "invalid_device");
        assert_eq!(run.fields(PLACE), json!(["fail", "steps", 4]));
    }
}

#[test]
fn the_library_exits_with_code_0_at_the_last_step() {
    let case = Case::new("steps:\n  - sync_device\n  - sync_device");
    let run = ended(&case.with_faults("exit hipDeviceSynchronize 2"), 1, "was in hipDeviceSynchronize");
    assert_eq!(run.fields(PLACE), json!(["fail", "steps", 3]));
}

#[test]
fn a_forked_child_that_nobody_joins_segfaults() {
    // The parent has long reached its end by the time of the crash.
    let case = Case::new("steps:\n  - fork: child\n  - init\n  - {sync_device: , when: process == 'child'}");
    let run = ended(&case.with_faults("slow hipDeviceSynchronize, crash hipDeviceSynchronize"), 1, "child");
    assert_eq!(run.fields(&["verdict", "signal", "location/line"]), json!(["crash", "SIGSEGV", 4]));
}

#[test]
fn a_worker_prints_gigabytes_of_binary() {
    let mebibytes: u64 = if full_size() { 8192 } else { 512 };
    let case = Case::new("timeout: forever\nsteps: [{print: first}, init, {print: last}]");
    let mut command = case.with_faults("flood hipInit");
    command.env("FAULTY_FLOOD_MIB", mebibytes.to_string());
    // A process that writes more than 32 MiB to any file is killed.
    let mut run = Watched::in_shell(r#"ulimit -f 32768; exec "$@""#, &command);
    run.finish().exits(0).says("1 passed");
    assert!((1..256 << 20).contains(&run.peak_bytes), "the runner held {} bytes", run.peak_bytes);

    let output = run.fields(&["output"]);
    let output = output[0].as_str().expect("the output");
    let left_out = ((mebibytes - 2) << 20) + "first\nlast\n".len() as u64;
    assert!(output.starts_with("first\n") && output.ends_with("last\n"));
    assert!(output.contains(&format!("[{left_out} bytes left out]")));
}

#[test]
fn a_write_claims_success_and_moves_nothing() {
    let mut command = FaultyRuntime::runner("", ["run", "scenarios/reference/file-roundtrip.yaml"]);
    command.env("LD_LIBRARY_PATH", file_library()).env("FILE_LIBRARY_WRITE", "nothing");
    let run = ended(&command, 1, "`first == wanted and second == wanted` is false");
    assert_eq!(run.verdicts(), json!(["fail"]));
}

#[test]
fn profiler_attach_passes_with_a_slow_init_on_busy_cores() {
    let attach = |turn: u32| {
        let mut command =
            FaultyRuntime::runner("slow init", ["run", "scenarios/reference/profiler-attach.yaml"]);
        // Init takes longer than the whole run is meant to.
        command.args(["--set=run_for=100ms", &format!("--set=fork_child={}", turn % 2 == 1)]);
        ended(&command, 0, "1 passed");
    };
    let is_done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                while !is_done.load(Relaxed) {
                    std::hint::spin_loop()
                }
            });
        }
        let runs = scope.spawn(|| (0..if full_size() { 100 } else { 2 }).for_each(attach)).join();
        is_done.store(true, Relaxed);
        runs.expect("every run passes");
    });
}

#[test]
fn timeout_leaves_out_compiling() {
    let case = Case::new("timeout: 3s\nkernels: {empty: {builtin: empty}}");
    let mut command = case.with_faults("slow hiprtcCompileProgram");
    ended(command.env("FAULTY_SLOW_MS", "3500").env("SCENARIO_RUNNER_CACHE", "cache"), 0, "1 passed");
}

#[test]
fn the_worst_run_counts_and_a_known_failure_does_not_hide_it() {
    // Each run appends a byte to one file, and so knows its turn.
    let scenario = r#"
runs: 4
known_failures: [{verdict: crash, reason: the first run aborts}]
kernels:
  take_turn:
    code: |
      #include <cstdio>
      #include <cstdlib>
      #include <unistd.h>
      __global__ void take_turn() {
        FILE* turns = fopen(getenv("TURNS"), "a");
        fputc('.', turns);
        long turn = ftell(turns);
        fclose(turns);
        if (turn == 1) abort();
        if (turn % 2 == 0) _exit(0);
      }
steps: [launch: {kernel: take_turn}, sync_device]
"#;
    let case = Case::new(scenario);
    ended(case.on_cpu().env("TURNS", case.0.path("turns")), 1, "failed in 2 of 4 runs");
}
