//! `fuzz` writes sound programs, finds what is wrong, and reports nothing else.

mod campaigns;
mod findings;
mod programs;

use std::process::Command;

use serde_json::Value;

use crate::support::{Finish, Finished, Folder};
use crate::test_libraries::FaultyRuntime;

/// A fault that most programs meet, and that shrinks quickly.
const CRASH: &str = "crash hipStreamQuery";

fn words(line: &str) -> Vec<String> {
    shlex::split(line).expect("its quotes are closed")
}

fn on_faulty_runtime(folder: &Folder, faults: &str, line: &str) -> Command {
    let mut command = FaultyRuntime::runner(faults, words(line));
    command.current_dir(folder.path(""));
    command
}

/// A run on a runtime with [`CRASH`], into the folder `found`.
fn with_a_crash(folder: &Folder, flags: &str) -> (Finished, Value) {
    on_faulty_runtime(folder, CRASH, &format!("fuzz --only streams --out found {flags}")).finish_with_report()
}

fn list<'a>(holder: &'a Value, key: &str) -> &'a [Value] {
    holder[key].as_array().expect("a list")
}

fn names(report: &Value) -> Vec<&str> {
    list(report, "findings").iter().map(|it| it["name"].as_str().expect("a name")).collect()
}

fn programs(report: &Value) -> u64 {
    list(&report["campaigns"][0], "samples").last().expect("a sample")["programs"].as_u64().expect("a count")
}

/// No symptom of any kind, and no program that could not be judged.
#[track_caller]
fn assert_quiet(report: &Value) {
    let campaign = &report["campaigns"][0];
    assert_eq!(names(report), [""; 0]);
    for key in ["unconfirmed", "waiting", "warnings"] {
        assert!(list(campaign, key).is_empty(), "{key}: {:#}", campaign[key]);
    }
}
