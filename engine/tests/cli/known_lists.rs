//! `--known-failures`.

use serde_json::json;

use crate::support::{Finish, Folder, of_each};
use crate::test_libraries::FaultyRuntime;

fn with_list(entries: &str) -> Folder {
    let folder = Folder::new();
    folder.write("known.yaml", format!("version: 1\nknown_failures:\n{entries}"));
    folder
}

#[test]
fn entries_cover_failures_and_those_out_of_date_are_reported() {
    let folder = with_list(
        "- {id: 'case[n=1]', reason: a bug}
- {id: 'case[n=2]', reason: another bug, verdict: hang}
- {id: 'case[n=3]', reason: fixed since}
- {id: ['case[n=4]', 'case[n=5]'], reason: a race, expect: flaky}
- {id: '*6*', reason: it takes the machine down, expect: skip}
- {id: 'renamed*', reason: gone, backend: cuda}",
    );
    folder.write("case.yaml", "matrix: {n: [1, 2, 3, 4, 5, 6]}\nsteps: [assert: n == 3 or n == 4]");
    let (finished, report) = folder.on_cpu("run . --known-failures known.yaml").finish_with_report();
    finished.exits(1).says("known.yaml:5: it passed").says("known.yaml:8: renamed*");
    let verdicts = ["known_failure", "fail", "unexpected_pass", "pass", "known_failure", "skip"];
    assert_eq!(of_each(&report, "verdict"), verdicts);
    assert_eq!(report["cases"][0]["known_reason"], "a bug");
    let lists = json!([{"file": "known.yaml", "unmatched": [{"line": 8, "id": "renamed*"}]}]);
    assert_eq!(report["invocations"][0]["known_failure_lists"], lists);

    // A case that is merely not selected still exists.
    let (_, report) = folder.on_cpu("run . --known-failures known.yaml --filter n=1").finish_with_report();
    assert_eq!(report["invocations"][0]["known_failure_lists"], lists);
}

#[test]
fn an_entry_applies_only_where_all_its_conditions_hold() {
    let conditions = [
        ("backend: [cuda, hip], os: linux, arch: 'fau*', runtime_version: [5.7, 7]", cfg!(unix)),
        ("runtime_version: 7.99", true),
        ("runtime_version: {from: 7.10, before: 8}", true),
        ("runtime_version: {before: 7.99}", false),
        ("runtime_version: 7.9", false),
        ("backend: hip, os: windows", cfg!(windows)),
        ("backend: cuda", false),
        ("arch: fau", false),
    ];
    let entry = |(n, (condition, _))| format!("- {{id: 'case[n={n}]', reason: a bug, {condition}}}\n");
    let folder = with_list(&conditions.into_iter().enumerate().map(entry).collect::<String>());
    let scenario = format!("matrix: {{n: {:?}}}\nsteps: [fail: no]", Vec::from_iter(0..conditions.len()));
    let mut command = FaultyRuntime::runner("", ["run"]);
    command.arg(folder.write("case.yaml", scenario)).arg("--known-failures").arg(folder.path("known.yaml"));
    let (_, report) = command.finish_with_report();
    let expected = conditions.map(|(_, applies)| if applies { "known_failure" } else { "fail" });
    assert_eq!(of_each(&report, "verdict"), expected, "{}", report["invocations"]);
}

#[test]
fn a_faulty_list_is_refused_at_its_line() {
    for (entry, message) in [
        ("{id: case}", "reason"),
        ("{id: case, reason: ' '}", "cannot be empty"),
        ("{id: [], reason: r}", "would match nothing"),
        ("{id: case, reason: r, backend: hipp}", "`hip`"),
        ("{id: case, reason: r, archs: gfx942}", "`arch`"),
        ("{id: case, reason: r, runtime_version: 6.3.3}", "MAJOR.MINOR"),
        ("{id: case, reason: r, runtime_version: {from: 7, before: 6}}", "no version is in this range"),
    ] {
        let folder = with_list(&format!("- {entry}"));
        folder.write("case.yaml", "steps: []");
        let finished = folder.on_cpu("run case.yaml --known-failures known.yaml").finish();
        finished.exits(2).says("known.yaml:3").says(message);
    }
}
