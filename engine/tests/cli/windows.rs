//! What only Windows has: exceptions, DLLs and their detach, job objects and Ctrl-C.

use std::fs::{self, File};
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};

use serde_json::{Value, json};
use windows_sys::Win32::System::Threading::{
    CREATE_NO_WINDOW, OpenProcess, PROCESS_SYNCHRONIZE, WaitForSingleObject,
};

use crate::support::{Finish, Folder, eventually, of_each, only_case};
use crate::test_libraries::FaultyRuntime;

/// The first case's verdict, line and phase, and then all of it.
fn outcome(command: &mut Command, code: i32) -> (Value, Value) {
    let case = only_case(command, code);
    (json!([case["verdict"], case["location"]["line"], case["phase"]]), case)
}

fn on_cpu(scenario: &str, code: i32) -> (Value, Value) {
    let folder = Folder::new();
    folder.write("case.yaml", scenario);
    outcome(&mut folder.on_cpu("run case.yaml"), code)
}

fn on_test_dll(fault: &str, scenario: &str, code: i32) -> (Value, Value) {
    let folder = Folder::new();
    outcome(FaultyRuntime::runner(fault, ["run"]).arg(folder.write("case.yaml", scenario)), code)
}

#[track_caller]
fn assert_holds(text: &Value, part: &str) {
    assert!(text.as_str().is_some_and(|text| text.contains(part)), "no `{part}` in {text}");
}

const TWO_CALLS: &str = "timeout: 5s\nsteps:\n  - set_device: 0\n  - sync_device\n";

#[test]
fn simulating_is_refused() {
    Folder::new().runner(["devices", "--simulate"]).finish().exits(3).says("--simulate needs Linux");
}

#[test]
fn an_access_violation_is_a_crash_that_names_its_line_code_and_dll() {
    let (verdict, case) = on_test_dll("crash hipDeviceSynchronize", TWO_CALLS, 1);
    assert_eq!((verdict, &case["signal"]), (json!(["crash", 4, "steps"]), &json!("SIGSEGV")));
    assert_eq!(case["threads"][0]["at_fault"], true);
    assert_holds(&case["output"], "exception 0xC0000005 at faulty-runtime.dll+0x");
}

#[test]
fn a_hang_names_its_line() {
    let (verdict, case) = on_test_dll("hang hipDeviceSynchronize", TWO_CALLS, 1);
    assert_eq!(verdict, json!(["hang", 4, "steps"]));
    assert_holds(&case["message"], "thread main is in hipDeviceSynchronize");
}

#[test]
fn exit_detaches_dlls_unless_it_is_immediate() {
    assert_eq!(on_test_dll("hang at_exit", TWO_CALLS, 1).0, json!(["hang", 1, "exit"]));
    assert_eq!(on_test_dll("crash at_exit", TWO_CALLS, 1).0, json!(["crash", null, "exit"]));
    let immediate = format!("{TWO_CALLS}  - exit: {{via: immediate}}");
    assert_eq!(on_test_dll("crash at_exit", &immediate, 0).1["verdict"], "pass");
}

#[test]
fn exceptions_are_told_from_each_other_and_from_exit_codes() {
    let raise = |code| {
        format!(
            "{{function: RaiseException, library: kernel32.dll, args: [{{u32: {code}}}, {{u32: 0}}, {{u32: 0}}, {{u64: 0}}], returns: void}}"
        )
    };
    for (call, verdict, signal) in [
        (raise("0xC0000094"), "crash", json!("SIGFPE")),
        (raise("0xC0000374"), "crash", json!("exception 0xC0000374")),
        ("{function: abort, library: c, returns: void}".to_owned(), "crash", json!("SIGABRT")),
        ("{function: _exit, library: c, args: [{i32: -1}], returns: void}".to_owned(), "fail", Value::Null),
    ] {
        let (seen, case) = on_cpu(&format!("steps:\n  - sleep: 1ms\n  - call: {call}"), 1);
        assert_eq!((seen, &case["signal"]), (json!([verdict, 3, "steps"]), &signal), "{call}");
    }
}

#[test]
fn a_kernel_that_overflows_its_fiber_crashes() {
    let code = "__device__ int down(volatile int* p) { volatile int a[256] = {*p}; return down(a) + a[1]; } \
                __global__ void deep() { int one = 1; down(&one); }";
    let scenario =
        format!("kernels: {{deep: {{code: '{code}'}}}}\nsteps: [{{launch: {{kernel: deep}}}}, sync_device]");
    let (_, case) = on_cpu(&scenario, 1);
    assert_eq!([&case["verdict"], &case["signal"]], ["crash", "SIGSEGV"]);
}

#[test]
fn call_reads_the_c_runtimes_errno() {
    let step =
        "{call: {function: _chdir, library: c, args: [{text: absent}], returns: errno}, expect: ENOENT}";
    assert_eq!(on_cpu(&format!("steps: [{step}]"), 0).1["verdict"], "pass");
}

#[test]
fn what_windows_lacks_skips_at_its_line() {
    for (line, reason) in [
        ("setup: [{fork: twin}]", "Windows has no fork"),
        ("signals: {SIGUSR1: seen}", "Windows has no SIGUSR1"),
        ("setup: [{signal: SIGTERM}]", "Windows has no SIGTERM"),
        ("setup: [{signal: {signal: SIGINT, thread: main}}]", "to one thread"),
        ("setup: [{signal: {signal: SIGINT, every: 1ms}}]", "no timer"),
        ("setup: [open_driver]", "hipFile or cuFile, which Windows lacks"),
    ] {
        let scenario = format!("latches: [seen]\n{line}\nsteps: [sync_device]");
        for (verdict, case) in [on_cpu(&scenario, 0), on_test_dll("", &scenario, 0)] {
            assert_eq!(verdict, json!(["skip", 2, null]), "{line}");
            assert_holds(&case["message"], reason);
        }
    }
}

#[test]
fn a_spawned_child_takes_sigint_and_sigkill() {
    let scenario = "latches: [told]\nsignals: {SIGINT: told}
routines: {leave: {steps: [{wait: told}, {exit: 7}]}, linger: {steps: [{sleep: forever}]}}
steps:
  - spawn: {name: polite, routine: leave}
  - spawn: {name: deaf, routine: linger}
  - signal: {process: polite, signal: SIGINT}
  - signal: {process: deaf, signal: SIGKILL}
  - join: {process: polite, exit: {code: 7}}
  - join: {process: deaf, exit: {signal: SIGKILL}}";
    assert_eq!(on_cpu(scenario, 0).1["verdict"], "pass");
}

#[test]
fn a_child_that_outlives_its_parent_is_still_judged() {
    let scenario = "steps: [{spawn: {name: orphan, routine: late}}]\nroutines: {late: {steps: [{sleep: 500ms}, {exit: 5}]}}";
    let (verdict, case) = on_cpu(scenario, 1);
    assert_eq!(verdict, json!(["fail", 2, "exit"]));
    assert_holds(&case["message"], "exit code 5");
}

#[test]
fn without_a_compiler_only_kernels_are_refused() {
    let folder = Folder::new();
    folder.write("a.yaml", "buffers: {b: {size: 64}}\nsteps: [{memset: {buffer: b, value: 1}}, sync_device]");
    folder.write("b.yaml", "kernels: {k: {builtin: empty}}\nsteps: [{launch: {kernel: k}}]");
    let not_for_mingw = env!("CARGO_BIN_EXE_scenario-runner");
    for compiler in [r"C:\no such\g++.exe", not_for_mingw] {
        let (finished, report) = folder.on_cpu("run a.yaml b.yaml").env("CXX", compiler).finish_with_report();
        finished.exits(3).says("install MinGW-w64's g++ or clang++");
        assert_eq!(of_each(&report, "verdict"), ["pass", "error"]);
    }
}

/// More than the process has TLS slots, of which GCC's own support would take one for each.
#[test]
fn a_kernel_can_be_loaded_and_launched_again_and_again() {
    let scenario = "timeout: 10min\nsteps:\n  - repeat: 1200\n    steps:
      - load_module: {name: m, code: '__global__ void k() { __syncthreads(); }'}
      - get_function: {name: k, module: m, entry: k}
      - launch: {kernel: k, block: 2}
      - sync_device
      - unload_module: m";
    assert_eq!(on_cpu(scenario, 0).1["verdict"], "pass");
}

#[test]
fn hip_is_found_under_hip_path_or_on_the_path() {
    let folder = Folder::new();
    folder.write("case.yaml", "kernels: {k: {builtin: empty}}\nsteps: [{launch: {kernel: k}}, sync_device]");
    let run = || folder.runner(["run", "case.yaml", "--backend", "hip"]);
    let root = folder.path("AMD é 路/7.1");
    run().env("HIP_PATH", &root).finish().exits(3).says("amdhip64_7.dll").says("set HIP_PATH");

    folder.write("AMD é 路/7.1/bin/amdhip64_7.dll", "not a DLL");
    run().env("HIP_PATH", &root).finish().exits(3).says("cannot open");

    // With hipRTC's first function under another name, the runtime does not pass for the compiler too.
    let compiler = fs::read(FaultyRuntime::library()).expect("the DLL");
    let runtime = regex::bytes::Regex::new("hiprtcCreateProgram\0").expect("a pattern");
    folder.write("AMD é 路/7.1/bin/amdhip64_7.dll", runtime.replace_all(&compiler, b"hiprtcCreateProgral\0"));
    run().env("HIP_PATH", &root).finish().exits(3).says("hipRTC was not found").says("hiprtc07*.dll");

    // The SDK's minor version need not be the driver's.
    folder.write("AMD é 路/7.1/bin/hiprtc0701.dll", &compiler);
    for (variable, value) in [("HIP_PATH", root.clone()), ("PATH", root.join("bin"))] {
        let (finished, report) = run().env(variable, value).finish_with_report();
        finished.exits(0);
        assert_holds(&report["invocations"][0]["libraries"][1], r"AMD é 路\7.1\bin\hiprtc0701.dll");
    }
}

#[test]
fn a_runtime_can_open_a_kernel_in_a_cache_with_any_name() {
    let folder = Folder::new();
    let scenario = folder.write("case.yaml", "steps: [{load_module: {name: m, builtin: empty, via: file}}]");
    let mut command = FaultyRuntime::runner("", ["run"]);
    command.arg(scenario).env("SCENARIO_RUNNER_CACHE", folder.path("é 路")).finish().exits(0);
}

/// A run with a console of its own, whose worker and that worker's child both wait for ever.
struct Waiting {
    folder: Folder,
    runner: Child,
    workers: Vec<OwnedHandle>,
}

impl Waiting {
    fn start(declarations: &str) -> Self {
        let folder = Folder::new();
        let steps = "[{print: 'waiting as ${pid}.'}, {wait: told}]";
        let scenario = format!(
            "latches: [told]\n{declarations}\nroutines: {{same: {{steps: {steps}}}}}
setup: [{{spawn: {{name: child, routine: same}}}}]\nsteps: {steps}"
        );
        folder.write("case.yaml", scenario);
        let mut command = folder.on_cpu("run case.yaml --live --json report.json");
        command.stdout(File::create(folder.path("said")).expect("a file")).creation_flags(CREATE_NO_WINDOW);
        let runner = command.spawn().expect("the runner starts");
        let pids = || -> Vec<u32> {
            let said = fs::read_to_string(folder.path("said")).unwrap_or_default();
            said.split("waiting as ")
                .skip(1)
                .filter_map(|rest| rest.split_once('.')?.0.parse().ok())
                .collect()
        };
        eventually("both processes wait", || pids().len() == 2);
        let workers = pids().into_iter().map(open_process).collect();
        Self { folder, runner, workers }
    }

    fn press_ctrl_c(&self) {
        Command::new("press-ctrl-c").arg(self.runner.id().to_string()).finish().exits(0);
    }

    /// The runner's exit code, once no worker is left.
    fn finish(&mut self) -> Option<i32> {
        eventually("the runner ends", || self.runner.try_wait().expect("its state").is_some());
        eventually("no worker is left", || self.workers.iter().all(has_ended));
        self.runner.wait().expect("it has ended").code()
    }

    fn verdict(&self) -> Value {
        let report = fs::read(self.folder.path("report.json")).expect("a report");
        serde_json::from_slice::<Value>(&report).expect("JSON")["cases"][0]["verdict"].take()
    }
}

impl Drop for Waiting {
    fn drop(&mut self) {
        let _ = self.runner.kill().and_then(|()| self.runner.wait());
    }
}

#[allow(unsafe_code)]
fn open_process(pid: u32) -> OwnedHandle {
    // SAFETY: the handle is new.
    unsafe {
        let process = OpenProcess(PROCESS_SYNCHRONIZE, 0, pid);
        assert!(!process.is_null(), "process {pid} is there");
        OwnedHandle::from_raw_handle(process)
    }
}

#[allow(unsafe_code)]
fn has_ended(process: &OwnedHandle) -> bool {
    // SAFETY: the handle is open.
    unsafe { WaitForSingleObject(process.as_raw_handle(), 0) == 0 }
}

#[test]
fn a_killed_runner_leaves_no_worker() {
    let mut run = Waiting::start("timeout: forever");
    assert!(!run.workers.iter().any(has_ended));
    run.runner.kill().expect("the runner is killed");
    run.finish();
}

#[test]
fn ctrl_c_stops_the_run_with_a_report() {
    let mut run = Waiting::start("timeout: forever");
    run.press_ctrl_c();
    assert_eq!((run.finish(), run.verdict()), (Some(130), json!("not_run")));
}

#[test]
fn ctrl_c_is_sigint_to_every_process_that_declares_it() {
    let mut run = Waiting::start("timeout: forever\nsignals: {SIGINT: told}");
    run.press_ctrl_c();
    assert_eq!((run.finish(), run.verdict()), (Some(0), json!("pass")));
}
