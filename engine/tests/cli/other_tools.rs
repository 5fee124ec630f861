//! Working beside profilers and debuggers: markers, `--live`, `--wrap` and native stacks.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::support::{Finish, Folder, SimulatedHip, is_installed};
use crate::test_libraries::library;

const RUN: [&str; 4] = ["run", "case.yaml", "--backend", "cpu"];
const MARKED: &str = "
steps:
  - repeat: {times: 2, index: n}
    steps:
      - range: pass ${n}
        steps: [{mark: inside}, sync_device]
";

#[test]
fn markers_arrive_in_the_library_or_the_report_says_that_there_is_none() {
    let folder = Folder::with_case(MARKED);
    let (finished, report) = folder.runner(RUN).finish_with_report();
    finished.exits(0).says("note: `mark` and `range` did nothing");
    assert_eq!(report["cases"][0]["notes"].as_array().map(Vec::len), Some(1));

    let Some(hip) = SimulatedHip::find() else { return };
    let run = || {
        hip.runner(1, ["run"])
            .arg(folder.path("case.yaml"))
            .env("LD_LIBRARY_PATH", folder.path(""))
            .finish_with_report()
    };
    run().0.exits(0).says("did nothing: ROCTX was not found");
    for name in ["libroctx64.so.4", "librocprofiler-sdk-roctx.so.1"] {
        std::fs::copy(library("marker-library"), folder.path(name)).expect("a copy");
        let case = &run().1["cases"][0];
        assert_eq!(case["output"], "push pass 0\nmark inside\npop \npush pass 1\nmark inside\npop \n");
        assert!(case["notes"].is_null(), "{case}");
        std::fs::remove_file(folder.path(name)).expect("the library");
    }
}

#[test]
fn live_shows_the_pid_and_the_output_while_the_case_runs() {
    let folder = Folder::with_case("steps: [{print: 'I am ${pid}'}, {sleep: forever}]");
    let mut runner = folder.runner(RUN).arg("--live").stdout(Stdio::piped()).spawn().expect("it starts");
    let lines = BufReader::new(runner.stdout.take().expect("a pipe")).lines().map_while(Result::ok);
    let mut said: Vec<String> =
        lines.filter(|line| line.contains("PID") || line.contains("I am")).take(2).collect();
    assert!(runner.try_wait().expect("its state").is_none(), "the run ended first: {said:?}");
    runner.kill().and_then(|()| runner.wait()).expect("it ends");
    said.sort_by_key(|line| line.contains("I am"));
    let pid = said[1].rsplit(' ').next().expect("a number");
    assert!(said[0].ends_with(&format!("case has PID {pid}")), "{said:?}");
}

#[test]
fn a_wrapper_runs_the_worker_and_cannot_turn_a_failure_into_a_pass() {
    let wrapped = |scenario: &str, wrapper: &str| {
        Folder::with_case(scenario).runner(RUN).args(["--wrap", wrapper]).finish()
    };
    wrapped("steps: [{print: inner}]", r#"sh -c 'echo "a wrapper"; "$@"' sh"#)
        .exits(0)
        .says("│ a wrapper")
        .says("│ inner");
    let swallow = r#"sh -c '"$@"; exit 0' sh"#;
    wrapped("steps: [{assert: pid == 0}]", swallow).exits(1).says("case.yaml:1");
    wrapped("steps: []", r#"sh -c '"$@"; exit 9' sh"#).exits(1).says("exit code 9");
    let leaves = "steps: [print: 'it received signal SIGSEGV, once', call: {function: _exit, library: c, args: {i32: 3}}]";
    wrapped(leaves, "env").exits(1).says("midway with exit code 3");
    wrapped("steps: []", "true").exits(3).says("could not start");
    wrapped("steps: []", "no-such-wrapper").exits(3).says("no-such-wrapper");
    wrapped("steps: []", "'unclosed").exits(2).says("--wrap");

    let crash = "kernels: {k: {code: '__global__ void k(int* p) { *p = 1; }'}}\nsteps: [{launch: {kernel: k, args: [null]}}, sync_device]";
    wrapped(crash, swallow).exits(1).says("CRASH").says("SIGSEGV");
    if is_installed("gdb") {
        let gdb = "gdb -nx -batch -ex run -ex 'thread apply all backtrace' --args";
        wrapped("steps: [sync_device]", gdb).exits(0);
        // gdb keeps the signal from the worker, and then exits with 0.
        wrapped(crash, gdb).exits(1).says("CRASH").says(": SIGSEGV");
    }
}

#[test]
fn a_hang_has_native_stacks_where_eu_stack_is_installed() {
    if !is_installed("eu-stack") {
        return;
    }
    let folder =
        Folder::with_case("gates: [g]\nstall: 200ms\nsteps: [{hold: {gate: g, via: callback}}, sync_device]");
    let (finished, report) = folder.runner(RUN).finish_with_report();
    finished.exits(1).says("┊ main:");
    let stacks = report["cases"][0]["stacks"].as_array().expect("stacks");
    let main = stacks.iter().find(|stack| stack["threads"][0] == "main").expect("the main thread's");
    assert!(main["frames"].to_string().contains("libc.so"), "{main}");

    let (finished, report) = folder.runner(RUN).env("PATH", "").finish_with_report();
    finished.exits(1).says("HANG");
    assert!(report["cases"][0]["stacks"].is_null());
}
