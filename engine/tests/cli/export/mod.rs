//! Exports build against the vendors' real headers, and end as their scenarios do on the simulated device.

mod building;
mod random;
mod shipped;
mod verdicts;

use building::{Cuda, Exported, Hip};

use crate::support::{Finish, Folder, repository};

fn exported(vendor: &str, scenario: &str) -> Exported {
    let folder = Folder::new();
    Exported::of(vendor, &folder.write("case.yaml", scenario), &[])
}

fn compare_with(text: &str, golden: snapbox::Data) {
    snapbox::Assert::new().action_env("SNAPSHOTS").normalize_paths(false).eq(text, golden.raw());
}

#[test]
fn a_failure_stays_one_and_text_stays_text() {
    let Some(hip) = Hip::find() else { return };
    let scenario = r#"
name: 'a */ ??/ \'
buffers: {int: {size: 4, memory: pinned}}
steps:
  - let: {errno: pid - pid + 3, now: thread + 4, si_pid: pid}
  - print: '%s "\n" ??/ // é supervise( ${errno + now + si_pid - pid}'
  - fill: {buffer: int, value: element}
  - check: {buffer: int, equals: "min(element, 2)"}
"#;
    let exported = exported("hip", scenario);
    assert!(!exported.text().contains("void supervise("));
    // With no precompiled header, and optimized as its first line says.
    hip.build(&exported, "-O2");
    hip.command(&exported)
        .finish()
        .exits(1)
        .says(r#"%s "\n" ??/ // é supervise( 7"#)
        .says("element 3 is 3, expected 2");
}

#[test]
fn a_small_case_has_only_the_helpers_that_it_uses() {
    let text = exported("hip", "streams: [s]\nsteps: [{repeat: 3, steps: [{sync: s}]}]").text();
    let (_, after_its_path) = text.split_once("by scenario-runner.\n").expect("its heading");
    compare_with(after_its_path, snapbox::file!["small.exported": Text]);
}

#[test]
fn a_cuda_export_has_its_kernel_loop_and_threads() {
    let scenario = repository("scenarios/reference/event-overflow.yaml");
    let text = Exported::of("cuda", &scenario, &["--set", "gpus=1"]).text();
    let (_, test) = text.split_once("namespace scenario {\n").expect("its test");
    compare_with(test, snapbox::file!["event-overflow.exported": Text]);
}

/// Work that grew with the square of the steps would take this test many minutes.
#[test]
fn each_of_many_uses_of_a_routine_gets_names_of_its_own() {
    const USES: usize = 10_000;
    let routine = "[{read: {buffer: host}, save: found}, {assert: found == 0}]";
    let steps = "  - use: look\n".repeat(USES);
    let scenario = format!(
        "buffers: {{host: {{size: 4, memory: pinned}}}}\nroutines: {{look: {routine}}}\nsteps:\n{steps}"
    );
    assert!(exported("hip", &scenario).text().contains(&format!("ASSERT(found_{USES} == 0);")));
}

#[test]
fn a_case_whose_requirement_is_false_is_an_error_at_that_line() {
    let folder = Folder::new();
    let scenario = folder.write("case.yaml", "steps: [init]\nrequires: devices > 7");
    let mut command = folder.runner(["export", "--to", "cuda", "--out", "case.cpp"]);
    command.arg(scenario).finish().exits(2).says("case.yaml:2: this case is skipped");
    assert!(!folder.path("case.cpp").exists());
}

#[test]
fn a_kernels_own_headers_are_copied_into_it() {
    let folder = Folder::new();
    folder.write("deep/first.h", "#pragma once\n#include \"second.h\"\nconstexpr int kFirst = 1;\n");
    folder.write(
        "deep/second.h",
        "#ifndef SECOND\n#define SECOND\n#include \"first.h\"\nconstexpr int kSecond = 2;\n#endif\n",
    );
    let includes = "#include <stddef.h>\n#include \"deep/first.h\"\n#include \"deep/second.h\"\n";
    folder.write(
        "sum.hip",
        format!("{includes}extern \"C\" __global__ void sum(int* out) {{ *out = kFirst + kSecond; }}"),
    );
    let scenario = folder.write(
        "case.yaml",
        "buffers: {dev: {size: 4}}\nkernels: {sum: {source: sum.hip, via: registered}}\nsteps: [launch: {kernel: sum, args: [dev]}]",
    );
    let exported = Exported::of("cuda", &scenario, &[]);
    assert_eq!(exported.text().matches("constexpr int kSecond = 2;").count(), 1);
    if let Some(cuda) = Cuda::find(13) {
        cuda.check(&exported);
    }
}

#[test]
fn a_program_finds_its_binaries_beside_itself() {
    let Some(hip) = Hip::find() else { return };
    // The runner's cache supplies a code object.
    let folder = Folder::new();
    // A first program compiles the binary, and leaves the host code that runs in its place.
    let compiles = folder.write("compiles.yaml", "kernels: {set: {builtin: set}}\nsteps: [sync_device]");
    let first = Exported::of("hip", &compiles, &[]);
    hip.run(&first).exits(0);
    folder.write("code/set.co", std::fs::read(first.0.path("twins.co")).expect("a code object"));
    let scenario = folder.write(
        "case.yaml",
        "buffers: {word: {size: 4, memory: mapped}}
kernels:
  from_memory: {binary: code/set.co, entry: set}
  from_a_file: {binary: code/set.co, entry: set, via: file}
  registered: {binary: code/set.co, entry: set, via: registered}
steps:
  - repeat: {over: [from_memory, from_a_file, registered], index: kernel}
    steps:
      - fill: {buffer: word, value: 0}
      - launch: {kernel: '${kernel}', args: [word, {i32: 7}, {i32: 1}]}
      - sync_device
      - check: {buffer: word, type: i32, equals: 7}
  - {load_module: {binary: elsewhere/set.co, via: file}, expect: file_not_found}
",
    );
    let exported = Exported::of("hip", &scenario, &[]);
    if let Some(cuda) = Cuda::find(13) {
        cuda.check(&Exported::of("cuda", &scenario, &[]));
    }
    std::fs::remove_dir_all(folder.path("code")).expect("it is there");
    hip.build(&exported, "");
    hip.command(&exported)
        .env("EXPORT_TWINS", first.0.path("twins"))
        .current_dir(first.0.path(""))
        .finish()
        .exits(0);
    std::fs::remove_file(exported.0.path("set.co")).expect("it was copied");
    hip.command(&exported).finish().exits(1).says("cannot read");
}

#[test]
fn a_binary_replaces_no_other_file() {
    let folder = Folder::new();
    folder.write("code/module.co", "the scenario's");
    folder.write("case.yaml", "steps: [{load_module: {binary: code/module.co}, expect: any}]");
    let export = || folder.runner(["export", "case.yaml", "--to", "hip", "--out", "case.cpp"]).finish();
    export().exits(0);
    export().exits(0);
    folder.write("module.co", "somebody else's");
    export().exits(2).says("would load module.co, which differs from");
    assert_eq!(folder.read("module.co"), "somebody else's");
}
