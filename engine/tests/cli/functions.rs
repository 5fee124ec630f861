//! `functions` tells the truth about each name that a scenario may write.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{Finish, Folder, repository, runner};

fn listed(text: &str) -> Vec<Value> {
    let stdout = runner(["functions", text, "--json"]).finish().exits(0).stdout;
    serde_json::from_str(&stdout).expect("an array")
}

fn name(entry: &Value) -> &str {
    entry["name"].as_str().expect("a name")
}

#[test]
fn an_entry_says_where_its_name_runs_and_which_op_is_short_for_it() {
    let all = listed("");
    let entry = |wanted: &str| all.iter().find(|entry| name(entry) == wanted).expect(wanted).clone();
    assert_eq!(
        entry("hipMalloc").to_string(),
        r#"{"name":"hipMalloc","hip":true,"cuda":true,"cpu":true,"op":"alloc"}"#
    );
    for (name, expected) in [
        ("cudaMalloc", json!([true, true, true, "alloc"])),
        // CUDA has this one only as a counterpart with other arguments.
        ("hipStreamWaitValue32", json!([true, true, true, "wait_value"])),
        // `hold` calls these two on its way.
        ("hipLaunchKernel", json!([true, true, true, "launch"])),
        ("hipLaunchHostFunc", json!([true, true, true, "callback"])),
        ("roctxMarkA", json!([true, true, true, "mark"])),
        ("hipCreateTextureObject", json!([true, true, false, null])),
        ("hipExtGetLinkTypeAndHopCount", json!([true, false, false, null])),
        ("cuTensorMapEncodeTiled", json!([false, true, false, null])),
    ] {
        let entry = entry(name);
        assert_eq!(json!([entry["hip"], entry["cuda"], entry["cpu"], entry["op"]]), expected, "{name}");
    }
}

#[test]
fn it_lists_each_name_that_a_step_takes_and_the_reference_has_them_all() {
    let all = listed("");
    let names: BTreeSet<_> = all.iter().map(name).collect();
    assert_eq!(names.len(), all.len());

    let schema: Value = serde_json::from_str(&runner(["schema"]).finish().exits(0).stdout).expect("JSON");
    let keys = schema["definitions"]["step"]["anyOf"][1]["properties"].as_object().expect("a step's keys");
    let direct = keys.keys().map(String::as_str).filter(|key| key.contains(char::is_uppercase));
    assert_eq!(names, direct.collect());

    let pages = std::fs::read_dir(repository("docs/functions")).expect("the folder");
    let text: String =
        pages.map(|page| std::fs::read_to_string(page.expect("an entry").path()).expect("a page")).collect();
    let rows = text.lines().filter_map(|row| Some(row.strip_prefix("| **")?.split_once("**")?.0));
    assert_eq!(names, rows.collect());
}

#[test]
fn a_step_skips_on_cpu_exactly_if_its_entry_says_so() {
    let text = runner(["functions"]).finish().exits(0).stdout;
    let (all, folder) = (listed(""), Folder::new());
    let bare: Vec<_> = all.iter().filter(|entry| text.contains(&format!(" {}()\n", name(entry)))).collect();
    for entry in &bare {
        folder.write(&format!("{}.yaml", name(entry)), format!("steps: [{}]", name(entry)));
    }
    let (_, report) = folder.on_cpu("run .").finish_with_report();
    let cases = report["cases"].as_array().expect("cases").iter();
    let skipped: BTreeSet<_> =
        cases.filter(|case| case["verdict"] == "skip").filter_map(|case| case["id"].as_str()).collect();
    assert_eq!(skipped, bare.iter().filter(|entry| entry["cpu"] == false).map(|it| name(it)).collect());
    assert!(!skipped.is_empty() && skipped.len() < bare.len());
}

#[test]
fn text_selects_names_in_either_case() {
    let found = listed("EVENTrecord");
    assert!(found.iter().all(|entry| name(entry).contains("EventRecord")));
    assert!(found.iter().any(|entry| name(entry) == "cudaEventRecord"));
    assert_eq!(listed("no such thing"), [Value::Null; 0]);
    runner(["functions", "no such thing"]).finish().exits(0).says("No function's name holds `no such thing`");
    runner(["functions", "hipMallocAsync"]).finish().exits(0).says(
        "hipError_t hipMallocAsync(void** ptr, size_t size, hipStream_t stream)
    short op:   alloc
    runs on:    hip, cuda, cpu
    has run on: HIP 6.3 (simulated), ",
    );
}

#[test]
fn only_the_reference_has_a_page_for_each_family() {
    runner(["schema", "reference", "--family", "rockets"]).finish().exits(2).says("virtual_memory");
    runner(["schema", "report", "--family", "events"]).finish().exits(2).says("only with `reference`");
}
