//! Where warnings appear, and those that take more than one file to cause. `engine/tests/warned` has the rest.

use serde_json::{Value, json};

use crate::support::{Finish, Folder};

const PASSES: &str = "steps: [sync_device]";
const STEPS_UNDER_ROUTINES: &str = "routines:\n  wait: [sync_device]\n  steps: [fail: never]";
const NO_CASE: &str = "warning: ./indented.yaml:3: this file gives no case";
const MISSPELT_PROCESS: &str = "steps:\n  - sync_device\n  - {fail: never, when: process == \"<b>&\"}";
const NO_PROCESS: &str = "warning: ./misspelt.yaml:3: no process is named \"<b>&\"";

/// One of its warnings belongs to a case, and the other to none.
fn with_two_warnings() -> Folder {
    let folder = Folder::new();
    folder.write("indented.yaml", STEPS_UNDER_ROUTINES);
    folder.write("misspelt.yaml", MISSPELT_PROCESS);
    folder
}

#[test]
fn a_warning_fails_a_command_only_under_strict() {
    let folder = with_two_warnings();
    for command in ["check .", "run . --json report.json"] {
        folder.on_cpu(command).finish().exits(0).says(NO_CASE).says(NO_PROCESS);
        folder.on_cpu(command).arg("--strict").finish().exits(1).says("--strict allows no warning");
    }
    folder.runner(["merge", "report.json"]).finish().exits(0).says(NO_CASE).says(NO_PROCESS);
    folder.runner(["merge", "report.json", "--strict"]).finish().exits(1);
    for command in ["list .", "explain .", "races .", "explore . --runs 1"] {
        folder.on_cpu(command).finish().exits(0).says(NO_CASE);
    }
}

#[test]
fn every_report_has_the_warnings() {
    let folder = with_two_warnings();
    let reports = "--json run.json --junit run.xml --html run.html --github --github-summary run.md";
    let said = folder.on_cpu(&format!("run . {reports} --trace trace.json")).finish().exits(0).stdout;
    assert_eq!(said.matches("::warning file=").count(), 2, "{said}");
    let merged = reports.replace("run.", "merged.");
    folder.runner(["merge", "run.json"]).args(merged.split(' ')).finish().exits(0);

    let schema = serde_json::from_str(include_str!("../../../schemas/report.schema.json")).expect("JSON");
    for name in ["run", "merged"] {
        let report: Value = serde_json::from_str(&folder.read(&format!("{name}.json"))).expect("JSON");
        jsonschema::validate(&schema, &report).expect("the report follows its schema");
        let places = ["/invocations/0", "/cases/0"].map(|owner| {
            let location = report.pointer(&format!("{owner}/warnings/0/location")).expect("a warning");
            json!([location["file"], location["line"]])
        });
        assert_eq!(places, [json!(["./indented.yaml", 3]), json!(["./misspelt.yaml", 3])]);
        assert_eq!(report["summary"], json!({"pass": 1}));

        let xml = folder.read(&format!("{name}.xml"));
        let document = roxmltree::Document::parse(&xml).expect("well-formed XML");
        let errors = document.descendants().filter(|node| node.has_tag_name("system-err"));
        let junit: String = errors.filter_map(|node| node.text()).collect();
        for text in [junit, folder.read(&format!("{name}.md"))] {
            assert!(text.contains(NO_CASE) && text.contains(NO_PROCESS), "{text}");
        }
        assert!(folder.read(&format!("{name}.html")).contains(r#""warning_count":2"#));
    }
    let trace = folder.read("trace.json");
    assert!(trace.contains("gives no case") && trace.contains("no process is named"), "{trace}");
}

#[test]
fn a_file_of_routines_is_fine_once_another_includes_it() {
    let folder = Folder::new();
    folder.write("routines/inner.yaml", "routines: {wait: [sync_device]}");
    folder.write("routines/outer.yaml", "include: inner.yaml\nroutines: {twice: [use: wait, use: wait]}");
    folder.write("case.yaml", PASSES);
    folder.on_cpu("run . --strict").finish().exits(1).says("outer.yaml:1: this file gives no case");
    folder.write("case.yaml", "include: routines/../routines/outer.yaml\nsteps: [use: twice]");
    folder.write("other.yaml", PASSES);
    for selection in ["", "--id other", "--shard 1/2", "--shard 2/2"] {
        folder.on_cpu(&format!("run . --strict {selection}")).finish().exits(0);
    }
}

#[test]
fn a_path_that_adds_no_case_is_named() {
    let folder = Folder::new();
    folder.write("case.yaml", PASSES);
    folder.write("renamed/case.yaml.txt", PASSES);
    folder.write("excluded.yaml", format!("matrix:\n  n: [1, 2]\n  exclude: n > 0\n{PASSES}"));
    for (path, warning) in [
        ("renamed", "warning: the folder renamed has no .yaml or .yml file"),
        ("excluded.yaml", "warning: excluded.yaml:3: this file gives no case here"),
    ] {
        folder.on_cpu(&format!("run case.yaml {path} --strict")).finish().exits(1).says(warning);
    }
}

#[test]
fn a_warning_of_any_run_is_kept_and_shown_once() {
    let folder = Folder::new();
    folder.write("case.yaml", format!("runs: 3\nmatrix: {{n: [1, 2, 3]}}\n{MISSPELT_PROCESS}"));
    let said = folder.on_cpu("run case.yaml").finish().exits(0).says("3 passed; 1 warning").stdout;
    assert_eq!(said.matches("no process is named").count(), 1, "{said}");
}

#[test]
fn a_known_failure_that_matches_no_case_fails_under_strict() {
    let folder = Folder::new();
    folder.write("case.yaml", PASSES);
    folder.write("list.yaml", "version: 1\nknown_failures: [{id: gone, reason: a bug}]");
    for command in ["run", "check"] {
        let line = format!("{command} case.yaml --known-failures list.yaml");
        folder.on_cpu(&line).finish().exits(0).says("warning");
        folder.on_cpu(&line).arg("--strict").finish().exits(1);
    }
}
