//! Sharing GPUs: one runner at a time, a case on each, and none on a GPU that is wedged.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use crate::support::{Finish, Folder, of_each, only_case};
use crate::test_libraries::FaultyRuntime;

fn run(folder: &Folder, name: &str, scenario: &str, faults: &str) -> Command {
    let mut command = FaultyRuntime::runner(faults, ["run"]);
    command.arg(folder.write(name, scenario)).env("SCENARIO_RUNNER_LOCKS", folder.path("locks"));
    command
}

/// Starts the command, and reads its output up to a line with this text.
fn start_until(command: &mut Command, text: &str) -> Child {
    let mut child = command.stdout(Stdio::piped()).spawn().expect("it starts");
    let mut lines = BufReader::new(child.stdout.as_mut().expect("a pipe")).lines().map_while(Result::ok);
    assert!(lines.any(|line| line.contains(text)), "it ended without saying `{text}`");
    child
}

#[test]
fn a_second_runner_waits_for_the_gpu_and_says_so() {
    let folder = Folder::new();
    let on = |device, name, scenario| {
        let mut command = run(&folder, name, scenario, "");
        command.arg("--live").env("FAULTY_DEVICES", "2").env("HIP_VISIBLE_DEVICES", device);
        command
    };
    let mut first = start_until(&mut on("0", "first.yaml", "steps: [{sleep: forever}]"), "has PID");
    on("1", "other.yaml", "steps: []").finish().exits(0);
    let mut second = start_until(&mut on("1,0", "second.yaml", "steps: []"), "Waiting for GPU fa17:01:00.0");
    assert!(second.try_wait().expect("its state").is_none());
    first.kill().and_then(|()| first.wait()).expect("it ends");
    assert!(second.wait().expect("it ends").success());
}

#[test]
fn cases_spread_over_the_inherited_gpus_unless_they_need_them_all() {
    let folder = Folder::new();
    let steps = "[{attribute: pci_bus_id, save: bus}, {print: '${bus}'}, {sleep: 300ms}]";
    let buses = |keys: &str| {
        let mut command = run(
            &folder,
            "case.yaml",
            &format!("matrix: {{n: [1, 2, 3, 4, 5, 6]}}\n{keys}\nsteps: {steps}"),
            "",
        );
        let (finished, report) =
            command.env("FAULTY_DEVICES", "4").env("HIP_VISIBLE_DEVICES", "3,1").finish_with_report();
        finished.exits(0);
        let case = &report["cases"][5];
        let device = case["devices"].as_array().and_then(|devices| devices.first()?.as_u64());
        if keys.is_empty() {
            assert_eq!(case["output"], ["4\n", "2\n"][device.expect("a device") as usize]);
        }
        of_each(&report, "output")
            .into_iter()
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(buses(""), "2 4");
    assert_eq!(buses("requires: devices == 2\nsetup: [{set_device: 1}]"), "4");
}

#[test]
fn a_wedged_gpu_gives_errors_and_not_failures() {
    let folder = Folder::new();
    let scenario =
        "matrix: {n: [1, 2, 3]}\nstall: 200ms\nsteps: [{set_device: 0}, {sync_device: , when: n == 1}]";
    let hang = || run(&folder, "case.yaml", scenario, "hang hipDeviceSynchronize");
    let (finished, report) = hang().finish_with_report();
    finished.exits(1);
    assert_eq!(of_each(&report, "verdict"), ["hang", "pass", "pass"]);

    let wedge = |name, devices| {
        let mut command = hang();
        command.env("FAULTY_WEDGE", folder.path(name)).env("FAULTY_DEVICES", devices);
        command.env("SCENARIO_RUNNER_HELPER_SECONDS", "3").args(["--jobs", "1"]).finish_with_report()
    };
    let (finished, report) = wedge("only", "1");
    finished.exits(3).says("GPU fa17:01:00.0 has not worked since case[n=1] hung");
    assert_eq!(of_each(&report, "verdict"), ["hang", "error", "error"]);

    let (finished, report) = wedge("one-of-two", "2");
    finished.exits(1);
    assert_eq!(of_each(&report, "verdict"), ["hang", "pass", "pass"]);
}

#[test]
fn only_a_scenarios_own_variable_hides_cpus_devices() {
    let folder = Folder::new();
    let seen = |keys: &str, step: &str| {
        let routines = "
routines:
  list:
    - hipGetDeviceCount: count
      expect: any
    - repeat: {times: count, index: i}
      steps: [{hipDeviceGetName: [name, 64, i]}, {print: '${name}'}]";
        folder.write("case.yaml", format!("{keys}{routines}\nsteps: [{step}]"));
        let mut command = folder.on_cpu("run case.yaml --cpu-devices 3");
        let case = only_case(command.env("CUDA_VISIBLE_DEVICES", "-1"), 0);
        let names = case["output"].as_str().unwrap_or_default().lines();
        names.map(|name| name.split(' ').nth(2).expect("its number")).collect::<String>()
    };
    let listing = |list: &str| seen(&format!("env: {{CUDA_VISIBLE_DEVICES: '{list}'}}"), "use: list");
    assert_eq!(seen("", "use: list"), "012");
    assert_eq!(listing("2,0"), "20");
    assert_eq!(listing("1,7,2"), "1");
    assert_eq!(listing("1,1"), "");
    let spawn = "spawn: {name: child, routine: list, env: {CUDA_VISIBLE_DEVICES: 2}}, join: child";
    assert_eq!(seen("", spawn), "2");
}
