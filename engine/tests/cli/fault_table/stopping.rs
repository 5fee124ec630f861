//! Signals to the runner, and what becomes of a case's descendants.

use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};

use super::{Case, ended};
use crate::support::{Folder, eventually};
use crate::watched::{Watched, send};

/// Its second case forks, and both processes then hang in the runtime.
const FORKS_AND_HANGS: &str = "
timeout: forever
matrix: {turn: [1, 2, 3]}
steps:
  - when: turn == 2
    steps: [{fork: child}, {print: 'ready: ${process}'}, sync_device]
";

fn hanging(script: &str, case: &Case) -> Watched {
    let mut run = Watched::in_shell(script, case.with_faults("hang hipDeviceSynchronize").arg("--live"));
    run.line_after("ready: child");
    run
}

/// Whatever the tests themselves were started under.
const WITH_HANGUP: &str = r#"exec env --default-signal=HUP "$@""#;

/// Longer than the gap within which two equal signals count as one.
const BETWEEN_SIGNALS: Duration = Duration::from_millis(200);

#[test]
fn a_signal_stops_the_run_and_the_report_keeps_what_had_finished() {
    let case = Case::new(FORKS_AND_HANGS);
    for signal in ["INT", "TERM", "HUP"] {
        let mut run = hanging(WITH_HANGUP, &case);
        run.signal(signal);
        run.finish().exits(130).says(&format!("SIG{signal}"));
        assert_eq!(run.verdicts(), json!(["pass", "not_run", "not_run"]));
        assert_eq!(run.report_files(), ["report.json"]);
    }
}

#[test]
fn a_run_under_nohup_outlasts_a_hangup() {
    let case = Case::new("matrix: {turn: [1, 2]}\nsteps: [{print: ready}, {sleep: 500ms}]");
    let mut run = Watched::in_shell(r#"exec nohup "$@""#, case.on_cpu().arg("--live"));
    run.line_after("ready");
    run.signal("HUP");
    run.finish().exits(0).says("2 passed");
}

#[test]
fn ctrl_c_twice_during_a_hang() {
    // The scenario takes the first for itself, and hangs on.
    let listener = "
latches: [stop]
signals: {SIGINT: stop}
threads:
  listener: {steps: [{wait: stop or turn != 2}, {print: 'heard in turn ${turn}'}]}
";
    let scenario = "timeout: forever\nmatrix: {turn: [1, 2, 3]}\nsteps: [{when: turn == 2, steps: [{print: ready}, sync_device]}]";
    let case = Case::new(&format!("{scenario}{listener}"));
    let mut run = Watched::start(case.with_faults("hang hipDeviceSynchronize").arg("--live"));
    run.line_after("ready");
    run.signal("INT");
    run.line_after("heard in turn 2");
    std::thread::sleep(BETWEEN_SIGNALS);
    run.signal("INT");
    run.finish().exits(130);
    assert_eq!(run.verdicts(), json!(["pass", "not_run", "not_run"]));
}

#[test]
fn a_second_signal_ends_a_runner_that_nobody_reads() {
    let case = Case::new("timeout: forever\nsteps: [{repeat: 1e9, steps: [print: chatter]}]");
    // The runner holds the pipe's reading end itself, so it blocks once the pipe is full.
    let unread = r#"mkfifo "$TMPDIR/pipe"; exec 8<>"$TMPDIR/pipe"
        { grep -qm1 chatter <&8; echo begun; } & exec "$@" >&8"#;
    let mut run = Watched::in_shell(unread, case.on_cpu().arg("--live"));
    run.line_after("begun");
    std::thread::sleep(Duration::from_secs(1));
    run.signal("INT");
    run.signal("TERM");
    run.finish().exits(130);
    assert_eq!(run.verdicts(), json!(["not_run"]));
}

#[test]
fn the_runner_gets_sigkill_after_a_fork() {
    let case = Case::new(FORKS_AND_HANGS);
    let mut run = hanging(WITH_HANGUP, &case);
    let journal = |run: &Watched| run.read("reports/report.json.journal");
    eventually("the first case is journalled", || journal(&run).ends_with('\n'));
    run.signal("KILL");
    assert_eq!(run.finish().code, None);
    assert_eq!(run.verdicts(), json!(["not_run", "not_run", "not_run"]));
    let saved: Value = serde_json::from_str(&journal(&run)).unwrap();
    assert_eq!(json!([saved["id"], saved["verdict"]]), json!(["case[turn=1]", "pass"]));
}

#[test]
fn a_librarys_own_children_die_with_the_case_even_in_a_session_of_their_own() {
    let case = Case::new(
        r#"
matrix: {new_session: [0, 1]}
kernels:
  leave_a_child:
    code: |
      #include <unistd.h>
      __global__ void leave_a_child(int new_session) {
        int told[2];
        if (pipe(told) != 0) _exit(1);
        if (fork() == 0) {
          if (new_session) setsid();
          close(told[1]);
          sleep(120);
          _exit(0);
        }
        close(told[1]);
        while (read(told[0], &new_session, 1) > 0) {}
      }
steps: [{launch: {kernel: leave_a_child, args: [new_session]}}, sync_device]
"#,
    );
    ended(&case.on_cpu(), 0, "2 passed");
}

#[test]
fn stall_leaves_out_the_time_that_a_worker_is_stopped() {
    let case = Case::new(
        "\
stall: 3s
latches: [go]
signals: {SIGUSR1: go}
steps: [{print: 'I am ${pid}'}, init, {wait: go}]",
    );
    let mut run = Watched::start(case.with_faults("slow hipInit").arg("--live"));
    let worker = run.line_after("I am ");
    send("STOP", &worker);
    std::thread::sleep(Duration::from_millis(3500));
    send("CONT", &worker);
    // Only now may it end, so that it is there to be stopped however late that comes.
    send("USR1", &worker);
    run.finish().exits(0);
}

/// The files that a run has left in its `TMPDIR`, beside those of the test.
fn left_behind(run: &Watched) -> Vec<String> {
    let entries = run.folder.path("").read_dir().expect("the folder").flatten();
    let names = entries.map(|entry| entry.file_name().display().to_string());
    names.filter(|name| !["reports", "stdout", "stderr"].contains(&name.as_str())).collect()
}

#[test]
fn a_signal_while_kernels_compile_still_gives_a_report() {
    // A scenario's own kernel is compiled as the file is checked, and a built-in one before its case.
    for kernel in ["{code: '__global__ void k() {}'}", "{builtin: empty}"] {
        for signal in ["INT", "TERM"] {
            let case = Case::new(&format!("kernels: {{k: {kernel}}}\nsteps: [launch: k]"));
            let tools = Folder::new();
            let script = "touch \"$TMPDIR/half-done.o\" \"$(dirname \"$0\")/begun\"; exec sleep 300";
            let mut command = case.on_cpu();
            command.env("CXX", format!("sh {}", tools.write("compiler.sh", script).display()));
            let mut run = Watched::start(command.env("SCENARIO_RUNNER_CACHE", tools.path("cache")));
            eventually("the compiler starts", || tools.path("begun").exists());
            run.signal(signal);
            run.finish().exits(130).says(&format!("SIG{signal}"));
            assert_eq!(run.verdicts(), json!(["not_run"]));
            assert_eq!(left_behind(&run), [""; 0]);
        }
    }
}

#[test]
fn a_signal_stops_every_command_and_leaves_no_temporary_file() {
    for line in [
        "races waits.yaml",
        "explore waits.yaml",
        "shrink waits.yaml --out small.yaml",
        "check compiles.yaml",
        "races compiles.yaml",
        "export compiles.yaml --to hip --out case.cpp",
    ] {
        // Each has its own folder, since a command with several workers may leave a second `begun`.
        let folder = Folder::new();
        let begin =
            "call: {function: creat, library: c, args: [{text: begun}, {i32: 0o600}], returns: errno}";
        folder.write("waits.yaml", format!("timeout: forever\nsteps: [{{{begin}}}, sleep: forever]"));
        folder.write("compiles.yaml", "kernels: {k: {code: '__global__ void k() {}'}}");
        folder.write("compiler.sh", "touch \"$TMPDIR/half-done.o\" begun; exec sleep 300");
        std::fs::create_dir(folder.path("temporary")).expect("a folder");
        let mut command = folder.on_cpu(line);
        command.env("TMPDIR", folder.path("temporary")).env("CXX", "sh compiler.sh");
        let mut runner = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("it starts");
        eventually("it is under way", || std::fs::remove_file(folder.path("begun")).is_ok());
        send("TERM", &runner.id().to_string());
        eventually("it ends", || runner.try_wait().expect("its state").is_some());
        assert_eq!(runner.wait().expect("it has ended").code(), Some(130), "{line}");
        assert_eq!(folder.path("temporary").read_dir().expect("the folder").count(), 0, "{line}");
    }
}
