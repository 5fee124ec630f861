//! The machine goes wrong: its disks, pipes, limits and files.

use std::fs;
use std::process::Command;

use serde_json::json;

use super::{Case, ended};
use crate::support::skip;
use crate::test_libraries::library;
use crate::watched::Watched;

/// Runs `prepare` and then the command with 64 KiB for reports, and keeps what they leave there.
fn on_a_small_disk(prepare: &str, command: &Command) -> Option<Watched> {
    let mount = r#"mount -t tmpfs -o size=64k none "$REPORTS""#;
    let trial = Command::new("unshare")
        .args(["-Urm", "sh", "-c", mount])
        .env("REPORTS", env!("CARGO_TARGET_TMPDIR"))
        .output();
    if !trial.is_ok_and(|trial| trial.status.success()) {
        skip("`unshare -Urm` cannot mount a private tmpfs");
        return None;
    }
    let keep = r#"cp -r "$REPORTS" "$REPORTS.kept"; umount "$REPORTS"; cp -rT "$REPORTS.kept" "$REPORTS""#;
    let inside = format!(r#"{mount}; {prepare}; "$@"; code=$?; {keep}; exit $code"#);
    Some(Watched::in_shell(&format!(r#"rm "$REPORTS"/*; unshare -Urm sh -c '{inside}' sh "$@""#), command))
}

#[test]
fn the_reports_disk_fills_during_the_run() {
    let case = Case::new("matrix: {lines: [1, 20000]}\nsteps: [{repeat: lines, steps: [print: chatter]}]");
    let Some(mut run) = on_a_small_disk("true", &case.on_cpu()) else { return };
    let journal = format!("cannot write {}.journal: No space left", run.report_path().display());
    run.finish().exits(3).says(&journal);
    // Without the output that did not fit, there is room for the verdicts.
    assert_eq!(run.verdicts(), json!(["pass", "pass"]));
    assert_eq!(run.report_files(), ["report.json"]);
}

#[test]
fn the_reports_disk_has_room_for_the_journal_alone() {
    let case = Case::new("steps: [{repeat: 4000, steps: [print: chatter]}]");
    let Some(mut run) = on_a_small_disk("true", &case.on_cpu()) else { return };
    let report = format!("cannot write {}: No space left", run.report_path().display());
    run.finish().exits(3).says(&report).says("the results that were saved are in");
    assert_eq!(run.verdicts(), json!(["not_run"]));
    assert_eq!(run.report_files(), ["report.json", "report.json.journal"]);
}

#[test]
fn the_reports_disk_is_full_from_the_start() {
    let case = Case::new("steps: []");
    let fill = r#"cat /dev/zero >"$REPORTS/filler""#;
    let Some(mut run) = on_a_small_disk(fill, &case.on_cpu()) else { return };
    let report = format!("cannot write {}: No space left", run.report_path().display());
    run.finish().exits(3).says(&report);
    assert_eq!(run.report_files(), ["filler"]);
}

#[test]
fn a_passing_run_is_piped_to_head() {
    let case = Case::new("matrix: {turn: [1, 2, 3]}\nsteps: [{sleep: 100ms}, {print: chatter}]");
    let mut run = Watched::in_shell(r#""$@" | head -1"#, &case.on_cpu());
    let finished = run.finish().exits(0);
    assert_eq!((finished.stdout.lines().count(), &*finished.stderr), (1, ""));
    assert_eq!(run.verdicts(), json!(["pass", "pass", "pass"]));
    assert_eq!(run.report_files(), ["report.json"]);
}

#[test]
fn two_runners_share_a_cache_with_a_truncated_entry() {
    let case = Case::new("kernels: {empty: {builtin: empty}}\nsteps: [{launch: empty}, sync_device]");
    let mut command = case.on_cpu();
    ended(command.env("SCENARIO_RUNNER_CACHE", case.0.path("cache")), 0, "1 passed");
    let files = fs::read_dir(case.0.path("cache/kernels")).unwrap().map(|file| file.unwrap().path());
    let images: Vec<_> = files.filter(|file| file.extension().unwrap() == "image").collect();
    assert_eq!(images.len(), 1);
    fs::File::options().write(true).open(&images[0]).unwrap().set_len(100).unwrap();

    for mut run in [Watched::start(&command), Watched::start(&command)] {
        run.finish().exits(0).says("1 passed");
    }
}

#[test]
fn thread_creation_fails_at_500_of_1000() {
    let case = Case::new(&format!(
        "\
timeout: forever
env: {{LD_PRELOAD: {:?}, THREAD_LIMIT: 500}}
known_failures: [{{verdict: fail, reason: it covers no error}}]
barriers: [everyone]
threads:
  lane: {{count: 1000, steps: [barrier: everyone]}}
",
        library("thread-limit")
    ));
    let mut run = Watched::start(&case.on_cpu());
    run.finish().exits(3).says("cannot create thread lane[500]").says("`ulimit -u`");
    assert_eq!(run.verdicts(), json!(["error"]));
}

/// Whichever of its threads is the first that it cannot have.
#[test]
fn a_runner_that_is_short_of_threads_gives_an_error() {
    let case = Case::new("kernels: {empty: {builtin: empty}}");
    let passes_with = |limit: &u32| {
        let mut command = case.with_faults("");
        command.env("LD_PRELOAD", library("thread-limit")).env("THREAD_LIMIT", limit.to_string());
        let finished = Watched::start(command.env("RAYON_NUM_THREADS", "2")).finish();
        assert!(matches!(finished.code, Some(0 | 3)), "{limit}: {}{}", finished.stdout, finished.stderr);
        finished.code == Some(0)
    };
    assert!((0..30).find(passes_with) > Some(0));
}

#[test]
fn a_worker_cannot_start() {
    let case = Case::new("steps: []");
    case.0.write("broken/libc.so.6", "not a library");
    case.0.write("case.yaml", format!("env: {{LD_LIBRARY_PATH: {:?}}}", case.0.path("broken")));
    let mut run = Watched::start(&case.on_cpu());
    run.finish().exits(3).says("the worker process could not start").says("broken/libc.so.6");
    assert_eq!(run.verdicts(), json!(["error"]));
}

#[test]
fn a_link_to_an_earlier_report_stays_a_link() {
    let case = Case::new("steps: []");
    let link = r#"cd "$REPORTS"; mv report.json target.json; ln -s target.json report.json; cd -; exec "$@""#;
    let mut refused = Watched::in_shell(link, case.on_cpu().arg("absent.yaml"));
    refused.finish().exits(2);
    assert_eq!(refused.read("reports/target.json"), "");

    let mut run = Watched::in_shell(link, &case.on_cpu());
    run.finish().exits(0);
    assert!(run.report_path().is_symlink());
    assert_eq!(run.verdicts(), json!(["pass"]));
}

#[test]
fn the_host_runs_out_of_memory() {
    for (scenario, said) in [
        ("buffers: {large: {size: 1GiB, memory: pageable}}", "cannot allocate pageable memory"),
        ("steps: [{repeat: 1e9, steps: [create_event: leaked]}]", "ran out of host memory"),
    ] {
        let case = Case::new(scenario);
        let run = ended(case.on_cpu().args(["--wrap", "prlimit --data=33554432 --core=0"]), 3, said);
        assert_eq!(run.verdicts(), json!(["error"]));
    }
}
