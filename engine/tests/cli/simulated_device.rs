//! The simulated device under each version of real HIP, and `.ci/with-hip`, which puts the two together.

use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};

use crate::support::{Finish, Finished, Folder, SimulatedHip, eventually, isolated, of_each, repository};

const SCENARIOS: &str = "engine/tests/simulated-device/scenarios";
const RUNNER: &str = env!("CARGO_BIN_EXE_scenario-runner");

#[test]
fn its_features_work_without_a_complaint() {
    let folder = format!("{SCENARIOS}/pass");
    let files = repository(&folder).read_dir().unwrap().count();
    // HIP 6 lacks the functions that some of the files call, and they say so under `requires`.
    for (version, too_new) in [("6.3", 3), ("6.4", 2), ("7.2", 0)] {
        let Some(with_hip) = SimulatedHip::with_version(version) else { continue };
        let finished = with_hip(&["run", &folder]).env("SIMULATED_GPUS", "2").finish();
        let said = finished.exits(0).says(&format!(": {} passed", files - too_new)).stdout;
        assert!(!said.contains("simulated device: "), "{said}");
    }
}

#[test]
fn mapped_memory_is_guarded_until_access_is_granted() {
    for with_hip in SimulatedHip::installed_versions() {
        let (finished, report) =
            with_hip(&["run", &format!("{SCENARIOS}/fail/forbidden-write.yaml")]).finish_with_report();
        finished.exits(1).says("SIGSEGV");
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

#[test]
fn each_gpu_has_its_own_architecture() {
    for with_hip in SimulatedHip::installed_versions() {
        let devices = |variables: &[(&str, &str)]| {
            let mut command = with_hip(&["devices"]);
            command.env("SIMULATED_ISA", "gfx1100,gfx1036,gfx942:xnack-").envs(variables.to_vec()).finish()
        };
        let architectures = |finished: Finished| -> Vec<String> {
            let listed = finished.exits(0).stdout;
            listed.split(", ").filter(|word| word.starts_with("gfx")).map(str::to_owned).collect()
        };
        assert_eq!(architectures(devices(&[])), ["gfx1100", "gfx1036", "gfx942"]);
        assert_eq!(architectures(devices(&[("ROCR_VISIBLE_DEVICES", "2,0")])), ["gfx942", "gfx1100"]);
        let by_uuid = devices(&[("ROCR_VISIBLE_DEVICES", "gpu-0000000000000003,0,GPU-000,2")]);
        assert_eq!(
            architectures(by_uuid),
            ["gfx1036", "gfx1100"],
            "the list ends at a UUID that fits several"
        );
        let alike = devices(&[("SIMULATED_ISA", "gfx1100"), ("SIMULATED_GPUS", "2")]);
        assert_eq!(architectures(alike), ["gfx1100", "gfx1100"]);
        devices(&[("SIMULATED_GPUS", "2")]).exits(3).says("names 3 architectures, and SIMULATED_GPUS is 2");
        devices(&[("SIMULATED_ISA", "gfx1100,")]).exits(3).says("SIMULATED_ISA is 'gfx1100,'");
    }
}

#[test]
fn the_script_explains_bad_usage() {
    for (arguments, said) in [
        (&["7.2", RUNNER][..], "it takes a version, a runner and the runner's command"),
        (&["7", RUNNER, "devices"], "there is no HIP version '7'"),
        (&["7.2", "./absent", "devices"], "'./absent' is not a program"),
        (&["7.2", RUNNER, "devices", "--library=other.so"], "VERSION chooses the library"),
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
