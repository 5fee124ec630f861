//! The JSON report: its fields, and its file on a bad day.

use serde_json::{Value, json};

use crate::support::{Finish, Folder, runner};

const RUN: [&str; 3] = ["run", "--backend", "cpu"];
const PASSES: &str = "steps: [sync_device]";

/// The only case of a report that is valid against its schema.
fn only_case(scenario: &str, code: i32) -> Value {
    let folder = Folder::new();
    folder.write("case.yaml", scenario);
    let (finished, report) = folder.runner(RUN).arg("case.yaml").finish_with_report();
    finished.exits(code);
    let schema = serde_json::from_str(include_str!("../../../schemas/report.schema.json")).expect("JSON");
    jsonschema::validate(&schema, &report).expect("the report follows its schema");
    assert_eq!(report["cases"].as_array().map(Vec::len), Some(1));
    report["cases"][0].clone()
}

#[test]
fn the_report_says_what_ran_where_and_keeps_the_cases_in_order() {
    let folder = Folder::new();
    folder.write(
        "case.yaml",
        "tags: [slow]\nmatrix: {naps: [2, 1, 0]}\nrequires: naps > 0\nsteps: [sleep: naps * 50ms]",
    );
    let arguments = ["case.yaml", "--seed=7", "--jobs=3"];
    let (finished, report) = folder.runner(RUN).args(arguments).finish_with_report();
    finished.exits(0);
    assert_eq!(report["version"], 1);
    assert_eq!(report["summary"], json!({"pass": 2, "skip": 1}));
    let invocation = &report["invocations"][0];
    assert_eq!(json!([invocation["backend"], invocation["seed"]]), json!(["cpu", 7]));
    let ids: Vec<_> = report["cases"].as_array().unwrap().iter().map(|case| &case["id"]).collect();
    assert_eq!(ids, ["case[naps=2]", "case[naps=1]", "case[naps=0]"]);
    let skipped = &report["cases"][2];
    assert_eq!(skipped["message"], "case.yaml:3: requires `naps > 0`");
    assert_eq!(json!([skipped["tags"], skipped["params"]]), json!([["slow"], {"naps": "0"}]));
}

#[test]
fn a_failure_has_its_place_status_and_routine() {
    let scenario = "routines:\n  pick:\n    steps:\n      - set_device: 99\nsteps:\n  - use: pick\n";
    let case = only_case(scenario, 1);
    assert!(case["message"].as_str().unwrap().starts_with("case.yaml:4: "), "{case}");
    assert_eq!(
        json!([case["verdict"], case["phase"], case["status"]]),
        json!(["fail", "steps", "invalid_device"])
    );
    assert_eq!(case["used_at"], json!([{"file": "case.yaml", "line": 6}]));
    let location = &case["location"];
    assert_eq!(json!([location["line"], location["column"], location["source_line"]]), json!([4, 9, 3]));
    assert_eq!(location["source"][1], "      - set_device: 99");
}

#[test]
fn metrics_have_counts_rates_and_durations() {
    let scenario =
        "counters: [jobs]\nsteps:\n  - repeat: 4\n    steps: [{sleep: 5ms, measure: nap}, increment: jobs]";
    let metrics = &only_case(scenario, 0)["metrics"];
    assert_eq!(json!([metrics["jobs"]["count"], metrics["nap"]["count"]]), json!([4, 4]));
    // A sleep is never short, which bounds these from one side on any machine.
    assert!((f64::MIN_POSITIVE..=200.0).contains(&metrics["jobs"]["rate"].as_f64().unwrap()), "{metrics}");
    let ascending =
        ["min_ns", "p50_ns", "p90_ns", "p99_ns", "slowest_ns"].map(|name| metrics["nap"][name].as_u64());
    assert!(ascending[0] >= Some(5_000_000) && ascending.is_sorted(), "{metrics}");
}

#[test]
fn a_series_adds_up_to_its_count_and_quantiles_span_the_samples() {
    let steps = "[{sleep: 15ms, measure: nap}, increment: {counter: moved, by: 1000}]";
    let scenario =
        format!("counters: [{{moved: {{unit: bytes}}}}, idle]\nsteps: [{{repeat: 20, steps: {steps}}}]");
    let metrics = &only_case(&scenario, 0)["metrics"];
    assert_eq!(metrics["moved"]["unit"], "bytes");
    assert_eq!(metrics["idle"], json!({"count": 0, "rate": 0.0}));
    let (mut start, mut sum) = (0.0, 0.0);
    for interval in metrics["moved"]["series"].as_array().expect("a series") {
        let [end, rate] = ["seconds", "rate"].map(|name| interval[name].as_f64().unwrap());
        (start, sum) = (end, sum + (end - start) * rate);
    }
    assert_eq!(sum.round(), 20_000.0, "{metrics}");
    let (nap, quantiles) = (&metrics["nap"], metrics["nap"]["quantiles"].as_array().unwrap());
    let percents: Vec<_> = quantiles.iter().map(|quantile| quantile["percent"].as_f64().unwrap()).collect();
    assert_eq!(percents, [0., 10., 25., 40., 50., 60., 75., 85., 90., 95., 100.]);
    let found = [0, 4, 10].map(|index| &quantiles[index]["ns"]);
    assert_eq!(found, [&nap["min_ns"], &nap["p50_ns"], &nap["slowest_ns"]]);
}

#[test]
fn bytes_are_shown_with_their_unit_and_an_unknown_unit_is_refused() {
    let folder = Folder::new();
    let run = |unit: &str| {
        let steps = "steps: [increment: {counter: moved, by: 3GiB}]";
        folder.write("case.yaml", format!("counters: {{moved: {{unit: {unit}}}}}\n{steps}"));
        folder.runner(RUN).arg("case.yaml").finish()
    };
    run("bytes").exits(0).says("moved  3.22 GB at ").says("B/s\n");
    run("byte").exits(2).says("case.yaml:1").says("`bytes`");
}

#[test]
fn a_known_hang_keeps_its_threads_and_its_own_verdict() {
    let scenario =
        "timeout: 1s\nknown_failures: [{verdict: hang, reason: it waits}]\nsteps: [sleep: forever]";
    let case = only_case(scenario, 0);
    let verdicts = json!([case["verdict"], case["original_verdict"], case["known_reason"]]);
    assert_eq!(verdicts, json!(["known_failure", "hang", "it waits"]));
    let thread = &case["threads"][0];
    assert_eq!(
        json!([thread["group"], thread["op"], thread["location"]["line"]]),
        json!(["main", "sleep", 3])
    );
}

#[test]
fn control_characters_reach_the_report_but_not_the_terminal() {
    let folder = Folder::new();
    folder.write("case.yaml", r#"steps: [print: "\e[2J\"clear\""]"#);
    let (finished, report) = folder.runner(RUN).arg("case.yaml").finish_with_report();
    finished.exits(0).says("␛[2J");
    assert_eq!(report["cases"][0]["output"], "\x1b[2J\"clear\"\n");
}

#[test]
fn an_unwritable_path_is_found_before_anything_runs() {
    let folder = Folder::new();
    folder.write("case.yaml", PASSES);
    let finished = folder.runner(RUN).args(["case.yaml", "--json", "absent/report.json"]).finish();
    assert_eq!(finished.exits(3).says("cannot write absent/report.json").stdout, "");
}

#[test]
fn a_device_that_refuses_the_report_is_named_and_gives_exit_code_3() {
    let scenario = "engine/tests/must-pass/runs-are-fresh.yaml";
    runner(RUN).args([scenario, "--json", "/dev/full"]).finish().exits(3).says("cannot write /dev/full");
}
