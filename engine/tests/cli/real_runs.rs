//! The record behind the reference's "has run on" gets only what a passing case called.

use std::process::Command;

use crate::support::{Finish, Folder, repository, skip};
use crate::test_libraries::FaultyRuntime;

#[test]
fn only_calls_of_passing_cases_are_noted() {
    if Command::new("jq").arg("--version").output().is_err() {
        return skip("jq is not installed");
    }
    let folder = Folder::new();
    folder.write("passes.yaml", "{latches: [never], steps: [sync_device, {init: , when: never}, {mark: m}]}");
    folder.write("fails.yaml", "steps: [get_device, {fail: on purpose}]");
    for run in ["first", "second"] {
        let (report, trace) = (format!("{run}.json"), format!("{run}.trace"));
        let mut command = FaultyRuntime::runner("", ["run", ".", "--json", &report, "--trace", &trace]);
        command.args(["--seed", &run.len().to_string()]).current_dir(folder.path("")).finish().exits(1);
    }
    let note = |trace| {
        let mut script = Command::new(repository("engine/tests/note-real-runs.sh"));
        script.args(["first.json", trace, "record"]).current_dir(folder.path("")).finish()
    };
    assert_ne!(note("second.trace").says("not of one run").code, Some(0));
    note("first.trace").exits(0);
    let record = std::fs::read_to_string(folder.path("record")).expect("the record");
    let functions: Vec<_> = record.lines().filter_map(|line| line.rsplit('\t').next()).collect();
    assert_eq!(functions, ["hipDeviceSynchronize"]);
}
