//! `merge`: shards and machines joined, or the reason why they cannot be.

use serde_json::{Value, json};

use crate::support::{Finish, Finished, Folder, of_each};

/// With the reports `1.json` to `3.json`, one for each shard.
fn sharded() -> Folder {
    let folder = Folder::new();
    folder.write("a.yaml", "matrix: {n: [1, 2, 3, 4, 5], exclude: n == 4}\nsteps: [assert: n != 2]");
    folder.write("b.yaml", "params: {p: 1}\nmatrix: {n: [1, 2]}\nrequires: n == 1");
    for index in 1..=3 {
        folder.on_cpu(&format!("run . --shard {index}/3 --json {index}.json")).finish();
    }
    folder
}

fn merge(folder: &Folder, line: &str) -> Finished {
    folder.runner(["merge"]).args(line.split(' ')).finish()
}

fn read(folder: &Folder, name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(folder.path(name)).expect("a report")).expect("JSON")
}

#[test]
fn merged_shards_equal_one_run() {
    let folder = sharded();
    merge(&folder, "3.json 1.json 2.json --json all.json")
        .exits(1)
        .says("6 cases from 3 runs")
        .says("rerun: ");
    let (merged, (_, single)) = (read(&folder, "all.json"), folder.on_cpu("run .").finish_with_report());
    let schema = serde_json::from_str(include_str!("../../../schemas/report.schema.json")).expect("JSON");
    jsonschema::validate(&schema, &merged).expect("the report follows its schema");
    assert_eq!(merged["summary"], json!({"pass": 4, "fail": 1, "skip": 1}));
    for field in ["id", "verdict", "message", "rerun"] {
        assert_eq!(of_each(&merged, field), of_each(&single, field));
    }
    for case in merged["cases"].as_array().expect("cases") {
        let shard =
            &merged["invocations"][case["invocation"].as_u64().expect("a position") as usize]["shard"];
        let part = read(&folder, &format!("{}.json", shard["index"]));
        assert!(of_each(&part, "id").contains(&case["id"].as_str().expect("an id")), "{case}");
    }
}

#[test]
fn platforms_are_kept_apart_and_a_merged_report_merges_again() {
    let folder = sharded();
    merge(&folder, "1.json 2.json 3.json --json all.json").exits(1);
    folder.on_cpu("run b.yaml --label nightly --json nightly.json").finish().exits(0);
    let finished = merge(&folder, "all.json nightly.json --junit all.xml");
    finished.exits(1).says("nightly: 1 passed, 1 skipped").says("8 cases from 4 runs");
    let xml = std::fs::read_to_string(folder.path("all.xml")).expect("the report");
    assert_eq!(xml.matches(r#"classname="nightly.b""#).count(), 2, "{xml}");
    merge(&folder, "nightly.json").exits(0);
    merge(&folder, "nightly.json --fail-on-skip").exits(1);
}

#[test]
fn an_incomplete_or_doubled_run_is_refused_and_writes_nothing() {
    let folder = sharded();
    folder.on_cpu("run . --shard 3/3 --seed 1 --json seed.json").finish();
    folder.on_cpu("run . --shard 3/3 --set p=2 --json set.json").finish();
    folder.on_cpu("run b.yaml --json b.json").finish();
    let mut stopped = read(&folder, "3.json");
    stopped["cases"][0]["verdict"] = json!("not_run");
    folder.write("stopped.json", stopped.to_string());
    folder.write("cut.json", &stopped.to_string()[..100]);
    folder.write("newer.json", r#"{"version": 2}"#);
    folder.write("b.yaml", "params: {p: 1}\nmatrix: {n: [1, 2]}");
    folder.on_cpu("run . --shard 3/3 --json edited.json").finish();
    for (more, message) in [
        ("--fail-on-skip", "shard 3/3 is missing"),
        ("3.json 2.json", "shard 2/3 is doubled"),
        ("3.json b.json", "is in both"),
        ("seed.json", "the seed differs"),
        ("set.json", "--set differs"),
        ("edited.json", "the files or the selection differ"),
        ("stopped.json", "shard 3/3 (stopped.json) did not finish"),
        ("cut.json", "cut.json is not JSON"),
        ("newer.json", "use a newer scenario-runner"),
        ("absent.json", "cannot read absent.json"),
    ] {
        folder.write("all.json", "from an earlier day");
        merge(&folder, &format!("--json all.json 1.json 2.json {more}")).exits(2).says(message);
        assert_eq!(folder.read("all.json"), "from an earlier day", "{more}");
    }
    merge(&folder, "1.json 2.json 3.json --json ./1.json").exits(2).says("cannot replace it");
    merge(&folder, "1.json 2.json 3.json").exits(1);
}

#[test]
fn an_empty_shard_and_one_that_failed_fast_are_complete() {
    let folder = Folder::new();
    folder.write("one.yaml", "steps: []");
    for index in 1..=2 {
        folder.on_cpu(&format!("run one.yaml --shard {index}/2 --json {index}.json")).finish().exits(0);
    }
    folder.write("two.yaml", "matrix: {n: [1, 2]}\nsteps: [fail: no]");
    folder.on_cpu("run two.yaml --fail-fast --json fast.json").finish().exits(1);
    merge(&folder, "1.json 2.json").exits(0).says("1 case from 2 runs");
    merge(&folder, "1.json 2.json fast.json").exits(1).says("1 not run");
}
