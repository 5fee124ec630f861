//! The simulated device under each version of real HIP, and `.ci/with-hip`, which puts the two together.

use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};

use crate::support::{Finish, Finished, Folder, SimulatedHip, eventually, isolated, of_each, repository};

const SCENARIOS: &str = "engine/tests/simulated-device/scenarios";
const RUNNER: &str = env!("CARGO_BIN_EXE_scenario-runner");

#[test]
fn its_features_work_without_a_complaint() {
    let folder = format!("{SCENARIOS}/pass");
    // HIP 6 lacks the functions that some of the files call, and they say so under `requires`.
    for (version, too_new) in [("6.3", 2), ("6.4", 1), ("7.2", 0)] {
        let Some(with_hip) = SimulatedHip::with_version(version) else { continue };
        let (finished, report) =
            with_hip(&["run", &folder, "--simulated-arch", "gfx90a,gfx1100"]).finish_with_report();
        let said = finished.exits(0).stdout;
        let skipped = of_each(&report, "verdict").into_iter().filter(|verdict| *verdict != "pass");
        assert_eq!(Vec::from_iter(skipped), vec!["skip"; too_new], "{said}");
        assert!(!said.contains("simulated device: "), "{said}");
    }
}

#[test]
fn mapped_memory_is_guarded_until_access_is_granted() {
    for with_hip in SimulatedHip::installed_versions() {
        let (finished, report) =
            with_hip(&["run", &format!("{SCENARIOS}/fail/forbidden-write.yaml")]).finish_with_report();
        finished
            .exits(1)
            .says("SIGSEGV: kernel `set` wrote to the address 0x")
            .says("which it has no access to");
        assert_eq!(of_each(&report, "verdict"), ["crash", "crash", "pass"]);
    }
}

#[test]
fn it_names_what_it_lacks() {
    for with_hip in SimulatedHip::installed_versions() {
        with_hip(&["run", &format!("{SCENARIOS}/fail/missing-features.yaml")])
            .finish()
            .exits(1)
            .says(": 1 failed")
            .says("simulated device: unsupported address in the initial value of 'address'");
    }
}

fn architectures(devices: Finished) -> Vec<String> {
    let listed = devices.exits(0).stdout;
    listed.split(", ").filter(|word| word.starts_with("gfx")).map(str::to_owned).collect()
}

#[test]
fn each_gpu_has_its_own_architecture() {
    for with_hip in SimulatedHip::installed_versions() {
        let devices = |variables: &[(&str, &str)]| {
            let mut command = with_hip(&["devices", "--simulated-arch", "gfx1100,gfx1036,gfx942:xnack-"]);
            command.envs(variables.to_vec()).finish()
        };
        assert_eq!(architectures(devices(&[])), ["gfx1100", "gfx1036", "gfx942"]);
        assert_eq!(architectures(devices(&[("ROCR_VISIBLE_DEVICES", "2,0")])), ["gfx942", "gfx1100"]);
        let by_uuid = devices(&[("ROCR_VISIBLE_DEVICES", "gpu-0000000000000003,0,GPU-000,2")]);
        assert_eq!(
            architectures(by_uuid),
            ["gfx1036", "gfx1100"],
            "the list ends at a UUID that fits several"
        );
        devices(&[("ROCR_VISIBLE_DEVICES", "7")]).exits(3).says("ROCR_VISIBLE_DEVICES is set, and hides");
        let alike = with_hip(&["devices", "--simulated-arch", "gfx942", "--simulated-gpus", "2"]).finish();
        assert_eq!(architectures(alike), ["gfx942"; 2]);
        for unknown in ["gfx9ff", "gfx942,gfx9ff"] {
            with_hip(&["devices", "--simulated-arch", unknown]).finish().exits(3).says("lists no gfx9ff");
        }
    }
}

#[test]
fn a_gpu_has_the_features_of_its_family() {
    let Some(with_hip) = SimulatedHip::with_version("7.2") else { return };
    let scenario = format!("{SCENARIOS}/families.yaml");
    with_hip(&["run", &scenario, "--simulated-arch", "gfx942,gfx1100"]).finish().exits(0).says("1 passed");
}

#[test]
fn a_warp_is_as_wide_as_hip_says() {
    for with_hip in SimulatedHip::installed_versions() {
        with_hip(&["run", &format!("{SCENARIOS}/warps.yaml"), "--simulated-arch", "gfx942,gfx1100"])
            .finish()
            .exits(0)
            .says("device 0 has 64 lanes")
            .says("device 1 has 32 lanes");
    }
}

#[test]
fn hip_hears_of_a_trap() {
    for with_hip in SimulatedHip::installed_versions() {
        with_hip(&["run", &format!("{SCENARIOS}/fail/trap.yaml")])
            .finish()
            .exits(1)
            .says("note: the kernel `doubt` trapped")
            .says("aborting with error : HSA_STATUS_ERROR_EXCEPTION");
    }
}

#[test]
fn a_program_that_only_preloads_it_sets_it_up_by_the_environment() {
    let Some(hip) = SimulatedHip::find() else { return };
    let devices =
        |variables: &[(&str, &str)]| hip.preloading_runner(["devices"]).envs(variables.to_vec()).finish();
    assert_eq!(
        architectures(devices(&[("SIMULATED_ISA", "gfx1100"), ("SIMULATED_GPUS", "2")])),
        ["gfx1100"; 2]
    );
    devices(&[("SIMULATED_ISA", "gfx1100,gfx942"), ("SIMULATED_GPUS", "3")])
        .exits(3)
        .says("names 2 architectures, and SIMULATED_GPUS is 3");
    devices(&[("SIMULATED_ISA", "gfx1100,")]).exits(3).says("SIMULATED_ISA is 'gfx1100,'");

    let folder = Folder::new();
    let scenario =
        folder.write("case.yaml", "kernels: {k: {builtin: empty}}\nsteps: [launch: k, sync_device]");
    let mut command = hip.preloading_runner(["run".into(), scenario]);
    command.finish().exits(1).says("the kernel 'empty' exists only as AMD machine code, which cannot run");
    command
        .env("SIMULATED_SKIP_BINARY_KERNELS", "1")
        .finish()
        .exits(0)
        .says("machine code, and does nothing");
}

#[test]
fn the_script_explains_bad_usage() {
    for (arguments, said) in [
        (&["7.2", RUNNER][..], "it takes a version, a runner and the runner's command"),
        (&["7", RUNNER, "devices"], "there is no HIP version '7'"),
        (&["7.2", "./absent", "devices"], "'./absent' is not a program"),
    ] {
        let mut script = isolated(Command::new(repository(".ci/with-hip")));
        script.args(arguments).finish().exits(2).says(said).says("usage: .ci/with-hip VERSION");
    }
}

#[test]
fn the_script_runs_any_command_from_any_folder() {
    let folder = Folder::new();
    folder.write("case.yaml", "steps: [sync_device, assert: backend == \"hip\"]");
    for with_hip in SimulatedHip::installed_versions() {
        let finish = |arguments: &[&str]| with_hip(arguments).current_dir(folder.path("")).finish();
        finish(&["run", "--backend", "hip", "--json", "report.json", "--", "case.yaml"]).exits(0);
        finish(&["explain", "case.yaml"]).exits(0).says("hipDeviceSynchronize");
        finish(&["check", "absent.yaml"]).exits(2).says("absent.yaml");
        // It takes no back end.
        finish(&["compare", "report.json", "report.json"]).exits(0);
    }
}

#[test]
fn copies_of_the_script_run_side_by_side_and_take_signals() {
    for with_hip in SimulatedHip::installed_versions() {
        let folder = Folder::new();
        let scenario = folder.write(
            "case.yaml",
            "timeout: 5min\nsteps: [sync_device, open: {name: f, path: started, flags: create}, sleep: 5min]",
        );
        let start = |name: &str| -> Child {
            let scratch = folder.path(name);
            std::fs::create_dir(&scratch).unwrap();
            let mut command = with_hip(&["run"]);
            command.arg(&scenario).arg("--scratch").arg(&scratch).env_remove("SCENARIO_RUNNER_LOCKS");
            let child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            eventually("the case runs", || {
                scratch.read_dir().unwrap().flatten().any(|own| own.path().join("started").exists())
            });
            child
        };
        let end = |mut child: Child, signal| {
            Command::new("sh").arg("-c").arg(format!("kill -{signal} {}", child.id())).finish().exits(0);
            child.wait().unwrap()
        };
        let (first, second) = (start("first"), start("second"));
        assert_eq!(end(first, "TERM").code(), Some(130));
        assert_eq!(end(second, "KILL").signal(), Some(9));
    }
}
