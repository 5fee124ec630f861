//! `compare`. Metrics are written into real reports, so that no test depends on a clock.

use serde_json::{Value, json};

use crate::support::{Finish, Finished, Folder, SimulatedHip};

fn report(scenario: &str, flags: &[&str]) -> Value {
    let folder = Folder::new();
    folder.write("case.yaml", scenario);
    folder.runner(["run", "--backend=cpu", "case.yaml"]).args(flags).finish_with_report().1
}

fn compare(first: &Value, second: &Value, flags: &[&str]) -> Finished {
    let folder = Folder::new();
    folder.write("a.json", first.to_string());
    folder.write("b.json", second.to_string());
    folder.runner(["compare", "a.json", "b.json"]).args(flags).finish()
}

/// A rate that alternates about its mean, and latencies whose middle half is that far from their median.
fn measuring(report: &Value, rate: f64, median: u64, noise: f64) -> Value {
    let series =
        [1., 2., 3., 4.].map(|end| json!({"seconds": end, "rate": rate * (1. + noise * (-1f64).powf(end))}));
    let quantile =
        |percent, share: f64| json!({"percent": percent, "ns": (median as f64 * share).round() as u64});
    let mut copy =
        json!({"count": 9, "rate": 1, "quantiles": [quantile(25, 1. - noise), quantile(75, 1. + noise)]});
    for name in ["mean_ns", "min_ns", "p50_ns", "p90_ns", "p99_ns", "p999_ns", "slowest_ns"] {
        copy[name] = median.into();
    }
    let mut report = report.clone();
    report["cases"][0]["metrics"] =
        json!({"moved": {"count": 1, "rate": rate, "unit": "bytes", "series": series}, "copy": copy});
    report
}

#[test]
fn changed_lost_and_newly_failing_cases_are_shown() {
    let before = report("matrix: {n: [1, 2, 3, 4]}\nsteps: [assert: n != 1]", &["--label=old"]);
    let after = report("matrix: {n: [1, 2, 3, 5, 6]}\nsteps: [assert: n % 3 != 0]", &["--label=new"]);
    compare(&before, &before, &[]).exits(0).says("4 cases in both: 0 changes\n");
    let stdout = compare(&before, &after, &[]).exits(1).says("       B: case.yaml:2: ").stdout;
    let lines: Vec<_> = stdout.lines().filter(|line| !line.is_empty() && !line.starts_with(' ')).collect();
    let expected = [
        "A on old, B on new",
        "fail → pass  case[n=1]",
        "pass → fail  case[n=3]",
        "pass → absent  case[n=4]",
        "absent → fail  case[n=6]",
        "Compared only verdicts: A and B have no observations. `run --observe` keeps what each step gave",
        "3 cases in both: 4 changes, 1 new in B",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn a_metric_regresses_past_the_threshold_in_its_own_direction() {
    let passed = report("steps: [sync_device]", &[]);
    let (fast, slow) = (measuring(&passed, 10e9, 1000, 0.02), measuring(&passed, 8e9, 1300, 0.02));
    compare(&fast, &slow, &["--beyond-noise"])
        .exits(1)
        .says(" WORSE case\n       copy  p50 1us ±2.0% → 1.3us ±2.0%: +30.0%\n")
        .says("moved  10.0 GB/s ±2.3% → 8.00 GB/s ±2.3%: -20.0%\n")
        .says("2 metrics: 2 regressions");
    compare(&fast, &slow, &["--threshold=25%"]).exits(1).says("1 regression\n");
    compare(&fast, &slow, &["--threshold=31"]).exits(0);
    compare(&fast, &slow, &["--verdicts-only"]).exits(0);
    compare(&slow, &fast, &[]).exits(0).says("better case");

    let noisy = measuring(&passed, 8e9, 1300, 0.4);
    compare(&fast, &noisy, &[]).exits(1).says("-20.0%, within the noise");
    compare(&fast, &noisy, &["--beyond-noise"]).exits(0).says("unsure case");
}

#[test]
fn merged_reports_are_paired_by_platform_and_a_lost_one_counts() {
    let folder = Folder::new();
    let [good, bad] = [("good", "sync_device"), ("bad", "fail: broken")].map(|(label, step)| {
        let report = report(&format!("steps: [{step}]"), &["--label", label]);
        folder.write(label, report.to_string());
        report
    });
    let both = folder.runner(["merge", "good", "bad"]).finish_with_report().1;
    compare(&both, &both, &[]).exits(0).says("A and B on good").says("A and B on bad");
    compare(&both, &good, &[]).exits(1).says("Only A has bad");
    compare(&good, &both, &[]).exits(1).says("Only B has bad: 1 case, of which 1 went wrong");
    compare(&bad, &both, &[]).exits(0);
}

#[test]
fn reports_that_cannot_be_compared_are_refused() {
    let (one, other) =
        (report("steps: [sync_device]", &[]), report("name: other\nsteps: [sync_device]", &[]));
    compare(&one, &other, &[]).exits(2).says("a.json and b.json have no case in common");
    compare(&one, &json!([]), &[]).exits(2).says("b.json is not a report");
    compare(&one, &one, &["--threshold=nan"]).exits(2).says("not a percentage");
}

#[test]
fn across_back_ends_behaviour_is_compared_but_not_speed_or_support() {
    let Some(hip) = SimulatedHip::find() else { return };
    let scenario = r#"matrix: {n: [1, 2, 3]}
requires: n != 2 or backend == "cpu"
steps:
  - {set_device: 99, when: n == 3 and backend == "cpu"}
  - {set_device: 99, when: n == 3}
"#;
    let folder = Folder::new();
    folder.write("case.yaml", scenario);
    let on_hip = hip.runner(1, ["run", "case.yaml"]).current_dir(folder.path("")).finish_with_report().1;
    compare(&measuring(&report(scenario, &[]), 9e9, 1, 0.), &measuring(&on_hip, 1e9, 9, 0.), &[])
        .exits(1)
        .says("fail → fail  case[n=3]")
        .says(
            "3 cases in both: 1 change, 1 skipped on one side; metrics are not compared across back ends\n",
        );
}
