//! Thread faults on real runtimes, and what the golden files cannot show.

use serde_json::{Value, json};

use crate::support::{SimulatedHip, only_case, runner};
use crate::test_libraries::FaultyRuntime;

const KILLED: &str = "scenarios/reference/killed-worker-thread.yaml";
const RESUMED: &str = "scenarios/quick/faults/resumed-worker-thread.yaml";

#[test]
fn cpu_exits_before_its_worker_is_killed() {
    let case = only_case(&mut runner(["run", KILLED, "--backend", "cpu"]), 0);
    assert_eq!(case["verdict"], "pass");
    assert_eq!(case["notes"], json!([format!("{KILLED}:22: this `kill` never fired")]));
}

#[test]
fn hip_hangs_in_exit_once_its_worker_is_killed() {
    let Some(hip) = SimulatedHip::find() else { return };
    let case = only_case(&mut hip.runner(1, ["run", KILLED]), 0);
    assert_eq!([&case["verdict"], &case["original_verdict"]], ["known_failure", "hang"]);
    is_stuck_in_exit_with_its_worker_killed(&case);
}

#[track_caller]
fn is_stuck_in_exit_with_its_worker_killed(case: &Value) {
    assert_eq!(case["phase"], "exit");
    assert_eq!(case["notes"], Value::Null, "both faults fired");
    let threads = case["threads"].as_array().expect("a hang lists threads");
    let seen: Vec<_> = threads.iter().map(|it| json!([it["group"], it["call"], it["stopped"]])).collect();
    let stuck = json!(["exit handler", "__hipUnregisterFatBinary", null]);
    assert_eq!(seen, [stuck, json!(["main", "exit", null]), json!(["worker", null, "killed"])]);
}

#[test]
fn hip_exits_once_its_worker_is_resumed() {
    let Some(hip) = SimulatedHip::find() else { return };
    let case = only_case(&mut hip.runner(1, ["run", RESUMED]), 0);
    assert_eq!([&case["verdict"], &case["notes"]], [&json!("pass"), &Value::Null]);
}

/// The test runtime, like HIP, waits for its streams when the kernel is unregistered at exit.
#[test]
fn an_exit_handler_that_notices_the_dead_worker_passes() {
    let case = only_case(&mut FaultyRuntime::runner("", ["run", KILLED]), 0);
    assert_eq!([&case["verdict"], &case["notes"]], [&json!("pass"), &Value::Null], "both faults fire");
}

#[test]
fn an_exit_handler_that_overlooks_the_dead_worker_hangs() {
    let case = only_case(&mut FaultyRuntime::runner("blind __hipUnregisterFatBinary", ["run", KILLED]), 1);
    assert_eq!(case["verdict"], "hang");
    is_stuck_in_exit_with_its_worker_killed(&case);
}

#[cfg(unix)]
#[test]
fn a_thread_that_blocks_the_signal_is_an_error_and_no_known_failure() {
    let folder = crate::support::Folder::new();
    folder.write(
        "deaf.yaml",
        "known_failures: [{when: true, reason: anything}]
kernels:
  deafen:
    code: |
      #include <csignal>
      __global__ void deafen() { sigset_t all; sigfillset(&all); pthread_sigmask(SIG_BLOCK, &all, nullptr); }
steps:
  - {create_stream: s, new_threads: worker}
  - launch: {kernel: deafen, stream: s}
  - sync: s
  - kill: worker
",
    );
    let case = only_case(&mut folder.runner(["run", "deaf.yaml", "--backend", "cpu"]), 3);
    assert_eq!(case["verdict"], "error");
    let message = case["message"].as_str().expect("it is text");
    assert!(message.starts_with("deaf.yaml:11: thread worker (OS thread "), "{message}");
    assert!(message.contains("did not acknowledge `kill`"), "{message}");
}
