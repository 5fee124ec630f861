//! Files that share declarations through `extends`, and routines that hand results back.

use crate::support::{Finish, Folder, of_each, only_case};

fn folder_of(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    files.iter().for_each(|(name, text)| _ = folder.write(name, text));
    folder
}

#[track_caller]
fn output(folder: &Folder, line: &str) -> String {
    only_case(&mut folder.on_cpu(line), 0)["output"].as_str().unwrap_or_default().trim().to_owned()
}

const COMMON: &str = "
params: {n: 4, bytes: n * 4}
streams: [s]
buffers: {host: {size: bytes, memory: mapped}}
kernels: {ones: {source: ones.hip}}
counters: [calls]
threads: {helper: {start: manual, steps: [increment: calls]}}
routines:
  name: [print: common]
  work:
    - use: name
    - launch: {kernel: ones, block: n, stream: s, args: [host]}
    - sync: s
    - check: {buffer: host, type: i32, equals: 1}
    - print: '${len(host)} bytes'
";

fn with_common(case: &str) -> Folder {
    let kernel = "__global__ void ones(int* out) { out[threadIdx.x] = 1; }";
    folder_of(&[("lib/common.yaml", COMMON), ("lib/ones.hip", kernel), ("case.yaml", case)])
}

#[test]
fn a_file_takes_over_declarations_and_its_own_win() {
    for (own, printed) in [
        ("", "common\n16 bytes"),
        ("params: {n: 8}", "common\n32 bytes"),
        ("params: {half: bytes / 2, rows: 3, n: rows * 2}", "common\n24 bytes"),
        ("matrix: {n: [2]}", "common\n8 bytes"),
        ("buffers: {host: {size: bytes, memory: managed}}\nroutines: {name: [print: own]}", "own\n16 bytes"),
        ("events: [calls]\nthreads: {helper: {steps: [sync: calls]}}", "common\n16 bytes"),
    ] {
        let folder = with_common(&format!("extends: lib/common.yaml\n{own}\nsteps: [use: work]"));
        assert_eq!(output(&folder, "run case.yaml --strict"), printed, "{own}");
    }
}

#[test]
fn a_file_that_is_only_extended_gives_no_case_and_its_params_can_be_set() {
    let folder =
        with_common("extends: lib/common.yaml\nsteps: [use: work, start: helper]\nassert: calls == 1");
    let (finished, report) = folder.on_cpu("run . --strict --set n=2").finish_with_report();
    finished.exits(0);
    assert_eq!((of_each(&report, "id"), of_each(&report, "output")), (vec!["case"], vec!["common\n8 bytes"]));
}

#[test]
fn a_later_file_wins_and_a_scenario_passes_on_no_steps() {
    let folder = folder_of(&[
        (
            "root.yaml",
            "params: {a: 1, b: 1, c: 1}\nthreads: {t: {steps: [fail: ran]}}\nroutines: {r: [print: root]}",
        ),
        ("left.yaml", "extends: root.yaml\nparams: {a: 2, b: 2}\nroutines: {r: [print: left]}"),
        ("right.yaml", "extends: root.yaml\nparams: {b: 3}\ntimeout: 1ns\nsteps: [fail: ran]"),
        ("case.yaml", "extends: [left.yaml, right.yaml]\nsteps: [use: r, print: '${a} ${b} ${c}']"),
    ]);
    assert_eq!(output(&folder, "run case.yaml"), "left\n2 3 1");
    assert_eq!(folder.on_cpu("list .").finish().exits(0).stdout, "case\nright\nroot\n");
}

#[test]
fn a_group_that_is_taken_over_and_never_started_plays_no_part() {
    let base = "barriers: [meet]\nthreads:\n  first: {start: manual, steps: [start: second]}\n  \
                second: {start: manual, steps: [{barrier: meet, measure: waited}]}";
    let case = "extends: base.yaml\ntimeout: 20s\nthreads: {own: {count: 2, steps: [barrier: meet]}}";
    folder_of(&[("base.yaml", base), ("case.yaml", case)]).on_cpu("run case.yaml").finish().exits(0);
}

#[test]
fn a_replaced_buffer_can_use_the_files_own() {
    let case = "extends: base.yaml\nbuffers: {c: {size: 32}, a: {size: len(c)}}\nsteps: [print: '${len(b)}']";
    let folder =
        folder_of(&[("base.yaml", "buffers: {a: {size: 16}, b: {size: len(a)}}"), ("case.yaml", case)]);
    assert_eq!(output(&folder, "run case.yaml"), "32");
}

#[test]
fn include_never_replaces_a_routine() {
    let routine = "routines: {settle: [sync_device]}";
    let case = "include: [extending.yaml, other.yaml]\nsteps: [use: settle]";
    let files = [
        ("base.yaml", routine),
        ("other.yaml", routine),
        ("extending.yaml", "extends: base.yaml"),
        ("case.yaml", case),
    ];
    folder_of(&files).on_cpu("check case.yaml").finish().exits(2).says("there is a routine `settle` at");
}

#[test]
fn faults_are_shown_in_the_file_that_has_them() {
    for (base, case, message) in [
        ("extends: case.yaml", "", "case.yaml extends itself"),
        ("streams: [s]\nenv: {A: b}", "", "base.yaml:2: `extends` does not take over `env`"),
        ("buffers:\n  b: {sise: 4}", "", "base.yaml:2: `buffers` has no key `sise`"),
        ("streams: [s]", "streams: [s, s]", "case.yaml:2: `s` is already a stream"),
        ("params: [n]", "", "base.yaml:1: expected a map"),
        ("params: {n: 1}", "params: {n: n + 1}", "case.yaml:2: unknown name `n`"),
    ] {
        let case = format!("extends: base.yaml\n{case}\nsteps: [sync_device]");
        folder_of(&[("base.yaml", base), ("case.yaml", &case)])
            .on_cpu("check case.yaml")
            .finish()
            .exits(2)
            .says(message);
    }
}

#[test]
fn a_shared_files_fault_is_shown_once_or_with_the_step_that_led_to_it() {
    let case = "extends: base.yaml\nsteps: [{use: wait_for, with: {stream: 1}}]";
    let base = "routines: {wait_for: {params: [stream], steps: [sync: stream]}}";
    let folder = folder_of(&[("base.yaml", base), ("a.yaml", case), ("b.yaml", case)]);
    folder
        .on_cpu("check a.yaml")
        .finish()
        .exits(2)
        .says("base.yaml:1: ")
        .says("in a routine used at a.yaml:2");
    folder.write("base.yaml", "routines: {wait_for: {params: [stream], steps: []}}\nstreams: {s: {flag: 1}}");
    folder.on_cpu("check .").finish().exits(2).says("error: 1 fault");
}

#[test]
fn include_takes_only_routines_and_points_to_extends() {
    let folder = with_common("include: lib/common.yaml\nsteps: [use: work]");
    folder
        .on_cpu("run case.yaml")
        .finish()
        .exits(2)
        .says("unknown kernel `ones`")
        .says("write `extends: lib/common.yaml`");
    folder.write("case.yaml", "include: lib/common.yaml\nextends: lib/common.yaml\nsteps: [use: work]");
    folder.on_cpu("run case.yaml").finish().exits(0);
}

#[cfg(unix)]
#[test]
fn a_shrunk_case_stands_without_the_file_that_it_extended() {
    let folder = with_common(
        "extends: lib/common.yaml\nsteps: [use: work, check: {buffer: host, type: i32, equals: 2}]",
    );
    std::fs::create_dir(folder.path("out")).expect("a folder");
    folder.on_cpu("shrink case.yaml --out out/small.yaml --runs 1").finish().exits(0);
    std::fs::remove_file(folder.path("lib/common.yaml")).expect("the file");
    folder.on_cpu("run out/small.yaml").finish().exits(1).says("is 1, expected 2");
}
