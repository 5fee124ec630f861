//! A command that refuses to run leaves every file as it was, and its exit code owes nothing to its reader.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::process::Command;

use crate::support::{Finish, Finished, Folder};

/// With the reports of a run in two shards, and of one on another platform.
fn with_reports() -> Folder {
    let folder = Folder::new();
    folder.write("case.yaml", "matrix: {n: [1, 2, 3]}\nsteps: [sync_device]");
    for flags in [
        "--shard 1/2 --json shard-1.json",
        "--shard 2/2 --json shard-2.json",
        "--label other --json other.json --junit other.xml --html other.html",
    ] {
        folder.on_cpu(&format!("run case.yaml {flags}")).finish().exits(0);
    }
    folder
}

fn contents(folder: &Folder) -> BTreeMap<OsString, Vec<u8>> {
    let entries = folder.path("").read_dir().expect("the folder").flatten();
    entries.map(|entry| (entry.file_name(), std::fs::read(entry.path()).expect("a file"))).collect()
}

fn command(folder: &Folder, line: &str) -> Command {
    let takes_a_backend = !line.starts_with("merge") && !line.starts_with("compare");
    if takes_a_backend { folder.on_cpu(line) } else { folder.runner(line.split(' ')) }
}

fn finish(folder: &Folder, line: &str) -> Finished {
    command(folder, line).finish()
}

#[track_caller]
fn is_refused(folder: &Folder, line: &str, code: i32, message: &str) {
    let before = contents(folder);
    finish(folder, line).exits(code).says(message);
    assert!(contents(folder) == before, "`{line}` changed a file");
}

#[test]
fn merge_overwrites_a_report_of_run_only_with_force() {
    let folder = with_reports();
    for flag in ["--json", "--junit", "--html", "--github --github-summary"] {
        // The output's name is forgotten, so the shell puts the first input in its place.
        is_refused(&folder, &format!("merge {flag} shard-1.json shard-2.json"), 2, "`run` wrote");
        is_refused(&folder, &format!("merge {flag} other.json shard-1.json shard-2.json"), 2, "--force");
    }
    is_refused(&folder, "merge other.json --junit other.xml", 2, "--force");
    is_refused(&folder, "merge other.json --html other.html", 2, "--force");
    is_refused(&folder, "merge --force --json shard-1.json shard-2.json", 2, "shard 1/2 is missing");
    is_refused(&folder, "merge --force other.json --json ./other.json", 2, "is to be merged");

    finish(&folder, "merge --force --json other.json shard-1.json shard-2.json").exits(0);
    finish(&folder, "merge other.json").exits(0).says("3 cases from 2 runs");
}

#[test]
fn merge_replaces_its_own_reports() {
    let folder = with_reports();
    for _ in 0..2 {
        finish(&folder, "merge other.json --json all.json --junit all.xml --html all.html").exits(0);
    }
    is_refused(&folder, "merge other.json --json all.json --html absent/all.html", 3, "cannot write");
}

#[test]
fn two_outputs_with_one_path_are_refused() {
    let folder = with_reports();
    for line in [
        "run case.yaml --json other.json --trace ./other.json",
        "run case.yaml --junit new.xml --html ./new.xml",
        "run case.yaml --json new --junit new.journal",
        "merge other.json --json new --html new",
    ] {
        is_refused(&folder, line, 2, "would both write");
    }
}

#[test]
fn a_refused_run_clears_nothing_but_its_own_stale_report() {
    let folder = with_reports();
    finish(&folder, "merge other.json --json all.json").exits(0);
    folder.write("invalid.yaml", "steps: [typo]");
    folder.write("notes.txt", "Not a report");
    folder.write("list.json", r#"{"version": 1, "known_failures": []}"#);
    is_refused(&folder, "run invalid.yaml --json all.json --junit notes.txt", 2, "typo");
    is_refused(&folder, "run invalid.yaml --html shard-1.json", 2, "typo");
    is_refused(&folder, "run case.yaml --known-failures list.json --json list.json", 2, "is an input");
    is_refused(&folder, "run --rerun other.json --html other.json", 2, "is an input");
    is_refused(&folder, "shrink invalid.yaml --out case.yaml", 2, "typo");
    is_refused(&folder, "export invalid.yaml --to hip --out notes.txt", 2, "typo");
}

#[test]
fn a_reader_that_has_left_changes_no_exit_code() {
    const RACY: &str = "buffers: {host: {size: 4, memory: pinned}, dev: {size: 4}}\nstreams: [s]\n\
        steps: [memcpy: {to: host, from: dev, stream: s}, fill: {buffer: host, value: 1}, sync: s]";
    let folder = with_reports();
    folder.write("racy.yaml", RACY);
    folder.write("broken.yaml", "steps: [fail: always]");
    folder.write("idle.yaml", "steps: []");
    for (line, code) in [
        ("run case.yaml broken.yaml --json broken.json", 1),
        ("races racy.yaml case.yaml", 1),
        ("races case.yaml", 0),
        ("explore case.yaml broken.yaml --runs 1", 1),
        ("check idle.yaml --strict", 1),
        ("explain case.yaml", 0),
        ("merge broken.json", 1),
        ("compare shard-1.json broken.json", 1),
    ] {
        let (reader, writer) = std::io::pipe().expect("a pipe");
        drop(reader);
        let finished = command(&folder, line).stdout(writer).finish();
        assert_eq!(finished.code, Some(code), "{line}: {}", finished.stderr);
    }
}
