//! An export ends as its case does, whichever way that is.

use std::path::Path;

use super::building::{Exported, Hip, reported_verdict, verdict};
use crate::support::{Finish, for_each, full_size, repository, scenarios_in};

/// Files from `engine/tests` for the helpers that the shipped scenarios reach least: processes, signals and faults.
const SAMPLE: [&str; 12] = [
    "must-fail/child-ends-badly",
    "must-fail/exit-not-as-expected",
    "must-fail/faults-barrier-deserted",
    "must-fail/faults-refused",
    "must-fail/metrics-inside-warmup",
    "must-fail/process-misuse",
    "must-pass/children-end-as-expected",
    "must-pass/faults-at-any-moment",
    "must-pass/fork",
    "must-pass/signal-timers",
    "must-pass/spawn",
    "must-pass/u64-arithmetic",
];

/// Like the files that are named for `cpu`, most of these have kernels that only it can run. The last gets its verdict
/// from a known failure, which an export ignores.
const LEFT_OUT: [&str; 7] = [
    "crash-in-a-call",
    "crash-on-a-runtime-thread",
    "exit-by-expected-signal",
    "exit-midway",
    "faults-real-sigfpe",
    "hang-in-exit",
    "known-failure-hides-no-assertion",
];

/// Runs a file with the runner and each of its cases as an export, all on real HIP. Gives the runner's results and the
/// exports' output.
fn compare(hip: &Hip, scenario: &Path, also: impl Fn(&serde_json::Value, &str) + Sync) {
    let (_, report) = hip.runner(&["run"]).arg(scenario).finish_with_report();
    for_each(report["cases"].as_array().expect("cases"), |case| {
        let id = case["id"].as_str().expect("an id");
        match Exported::new("hip", scenario, &["--id", id]) {
            Ok(exported) => {
                let finished = hip.run(&exported);
                let (said, message) = (&finished.stdout, &case["message"]);
                assert_eq!(
                    verdict(&finished),
                    reported_verdict(case),
                    "{id}: {said}{}\nthe runner: {message}",
                    finished.stderr
                );
                also(case, said);
            }

            Err(refusal) => assert_eq!(reported_verdict(case), "skip", "{id}: {}", refusal.stderr),
        }
    });
}

#[test]
fn the_edges_of_arithmetic_loops_and_data_are_the_same() {
    let Some(hip) = Hip::find() else { return };
    for_each(&scenarios_in("exported"), |scenario| {
        compare(hip, scenario, |case, said| {
            // Each file says by its name how its cases end, so none can agree by going wrong twice.
            let expected = if scenario.to_string_lossy().ends_with("-fail.yaml") { "fail" } else { "pass" };
            assert_eq!(reported_verdict(case), expected, "{}: {}", case["id"], case["message"]);
            if expected == "pass" {
                assert_eq!(said, case["output"].as_str().unwrap_or_default(), "{}", case["id"]);
            }
        });
    });
}

#[test]
fn the_runners_own_tests_end_the_same() {
    let Some(hip) = Hip::find() else { return };
    let sample = SAMPLE.map(|name| repository(&format!("engine/tests/{name}.yaml"))).to_vec();
    let mut scenarios =
        if full_size() { [scenarios_in("must-fail"), scenarios_in("must-pass")].concat() } else { sample };
    scenarios.retain(|path| {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        !name.starts_with("cpu-") && !LEFT_OUT.contains(&&*name)
    });
    for_each(&scenarios, |scenario| compare(hip, scenario, |_, _| {}));
}
