//! A folder's runs: stopping, going on, shards, and merging.

use super::{CRASH, list, names, on_faulty_runtime, programs, with_a_crash};
use crate::support::{Finish, Folder, eventually};
use crate::watched::send;

const NAME: &str = "crash-in-hipStreamQuery";

#[test]
fn a_signal_keeps_everything_and_the_next_run_goes_on() {
    let folder = Folder::new();
    let mut command = on_faulty_runtime(&folder, CRASH, "fuzz --only streams --out found --json first.json");
    let mut runner = command
        .stdout(std::process::Stdio::null())
        .stderr(std::process::Stdio::null())
        .spawn()
        .expect("it starts");
    eventually("the finding", || folder.path(&format!("found/{NAME}.cpp")).exists());
    send("TERM", &runner.id().to_string());
    assert_eq!(runner.wait().expect("it ends").code(), Some(130));
    let first = serde_json::from_str(&folder.read("first.json")).expect("JSON");
    assert_eq!(names(&first), [NAME]);

    let (finished, second) = with_a_crash(&folder, "--programs 8");
    finished.exits(0);
    assert_eq!((names(&second), programs(&second)), (vec![NAME], programs(&first) + 8));
    folder
        .on_cpu("fuzz --out found")
        .finish()
        .exits(2)
        .says("found is for hip 7.99 against cpu, and this run is for cpu");
}

#[test]
fn a_finding_replaces_no_file() {
    let folder = Folder::new();
    folder.write(&format!("found/{NAME}.yaml"), "mine");
    let (_, report) = with_a_crash(&folder, "--programs 32");
    assert_eq!(names(&report), [format!("{NAME}-2")]);
    assert_eq!(folder.read(&format!("found/{NAME}.yaml")), "mine");
}

#[test]
fn shards_share_the_programs_and_merge_joins_their_findings() {
    let folder = Folder::new();
    for (shard, flag) in [(1, "1/2"), (2, "auto")] {
        let line = format!(
            "fuzz --only streams --programs 32 --shard {flag} --out {shard} --json {shard}.json --keep-programs kept"
        );
        let array = [("ID", "1"), ("COUNT", "2"), ("MIN", "0"), ("MAX", "1"), ("STEP", "1")];
        let variables = array.map(|(name, value)| (format!("SLURM_ARRAY_TASK_{name}"), value));
        on_faulty_runtime(&folder, CRASH, &line).envs(variables).finish().exits(1);
    }
    assert!((0..64).all(|number| folder.path(&format!("kept/program-{number}.yaml")).exists()));

    let (finished, merged) = folder.runner(["merge", "1", "2.json", "--out", "all"]).finish_with_report();
    finished.exits(1).says("shard 1/2").says("shard 2/2");
    assert_eq!(names(&merged), [NAME]);
    on_faulty_runtime(&folder, CRASH, "run all").finish().exits(1).says("1 crashed");

    folder.runner(["merge", "1", "--out", "all"]).finish().exits(2).says("all is not empty");
    folder.runner(["merge", "kept"]).finish().exits(2).says("kept is not a folder of `fuzz`");
    folder.write("sly.json", folder.read("1.json").replace(NAME, "../outside"));
    folder.runner(["merge", "sly.json", "--out", "new"]).finish().exits(2).says("is no name for a finding");
}

#[test]
fn a_process_that_went_wrong_is_kept_as_a_scenario() {
    let folder = Folder::new();
    with_a_crash(&folder, "--programs 32 --keep-programs kept");
    let (finished, report) = on_faulty_runtime(&folder, CRASH, "run kept/processes").finish_with_report();
    finished.exits(1);
    assert!(list(&report, "cases").iter().all(|case| case["verdict"] == "crash"), "{report:#}");
    folder.on_cpu("run kept/processes").finish().exits(0);
}

#[test]
fn the_end_of_the_time_drops_the_round_under_way() {
    let folder = Folder::new();
    // Each hang takes 2 s, so the first round would take many times as long as the run may.
    let line = "fuzz --only streams --out found --for 1s --jobs 1";
    let (finished, report) = on_faulty_runtime(&folder, "hang hipStreamQuery", line).finish_with_report();
    finished.exits(0);
    assert_eq!(programs(&report), 0);
}
