//! `compare` and `merge`, on what the steps of real runs gave. On `cpu`, the number of devices makes the answers differ.

use serde_json::Value;

use crate::support::{Finish, Finished, Folder, repository};
use crate::test_libraries::FaultyRuntime;

struct Runs(Folder);

impl Runs {
    /// Makes `1.json` and `2.json`, on that many devices.
    fn of(scenario: &str) -> Self {
        let runs = Self(Folder::new());
        runs.0.write("case.yaml", scenario);
        runs.observe(1, "case.yaml");
        runs.observe(2, "case.yaml");
        runs
    }

    fn observe(&self, devices: u32, arguments: &str) {
        let line = format!("run {arguments} --observe --cpu-devices {devices} --label on-{devices}");
        self.0.on_cpu(&line).arg(format!("--json={devices}.json")).finish();
    }

    fn compare(&self, line: &str) -> Finished {
        self.0.runner(["compare"]).args(line.split(' ')).finish()
    }

    #[track_caller]
    fn differ_as(&self, expected: &str) {
        let said = self.compare("1.json 2.json").exits(1).stdout;
        snapbox::assert_data_eq!(said, format!("A on on-1, B on on-2\n{expected}"));
    }
}

const SECOND_DEVICE: &str = "steps:\n  - sync_device\n  - {set_device: 1, expect: any}\n";

#[test]
fn each_step_that_differs_is_shown_at_its_line_with_both_answers() {
    let runs = Runs::of(&format!("{SECOND_DEVICE}  - device_count:\n    save: count\n"));
    runs.differ_as(
        "
case.yaml:3  {set_device: 1, expect: any}
       cpuSetDevice in case
       status  A: invalid_device  B: success

case.yaml:4  device_count:
       cpuGetDeviceCount in case
       count  A: 1  B: 2

1 case and 3 steps in both: 2 changes
",
    );
    runs.compare("1.json 1.json").exits(0).says("1 case and 3 steps in both: 0 changes\n");
    runs.compare("1.json 2.json --no-metrics").exits(1);
    let verdicts = runs.compare("1.json 2.json --verdicts-only").exits(0);
    assert!(verdicts.stdout.ends_with("\n\n1 case in both: 0 changes\n"), "{}", verdicts.stdout);
}

#[test]
fn threads_cases_and_passes_with_one_difference_take_one_entry() {
    Runs::of(
        "matrix: {n: [1, 2, 3, 4, 5]}
routines:
  pick: [{set_device: 1, expect: any}]
buffers: {word: {size: 8, memory: pageable}}
threads: {lane: {count: 6, steps: [use: pick]}}
steps:
  - repeat: {times: 100, index: pass}
    steps:
      - {set_device: 'if(pass == 57, 1, 0)', expect: any}
  - fill: {buffer: word, value: n * devices}
  - {read: word, save: byte}
",
    )
    .differ_as(
        "
case.yaml:3  pick: [{set_device: 1, expect: any}]
       cpuSetDevice in case[n=1], case[n=2], case[n=3] and 2 more; by lane[0-5]; used at case.yaml:5
       status  A: invalid_device  B: success

case.yaml:9  {set_device: 'if(pass == 57, 1, 0)', expect: any}
       cpuSetDevice in case[n=1], case[n=2], case[n=3] and 2 more
       status  A: success ×99, invalid_device ×1 from pass 57  B: success

case.yaml:11  {read: word, save: byte}
       read in case[n=1]
       value  A: 1  B: 2
       read in case[n=2]
       value  A: 2  B: 4
       read in case[n=3]
       value  A: 3  B: 6
       and 2 more ways

5 cases and [..] steps in both: 3 changes
",
    );
}

#[test]
fn a_loop_that_differs_past_its_kept_answers_is_a_change() {
    let steps = "[fill: {buffer: word, value: 'if(pass == 50, devices, pass)'}, {read: word, save: byte}]";
    let buffers = "buffers: {word: {size: 1, memory: pageable}}";
    Runs::of(&format!("{buffers}\nsteps: [{{repeat: {{times: 60, index: pass}}, steps: {steps}}}]"))
        .compare("1.json 2.json")
        .exits(1)
        .says("hash of all passes' outputs  A: ");
}

#[test]
fn steps_that_one_side_did_not_reach_take_one_line_and_are_no_change() {
    let rest = "  - sync_device\n".repeat(20);
    Runs::of(&format!("steps:\n  - set_device: 1\n{rest}"))
        .compare("1.json 2.json")
        .exits(1)
        .says("fail → pass  case\n")
        .says("Only B ran the steps at case.yaml:3, case.yaml:4, case.yaml:5 and 17 more\n")
        .says("1 case and 1 step in both: 2 changes\n");
    Runs::of("steps:\n  - sync_device\n  - {sync_device: , when: devices == 1}")
        .compare("1.json 2.json")
        .exits(0)
        .says("Only A ran the steps at case.yaml:3\n");
}

#[test]
fn timing_is_shown_apart_and_is_no_change() {
    let runs =
        Runs::of("streams: [s]\nsteps:\n  - {callback: {stream: s}, steps: []}\n  - {query: s, save: done}");
    // The clock decides what the real runs gave.
    for (name, status) in [("1.json", "not_ready"), ("2.json", "success")] {
        let mut report: Value = serde_json::from_str(&runs.0.read(name)).expect("JSON");
        let steps = report["cases"][0]["observations"]["steps"].as_array_mut().expect("steps");
        let query = steps.iter_mut().find(|step| step["op"] == "query").expect("the query");
        query["answers"][0]["status"] = status.into();
        runs.0.write(name, report.to_string());
    }
    runs.compare("1.json 2.json").exits(0).says(
        "Timing, which is no change, explains 1 step:\n       \
         case.yaml:4  cpuStreamQuery  status  A: not_ready  B: success\n",
    );
}

#[test]
fn a_step_under_a_polls_saved_status_runs_by_timing() {
    let steps = "[{query: s, save_status: polled}, {sync_device: , when: polled != invalid_value}]";
    let report = Runs::of(&format!("streams: [s]\nsteps: {steps}")).0.read("1.json");
    let report: Value = serde_json::from_str(&report).expect("JSON");
    let mut steps = report["cases"][0]["observations"]["steps"].as_array().expect("steps").iter();
    assert_eq!(steps.find(|step| step["op"] == "sync_device").expect("the sync")["timing"]["count"], true);
}

#[test]
fn steps_are_found_again_in_another_folder_and_in_an_edited_file() {
    let runs = Runs(Folder::new());
    let pick = "routines:\n  pick:\n    - {set_device: 1, expect: any}\n";
    runs.0.write("old/parts/pick.yaml", pick);
    runs.0.write("new/parts/pick.yaml", format!("# One more line.\n{pick}"));
    let scenario = |indent: &str, first: &str, device: u32| {
        let steps =
            format!("{first}- use: pick\n- set_device:\n    device: {device}\n  expect: any\n- sync_device");
        let steps = String::from_iter(steps.lines().map(|line| format!("{indent}{line}\n")));
        format!("include: parts/pick.yaml\nsteps:\n{steps}")
    };
    runs.0.write("old/case.yaml", scenario("", "", 99));
    runs.0.write("new/case.yaml", scenario("  ", "- {last_error: , expect: any}\n", 0));
    runs.observe(1, "old/case.yaml");
    runs.observe(2, "new/case.yaml --seed 7");
    runs.differ_as(
        "
new/parts/pick.yaml:4  {set_device: 1, expect: any}
       cpuSetDevice in case; used at new/case.yaml:4
       status  A: invalid_device  B: success

Only A ran the steps at old/case.yaml:4
Only B ran the steps at new/case.yaml:3, new/case.yaml:5
Edited between the runs, so only unchanged steps were compared: new/case.yaml, new/parts/pick.yaml
The runs had different params or seeds, which may explain a change
1 case and 2 steps in both: 1 change
",
    );
}

#[test]
fn a_source_line_cannot_steer_the_terminal() {
    let said = Runs::of("steps: [{set_device: 1, expect: any}] # \u{202e}").compare("1.json 2.json").exits(1);
    assert!(!said.says("any}] # \u{fffd}\n").stdout.contains('\u{202e}'));
}

#[test]
fn merged_reports_keep_their_observations() {
    let runs = Runs::of(SECOND_DEVICE);
    runs.0.runner(["merge", "1.json", "2.json", "--json=before.json"]).finish().exits(0);
    let changed = "run case.yaml --observe --cpu-devices 1 --label on-2 --json 2.json";
    runs.0.on_cpu(changed).finish().exits(0);
    runs.0.runner(["merge", "1.json", "2.json", "--json=after.json"]).finish().exits(0);
    runs.compare("before.json after.json")
        .exits(1)
        .says("A and B on on-1\n\n1 case and 2 steps in both: 0 changes\n")
        .says("A and B on on-2\n\ncase.yaml:3  {set_device: 1, expect: any}\n");
}

#[test]
fn a_released_report_merges_and_compares_with_an_observed_one() {
    let (runs, stored) = (Runs(Folder::new()), repository("engine/tests/stored"));
    std::fs::copy(stored.join("report-1-shard-1.json"), runs.0.path("old.json")).expect("a copy");
    std::fs::copy(stored.join("sample.yaml"), runs.0.path("sample.yaml")).expect("a copy");
    runs.observe(1, "sample.yaml --id sample[ending=fail]");
    runs.compare("old.json 1.json")
        .says("A has no observations. `run --observe` keeps what each step gave\n");
    runs.compare("1.json old.json").says("Compared only verdicts: B has no observations");
    runs.compare("old.json old.json").exits(0).says("A and B have no observations");
    let mut merge = runs.0.runner(["merge", "old.json", "1.json", "--html=page.html"]);
    let (finished, merged) = merge.arg(stored.join("report-1-shard-2.json")).finish_with_report();
    finished.exits(1);
    let cases = merged["cases"].as_array().expect("cases");
    assert_eq!(cases.iter().filter(|case| case["observations"].is_object()).count(), 1);
}

#[test]
fn a_crash_that_moves_to_another_step_is_a_change() {
    let folder = Folder::new();
    folder.write("case.yaml", "steps:\n  - sync_device\n  - sync_device");
    for (nth, report) in [(1, "a.json"), (1, "b.json"), (2, "c.json")] {
        let arguments = ["run", "case.yaml", "--observe", "--json", report];
        let mut command = FaultyRuntime::runner(&format!("crash hipDeviceSynchronize {nth}"), arguments);
        command.current_dir(folder.path("")).finish().exits(1);
    }
    folder.runner(["compare", "a.json", "b.json"]).finish().exits(0);
    folder.runner(["compare", "a.json", "c.json"]).finish().exits(1).says("B: case.yaml:3: ");
}
