//! Picking cases: tags, filters, shards, a job matrix and an earlier report's failures.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Finish, Folder, of_each};

fn suite() -> Folder {
    let folder = Folder::new();
    folder.write("copy.yaml", "tags: [memory]\nmatrix: {size: [1KiB, 2KiB], host: [plain, pinned]}");
    folder.write("leak.yaml", "tags: [memory, slow]");
    folder.write("sync.yaml", "tags: [streams]\nmatrix: {n: [1, 2, 3], exclude: n == 2}");
    folder
}

fn ids(command: &mut Command) -> Vec<String> {
    command.finish().exits(0).stdout.lines().map(str::to_owned).collect()
}

#[test]
fn a_case_must_fit_one_flag_of_each_kind() {
    let folder = suite();
    for (flags, expected) in [
        ("--tag slow --tag streams", "leak sync[n=1] sync[n=3]"),
        ("--exclude-tag memory", "sync[n=1] sync[n=3]"),
        ("--tag memory --exclude-tag slow --filter 2KiB,host=pi", "copy[size=2KiB,host=pinned]"),
        ("--filter 'y[*1K*plain]' --filter eak", "copy[size=1KiB,host=plain] leak"),
        ("--id sync[n=3] --id leak", "leak sync[n=3]"),
    ] {
        assert_eq!(ids(&mut folder.on_cpu(&format!("list . {flags}"))).join(" "), expected, "{flags}");
    }
}

#[test]
fn a_selection_that_cannot_be_meant_is_refused() {
    let folder = suite();
    for (line, message) in [
        ("run . --tag slow --tag memroy", "did you mean `memory`?"),
        ("run . --id sync[n=9]", "no case has this id"),
        ("run . --filter nothing", "no case in these paths is selected"),
        ("run . --filter nothing --shard 1/2", "no case in these paths is selected"),
        ("run . --id sync[n=2]", "`exclude` drops every case"),
        ("run . --shard 0/4", "K from 1 to N"),
        ("run . --shard 5/4", "K from 1 to N"),
        ("run . --shard auto", "SLURM_ARRAY_TASK_ID is not set"),
        ("list . --format github --shards 257", "1..=256"),
    ] {
        folder.on_cpu(line).env_remove("SLURM_ARRAY_TASK_ID").finish().exits(2).says(message);
    }
}

/// Machines with different releases must agree on this, or a merged run has holes.
#[test]
fn shards_depend_on_the_ids_alone() {
    let folder = suite();
    let shards = |paths: &str| {
        [1, 2, 3].map(|index| {
            let mut ids = ids(&mut folder.on_cpu(&format!("list {paths} --shard {index}/3")));
            ids.sort();
            ids.join(" ")
        })
    };
    let expected = [
        "copy[size=1KiB,host=pinned] sync[n=1] sync[n=3]",
        "copy[size=2KiB,host=plain] leak",
        "copy[size=1KiB,host=plain] copy[size=2KiB,host=pinned]",
    ];
    assert_eq!(shards("."), expected);
    assert_eq!(shards("sync.yaml leak.yaml copy.yaml"), shards("."));
}

#[test]
fn auto_takes_the_tasks_rank_in_its_array() {
    let folder = suite();
    let task = |values: [u32; 5]| {
        let names = ["ID", "COUNT", "MIN", "MAX", "STEP"].map(|name| format!("SLURM_ARRAY_TASK_{name}"));
        let mut command = folder.on_cpu("list . --shard auto");
        command.envs(names.into_iter().zip(values.map(|value| value.to_string())));
        command
    };
    let second = ids(&mut folder.on_cpu("list . --shard 2/3"));
    for array in [[1, 3, 0, 2, 1], [2, 3, 1, 3, 1], [15, 3, 10, 20, 5]] {
        assert_eq!(ids(&mut task(array)), second, "{array:?}");
    }
    task([2, 3, 1, 5, 1]).finish().exits(2).says("has gaps");
}

#[test]
fn a_job_matrix_fits_github_and_has_no_needless_job() {
    let folder = Folder::new();
    folder.write("many.yaml", format!("matrix: {{n: {:?}}}", Vec::from_iter(0..300)));
    let jobs = |flags: &str| {
        let lines = ids(&mut folder.on_cpu(&format!("list . --format github {flags}")));
        assert_eq!(lines.len(), 1);
        serde_json::from_str::<Value>(&lines[0]).expect("JSON")["include"].take()
    };
    assert_eq!(jobs("").as_array().map(Vec::len), Some(256));
    assert_eq!(
        jobs("--shards 2"),
        json!([{"shard": "1/2", "name": "1-of-2"}, {"shard": "2/2", "name": "2-of-2"}])
    );
    assert_eq!(jobs("--shards 8 --id many[n=7]"), json!([{"shard": "1/1", "name": "1-of-1"}]));
}

#[test]
fn a_reports_failures_run_again_with_its_seed_and_params() {
    let folder = suite();
    folder.write(
        "odd.yaml",
        "params: {bad: 0}\nmatrix: {n: [1, 2, 3]}\nsteps: [assert: n != bad or seed != 7]",
    );
    folder.on_cpu("run . --set bad=2 --seed 7 --json first.json").finish().exits(1);

    let (finished, report) = folder.on_cpu("run --rerun first.json").finish_with_report();
    finished.exits(1);
    assert_eq!(of_each(&report, "id"), ["odd[n=2]"]);
    folder.on_cpu("run leak.yaml odd.yaml --rerun first.json --seed 8").finish().exits(0).says("1 passed");
    folder.on_cpu("run --rerun first.json --set bad=3 --json first.json").finish().exits(0).says("1 passed");
    folder.on_cpu("run --rerun first.json").finish().exits(0).says("0 cases");
}
