//! `explore` finds a fault that needs two threads' calls in an unusual order.

use crate::support::{Finish, Folder, full_size};
use crate::test_libraries::FaultyRuntime;

const FAULT: &str = "crash hipEventRecord before hipMemsetAsync";
const SCENARIO: &str = "
params: {attempts: 1}
runs: attempts
streams: [s]
events: [e]
buffers: {dev: {size: 8}}
threads:
  early: {steps: [memset: {buffer: dev, value: 0, stream: s}]}
  late: {steps: [sleep: 10ms, record: {event: e, stream: s}]}
";

#[test]
fn pauses_find_what_plain_runs_miss() {
    let folder = Folder::new();
    folder.write("case.yaml", SCENARIO);
    let run = |fault, line: &str| {
        FaultyRuntime::runner(fault, line.split(' ')).current_dir(folder.path("")).finish()
    };
    let found = run(FAULT, "explore case.yaml --runs 300 --fail-fast")
        .exits(1)
        .says("case.yaml:9: SIGSEGV")
        .says("1 of ");
    let (_, seed) = found.stdout.split_once("--pauses ").expect("a rerun line");
    // A busy machine can reorder the threads by itself, or undo a pause.
    if full_size() {
        run(FAULT, "run case.yaml --set attempts=100").exits(0);
        run(FAULT, &format!("run case.yaml --pauses {}", seed.lines().next().expect("a seed"))).exits(1);
    }
    run("", "explore case.yaml --runs 5").exits(0).says("0 of 5 runs failed");
}

#[test]
fn a_case_that_does_not_apply_is_named_as_skipped() {
    let folder = Folder::new();
    folder.write("case.yaml", "requires: devices > 1\nsteps: []");
    folder.on_cpu("explore case.yaml --for 10s").finish().exits(0).says("case is skipped on cpu");
}
