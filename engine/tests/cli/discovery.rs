//! Why a back end is missing, against a test library.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::{Finish, Folder, eventually, repository};

fn with_unusable_cuda() -> Folder {
    let folder = Folder::new();
    folder.write("case.yaml", "steps: [sync_device]");
    let source = repository("engine/tests/cli/unusable_cuda.c");
    Command::new("cc")
        .args(["-shared", "-fPIC", "-o"])
        .args([folder.path("faulty.so"), source])
        .finish()
        .exits(0);
    folder
}

fn run(folder: &Folder, backend: &str, library: &str, fault: &str) -> Command {
    let mut command = folder.runner(["run", "case.yaml", "--backend", backend, "--library", library]);
    command.env("FAULT", fault);
    command
}

#[test]
fn a_runtime_that_cannot_be_used_says_why() {
    let folder = with_unusable_cuda();
    for (backend, library, fault, cause) in [
        ("cuda", "faulty.so", "no-device", "gave no_device (cudaErrorNoDevice, 100)"),
        ("cuda", "faulty.so", "old-driver", "the driver is for version 12.4, too old for 13.0"),
        ("cuda", "faulty.so", "old-runtime", "is version 11.8, and only 12 and 13 are supported"),
        ("cuda", "faulty.so", "crash", "crashed with SIGABRT. It printed:\nchatter from the library"),
        ("cuda", "faulty.so", "exit", "exited with code 0 before it answered"),
        ("hip", "faulty.so", "", "is not the HIP runtime: it has no hipGetDeviceCount"),
        ("hip", "./absent.so", "", "cannot open the HIP runtime: ./absent.so"),
    ] {
        run(&folder, backend, library, fault).finish().exits(3).says(cause);
    }
}

#[test]
fn a_hung_helper_runs_out_of_time() {
    let folder = with_unusable_cuda();
    let mut command = run(&folder, "cuda", "faulty.so", "hang");
    command.env("SCENARIO_RUNNER_HELPER_SECONDS", "0.2").finish().exits(3).says("gave no answer in 200ms");
}

#[test]
fn a_hung_helper_dies_with_the_runner() {
    let folder = with_unusable_cuda();
    let mut runner = run(&folder, "cuda", "faulty.so", "hang").spawn().unwrap();
    let helper = || fs::read_to_string(folder.path("hung")).unwrap_or_default();
    eventually("the helper hangs", || helper().ends_with('\n'));
    runner.kill().unwrap();
    runner.wait().unwrap();
    // A process that has ended has no program, even before it is reaped.
    eventually("the helper is gone", || !Path::new("/proc").join(helper().trim()).join("exe").exists());
}
