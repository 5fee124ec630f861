//! Compiling users' kernels, and the cache.

use std::fs;
use std::process::Command;

use crate::support::{Finish, Folder, SimulatedHip};

/// Passes if `inner.h`, two includes away from the kernel, says 7.
const CASE: &str = "\
buffers: {result: {size: 4, memory: pinned}}
kernels: {store: {source: store.hip}}
steps:
  - launch: {kernel: store, args: [result]}
  - sync_device
  - check: {buffer: result, type: i32, equals: 7}
";

fn with_kernel() -> Folder {
    let folder = Folder::new();
    folder.write("case.yaml", CASE);
    folder
        .write("store.hip", "#include \"outer.h\"\n__global__ void store(int* result) { *result = VALUE; }");
    folder.write("outer.h", "#include \"inner.h\"");
    folder.write("inner.h", "#define VALUE 7");
    folder
}

/// With a cache of its own.
fn run(folder: &Folder) -> Command {
    let mut command = folder.runner(["run", "case.yaml", "--backend", "cpu"]);
    command.env("SCENARIO_RUNNER_CACHE", folder.path("cache"));
    command
}

#[test]
fn an_edit_to_a_header_is_not_missed() {
    let folder = with_kernel();
    run(&folder).finish().exits(0);
    fs::write(folder.path("inner.h"), "#define VALUE 8").unwrap();
    run(&folder).finish().exits(1);
}

#[cfg(unix)]
#[test]
fn a_kernel_is_compiled_again_only_when_a_header_changes() {
    let folder = with_kernel();
    folder.write("compiler.sh", "echo >>calls; exec c++ \"$@\"");
    let calls_after_exit = |code| {
        run(&folder).env("CXX", "sh compiler.sh").finish().exits(code);
        fs::read(folder.path("calls")).unwrap().len()
    };
    let first = calls_after_exit(0);
    assert_eq!(calls_after_exit(0), first);
    folder.write("inner.h", "#define VALUE 8");
    assert_eq!(calls_after_exit(1), 2 * first);
}

#[cfg(unix)]
#[test]
fn a_cache_that_others_can_write_is_refused() {
    use std::os::unix::fs::PermissionsExt;

    let folder = with_kernel();
    fs::create_dir_all(folder.path("cache/kernels")).unwrap();
    fs::set_permissions(folder.path("cache/kernels"), fs::Permissions::from_mode(0o777)).unwrap();
    run(&folder).finish().exits(3).says("another user can write to it");
}

#[test]
fn a_limit_that_is_no_size_is_refused() {
    let folder = with_kernel();
    for value in ["500MB", "-1", "1s", "lots"] {
        let finished = run(&folder).env("SCENARIO_RUNNER_CACHE_LIMIT", value).finish();
        finished.exits(3).says(&format!("SCENARIO_RUNNER_CACHE_LIMIT is `{value}`, which is not a size"));
    }
}

#[cfg(unix)]
#[test]
fn a_tiny_limit_removes_only_what_no_runner_uses() {
    const WAITS_THEN_LOADS: &str = "\
timeout: 60s
latches: [go]
signals: {SIGUSR1: go}
setup: [print: waiting, wait: go]
threads:
  late:
    kernels: {empty: {builtin: empty, via: file}}
    steps: [launch: empty, sync_device]
";
    let folder = with_kernel();
    let limited = |line: &str| {
        let mut command = folder.on_cpu(line);
        command.env("SCENARIO_RUNNER_CACHE", folder.path("cache")).env("SCENARIO_RUNNER_CACHE_LIMIT", "1KiB");
        command
    };
    let images = || {
        let files = fs::read_dir(folder.path("cache/kernels")).unwrap().map(|file| file.unwrap().path());
        files.filter(|file| file.extension() == Some("image".as_ref())).count()
    };
    folder.write("long.yaml", WAITS_THEN_LOADS);
    let mut long = crate::watched::Watched::start(&limited("run long.yaml --live"));
    long.line_after("waiting");
    limited("run case.yaml").finish().exits(0);
    assert_eq!(images(), 2);
    long.signal("USR1");
    long.finish().exits(0).says("1 passed");

    folder.write("inner.h", "#define VALUE (3 + 4)");
    limited("run case.yaml").finish().exits(0);
    assert_eq!(images(), 1);
}

#[test]
fn hiprtc_errors_point_at_their_cause() {
    let Some(hip) = SimulatedHip::find() else { return };
    let folder = with_kernel();
    for (source, message) in [
        ("__global__ void store(int* result) {\n  *result = nope;\n}", "store.hip:2:13"),
        ("__global__ void store(int* result) {", "expected '}'"),
        ("__device__ void store(int* result) {}", "no kernel"),
        ("__global__ void other(int* result) {}", "no kernel"),
        ("__global__ void store(int* result, float scale) {}", "2 arguments"),
    ] {
        folder.write("store.hip", source);
        hip.runner(1, ["run".into(), folder.path("case.yaml")]).finish().exits(2).says(message);
    }
}

#[test]
fn options_that_the_environment_gives_hiprtc_are_part_of_the_key() {
    let Some(hip) = SimulatedHip::find() else { return };
    let folder = with_kernel();
    folder.write("inner.h", "#define VALUE 7\nstatic_assert(ALLOWED, \"it is not allowed\");");
    let check = |options| {
        let mut command = hip.runner(1, ["check".into(), folder.path("case.yaml")]);
        command.env("HIPRTC_COMPILE_OPTIONS_APPEND", options).finish()
    };
    check("-DALLOWED=true").exits(0);
    check("-DALLOWED=false").exits(2).says("it is not allowed");
}

#[test]
fn a_kernel_is_compiled_for_each_architecture_that_the_case_can_use() {
    const ON_EACH_DEVICE: &str = "
matrix: {via: [data, file, registered]}
kernels: {early: {builtin: bump, via: registered}}
buffers: {count: {size: 4, memory: pinned}}
threads:
  user:
    count: devices
    device: thread
    kernels: {late: {builtin: bump, via: '${via}'}}
    steps: [launch: {kernel: early, args: [count]}, launch: {kernel: late, args: [count]}, sync_device]
setup: [fill: {buffer: count, value: 0}]
teardown: [check: {buffer: count, type: i32, equals: 4}]
";
    let folder = Folder::new();
    folder.write("each.yaml", ON_EACH_DEVICE);
    let kernel =
        "kernels: {k: {code: \"#ifdef __gfx1036__\\n#error too small\\n#endif\\n__global__ void k() {}\"}}";
    folder.write("first.yaml", format!("{kernel}\nsteps: [sync_device]"));
    folder.write("second.yaml", format!("{kernel}\nsteps: [set_device: 1]"));
    for with_hip in SimulatedHip::installed_versions() {
        let run = |file| {
            with_hip(&["run", file, "--simulated-arch", "gfx1100,gfx1036"])
                .current_dir(folder.path(""))
                .finish()
        };
        run("each.yaml").exits(0).says("3 passed");
        run("first.yaml").exits(0);
        run("second.yaml").exits(3).says("does not compile for its gfx1036").says("too small");
    }
}
