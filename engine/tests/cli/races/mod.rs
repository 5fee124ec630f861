//! `races` finds planted mistakes, spares correct scenarios, and agrees with trying every schedule.

mod schedules;

use crate::shipped::REDUCED;
use crate::support::{Finish, Folder, repository, runner};

#[test]
fn each_needed_step_is_missed() {
    runner(["races", "engine/tests/ordered"]).finish().exits(0).says("6 cases: 0 errors, 0 warnings");
    let (folder, mut planted) = (Folder::new(), 0);
    for file in std::fs::read_dir(repository("engine/tests/ordered")).expect("the folder") {
        let text = std::fs::read_to_string(file.expect("a file").path()).expect("a scenario");
        if cfg!(windows) && text.contains("# Not on Windows: ") {
            continue;
        }
        for (number, needed) in text.lines().enumerate().filter(|(_, line)| line.ends_with("# needed")) {
            let mut lines: Vec<_> = text.lines().collect();
            lines[number] = "";
            folder.write("planted.yaml", lines.join("\n"));
            let said = folder.runner(["races", "planted.yaml"]).finish();
            assert!(
                said.code == Some(1) && said.stdout.contains("  error: "),
                "without {needed}:\n{}",
                said.stdout
            );
            planted += 1;
        }
    }
    assert!(planted >= 20, "only {planted} mistakes were planted");
}

#[test]
fn no_shipped_scenario_has_an_error() {
    let mut command = runner(["races", "scenarios", "--cpu-devices", "2"]);
    // A longer loop only repeats what the analysis has seen.
    let reduced =
        REDUCED.iter().map(|&param| if param.starts_with("duration=") { "duration=40ms" } else { param });
    command.args(reduced.flat_map(|param| ["--set", param])).finish().exits(0).says(": 0 errors");
}

#[test]
fn a_failure_with_no_finding_is_no_pass() {
    let folder = Folder::new();
    folder.write("case.yaml", "steps: [set_device: 9]");
    folder.runner(["races", "case.yaml"]).finish().exits(1).says("1 cut short by a failure");
    folder.runner(["races", "case.yaml", "--backend", "hip"]).finish().exits(2).says("only on the cpu");
}

#[test]
#[cfg(unix)]
fn a_callback_may_end_with_a_call_that_is_not_described() {
    let folder = Folder::new();
    folder.write(
        "case.yaml",
        "
streams: [s]
buffers: {host: {size: 1KiB, memory: pinned}}
steps:
  - callback: {stream: s}
    steps: [fill: {buffer: host, value: 2}, call: {function: getpid, library: c, returns: i32}]
  - sync: s
  - check: {buffer: host, equals: 2}
",
    );
    folder.runner(["races", "case.yaml"]).finish().exits(0).says("1 case: 0 errors");
}

#[test]
fn cases_that_are_not_analysed_are_counted() {
    let folder = Folder::new();
    folder.write("plain.yaml", "steps: [sync_device]");
    folder.write("large.yaml", "requires: devices > 8\nsteps: [sync_device]");
    let races = |line: &str| folder.on_cpu(&format!("races {line}")).finish();
    races("large.yaml").exits(1).says("1 not analysed").says("no case could be analysed");
    races("large.yaml plain.yaml").exits(0).says("2 cases: 0 errors, 0 warnings, 1 not analysed");
    races("large.yaml plain.yaml --strict").exits(1).says("--strict wants every case analysed in full");
    races("plain.yaml --strict").exits(0);
}

#[test]
fn a_node_made_from_another_nodes_parameters_is_named_by_its_own_step() {
    let folder = Folder::new();
    let kernel = "{func: set, gridDim: 1, blockDim: 1, kernelParams: [h, 5, 1]}";
    let host = "{fn: {steps: [fill: {buffer: h, value: 1}]}}";
    for (kind, parameters, named) in [
        ("Kernel", kernel, "case.yaml:7: `hipGraphAddKernelNode`"),
        ("Host", host, "in the node of case.yaml:7,"),
    ] {
        let text = format!(
            "kernels: {{set: {{builtin: set, via: registered}}}}
buffers: {{h: {{size: 4, memory: pinned}}}}
steps:
  - hipGraphCreate: [graph, 0]
  - hipGraphAdd{kind}Node: [first, graph, [], 0, {parameters}]
  - hipGraph{kind}NodeGetParams: [first, p]
  - hipGraphAdd{kind}Node: [second, graph, [], 0, p]
  - hipGraphInstantiateWithFlags: [x, graph, 0]
  - hipGraphLaunch: [x, default]
  - sync_device
"
        );
        folder.write("case.yaml", text);
        let said = folder.runner(["races", "case.yaml"]).finish();
        said.says(named).says("make the node of case.yaml:7 depend on that of case.yaml:5");
    }
}

/// What every trial may use.
const DECLARATIONS: &str = "\
timeout: 10s
latches: [a, b]
counters: [c, n]
barriers: {pair: {parties: 2}}
gates: [g]
events: [e]
streams: {s: {flags: non_blocking}, t: {flags: non_blocking}}
buffers: {h: {size: 8, memory: pinned}, d: {size: 8}, word: {size: 4, memory: mapped}}
routines:
  write: [fill: {buffer: h, value: 1}]
  read: [check: {buffer: h, equals: 1}]
  fork:
    - begin_capture: s
    - record: {event: e, stream: s}
    - wait_event: {stream: t, event: e}
    - memset: {buffer: d, value: 1, stream: t}
";

/// Each trial starts with a line `=== FINDING: title`, where the finding is `none` or words of its first error.
fn each_gets_its_finding(trials: &str) {
    let (folder, mut wrong) = (Folder::new(), String::new());
    for trial in trials.split("=== ").skip(1) {
        let (heading, text) = trial.split_once('\n').expect("a heading");
        if cfg!(windows) && text.contains("signals:") {
            continue;
        }
        let (finding, _) = heading.split_once(':').expect("a finding");
        folder.write("trial.yaml", format!("{DECLARATIONS}{text}"));
        let said = folder.runner(["races", "trial.yaml", "--cpu-devices", "2"]).finish();
        let error = said.stdout.lines().find(|line| line.starts_with("  error: "));
        let is_right = match finding {
            "none" => said.stdout == "1 case: 0 errors, 0 warnings\n",
            _ => error.is_some_and(|error| error.contains(finding)) && !said.stdout.contains("  note: "),
        };
        if !is_right {
            wrong += &format!("{heading}\n{}{}\n", said.stdout, said.stderr);
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn each_small_scenario_gets_its_finding() {
    each_gets_its_finding(include_str!("trials.txt"));
}

#[test]
fn each_small_graph_gets_its_finding() {
    each_gets_its_finding(include_str!("graphs.txt"));
}
