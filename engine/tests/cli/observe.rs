//! `run --observe`: what is kept, and which differences between two runs are timing.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Finish, Finished, Folder, SimulatedHip, for_each, only_case, repository, runner};
use crate::test_libraries::FaultyRuntime;

fn scenario(name: &str) -> String {
    format!("engine/tests/observed/{name}.yaml")
}

fn on_cpu(name: &str) -> Command {
    runner(["run", &scenario(name), "--observe", "--backend", "cpu"])
}

fn planted(fault: &str, name: &str) -> Command {
    FaultyRuntime::runner(fault, ["run", &scenario(name), "--observe"])
}

fn steps(case: &Value) -> &[Value] {
    case["observations"]["steps"].as_array().expect("the case is observed")
}

/// The observations of the step whose line ends in `# LABEL`.
fn labelled<'a>(case: &'a Value, label: &str) -> Vec<&'a Value> {
    let path = repository(case["file"].as_str().expect("a path"));
    let text = std::fs::read_to_string(path).expect("the scenario");
    let line = 1 + text.lines().position(|line| line.ends_with(&format!("# {label}"))).expect("the label");
    steps(case).iter().filter(|step| step["location"]["line"] == line).collect()
}

/// Runs both, and compares their reports.
fn compared(commands: [&mut Command; 2]) -> Finished {
    let folder = Folder::new();
    for (command, report) in commands.into_iter().zip(["old.json", "new.json"]) {
        command.arg("--json").arg(folder.path(report)).finish().exits(0);
    }
    folder.runner(["compare", "old.json", "new.json"]).finish()
}

/// Each observation on a line, without what depends on timing.
fn summary(case: &Value) -> String {
    let line = |step: &Value| {
        let mut words = vec![step["location"]["line"].to_string()];
        let uses = step["used_at"].as_array().into_iter().flatten();
        words.extend(uses.map(|place| format!("from {}", place["line"])));
        words.extend(
            ["process", "thread", "part"].iter().filter_map(|key| step[key].as_str().map(str::to_owned)),
        );
        let timing = step["timing"].as_object().into_iter().flat_map(|parts| parts.keys());
        words.extend(timing.map(|part| format!("timing:{part}")));
        if step.get("timing").is_none() {
            words.push(step["answers"].to_string());
        }
        words.join(" ") + "\n"
    };
    steps(case).iter().map(line).collect()
}

#[test]
fn each_kind_of_step_gives_its_golden_observations() {
    let names = ["outputs", "polls", "memory", "performers", "counts"];
    let names = Vec::from_iter(names.into_iter().chain(cfg!(unix).then_some("forks")));
    for_each(&names, |name| {
        let golden = repository(&scenario(name)).with_extension("txt");
        let stored = snapbox::Data::read_from(&golden, Some(snapbox::data::DataFormat::Text)).raw();
        snapbox::Assert::new().action_env("SNAPSHOTS").eq(summary(&only_case(&mut on_cpu(name), 0)), stored);
    });
}

#[test]
fn a_plain_run_keeps_nothing_and_says_so() {
    let (_, report) = runner(["run", &scenario("polls"), "--backend", "cpu"]).finish_with_report();
    assert_eq!(report["cases"][0].get("observations"), None);
    assert_eq!(report["invocations"][0].get("observed"), None);
    assert_eq!(on_cpu("polls").finish_with_report().1["invocations"][0]["observed"], true);
}

#[test]
fn pauses_and_a_trace_change_no_observation() {
    let folder = Folder::new();
    for name in ["polls", "counts", "performers"] {
        let mut disturbed = on_cpu(name);
        disturbed.args(["--pauses", "3", "--trace"]).arg(folder.path("trace.json"));
        compared([&mut on_cpu(name), &mut disturbed]).exits(0);
    }
}

#[test]
fn a_wrong_answer_is_a_change_only_where_a_gate_or_a_sync_fixes_it() {
    let with = |fault| compared([&mut planted("", "three-polls"), &mut planted(fault, "three-polls")]);
    with("early hipStreamQuery 1").exits(1).says("three-polls.yaml:6");
    with("late hipStreamQuery 2").exits(0);
    with("late hipStreamQuery 3").exits(1).says("three-polls.yaml:10");
    // The mark keeps it a change where threads make the other run's answer a matter of timing.
    let case = only_case(&mut planted("early hipStreamQuery 1", "three-polls"), 0);
    assert_eq!(labelled(&case, "behind the gate")[0]["answers"][0]["defies_order"], true);
}

#[test]
fn one_lie_deep_in_a_loop_is_a_change() {
    let with = |fault| compared([&mut planted("", "long-loop"), &mut planted(fault, "long-loop")]);
    with("").exits(0);
    with("corrupt hipMemcpy 1801").exits(1).says("long-loop.yaml:12");
    let case = only_case(&mut planted("late hipStreamQuery 901", "long-loop"), 0);
    let lie = json!({"status": "not_ready", "defies_order": true, "count": 1, "first": 900});
    assert_eq!(labelled(&case, "poll")[0]["answers"][1], lie);
}

#[test]
fn an_error_in_a_loop_of_unsteady_length_is_a_change() {
    let with = |fault| compared([&mut planted("", "timed-loop"), &mut planted(fault, "timed-loop")]);
    with("slow hipLaunchHostFunc 1").exits(0);
    with("deny hipLaunchHostFunc 1").exits(1).says("timed-loop.yaml:6");
}

#[test]
fn a_report_does_not_grow_with_the_passes() {
    let size = |passes: u32| {
        let case = only_case(on_cpu("long-loop").arg(format!("--set=passes={passes}")), 0);
        assert_eq!(labelled(&case, "value")[0]["count"], passes);
        case["observations"].to_string().replace(|letter: char| letter.is_ascii_hexdigit(), "").len()
    };
    assert_eq!(size(10), size(1000));
}

#[test]
fn a_crash_keeps_the_answers_before_it() {
    let case = only_case(planted("crash hipStreamQuery 3", "three-polls").args(["--retries", "1"]), 1);
    assert_eq!(json!([case["verdict"], case["observations"]["cut_short"]]), json!(["crash", true]));
    assert_eq!(labelled(&case, "behind the gate")[0]["answers"][0]["status"], "not_ready");
    assert!(labelled(&case, "after the sync").is_empty());
    assert_eq!(case["attempts"][0].get("observations"), None);
}

#[test]
fn the_conformance_scenarios_compare_equal_on_cpu() {
    let run = || runner(["run", "scenarios/conformance", "--observe", "--backend", "cpu", "--jobs", "2"]);
    compared([&mut run(), &mut run()]).exits(0);
}

#[test]
fn two_runs_on_hip_compare_equal() {
    let Some(hip) = SimulatedHip::with_version("7.2") else { return };
    let [outputs, polls, memory] = ["outputs", "polls", "memory"].map(scenario);
    let arguments =
        ["run", &outputs, &polls, &memory, "scenarios/conformance/graphs/any-node.yaml", "--observe"];
    compared([&mut hip(&arguments), &mut hip(&arguments)]).exits(0);
}
