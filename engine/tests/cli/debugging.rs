//! `run --debug` with real gdb on a real terminal, and the native stack of a crash.

use std::os::unix::fs::{PermissionsExt, symlink};

use crate::support::{Finish, Folder, SimulatedHip, is_installed, only_case};
use crate::terminal::Terminal;

const PROMPT: &str = "(gdb) ";

const WITH_A_KERNEL: &str = "\
params: {stride: 1}
timeout: 100ms
stall: 100ms
buffers: {out: {size: 16, memory: managed}}
kernels:
  mark:
    code: |
      __global__ void mark(int* out, int stride) {
        int place = threadIdx.x * stride;
        out[place] = 1;
      }
latches: [never]
threads:
  idle: {count: 2, detach: true, steps: [wait: never]}
steps:
  - launch: {kernel: mark, block: 4, args: [out, stride]}
  - sync_device
  - check: {buffer: out, type: i32, equals: 2}
";

/// Nothing, and a visible skip, without gdb.
fn debug(folder: &Folder, flags: &str) -> Option<Terminal> {
    let line = format!("{} run case.yaml --debug {flags}", env!("CARGO_BIN_EXE_scenario-runner"));
    is_installed("gdb").then(|| Terminal::open(&line, &folder.runner([""; 0])))
}

fn answer(terminal: &mut Terminal, command: &str) -> String {
    terminal.press(&format!("{command}\n"));
    terminal.wait_for(PROMPT)
}

#[track_caller]
fn assert_has(screen: &str, pattern: &str) {
    assert!(regex::Regex::new(pattern).expect("a pattern").is_match(screen), "no `{pattern}` in:\n{screen}");
}

#[track_caller]
fn quit(mut terminal: Terminal, code: i32, verdict: &str) {
    terminal.press("quit\n");
    ends(terminal, code, verdict);
}

#[track_caller]
fn ends(terminal: Terminal, code: i32, verdict: &str) {
    let (exit, screen) = terminal.close();
    assert_has(&screen, verdict);
    assert_eq!(exit, Some(code), "{screen}");
}

#[test]
fn it_stops_at_a_line_and_then_at_the_failure_with_no_time_limit() {
    let folder = Folder::with_case(WITH_A_KERNEL);
    let Some(mut gdb) = debug(&folder, "--backend cpu --break 17") else { return };
    let first = gdb.wait_for(PROMPT);
    assert_has(&first, "Stopped before case.yaml:17: sync_device");
    assert_has(&first, r"\* 1 +main +case.yaml:17 ");
    assert_has(&first, r"  \d+ +idle\[1\] +case.yaml:14 ");
    assert!(!first.contains("0/1"), "a progress bar is in the way:\n{first}");

    // Longer than the file's `timeout`.
    answer(&mut gdb, "shell sleep 0.3");
    assert_has(
        &answer(&mut gdb, "continue"),
        "Stopped at the failure of case.yaml:18: element 0 of `out` is 1",
    );
    assert_has(&answer(&mut gdb, "info scenario"), r"main +case.yaml:18 +- +check: ");
    gdb.press("run\n");
    ends(gdb, 1, r"runs its case only once.*\n(.*\n)*.*FAIL case .*\n +case.yaml:18: element 0");
}

#[test]
fn it_stops_at_a_crash_on_the_kernels_line() {
    let folder = Folder::with_case(WITH_A_KERNEL);
    let Some(mut gdb) = debug(&folder, "--backend cpu --set stride=100000000") else { return };
    let first = gdb.wait_for(PROMPT);
    assert_has(&first, r"received signal SIGSEGV");
    assert_has(&first, r"case.yaml:10\n10\s+out\[place\] = 1;");
    assert_has(&first, r"Id +thread +line");
    assert_has(&answer(&mut gdb, "print place"), r"= [123]00000000");
    quit(gdb, 1, r"CRASH case .*\n.*SIGSEGV");
}

#[test]
fn a_kernel_has_lines_under_any_gdb() {
    if is_installed("gdb") {
        let flags = "--set stride=100000000 --timeout forever --timeout-multiplier 1000";
        let line =
            format!("run case.yaml {flags} --wrap 'gdb -nx -batch -ex run -ex \"info line *$pc\" --args'");
        Folder::with_case(WITH_A_KERNEL).on_cpu(&line).finish().exits(1).says("CRASH").says("Line 3 of \"");
    }
}

#[test]
fn it_stops_at_a_crash_inside_real_hip() {
    let Some(hip) = SimulatedHip::find() else { return };
    let folder = Folder::with_case("steps:\n  - hipStreamGetFlags: [legacy, flags]");
    let Some(mut gdb) = debug(&folder, &format!("--simulate --library {}", hip.library().display())) else {
        return;
    };
    assert_has(&gdb.wait_for(PROMPT), r"(?s)SIGSEGV.*libamdhip64.*\* 1 +main +case.yaml:2 ");
    quit(gdb, 1, r"case.yaml:2: SIGSEGV.*hipStreamGetFlags");
}

#[test]
fn ctrl_c_stops_a_hang_and_reaches_only_the_debugger() {
    let folder = Folder::with_case("latches: [never]\nsteps:\n  - print: waiting\n  - wait: never");
    let Some(mut gdb) = debug(&folder, "--backend cpu") else { return };
    gdb.wait_for("waiting\n");
    gdb.press("\x03");
    assert_has(&gdb.wait_for(PROMPT), r"main +case.yaml:[34] ");
    for _ in 0..2 {
        gdb.press("\x03");
        gdb.wait_for(PROMPT);
    }
    quit(gdb, 1, "the debugger ended the case midway");
}

#[test]
fn a_line_stops_once_each_time_that_it_runs() {
    let folder = Folder::with_case(
        "\
extends: common.yaml
signals: {SIGUSR1: {counter: caught}}
counters: [caught]
steps:
  - signal: SIGUSR1
  - repeat: {times: 3, index: n}
    steps:
      - {alloc: {name: b, size: 4}, when: n == 1}
  - use: twice
  - callback: {stream: default}
    steps:
      - print: called
  - sync_device
",
    );
    folder.write("common.yaml", "routines:\n  twice:\n    - sync_device\n    - sync_device");
    let flags = "--backend cpu --break 8 --break 9 --break common.yaml:4 --break 12";
    let Some(mut gdb) = debug(&folder, flags) else { return };
    assert_has(&gdb.wait_for(PROMPT), r"main +case.yaml:8 +1 ");
    assert_has(
        &answer(&mut gdb, "continue"),
        r"(?s)before case.yaml:9.*main +common.yaml:3, used at case.yaml:9 ",
    );
    assert_has(&answer(&mut gdb, "continue"), "before common.yaml:4");
    assert_has(&answer(&mut gdb, "continue"), r"\* \d+ +callback +case.yaml:12 ");
    gdb.press("continue\n");
    ends(gdb, 0, "1 passed");
}

#[test]
fn the_scenarios_variables_reach_the_worker_and_not_the_debugger() {
    let folder = Folder::with_case(
        "env: {PATH: /nowhere, SHELL: /bin/false, CUDA_VISIBLE_DEVICES: 1}\n\
         steps: [{device_count: , save: count}, assert: count == 1]",
    );
    let Some(gdb) = debug(&folder, "--backend cpu --cpu-devices 2") else { return };
    ends(gdb, 0, "1 passed");
}

#[test]
fn what_cannot_be_debugged_is_refused() {
    let folder = Folder::with_case("matrix: {n: [1, 2]}\nsteps:\n\n  - sync_device");
    let run = |flags: &str| folder.on_cpu(&format!("run case.yaml {flags}"));
    run("--debug").finish().exits(2).says("--debug takes one case, and 2 are selected").says("case[n=1]");
    run("--debug --set n=1 --break 9").finish().exits(2).says("the nearest is on line 4");
    run("--debug --set n=1 --break other.yaml:4").finish().exits(2).says("has no file other.yaml");
    run("--break 4").finish().exits(2).says("--debug");
    run("--debug --set n=1").env("PATH", "").finish().exits(3).says("needs gdb or rocgdb");
}

#[test]
fn rocgdb_serves_where_there_is_no_gdb() {
    let folder = Folder::with_case("steps: [sync_device]");
    let rocgdb = folder.write("bin/rocgdb", "#!/bin/sh\necho \"rocgdb $1\"");
    std::fs::set_permissions(rocgdb, PermissionsExt::from_mode(0o755)).expect("the file");
    folder
        .on_cpu("run case.yaml --debug")
        .env("PATH", folder.path("bin"))
        .finish()
        .exits(3)
        .says("rocgdb -q");
}

#[test]
fn a_crash_has_its_native_stack_with_either_tool() {
    let folder = Folder::with_case("steps: [call: {function: abort, library: c, returns: void}]");
    for tool in ["eu-stack", "gdb"].into_iter().filter(|tool| is_installed(tool)) {
        let path = std::env::var_os("PATH").expect("a PATH");
        let program = std::env::split_paths(&path).map(|it| it.join(tool)).find(|it| it.exists());
        std::fs::create_dir(folder.path(tool)).expect("a folder");
        symlink(program.expect("it is installed"), folder.path(tool).join(tool)).expect("a link");
        let case = only_case(folder.on_cpu("run case.yaml").env("PATH", folder.path(tool)), 1);
        assert_eq!((&case["signal"], &case["stacks"][0]["threads"][0]), (&"SIGABRT".into(), &"main".into()));
        assert_has(&case["stacks"][0]["frames"].to_string(), r#"abort[^"]* \(libc.so.6\)","#);
    }
    let case = only_case(folder.on_cpu("run case.yaml").env("PATH", ""), 1);
    assert!(case["signal"] == "SIGABRT" && case["stacks"].is_null(), "{case}");
}
