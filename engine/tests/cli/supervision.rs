//! What becomes of processes and reports when a case ends badly or the runner is stopped.

use std::fs;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::{Finish, Folder};

const RUN: [&str; 6] = ["run", "--backend", "cpu", "case.yaml", "--json", "report.json"];

/// Its second case forks, writes the ids of both processes to `$PIDS`, and then waits for `nap`.
const FORKS: &str = r#"
params: {nap: forever, new_session: 0}
matrix: {turn: [1, 2, 3]}
kernels:
  leave_a_child:
    code: |
      #include <cstdio>
      #include <cstdlib>
      #include <unistd.h>
      __global__ void leave_a_child(int new_session) {
        int worker = getpid(), told[2];
        if (pipe(told) != 0) return;
        if (fork() == 0) {
          if (new_session) setsid();
          FILE* pids = fopen(getenv("PIDS"), "w");
          fprintf(pids, "%d %d\n", worker, getpid());
          fclose(pids);
          close(told[1]);
          sleep(120);
          _exit(0);
        }
        close(told[1]);
        while (read(told[0], &worker, 1) > 0) {}
      }
steps:
  - when: turn == 2
    steps:
      - launch: {kernel: leave_a_child, args: [new_session]}
      - sync_device
      - sleep: nap
"#;

struct Forking {
    folder: Folder,
    runner: Child,
    /// The worker and its child.
    processes: Vec<String>,
}

impl Forking {
    fn start(settings: &[&str]) -> Self {
        let folder = Folder::new();
        folder.write("case.yaml", FORKS);
        folder.write("report.json", "from an earlier run");
        let mut command = folder.runner(RUN);
        let runner = command.args(settings).env("PIDS", folder.path("pids")).stdout(Stdio::null()).spawn();
        let pids = || fs::read_to_string(folder.path("pids")).unwrap_or_default();
        eventually("the case forks", || pids().ends_with('\n'));
        let processes = pids().split_whitespace().map(str::to_owned).collect();
        Self { folder, runner: runner.unwrap(), processes }
    }

    fn signal(&self, name: &str) {
        Command::new("sh").arg("-c").arg(format!("kill -{name} {}", self.runner.id())).finish().exits(0);
    }

    /// The runner's exit code, and the report's verdicts.
    fn finish(&mut self) -> (Option<i32>, Value) {
        let code = self.runner.wait().unwrap().code();
        eventually("no process is left", || !self.processes.iter().any(|pid| is_alive(pid)));
        let report: Value =
            serde_json::from_slice(&fs::read(self.folder.path("report.json")).unwrap()).unwrap();
        (code, report["cases"].as_array().unwrap().iter().map(|case| case["verdict"].clone()).collect())
    }
}

fn is_alive(pid: &str) -> bool {
    fs::read_to_string(Path::new("/proc").join(pid).join("stat")).is_ok_and(|status| !status.contains(") Z "))
}

fn eventually(what: &str, holds: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn descendants_die_with_their_case_even_in_a_session_of_their_own() {
    for new_session in ["--set=new_session=0", "--set=new_session=1"] {
        let mut run = Forking::start(&["--set=nap=0s", new_session]);
        assert_eq!(run.finish(), (Some(0), json!(["pass", "pass", "pass"])));
    }
}

#[test]
fn a_signal_stops_the_run_and_the_report_keeps_what_had_finished() {
    for signal in ["INT", "TERM"] {
        let mut run = Forking::start(&[]);
        run.signal(signal);
        assert_eq!(run.finish(), (Some(130), json!(["pass", "not_run", "not_run"])));
        assert!(!run.folder.path("report.json.journal").exists());
    }
}

#[test]
fn a_killed_runner_leaves_a_journal_and_no_process_or_stale_report() {
    let mut run = Forking::start(&[]);
    let path = run.folder.path("report.json.journal");
    let journal = || fs::read_to_string(&path).unwrap();
    eventually("the first case is journalled", || journal().ends_with('\n'));
    run.signal("KILL");
    assert_eq!(run.finish(), (None, json!(["not_run", "not_run", "not_run"])));
    let saved: Value = serde_json::from_str(&journal()).unwrap();
    assert_eq!(json!([saved["id"], saved["verdict"]]), json!(["case[turn=1]", "pass"]));
}

#[test]
fn the_worst_run_counts_and_a_known_failure_does_not_hide_it() {
    // Each run appends a byte to one file, and so knows its turn.
    let scenario = r#"
runs: 4
known_failures: [{verdict: crash, reason: the first run aborts}]
env: {TURNS: turns}
kernels:
  take_turn:
    code: |
      #include <cstdio>
      #include <cstdlib>
      #include <unistd.h>
      __global__ void take_turn() {
        FILE* turns = fopen(getenv("TURNS"), "a");
        fputc('.', turns);
        long turn = ftell(turns);
        fclose(turns);
        if (turn == 1) abort();
        if (turn % 2 == 0) _exit(0);
      }
steps: [launch: {kernel: take_turn}, sync_device]
"#;
    let folder = Folder::new();
    folder
        .write("case.yaml", scenario.replace("TURNS: turns", &format!("TURNS: {:?}", folder.path("turns"))));
    folder.runner(RUN).finish().exits(1).says("failed in 2 of 4 runs");
}
