//! Which of several installations is used, and the notes that blame a machine's setup.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::support::{Finish, Folder, SimulatedHip};
use crate::test_libraries::FaultyRuntime;

/// Puts a copy of the test library at this path.
fn install(folder: &Folder, file: &str) -> PathBuf {
    let path = folder.write(file, fs::read(FaultyRuntime::library()).expect("the library"));
    path.canonicalize().expect("it exists")
}

fn on_hip(folder: &Folder, line: &str, loaders_path: &[&str]) -> Command {
    let mut command = folder.runner(line.split(' ').chain(["--backend", "hip"]));
    let folders = std::env::join_paths(loaders_path.iter().map(|name| folder.path(name))).expect("no colon");
    command.env("LD_LIBRARY_PATH", folders).env_remove("ROCM_PATH").env_remove("HIP_PATH");
    command
}

#[test]
fn the_first_folder_with_any_version_wins() {
    let folder = Folder::new();
    let older = install(&folder, "older/lib/libamdhip64.so.6");
    let newer = install(&folder, "newer/lib/libamdhip64.so.7");
    install(&folder, "both/libamdhip64.so.6");
    let newer_of_both = install(&folder, "both/libamdhip64.so.7");
    for (path, found) in [
        (["empty", "older/lib", "newer/lib"], older),
        (["empty", "newer/lib", "older/lib"], newer),
        (["both", "older/lib", "newer/lib"], newer_of_both),
    ] {
        on_hip(&folder, "devices", &path).finish().exits(0).says(&found.display().to_string());
    }
}

#[test]
fn rocm_path_that_names_another_installation_gets_a_warning() {
    let folder = Folder::new();
    folder.write("case.yaml", "steps: [sync_device]");
    install(&folder, "used/lib/libamdhip64.so.6");
    install(&folder, "named/lib/libamdhip64.so.6");
    std::os::unix::fs::symlink("used", folder.path("link")).expect("a link");
    let finish =
        |line, root| on_hip(&folder, line, &["used/lib"]).env("ROCM_PATH", folder.path(root)).finish();
    finish("devices", "named").exits(0).says("warning: ROCM_PATH is ");
    finish("run case.yaml", "named")
        .exits(0)
        .says("warning: ROCM_PATH is ")
        .says("used/lib/libamdhip64.so.6");
    finish("run case.yaml --strict", "named").exits(1);
    finish("run case.yaml --strict", "used").exits(0);
    finish("run case.yaml --strict", "link").exits(0);
}

#[test]
fn the_newest_core_folder_of_a_root_is_found() {
    let folder = Folder::new();
    install(&folder, "rocm/core-7.9/lib/libamdhip64.so.7");
    let newest = install(&folder, "rocm/core-7.10/lib/libamdhip64.so.7");
    let finished = on_hip(&folder, "devices", &["empty"]).env("ROCM_PATH", folder.path("rocm")).finish();
    let said = finished.exits(0).says(&newest.display().to_string()).stdout;
    assert!(!said.contains("warning"), "{said}");
}

/// As in PyTorch's wheels.
#[test]
fn a_compiler_with_no_version_is_found_beside_such_a_runtime() {
    let folder = Folder::new();
    folder.write("case.yaml", "kernels: {k: {builtin: empty}}\nsteps: [launch: k, sync_device]");
    let whole = fs::read(FaultyRuntime::library()).expect("the library");
    let compilers_symbols = regex::bytes::Regex::new("hiprtc").expect("a pattern");
    folder.write("lib/libamdhip64.so", compilers_symbols.replace_all(&whole, b"hidden"));
    let run = || on_hip(&folder, "run case.yaml --library lib/libamdhip64.so", &["empty"]).finish();
    run().exits(3).says("hipRTC");
    install(&folder, "lib/libhiprtc.so");
    run().exits(0).says("1 passed");
}

#[test]
fn a_failure_that_the_setup_may_explain_gets_a_note() {
    let folder = Folder::new();
    let urgent = folder.write("urgent.yaml", "streams: {s: {priority: -1}}\nsteps: [fail: too slow]");
    FaultyRuntime::runner("", ["run".into(), urgent]).finish().exits(1).says("uses stream priorities");

    let Some(hip) = SimulatedHip::find() else { return };
    let export = "steps: [ipc_export: {buffer: host, to: handle}]";
    let text = format!("ipc_handles: [handle]\nbuffers: {{host: {{size: 8, memory: pinned}}}}\n{export}");
    let scenario = folder.write("export.yaml", text);
    let said = hip.runner(1, ["run".as_ref(), scenario.as_os_str()]).finish().exits(1).stdout;
    assert!(!said.contains("note: "), "no driver is behind a simulated device: {said}");
    let mut command = hip.preloading_runner(["run".into(), scenario]);
    command.env_remove("HSA_ENABLE_IPC_MODE_LEGACY").finish().exits(1).says("HSA_ENABLE_IPC_MODE_LEGACY=0");
    let said = command.env("HSA_ENABLE_IPC_MODE_LEGACY", "0").finish().exits(1).stdout;
    assert!(!said.contains("note: "), "{said}");
}
