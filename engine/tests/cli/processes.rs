//! Cases with several processes, and signals that come from outside.

use std::io::{BufRead, BufReader, Lines};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdout, Command, Stdio};

use crate::support::{Finish, Folder, SimulatedHip, repository, runner};
use crate::watched::send;

const PROFILER_ATTACH: &str = "scenarios/reference/profiler-attach.yaml";

/// A run that leads a process group of its own, and whose output is read as it comes.
struct Live {
    runner: Child,
    lines: Lines<BufReader<ChildStdout>>,
    said: String,
}

impl Live {
    fn start(command: &mut Command) -> Self {
        let mut runner =
            command.arg("--live").process_group(0).stdout(Stdio::piped()).spawn().expect("it starts");
        let lines = BufReader::new(runner.stdout.take().expect("a pipe")).lines();
        Self { runner, lines, said: String::new() }
    }

    /// The rest of the next line that has this text.
    fn read_past(&mut self, text: &str) -> String {
        for line in self.lines.by_ref().map_while(Result::ok) {
            self.said += &format!("{line}\n");
            if let Some((_, rest)) = line.split_once(text) {
                return rest.to_owned();
            }
        }
        panic!("no `{text}` in:\n{}", self.said);
    }

    fn pid(&self) -> String {
        self.runner.id().to_string()
    }

    #[track_caller]
    fn exits(mut self, code: i32) -> String {
        self.said.extend(self.lines.by_ref().map_while(Result::ok).map(|line| line + "\n"));
        assert_eq!(self.runner.wait().expect("it ends").code(), Some(code), "{}", self.said);
        self.said.clone()
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        let _ = self.runner.kill().and_then(|()| self.runner.wait());
    }
}

fn parent_of(pid: &str) -> String {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).expect("it is alive");
    status.lines().find_map(|line| line.strip_prefix("PPid:")).expect("a parent").trim().to_owned()
}

fn live_case(folder: &Folder, scenario: &str) -> Live {
    folder.write("case.yaml", scenario);
    Live::start(&mut folder.runner(["run", "case.yaml", "--backend", "cpu"]))
}

fn profiler_attach_ends_on_sigint(command: impl Fn() -> Command) {
    // A SIGINT fails HIP's first stream, so a line is added that says when the threads have theirs.
    let shipped = std::fs::read_to_string(repository(PROFILER_ATTACH)).expect("the scenario");
    let folder = Folder::new();
    let file = folder
        .write("case.yaml", shipped.replace("\nsteps:\n", "\nsteps:\n  - print: ready with PID ${pid}\n"));
    for (processes, target) in
        [1, 2].into_iter().flat_map(|n| ["runner", "group", "worker"].map(|to| (n, to)))
    {
        let fork_child = format!("--set=fork_child={}", processes == 2);
        let mut run =
            Live::start(command().arg(&file).args(["--set=run_for=0s", "--set=workers=2", &fork_child]));
        let pids: Vec<_> = (0..processes).map(|_| run.read_past("ready with PID ")).collect();
        let (recipient, resized) = match target {
            "runner" => (run.pid(), processes),
            "group" => (format!("-{}", run.pid()), processes),
            _ => (pids.into_iter().find(|pid| parent_of(pid) == run.pid()).expect("the worker"), 1),
        };
        send("WINCH", &recipient);
        send("INT", &recipient);
        let said = run.exits(0);
        assert_eq!(said.matches("received SIGWINCH").count(), resized, "{target}: {said}");
        assert_eq!(said.matches(" iterations").count(), 2 * processes, "{target}: {said}");
    }
}

#[test]
fn profiler_attach_survives_sigwinch_and_ends_on_sigint_on_cpu() {
    profiler_attach_ends_on_sigint(|| runner(["run", "--backend", "cpu"]));
}

#[test]
fn profiler_attach_survives_sigwinch_and_ends_on_sigint_on_hip() {
    let Some(hip) = SimulatedHip::find() else { return };
    profiler_attach_ends_on_sigint(|| hip.runner(1, ["run"]));
}

#[test]
fn forked_and_spawned_processes_use_hip() {
    let Some(hip) = SimulatedHip::find() else { return };
    let files = [PROFILER_ATTACH, "engine/tests/must-pass/fork.yaml", "engine/tests/must-pass/spawn.yaml"];
    hip.runner(2, ["run", "--set=fork_child=true"]).args(files).finish().exits(0).says("3 passed");
}

#[test]
fn no_signal_is_lost_around_a_fork() {
    let folder = Folder::new();
    let scenario = "
runs: 100
timeout: 20s
latches: [stop]
signals: {SIGINT: stop}
steps:
  - fork: child
  - {signal: {process: child, signal: SIGINT}, when: process == 'main'}
  - {wait: stop, when: process == 'child'}
  - assert: stop == (process == 'child')
";
    folder.write("case.yaml", scenario);
    folder.runner(["run", "case.yaml", "--backend", "cpu"]).finish().exits(0);
}

#[test]
fn a_scenario_that_takes_the_stop_signal_keeps_its_verdict() {
    let waits = "latches: [stop]\nsignals: {SIGTERM: stop}\nsetup: [{print: ready}, {wait: stop}]\n";
    for (rest, code, verdicts) in [
        ("steps: [{fail: on purpose}]", 1, "1 failed"),
        ("matrix: {turn: [1, 2]}", 130, "1 passed, 1 not run"),
        ("runs: 2", 130, "1 not run"),
        ("steps: [{sleep: forever}]", 130, "1 not run"),
    ] {
        let folder = Folder::new();
        let mut run = live_case(&folder, &format!("timeout: forever\n{waits}{rest}"));
        run.read_past("ready");
        send("TERM", &run.pid());
        let said = run.exits(code);
        assert!(said.contains(verdicts), "{said}");
    }
}

#[test]
fn a_declared_signal_reaches_every_process_and_spares_the_runner() {
    let scenario = "
latches: [poked]
signals: {SIGUSR1: poked}
routines: {listen: {steps: [{wait: poked}]}}
steps: [{spawn: {name: fresh, routine: listen}}, {fork: twin}, {print: 'ready ${process}'}, {wait: poked}]
";
    let folder = Folder::new();
    let mut run = live_case(&folder, scenario);
    run.read_past("ready twin");
    send("USR1", &run.pid());
    run.exits(0);
}

#[test]
fn a_spawned_process_has_its_own_environment_and_must_reach_its_end() {
    let scenario = r#"
env: {INHERITED: from the case, OWN: replaced}
routines:
  show: {steps: [{launch: {kernel: show}}, sync_device]}
steps:
  - let: {number: 41}
  - spawn:
      name: child
      routine: show
      env: {OWN: "${number + 1}"}
      kernels:
        show:
          code: |
            #include <cstdio>
            #include <cstdlib>
            #include <unistd.h>
            __global__ void show() { printf("%s, %s\n", getenv("INHERITED"), getenv("OWN")); _exit(0); }
  - sleep: forever
"#;
    let folder = Folder::new();
    folder.write("case.yaml", scenario);
    let (finished, report) = folder.runner(["run", "case.yaml", "--backend", "cpu"]).finish_with_report();
    finished.exits(1).says("case.yaml:4: process child: the process ended midway with exit code 0");
    let case = &report["cases"][0];
    assert_eq!(case["output"], "from the case, 42\n");
    assert_eq!(case["threads"][0]["process"], "child");
}

#[test]
fn restart_sets_the_handlers_flag() {
    let scenario = r#"
matrix: {restart: [true, false]}
counters: [ticks]
signals: {SIGUSR1: {counter: ticks, restart: restart}}
buffers: {interrupted: {size: 4, memory: mapped}}
kernels:
  inspect:
    code: |
      #include <csignal>
      #include <cstdlib>
      __global__ void inspect(int* interrupted) {
        struct sigaction action;
        sigaction(SIGUSR1, nullptr, &action);
        *interrupted = (action.sa_flags & SA_RESTART) == 0;
      }
steps:
  - launch: {kernel: inspect, args: [interrupted]}
  - sync_device
  - check: {buffer: interrupted, type: i32, equals: 'if(restart, 0, 1)'}
"#;
    let folder = Folder::new();
    folder.write("case.yaml", scenario);
    folder.runner(["run", "case.yaml", "--backend", "cpu"]).finish().exits(0).says("2 passed");
}
