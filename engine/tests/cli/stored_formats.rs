//! Files that earlier releases wrote or read, which every later one must still open.
//!
//! Never edit or regenerate `engine/tests/stored`. A format that grows gets another file there.

use std::process::Command;

use serde_json::Value;

use crate::support::{Finish, Folder, of_each, repository, runner};

const REPORTS: [&str; 2] = ["report-1-shard-1.json", "report-1-shard-2.json"];

fn in_store(arguments: &[&str]) -> Command {
    let mut command = runner(arguments);
    command.current_dir(repository("engine/tests/stored"));
    command
}

fn stored(name: &str) -> String {
    std::fs::read_to_string(repository("engine/tests/stored").join(name)).expect("a stored file")
}

/// Later releases may add fields. A float may come back one bit off.
fn is_kept(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), _) => {
            old.iter().all(|(key, old)| key == "invocation" || is_kept(old, &new[key]))
        }
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_kept(old, new))
        }
        _ => {
            old == new
                || old.as_f64().zip(new.as_f64()).is_some_and(|(old, new)| (old / new - 1.0).abs() < 1e-12)
        }
    }
}

#[test]
fn version_1_reports_follow_the_schema_and_lose_nothing_in_a_merge() {
    let schema = serde_json::from_str(include_str!("../../../schemas/report.schema.json")).expect("JSON");
    let (finished, merged) = in_store(&["merge"]).args(REPORTS).finish_with_report();
    finished.exits(1);
    for (index, name) in REPORTS.into_iter().enumerate() {
        let report: Value = serde_json::from_str(&stored(name)).expect("JSON");
        jsonschema::validate(&schema, &report).expect("the report follows today's schema");
        assert!(is_kept(&report["invocations"][0], &merged["invocations"][index]), "{name}");
        for case in report["cases"].as_array().expect("cases") {
            let mut cases = merged["cases"].as_array().expect("cases").iter();
            assert!(cases.any(|merged| is_kept(case, merged)), "{case}");
        }
    }
}

#[test]
fn a_version_1_report_names_what_to_rerun_however_it_was_saved() {
    let (folder, text) = (Folder::new(), stored(REPORTS[0]));
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into_bytes(), windows.into_bytes(), utf16] {
        let mut command = in_store(&["list", "--backend", "cpu", "--rerun"]);
        assert_eq!(
            command.arg(folder.write("report.json", bytes)).finish().exits(0).stdout,
            "sample[ending=fail]\nsample[ending=hang]\nsample[ending=listed-pass]\n"
        );
    }
}

#[test]
fn a_version_1_list_gives_the_verdicts_that_it_gave() {
    let run = ["run", "sample.yaml", "--backend", "cpu", "--known-failures", "known-failures-1.yaml"];
    let (_, report) = in_store(&run).args(["--filter", "=listed"]).finish_with_report();
    assert_eq!(of_each(&report, "verdict"), ["known_failure", "unexpected_pass", "skip", "pass"]);

    let schema =
        serde_json::from_str(include_str!("../../../schemas/known-failures.schema.json")).expect("JSON");
    let list: Value = serde_yaml::from_str(&stored("known-failures-1.yaml")).expect("YAML");
    jsonschema::validate(&schema, &list).expect("the list follows today's schema");
}
