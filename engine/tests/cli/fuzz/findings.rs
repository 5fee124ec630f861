//! What is found, and what the user gets for it.

use serde_json::Value;

use super::{CRASH, list, names, on_faulty_runtime, with_a_crash};
use crate::support::{Finish, Folder, SimulatedHip, for_each, full_size, repository};
use crate::test_libraries::FaultyRuntime;

/// It spares a test the shrinking.
const ALL_KNOWN: &str = "{version: 1, known_failures: [{id: '*', reason: planted}]}";

#[test]
fn each_subtle_fault_is_found() {
    for_each(&FaultyRuntime::SUBTLE_FAULTS, |fault| {
        let folder = Folder::new();
        folder.write("known.yaml", ALL_KNOWN);
        let flags = match fault.split(' ').next() {
            _ if full_size() => "",
            Some("short" | "pitch" | "half") => "--known-failures known.yaml --only copies",
            Some("stale" | "dangle") => "--known-failures known.yaml --only graphs,graph_updates",
            Some("unlink") => "--known-failures known.yaml --only capture",
            _ => "--known-failures known.yaml --only streams,events",
        };
        let go_on = |_| {
            let line = format!("fuzz --programs 32 --out found {flags}");
            let (_, report) = on_faulty_runtime(&folder, fault, &line).finish_with_report();
            list(&report, "findings").first().map(|it| it["scenario"].as_str().expect("a text").to_owned())
        };
        folder.write("finding.yaml", (0..200).find_map(go_on).expect("a finding"));
        on_faulty_runtime(&folder, "", "run finding.yaml").finish().exits(0);
        // Some of these faults lose an order, which a program with no gate may survive.
        let fails = |_| on_faulty_runtime(&folder, fault, "run finding.yaml").finish().code == Some(1);
        assert!((0..20).any(fails), "{}", folder.read("finding.yaml"));
    });
}

#[test]
fn wrong_data_becomes_a_short_scenario_and_a_program() {
    let (folder, fault) = (Folder::new(), "short hipMemcpyAsync");
    let line = "fuzz --programs 64 --only copies --out found --html page.html";
    let (finished, report) = on_faulty_runtime(&folder, fault, line).finish_with_report();
    let name = "wrong-data-after-hipMemcpyAsync";
    assert_eq!(names(&report), [name]);
    finished.exits(1).says(&format!("found/{name}.yaml"));
    assert!(folder.read(&format!("found/{name}.cpp")).contains("hipMemcpyAsync("));
    on_faulty_runtime(&folder, fault, "run found").finish().exits(1).says("1 failed");
    folder.on_cpu("run found").finish().exits(0).says("1 passed");

    let schema = std::fs::read(repository("schemas/fuzz-report.schema.json")).expect("the schema");
    let schema: Value = serde_json::from_slice(&schema).expect("JSON");
    jsonschema::validate(&schema, &report).expect("the report fits its schema");
    let page = folder.read("page.html");
    assert!(page.matches("<polyline").count() == 4 && page.contains(name), "{page}");
}

#[test]
fn one_bug_hides_no_other_and_is_avoided() {
    let (folder, faults) = (Folder::new(), format!("{CRASH}, crash hipEventQuery"));
    let line = "fuzz --programs 200 --only streams,events --out found";
    let (finished, report) = on_faulty_runtime(&folder, &faults, line).finish_with_report();
    finished.exits(1);
    // Both faults crash at one place in the library, so they have one cause.
    assert_eq!(report["findings"][0]["functions"], serde_json::json!(["hipEventQuery", "hipStreamQuery"]));
    assert_eq!(names(&report).len(), 1);
    let samples = list(&report["campaigns"][0], "samples");
    let processes_by = |programs: u64| {
        let sample = samples.iter().rfind(|it| it["programs"].as_u64() <= Some(programs));
        sample.and_then(|it| it["processes"].as_u64()).expect("a count")
    };
    assert!(processes_by(200) - processes_by(144) < processes_by(32), "{samples:#?}");
}

#[test]
fn a_hang_at_exit_is_found() {
    let folder = Folder::new();
    folder.write("known.yaml", ALL_KNOWN);
    let line = "fuzz --programs 1 --out found --timeout-multiplier 0.2 --known-failures known.yaml";
    let (finished, report) = on_faulty_runtime(&folder, "hang at_exit", line).finish_with_report();
    finished.exits(0);
    assert_eq!(names(&report), ["hang-at-exit"]);
}

#[test]
fn a_known_failure_is_no_news_and_its_reason_stays_text() {
    let folder = Folder::new();
    folder.write(
        "known.yaml",
        "{version: 1, known_failures: [{id: crash-in-hipStreamQuery, reason: <b>filed</b>}]}",
    );
    let (finished, _) = with_a_crash(&folder, "--programs 32 --known-failures known.yaml --html page.html");
    finished.exits(0).says("crash-in-hipStreamQuery is known: <b>filed</b>");
    assert!(!folder.path("found/crash-in-hipStreamQuery.yaml").exists());
    assert!(folder.read("page.html").contains("known: &lt;b&gt;filed"));
}

#[test]
fn a_list_can_call_a_difference_harmless() {
    let (folder, fault) = (Folder::new(), "deny hipLaunchHostFunc");
    let run = |flags: &str| {
        on_faulty_runtime(&folder, fault, &format!("fuzz --programs 32 --only streams {flags}")).finish()
    };
    folder.write("known.yaml", ALL_KNOWN);
    run("--out first --known-failures known.yaml").says("hipLaunchHostFunc-gives-");

    folder.write("more.yaml", "version: 1\nharmless:\n  - {function: cudaLaunchHost*, expected: success, got: error, reason: on purpose}\n");
    let said = run("--out second --harmless more.yaml --known-failures known.yaml").stdout;
    assert!(!said.contains("hipLaunchHostFunc-gives-"), "{said}");

    folder.write(
        "typo.yaml",
        "version: 1\nharmless:\n  - {function: hipFree, got: invalid_valeu, reason: none}\n",
    );
    run("--out third --harmless typo.yaml").exits(2).says("typo.yaml:3").says("did you mean `invalid_value`");
}

#[test]
fn another_build_is_the_control() {
    let folder = Folder::new();
    let against = format!("--against {}", FaultyRuntime::library().display());
    // That build has the fault too, so its answer counts as right.
    let line = format!("fuzz --programs 32 --only copies --out found {against}");
    let (finished, report) = on_faulty_runtime(&folder, "short hipMemcpyAsync", &line).finish_with_report();
    finished.exits(0).says("hip 7.99 against hip 7.99");
    super::assert_quiet(&report);
}

#[test]
fn real_hip_is_found_to_crash_in_a_wait() {
    let Some(hip) = SimulatedHip::with_version("7.2") else { return };
    let folder = Folder::new();
    folder.write("known.yaml", ALL_KNOWN);
    let mut command = hip(&["fuzz", "--only", "events", "--programs", "64", "--seed", "1", "--out", "found"]);
    let (_, report) =
        command.args(["--known-failures", "known.yaml"]).current_dir(folder.path("")).finish_with_report();
    assert!(names(&report).contains(&"crash-in-hipStreamWaitEvent"), "{:?}", names(&report));
}
