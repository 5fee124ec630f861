//! What follows a failure: retries, stopping early, and the line that runs it again.

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Finish, Finished, Folder, of_each};

fn passes_on_attempt(number: u32, flags: &str) -> (Finished, Value) {
    let folder = Folder::new();
    folder.write("case.yaml", "steps: [{print: '${pid}'}]");
    // The wrapper counts its uses in a file, and spoils the exit code of the early ones.
    folder.write("wrap.sh", format!("echo >>uses\n\"$@\" && test $(wc -l <uses) -ge {number}"));
    folder.on_cpu(&format!("run case.yaml --wrap 'sh wrap.sh' {flags}")).finish_with_report()
}

#[test]
fn a_pass_on_a_retry_is_flaky_and_every_attempt_is_kept() {
    let (finished, report) = passes_on_attempt(3, "--retries 5");
    finished.exits(0).says("attempts: fail, fail, pass").says("rerun: ");
    assert_eq!(report["summary"], json!({"flaky": 1}));
    let attempts = json!({"cases": report["cases"][0]["attempts"]});
    assert_eq!(of_each(&attempts, "verdict"), ["fail", "fail", "pass"]);
    let pids = BTreeSet::from_iter(of_each(&attempts, "output"));
    assert_eq!(pids.len(), 3, "{pids:?}");
}

#[test]
fn retries_run_out() {
    let (finished, report) = passes_on_attempt(3, "--retries 1");
    finished.exits(1).says("attempts: fail, fail\n");
    assert_eq!(report["summary"], json!({"fail": 1}));
}

#[test]
fn skips_and_known_failures_are_not_retried() {
    let folder = Folder::new();
    let scenario =
        "matrix: {n: [1, 2]}\nrequires: n == 1\nknown_failures: [reason: a bug]\nsteps: [fail: no]";
    folder.write("case.yaml", scenario);
    let (finished, report) = folder.on_cpu("run . --retries 2").finish_with_report();
    finished.exits(0);
    assert_eq!(of_each(&report, "verdict"), ["known_failure", "skip"]);
    assert!(!report.to_string().contains("attempts"), "{report}");
}

#[test]
fn fail_fast_stops_at_what_spoils_the_run() {
    let folder = Folder::new();
    folder.write("case.yaml", "matrix: {n: [1, 2, 3, 4]}\nrequires: n != 2\nsteps: [assert: n != 3]");
    for (flags, code, verdicts) in [
        ("--fail-fast", 1, "pass skip fail not_run"),
        ("--fail-fast --fail-on-skip", 1, "pass skip not_run not_run"),
        ("--filter =1 --filter =2", 0, "pass skip"),
        ("--filter =1 --filter =2 --fail-on-skip", 1, "pass skip"),
    ] {
        let (finished, report) = folder.on_cpu(&format!("run . {flags}")).finish_with_report();
        finished.exits(code);
        assert_eq!(of_each(&report, "verdict").join(" "), verdicts, "{flags}");
    }
}

#[test]
fn the_multiplier_scales_timeout_and_stall() {
    let folder = Folder::new();
    folder.write("a.yaml", "timeout: 100s\nsteps: [sleep: forever]");
    folder.write("b.yaml", "timeout: forever\nstall: 50s\ngates: [g]\nstreams: [s]\nsteps: [hold: {gate: g, stream: s, via: callback}, sync: s]");
    let finished = folder.on_cpu("run . --timeout-multiplier 0.004").finish();
    finished.exits(1).says("400ms").says("stalled for more than 200ms");
    folder.on_cpu("run . --timeout-multiplier 0").finish().exits(2).says("a number above 0");
}

#[test]
fn the_rerun_line_repeats_one_case_whatever_its_text() {
    let folder = Folder::new();
    let scenario = r#"
name: "it's $(touch ran) `touch ran` \e[1m"
params: {note: {text: fine}}
matrix: {n: [1, 2, 3]}
steps: [{fail: '${note} ${seed}', when: n == 2}]"#;
    folder.write("-a b.yaml", scenario);
    folder.write("other.yaml", "params: {elsewhere: 1}");
    let (finished, report) =
        folder.on_cpu("run . --seed 7 --set 'note=a; b' --set elsewhere=2").finish_with_report();
    let line = report["cases"][1]["rerun"].as_str().expect("a line");
    assert_eq!(finished.exits(1).says(&format!("rerun: {line}\n")).stdout.matches("rerun: ").count(), 1);

    let mut shell = Command::new("bash");
    shell.args(["-c", line]).current_dir(folder.path("")).env("SCENARIO_RUNNER_CACHE", folder.path("cache"));
    shell.finish().exits(1).says("Running 1 case on").says("a; b 7").says(line);
    assert!(!folder.path("ran").exists());
}
