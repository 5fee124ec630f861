//! Scenarios catch each fault that the faulty runtime can plant, and pass when it plants none.

use std::fs;
use std::process::Command;

use serde_json::json;

use crate::support::{Finish, Finished, Folder, repository, runner};
use crate::test_libraries::FaultyRuntime;

const ROUND_TRIP: &str = "quick/callbacks/see-earlier-work.yaml";
const WRONG_RESULT: &str = "check: {buffer: output";
const ELAPSED: &str = "quick/events/elapsed-needs-finished-events.yaml";
const OVERFLOW: &str = "reference/event-overflow.yaml";
const LOADERS: &str = "quick/modules/load-from-many-threads.yaml";
const RELOADS: &str = "long/modules/reload-keeps-memory-flat.yaml";

fn planted(fault: &str, scenario: &str) -> Command {
    FaultyRuntime::runner(fault, ["run", &format!("scenarios/{scenario}")])
}

/// The first case has this verdict and message, at the first line of its file that holds `step`.
#[track_caller]
fn is_caught(command: &mut Command, verdict: &str, step: &str, message: &str) {
    let (finished, report) = command.finish_with_report();
    let said = finished.exits(1).says(message).stdout;
    let case = &report["cases"][0];
    let text = fs::read_to_string(repository(case["file"].as_str().expect("a path"))).expect("the scenario");
    let line = 1 + text.lines().position(|line| line.contains(step)).expect("the step is in the file");
    assert_eq!(json!([case["verdict"], case["location"]["line"]]), json!([verdict, line]), "{said}");
}

#[test]
fn the_same_scenarios_pass_with_no_fault() {
    // Wine does not count handles.
    let reloads = cfg!(unix).then_some(RELOADS);
    let scenarios: Vec<_> = [ROUND_TRIP, ELAPSED, OVERFLOW, LOADERS].into_iter().chain(reloads).collect();
    let mut command = FaultyRuntime::runner("", ["run", "--set=gpus=1", "--set=duration=500ms"]);
    command.args(reloads.map(|_| "--set=loads=2000"));
    let (finished, report) =
        command.args(scenarios.iter().map(|it| format!("scenarios/{it}"))).finish_with_report();
    let said = finished.exits(0).stdout;
    let cases = report["cases"].as_array().expect("the report lists cases");
    assert!(cases.len() >= scenarios.len() && cases.iter().all(|case| case["verdict"] == "pass"), "{said}");
}

#[test]
fn a_hang_is_caught() {
    let mut command = planted("hang hipEventRecord 100", OVERFLOW);
    command.args(["--set=gpus=1", "--set=lanes=1"]);
    is_caught(&mut command, "hang", "record: {event: downloaded", "lane is in hipEventRecord");
}

#[test]
fn a_crash_is_caught() {
    let mut command = planted("crash hipModuleUnload 7", LOADERS);
    is_caught(&mut command, "crash", "unload_module: m", "SIGSEGV: thread loader[");
}

#[test]
fn an_exit_is_caught() {
    let mut command = planted("exit hipEventSynchronize 2", ELAPSED);
    is_caught(&mut command, "fail", "sync: after", "ended midway with exit code 0");
}

#[test]
fn a_corrupt_byte_is_caught_in_either_direction() {
    is_caught(&mut planted("corrupt hipMemcpyAsync 1", ROUND_TRIP), "fail", WRONG_RESULT, "element 128");
    is_caught(&mut planted("corrupt hipMemcpyAsync 2", ROUND_TRIP), "fail", WRONG_RESULT, "element 128");
}

#[test]
fn a_dropped_copy_is_caught_in_either_direction() {
    for fault in ["drop hipMemcpyAsync 1", "drop hipMemcpyAsync 2"] {
        is_caught(&mut planted(fault, ROUND_TRIP), "fail", WRONG_RESULT, "`output`");
    }
}

#[test]
fn an_event_that_finishes_early_is_caught() {
    is_caught(&mut planted("early hipEventRecord 2", ELAPSED), "fail", "elapsed: {from", "not_ready");
}

#[cfg_attr(windows, ignore = "Wine does not count handles")]
#[test]
fn a_leak_is_caught() {
    let mut command = planted("leak hipModuleUnload", RELOADS);
    is_caught(command.arg("--set=loads=2000"), "fail", "leak_check", "grew by");
}

#[test]
fn a_hang_wedges_its_own_device_for_later_processes() {
    let folder = Folder::new();
    let scenario = folder.write("case.yaml", "timeout: limit\nparams: {limit: 2s}\nsteps: [sync_device]");
    let run = |fault: &str, device: &str, limit: &str| {
        let mut command = FaultyRuntime::runner(fault, ["run", "--set", limit]);
        command.arg(&scenario).env("FAULTY_WEDGE", folder.path("wedged-")).env("FAULTY_DEVICES", "2");
        command.env("HIP_VISIBLE_DEVICES", device).env("SCENARIO_RUNNER_HELPER_SECONDS", "3").finish()
    };
    run("hang hipDeviceSynchronize", "1", "limit=2s").says("is in hipDeviceSynchronize");
    run("", "1", "limit=1s").says("timed out");
    run("", "0", "limit=60s").exits(0).says("Faulty test device 0");
}

#[test]
fn a_mistyped_fault_is_not_taken_for_none() {
    for fault in ["hnag hipInit", "hang", "hang hipInit first"] {
        planted(fault, ELAPSED).finish().exits(3).says("is not FAULT CALL [NTH]");
    }
}

fn with_callbacks(fault: &str, status: &str) -> Finished {
    let folder = Folder::new();
    let callback =
        format!("{{callback: , expect: {status}, steps: [increment: {{counter: sum, by: pass}}]}}");
    let repeat = format!("{{repeat: {{times: 100, index: pass}}, steps: [{callback}]}}");
    let text = format!("counters: [sum]\nsteps: [{repeat}, sync_device]\nassert: sum == 100 * 99 / 2");
    FaultyRuntime::runner(fault, ["run".into(), folder.write("case.yaml", text)]).finish()
}

#[test]
fn a_callback_that_is_queued_despite_an_error_keeps_its_values() {
    with_callbacks("deny hipLaunchHostFunc", "invalid_value").exits(0);
}

#[test]
fn a_callback_that_runs_twice_is_caught() {
    with_callbacks("twice hipLaunchHostFunc 50", "success").exits(1).says("ran this callback twice");
}

#[test]
fn each_subtle_fault_fails_its_own_scenario_and_no_other() {
    let run = ["run", "engine/tests/faulty-runtime/scenarios"];
    runner(run).args(["--backend", "cpu"]).finish().exits(0).says("10 passed");
    FaultyRuntime::runner("", run).finish().exits(0).says("10 passed");
    for fault in FaultyRuntime::SUBTLE_FAULTS {
        let (finished, report) = FaultyRuntime::runner(fault, run).finish_with_report();
        let said = finished.exits(1).says("9 passed").stdout;
        let cases = report["cases"].as_array().expect("the report lists cases");
        let failed = cases.iter().find(|case| case["verdict"] != "pass").expect("a failure");
        let (name, _call) = fault.split_once(' ').expect("two words");
        let file = failed["file"].as_str().expect("a path");
        assert!(file.ends_with(&format!("{name}.yaml")), "{fault}: {said}");
    }
}
