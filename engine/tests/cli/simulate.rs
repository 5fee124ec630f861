//! `--simulate` as a user meets it: its flags, what it needs, and what its reports say.

use std::fs;
use std::process::Command;

use crate::support::{Finish, Folder, SimulatedHip, isolated, of_each, repository, runner};
use crate::test_libraries::{FaultyRuntime, cache_compilations};

const FAILING: &str = "steps: [sync_device, sleep: 1ms, set_device: 99]";

#[test]
fn an_installed_binary_needs_only_hip_and_a_compiler() {
    let Some(hip) = SimulatedHip::find() else { return };
    let folder = Folder::new();
    // A copy that this process wrote could still be open in another test's fork, and would then not start.
    let mut copy = Command::new("cp");
    copy.args(["-r", env!("CARGO_BIN_EXE_scenario-runner")]).arg(repository("scenarios"));
    copy.arg(folder.path("")).finish().exits(0);
    let start = |arguments: &[&str]| {
        let mut command = Command::new(folder.path("scenario-runner"));
        command.current_dir(folder.path("")).env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        command.env("HOME", folder.path("home")).args(arguments).args(["--simulate", "--library"]);
        cache_compilations(command.arg(hip.library()), &[]);
        command
    };

    // Both find the cache empty, and one builds the device.
    let outputs = std::thread::scope(|scope| {
        let threads = [(); 2].map(|()| scope.spawn(|| start(&["devices"]).finish().exits(0).stderr));
        threads.map(|thread| thread.join().unwrap()).concat()
    });
    assert_eq!(outputs.matches("Building the simulated device").count(), 1, "{outputs}");

    let mut run = start(&["run", "scenarios/quick", "--strict"]);
    let finished = run.finish().exits(0).says("Simulated device (not a GPU)");
    assert!(
        finished.stdout.contains("pass global-is-shared-with-kernels[reader=kernel]"),
        "{}",
        finished.stdout
    );
    assert_eq!(finished.stderr, "");
}

#[test]
fn flags_that_do_not_fit_are_refused() {
    let too_many = format!("--simulate --simulated-arch {}", ["gfx942"; 65].join(","));
    for (flags, said) in [
        ("--simulate --backend cuda", "--simulate is for the hip back end"),
        ("--simulate --backend cpu", "--simulate is for the hip back end"),
        ("--simulated-gpus 2", "--simulate"),
        ("--simulated-arch gfx942", "--simulate"),
        ("--skip-binary-kernels", "--simulate"),
        ("--simulate --simulated-gpus 0", "0 is not in 1..=64"),
        ("--simulate --simulated-gpus 65", "65 is not in 1..=64"),
        ("--simulate --simulated-arch sm_90", "write an AMD architecture"),
        ("--simulate --simulated-arch gfx942,", "write an AMD architecture"),
        ("--simulate --simulated-arch gfx94", "write an AMD architecture"),
        ("--simulate --simulated-arch gfx90a:xnack", "write an AMD architecture"),
        ("--simulate --simulated-arch gfx90a:xnack-:sramecc+", "write an AMD architecture"),
        ("--simulate --simulated-arch gfx803", "gfx900 or later"),
        ("--simulate --simulated-arch gfx942,gfx1100 --simulated-gpus 3", "names 2 architectures"),
        (&too_many, "more than 64 GPUs"),
    ] {
        runner(["devices"]).args(flags.split(' ')).finish().exits(2).says(said);
    }
    runner(["races", "scenarios/quick", "--simulate"]).finish().exits(2).says("only on the cpu back end");
}

#[test]
fn what_is_missing_is_named() {
    let Some(hip) = SimulatedHip::find() else { return };
    let folder = Folder::new();
    let devices = || folder.runner(["devices", "--simulate", "--library", "build/lib/libamdhip64.so"]);
    devices().finish().exits(3).says("there is no build/lib/libamdhip64.so");
    hip.runner(1, ["devices"])
        .env("CXX", "absent++")
        .finish()
        .exits(3)
        .says("`absent++` was not found: install g++");

    // A build tree has no headers, and takes them and its other libraries from an installation.
    let rocm = hip.library().ancestors().nth(2).unwrap().to_owned();
    folder.write("build/lib/libamdhip64.so", fs::read(hip.library()).unwrap());
    let listed =
        devices().env("ROCM_PATH", &rocm).env("LD_LIBRARY_PATH", rocm.join("lib")).finish().exits(0).stdout;
    assert!(listed.contains("build/lib/libamdhip64.so") && !listed.contains("warning"), "{listed}");

    let library = fs::read(FaultyRuntime::library()).unwrap();
    folder.write("other/lib/libamdhip64.so", library);
    let other = || folder.runner(["devices", "--simulate", "--library", "other/lib/libamdhip64.so"]);
    // It has devices, and they are not the simulated ones.
    other().env("ROCM_PATH", &rocm).finish().exits(3).says("did not start the simulated device");

    folder.write("broken/include/hsa/hsa_ext_amd.h", "// hsa_amd_vmem_address_reserve_align");
    folder.write("broken/include/hsa/hsa.h", "#error these headers are broken");
    folder.write("broken/include/hsa/amd_hsa_queue.h", "");
    let broken = other().env("HSA_PATH", "broken").finish().exits(3);
    broken.says("cannot build the simulated device").says("these headers are broken");

    folder.write("other/include/hsa/hsa_ext_amd.h", "// of ROCm 5");
    let finished = other().env_remove("ROCM_PATH").env_remove("CONDA_PREFIX").finish().exits(3);
    // The machine may have headers of its own.
    if !finished.stdout.contains("did not start the simulated device") {
        finished.says("other/include/hsa are too old").says("install hsa-rocr-dev");
    }
}

#[test]
fn a_real_rocr_that_is_preloaded_is_never_used() {
    let Some(hip) = SimulatedHip::find() else { return };
    let real = hip.library().with_file_name("libhsa-runtime64.so.1");
    let said = "and not the simulated device, since this process loaded it first";
    hip.runner(1, ["devices"]).env("LD_PRELOAD", &real).finish().exits(3).says(said);
    let folder = Folder::new();
    let text = format!("env: {{LD_PRELOAD: '{}'}}\nsteps: [sync_device]", real.display());
    hip.runner(1, ["run".into(), folder.write("case.yaml", text)]).finish().exits(3).says(said);
}

#[test]
fn a_kernel_without_host_code_is_an_error_unless_it_is_skipped() {
    const SCENARIO: &str = "engine/tests/simulated-device/scenarios/fail/only-for-amd.yaml";
    let Some(hip) = SimulatedHip::find() else { return };
    let (finished, report) = hip.runner(1, ["run", SCENARIO]).finish_with_report();
    finished
        .exits(3)
        .says("the kernel `intrinsic` exists only as AMD machine code")
        .says("refuses line 2 of its source: ")
        .says("__builtin_amdgcn_readfirstlane")
        .says("its source has the `__managed__` variable `everywhere`")
        .says("--skip-binary-kernels");
    assert_eq!(of_each(&report, "verdict"), ["pass", "error", "error"]);
    assert_eq!(
        [1, 2].map(|case| &report["cases"][case]["location"]["line"]),
        [22, 23],
        "each is at its launch"
    );

    let (finished, report) = hip.runner(1, ["run", SCENARIO, "--skip-binary-kernels"]).finish_with_report();
    finished.exits(0).says("3 passed").says("it did nothing");
    let is_warned = |case: usize| report["cases"][case]["warnings"].is_array();
    assert_eq!([0, 1, 2].map(is_warned), [false, true, true]);
    hip.runner(1, ["run", SCENARIO, "--skip-binary-kernels", "--strict"]).finish().exits(1);
}

#[test]
fn a_variable_that_the_two_compilers_lay_out_differently_is_an_error() {
    const SCENARIO: &str = r#"steps:
  - load_module: {name: m, code: "__device__ char bytes[sizeof(long double)];"}
  - get_global: {name: bytes, module: m}"#;
    let Some(hip) = SimulatedHip::find() else { return };
    let folder = Folder::new();
    let finished = hip.runner(1, ["run".into(), folder.write("case.yaml", SCENARIO)]).finish();
    finished.exits(3).says("the variable `bytes` has 8 bytes for AMD and 16 for the host");
}

#[test]
fn a_binary_runs_only_in_a_case_that_has_its_source() {
    const SOURCE: &str = r#"{code: 'extern "C" __global__ void set(int* out) { *out = 7; }', entry: set}"#;
    const REST: &str = "buffers: {out: {size: 4, memory: pinned}}
steps: [launch: {kernel: copy, args: [out]}, sync_device, check: {buffer: out, type: i32, equals: 7}]";
    let Some(hip) = SimulatedHip::find() else { return };
    let folder = Folder::new();
    let run = |command: &str, kernels: &str| {
        folder.write("case.yaml", format!("kernels: {{{kernels}}}\n{REST}"));
        let mut command = hip.runner(1, [command, "case.yaml"]);
        command.current_dir(folder.path("")).env("SCENARIO_RUNNER_CACHE", "cache").finish()
    };
    run("run", &format!("copy: {SOURCE}")).exits(0);
    let images = fs::read_dir(folder.path("cache/kernels")).unwrap().flatten();
    let mut images = images.filter_map(|file| fs::read(file.path()).ok());
    let code_object = images.find(|bytes| bytes.windows(7).any(|name| name == b"set.kd\0")).unwrap();
    folder.write("set.hsaco", code_object);

    let binary = "copy: {binary: set.hsaco, entry: set}";
    run("run", binary)
        .exits(3)
        .says("the kernel `set` exists only as")
        .says("this case has no source for it");
    run("run", &format!("{binary}, original: {SOURCE}")).exits(0);
}

#[test]
fn every_report_says_that_the_device_was_simulated() {
    let Some(hip) = SimulatedHip::find() else { return };
    let folder = Folder::new();
    folder.write("case.yaml", FAILING);
    let simulated = |line: &str| {
        let mut command = hip.runner(1, line.split(' '));
        command.current_dir(folder.path("")).env("GITHUB_STEP_SUMMARY", folder.path("summary.md")).finish()
    };
    let reports = "--label nightly --json a.json --junit a.xml --html a.html --trace trace.json --github";
    simulated(&format!("run case.yaml {reports}")).exits(1).says("Simulated device (not a GPU)");
    for (file, mark) in [
        ("a.json", r#""simulated": true"#),
        ("trace.json", r#""simulated":true"#),
        ("a.xml", r#"<property name="simulated" value="true"/>"#),
        ("a.html", "nightly (simulated)"),
        ("summary.md", "nightly (simulated)"),
    ] {
        assert!(folder.read(file).contains(mark), "{file} lacks {mark}");
    }
    simulated("explore case.yaml --runs 1").exits(1).says("case on simulated hip: 1 of 1");
    simulated("shrink case.yaml --runs 1 --out small.yaml").exits(0);
    assert!(folder.read("small.yaml").contains(" on simulated hip 6.3"));
    simulated("list case.yaml").exits(0).says("case\n");
    simulated("export case.yaml --to hip --out case.cpp").exits(0);

    // The same run, as a GPU of that label would have reported it.
    folder.write("real.json", folder.read("a.json").replace(r#""simulated": true,"#, ""));
    let other = |line: &str| folder.runner(line.split(' ')).finish();
    other("merge a.json real.json").exits(1).says("nightly: 1 failed").says("nightly (simulated): 1 failed");
    other("compare real.json a.json").exits(0).says("nightly (simulated)").says("metrics are not compared");
    other("list --rerun a.json --backend cpu").exits(2).says("add --simulate");
    simulated("list --rerun real.json").exits(0).says("case\n");
}

#[test]
fn a_rerun_line_gives_the_same_machine() {
    let Some(hip) = SimulatedHip::find() else { return };
    let folder = Folder::new();
    let scenario = folder.write("case.yaml", FAILING);
    for flags in ["--simulated-gpus 3", "--simulated-arch gfx1100,gfx90a:xnack+ --skip-binary-kernels"] {
        let mut first = runner(["run", "--simulate", "--library"]);
        let (_, report) = first.arg(hip.library()).arg(&scenario).args(flags.split(' ')).finish_with_report();
        let line = of_each(&report, "rerun")[0];
        let words = shlex::split(line).unwrap();
        assert!(words.join(" ").contains(flags), "{line}");
        let (finished, again) = isolated(Command::new(&words[0])).args(&words[1..]).finish_with_report();
        finished.exits(1);
        assert_eq!(again["invocations"][0]["devices"], report["invocations"][0]["devices"]);
    }
}

#[test]
fn it_is_never_picked_and_waits_for_no_lock() {
    let Some(hip) = SimulatedHip::find() else { return };
    let folder = Folder::new();
    let scenario = folder.write("case.yaml", "steps: [sync_device]");
    let mut simulated = hip.runner(1, ["run".into(), scenario]);
    simulated.env("SCENARIO_RUNNER_LOCKS", folder.path("locks")).finish().exits(0);
    assert!(!folder.path("locks").exists());
    // The device is in the cache by now.
    let listed = runner(["devices", "--library"]).arg(hip.library()).finish().stdout;
    assert!(listed.starts_with("hip: ") && !listed.contains("not a GPU"), "{listed}");
}
