//! What is too large is refused by the name of its limit, and what is merely large works.

use std::collections::BTreeSet;

use crate::support::{Finish, Finished, Folder, full_size};

const CPU: [&str; 2] = ["--backend", "cpu"];

fn check(text: impl AsRef<[u8]>) -> Finished {
    let folder = Folder::new();
    folder.write("case.yaml", text);
    folder.runner(["check", "case.yaml"]).args(CPU).finish()
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

#[test]
fn alias_bombs_are_refused() {
    let tenfold = |first: &str, levels| {
        format!("- &a0 {first}\n")
            + &lines(levels, |n| format!("- &a{} [{}]", n + 1, format!("*a{n}, ").repeat(10)))
    };
    check(tenfold("[]", 20)).exits(2).says("limit of 10000000 YAML nodes");
    check(tenfold(&"x".repeat(1000), 6)).exits(2).says("file size limit of 64 MiB");
    check("- &a0 x\n".to_owned() + &lines(200, |n| format!("- &a{} [*a{n}]", n + 1)))
        .exits(2)
        .says("YAML depth limit of 128");
}

#[test]
fn deep_nesting_is_refused() {
    check(format!("steps: {}", "[".repeat(100_000))).exits(2).says("YAML depth limit of 128");
    check(format!("steps:\n{}x", "- ".repeat(100_000))).exits(2).says("YAML depth limit of 128");
    for expression in ["(".repeat(100_000), "-".repeat(100_000) + "1", "1 + ".repeat(100_000) + "1"] {
        check(format!("params: {{n: \"{expression}\"}}")).exits(2).says("expression depth limit of 128");
    }
    let chain = |length| {
        format!(
            "routines:\n{}  r{length}: []\nsteps: [{{use: r0}}]",
            lines(length, |n| format!("  r{n}: [{{use: r{}}}]", n + 1))
        )
    };
    check(chain(31)).exits(0);
    check(chain(32)).exits(2).says("routine depth limit of 32");

    let folder = Folder::new();
    for n in 0..40 {
        folder.write(&format!("{n}.yaml"), format!("include: {}.yaml", n + 1));
    }
    folder.runner(["check", "0.yaml"]).args(CPU).finish().exits(2).says("include depth limit of 32");
}

#[test]
fn the_deepest_nesting_that_is_allowed_runs() {
    let folder = Folder::new();
    let nested =
        |inner: String| format!("{}{inner}{}", "[{when: pid > 0, steps: ".repeat(60), "}]".repeat(60));
    let innermost = format!("[{{print: \"${{{}pid - pid}}\"}}]", "1 + ".repeat(120));
    folder.write(
        "case.yaml",
        format!("routines: {{inner: {}}}\nsteps: {}", nested(innermost), nested("[{use: inner}]".to_owned())),
    );
    folder.runner(["run", "case.yaml"]).args(CPU).finish().exits(0).says("│ 120");
}

#[test]
fn oversize_files_and_cases_are_refused() {
    let folder = Folder::new();
    let file = std::fs::File::create(folder.path("huge.yaml")).expect("a file");
    file.set_len(8 << 30).expect("a sparse file");
    folder.runner(["check", "huge.yaml"]).args(CPU).finish().exits(2).says("file size limit of 64 MiB");

    check(format!("matrix:\n{}", lines(80, |n| format!("  axis{n}: [0, 1, 2, 3]"))))
        .exits(2)
        .says("limit of 1000000 cases");
    let doubling = lines(30, |n| format!("  r{n}: [{{use: r{0}}}, {{use: r{0}}}]", n + 1));
    check(format!("routines:\n{doubling}  r30: [sync_device]\nsteps: [{{use: r0}}]"))
        .exits(2)
        .says("limit of 2000000 steps");
    check("threads: {a: {count: 9000, steps: []}, b: {count: 9000, steps: []}}")
        .exits(2)
        .says("limit of 16384 threads");
    check("events: {pool: {count: 1 << 40}}").exits(2).says("limit of 4194304 values");
}

#[test]
fn a_long_utf16_file_runs_every_step() {
    let steps = if full_size() { 100_000 } else { 10_000 };
    let text = format!(
        "\u{feff}counters: [n]\nassert: n == {steps}\nsteps:\n{}",
        "  - increment: n\n".repeat(steps)
    );
    let folder = Folder::new();
    folder.write("case.yaml", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    folder.runner(["run", "case.yaml"]).args(CPU).finish().exits(0);
}

#[cfg(target_os = "linux")]
#[test]
fn many_cases_each_run_once_and_leave_the_runner_no_descriptors() {
    let tens = if full_size() { 1000 } else { 20 };
    let list = |length| format!("{:?}", (0..length).collect::<Vec<_>>());
    let folder = Folder::new();
    folder.write(
        "case.yaml",
        format!("matrix: {{a: {}, b: {}}}\nsteps: [{{print: '${{a * 10 + b}}'}}]", list(tens), list(10)),
    );
    // With so few descriptors, one leaked for each case would end the run.
    let mut command = std::process::Command::new("sh");
    command.args([
        "-c",
        "ulimit -n 40 && exec \"$@\"",
        "sh",
        env!("CARGO_BIN_EXE_scenario-runner"),
        "run",
        "--jobs",
        "2",
    ]);
    let (finished, report) = command.arg(folder.path("case.yaml")).args(CPU).finish_with_report();
    finished.exits(0);
    let cases = report["cases"].as_array().expect("cases");
    assert_eq!(cases.iter().filter_map(|case| case["id"].as_str()).collect::<BTreeSet<_>>().len(), tens * 10);
    assert!(cases.iter().enumerate().all(|(index, case)| case["output"] == format!("{index}\n")));
}

/// A search for what each name meant would be quadratic, so only faults that may be shown get one.
#[test]
fn thousands_of_misspelt_names_get_suggestions_where_they_are_shown() {
    let declared = lines(10_000, |n| format!("  - stream{n}"));
    let said =
        check(format!("streams:\n{declared}steps:\n{}", lines(10_000, |n| format!("  - sync: straem{n}"))));
    let said = said.exits(2).says("of which the first 50 are shown").stderr;
    assert_eq!(said.matches("did you mean `stream").count(), 50);
}
