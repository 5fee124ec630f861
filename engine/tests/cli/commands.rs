//! The commands other than `run`, and how back ends and files are chosen.

use crate::support::{Finish, Folder, SimulatedHip, runner};

const CPU: [&str; 2] = ["--backend", "cpu"];

#[test]
fn list_reads_folders_in_order_and_passes_over_what_is_no_scenario() {
    let folder = Folder::new();
    folder.write("b/second.yml", "matrix: {size: [4096KiB, 0x10], quick: [True]}");
    folder.write("a.yaml", "name: first");
    folder.write("library.yaml", "routines: {nothing: []}");
    folder.write(".hidden/broken.yaml", "[");
    folder.write("notes.txt", "[");
    let listed = folder.runner(["list", ".", "a.yaml"]).args(CPU).finish().exits(0);
    assert_eq!(listed.stdout, "first\nsecond[size=4MiB,quick=true]\nsecond[size=16,quick=true]\n");
}

#[test]
fn one_invalid_file_stops_every_other() {
    let folder = Folder::new();
    folder.write("good.yaml", "steps: [{print: ran}]");
    folder.write("typo.yaml", "steps: [sync_devise]");
    let refused = folder.runner(["run", "."]).args(CPU).finish().exits(2).says("typo.yaml:1");
    assert_eq!(refused.stdout, "");
    folder.runner(["check", "good.yaml"]).args(CPU).finish().exits(0).says("1 case in 1 file: valid for cpu");
}

#[test]
fn two_files_cannot_share_an_id() {
    let folder = Folder::new();
    folder.write("a/same.yaml", "steps: []");
    folder.write("b/same.yaml", "steps: []");
    folder.runner(["list", "."]).args(CPU).finish().exits(2).says("both have a case `same`");
}

#[test]
fn a_compiler_error_points_into_the_kernel() {
    let folder = Folder::new();
    folder.write(
        "inline.yaml",
        "kernels:\n  k:\n    code: |\n      __global__ void k(int* out) {\n        *out = typo;\n      }\n",
    );
    folder.write("file.yaml", "kernels: {k: {source: k.hip}}");
    folder.write("k.hip", "__global__ void k(int* out) {\n\n  *out = typo;\n}\n");
    let points = |finished: crate::support::Finished| {
        finished
            .exits(2)
            .says("inline.yaml:5: the kernel does not compile")
            .says("k.hip:3:10: ")
            .says("typo");
    };
    points(folder.runner(["check", "."]).args(CPU).finish());
    if let Some(hip) = SimulatedHip::find() {
        points(hip.runner(1, ["check"]).arg(folder.path("")).finish());
    }
}

#[test]
fn a_binary_runs_with_stated_argument_types() {
    let folder = Folder::new();
    let scenario = |kernel: &str, value: &str| {
        let steps = format!(
            "[{{launch: {{kernel: k, args: [out, {value}]}}}}, sync_device, {{check: {{buffer: out, type: i32, equals: 7}}}}]"
        );
        let text = format!(
            "kernels: {{k: {kernel}}}\nbuffers: {{out: {{size: 4, memory: mapped}}}}\nsteps: {steps}"
        );
        folder.write("binary.yaml", text);
        folder
            .runner(["run", "binary.yaml"])
            .args(CPU)
            .env("SCENARIO_RUNNER_CACHE", folder.path("cache"))
            .finish()
    };
    scenario("{code: 'extern \"C\" __global__ void k(int* out, int n) { *out = n; }'}", "7").exits(0);
    let cached = walkdir::WalkDir::new(folder.path("cache")).into_iter().flatten();
    let mut images = cached.filter_map(|entry| std::fs::read(entry.path()).ok());
    folder.write(
        "k.bin",
        images
            .find(|bytes| bytes.starts_with(if cfg!(windows) { b"MZ" } else { b"\x7fELF" }))
            .expect("a compiled kernel"),
    );

    for via in ["data", "file", "registered"] {
        scenario(&format!("{{binary: k.bin, via: {via}}}"), "{i32: 7}").exits(0);
    }
    scenario("{binary: k.bin}", "{i32: 8}").exits(1);
    scenario("{binary: k.bin}", "7").exits(2).says("state its type, as in `{i32: 7}`");
}

#[test]
fn without_a_compiler_only_kernels_are_an_error() {
    let folder = Folder::new();
    folder.write("plain.yaml", "steps: [sync_device]");
    folder.write("kernel.yaml", "kernels: {k: {code: '__global__ void k() {}'}}");
    let command =
        |arguments: [&str; 2]| folder.runner(arguments).args(CPU).env("CXX", "no-such-compiler").finish();
    command(["run", "plain.yaml"]).exits(0);
    command(["run", "kernel.yaml"]).exits(3).says("no-such-compiler");
    command(["check", "kernel.yaml"]).exits(3).says("no-such-compiler");
}

#[test]
fn a_named_back_end_never_falls_back() {
    let scenario = "engine/tests/must-pass/language-over.yaml";
    for backend in ["hip", "cuda", "auto"] {
        let finished =
            runner(["run", scenario, "--backend", backend, "--library", "no/such/library.so"]).finish();
        assert_eq!(finished.exits(3).says("no/such/library.so").stdout, "");
    }
}

#[test]
fn hip_with_no_device_exits_3_with_the_cause() {
    let Some(hip) = SimulatedHip::find() else { return };
    hip.preloading_runner(["run", "engine/tests/must-pass/language-over.yaml"])
        .env("SIMULATED_GPUS", "0")
        .finish()
        .exits(3)
        .says("hipErrorNoDevice");
    hip.preloading_runner(["devices"])
        .env("SIMULATED_GPUS", "0")
        .finish()
        .exits(3)
        .says("hip: missing")
        .says("hipErrorNoDevice");
    hip.runner(2, ["devices"]).finish().exits(0).says("hip: version 6.3").says("device 1: ");
}

#[test]
fn devices_shows_every_back_end() {
    runner(["devices", "--cpu-devices", "3"])
        .finish()
        .exits(0)
        .says("hip: ")
        .says("cuda: ")
        .says("device 2: ");
}

#[test]
fn completions_know_the_flags() {
    runner(["completions", "bash"]).finish().exits(0).says("--cpu-devices");
}
