//! Folders of scenario files, each beside a `.out` file with what the runner says about it.
//!
//! `SNAPSHOTS=overwrite cargo test` rewrites those files. A first line `# flags: …` adds to the command, and a
//! line `# Not on Windows: …` leaves a file out there.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::support::{Finish, for_each, runner, scenarios_in};

/// What differs from run to run, and what stands for it.
static VARYING: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
    let patterns = [
        (r"(?m)^ *(┊|rerun: ).*\n", ""),
        (r"(?m)^(Running .* on cpu).*$", "$1"),
        (r"\b(mean|p50|p99|slowest|clock) [\d.]+[num]?s\b", "$1 [TIME]"),
        (r"\b\d+\.\d{3}s\b", "[TIME]"),
        (r"\b\d+\.\d+(us|ms|s)\b", "[TIME]"),
        (r"\b[\d,.]+/s\b", "[RATE]"),
    ];
    patterns.map(|(pattern, mask)| (Regex::new(pattern).expect("a valid pattern"), mask)).into()
});

fn compare(scenario: &Path, command: &str, code: i32) {
    let text = String::from_utf8_lossy(&std::fs::read(scenario).expect("a scenario")).into_owned();
    if cfg!(windows) && text.contains("# Not on Windows: ") {
        return;
    }
    let flags = text.lines().next().and_then(|line| line.strip_prefix("# flags:")).and_then(shlex::split);
    let finished = runner(command.split(' ').chain(["--backend", "cpu", "--cpu-devices", "2"]))
        .arg(scenario.file_name().expect("a file"))
        .args(flags.unwrap_or_default())
        .current_dir(scenario.parent().expect("a folder"))
        .finish()
        .exits(code);
    let said = finished.stdout + &finished.stderr;
    let masked =
        VARYING.iter().fold(said, |text, (pattern, mask)| pattern.replace_all(&text, *mask).into_owned());
    assert_golden(masked, scenario);
}

pub fn assert_golden(said: String, scenario: &Path) {
    let expected = snapbox::Data::read_from(&scenario.with_extension("out"), None);
    snapbox::Assert::new().action_env("SNAPSHOTS").normalize_paths(false).eq(said, expected);
}

fn compare_folder(folder: &str, command: &str, code: i32) {
    for_each(&scenarios_in(folder), |scenario| compare(scenario, command, code));
}

#[test]
fn invalid_files_are_refused() {
    compare_folder("invalid", "run", 2);
}

#[test]
fn must_fail_files_fail() {
    compare_folder("must-fail", "run", 1);
}

#[test]
fn must_pass_files_pass() {
    compare_folder("must-pass", "run", 0);
}

/// Each passes, so only its warnings can fail the command.
#[test]
fn files_that_test_less_than_they_seem_to_get_warnings() {
    compare_folder("warned", "run --strict", 1);
}

#[test]
fn races_names_both_sides() {
    compare_folder("racy", "races", 1);
}

#[test]
fn explain_lists_every_call() {
    compare_folder("explained", "explain", 0);
}
