//! The names of statuses, where the vendors' numbers differ and in older reports. C's `abs` returns any status.

use serde_json::{Value, json};

use crate::support::{Finish, Folder, of_each};
use crate::test_libraries::FaultyRuntime;

/// The reports of a scenario on `cpu`, which has CUDA's numbers, and on a runtime with HIP's.
fn reports(scenario: &str) -> [Value; 2] {
    let folder = Folder::new();
    let file = folder.write("case.yaml", scenario);
    [folder.on_cpu("run"), FaultyRuntime::runner("", ["run"])]
        .map(|mut command| command.arg(&file).finish_with_report().1)
}

/// A case for each of five statuses.
fn expecting(expected: &str) -> String {
    let call = "call: {function: abs, library: c, args: [{i32: n}]}";
    format!("matrix: {{n: [20, 910, 911, 912, 4242]}}\nsteps: [{{{call}, expect: {expected}}}]")
}

#[test]
fn a_number_has_the_name_that_its_vendor_gives_it() {
    let [cpu, hip] = reports(&expecting("success"));
    let (update, channel) = ("graph_exec_update_failure", "invalid_channel_descriptor");
    assert_eq!(
        of_each(&cpu, "status"),
        [channel, update, "external_device", "invalid_cluster_size", "status 4242"]
    );
    assert_eq!(of_each(&hip, "status"), ["status 20", update, channel, "invalid_texture", "status 4242"]);
}

#[test]
fn a_name_is_expected_by_its_meaning_and_an_integer_as_it_is() {
    let expected = "[cudaErrorInvalidChannelDescriptor, CUDA_ERROR_INVALID_CLUSTER_SIZE, 0x38e]";
    let [cpu, hip] = reports(&expecting(expected));
    assert_eq!(of_each(&cpu, "verdict"), ["pass", "pass", "fail", "pass", "fail"]);
    assert_eq!(of_each(&hip, "verdict"), ["fail", "pass", "pass", "fail", "fail"]);
}

#[test]
fn a_vendors_name_is_an_integer_where_the_runtime_has_the_status() {
    let scenario = r#"matrix: {n: [0, 1, 2]}
steps:
  - assert: hipSuccess == 0 and CUDA_ERROR_NOT_READY == 600 and hipErrorMemoryAllocation == 2
  - assert: hipErrorInvalidTexture == if(backend == "hip", 912, 18)
  - {assert: cudaErrorExternalDevice == 911, when: n == 1}
  - {assert: hipErrorRuntimeOther == 1053, when: n == 2}
"#;
    let [cpu, hip] = reports(scenario);
    assert_eq!(of_each(&cpu, "verdict"), ["pass", "pass", "skip"]);
    assert_eq!(of_each(&hip, "verdict"), ["pass", "skip", "pass"]);
}

#[test]
fn an_older_reports_number_is_read_as_its_name() {
    for report in reports(&expecting("success")) {
        let with_numbers = |numbers: [i32; 5]| {
            let mut older = report.clone();
            for (case, number) in numbers.into_iter().enumerate() {
                older["cases"][case]["status"] = json!(format!("status {number}"));
            }
            older.to_string()
        };
        let folder = Folder::new();
        folder.write("new.json", report.to_string());
        folder.write("old.json", with_numbers([20, 910, 911, 912, 4242]));
        folder.write("other.json", with_numbers([20, 909, 911, 912, 4242]));
        folder.runner(["compare", "old.json", "new.json"]).finish().exits(0).says("0 changes");
        folder.runner(["compare", "other.json", "new.json"]).finish().exits(1).says("1 change");
        let merged = folder.runner(["merge", "old.json"]).finish_with_report().1;
        assert_eq!(of_each(&merged, "status"), of_each(&report, "status"));
    }
}
