//! The JUnit report: a suite for each file and invocation, and a test for each case.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::file::Contents;
use super::terminal::{harmless, plain_details};
use crate::outcome::{CaseResult, Invocation, Verdict};

/// Kept from each end of a case's output. CI servers choke on more, and the whole report is made in memory.
const OUTPUT_BYTES: usize = 32 << 10;
/// Past this much output in all, only cases that went wrong keep theirs.
const QUIET_OUTPUT_BYTES: usize = 8 << 20;

pub(super) fn write(contents: &Contents, out: &mut dyn Write) -> io::Result<()> {
    let (mut suites, mut output_bytes) = (BTreeMap::new(), 0);
    for result in contents.cases() {
        let result = result?;
        let mut test = test_case(&result);
        let went_wrong = result.verdict.is_failure() || result.verdict == Verdict::Error;
        if !result.output.is_empty() && (went_wrong || output_bytes < QUIET_OUTPUT_BYTES) {
            let output = both_ends(&result.output);
            output_bytes += output.len();
            test.set_system_out(text(&output));
        }
        suites
            .entry((result.heading.file, result.invocation))
            .or_insert_with_key(|(file, invocation)| suite(file, &contents.invocations[*invocation]))
            .add_test_case(test);
    }
    let mut report = Report::new("scenario-runner");
    for mut suite in suites.into_values() {
        suite.set_time(suite.test_cases.iter().filter_map(|test| test.time).sum());
        report.add_test_suite(suite);
    }
    report.serialize(out).map_err(io::Error::other)
}

/// XML cannot hold every character, even escaped. Those it cannot are shown, not dropped.
fn text(text: &str) -> String {
    text.split('\n')
        .map(harmless)
        .collect::<Vec<_>>()
        .join("\n")
        .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

fn both_ends(output: &str) -> String {
    let (first, last) = (output.floor_char_boundary(OUTPUT_BYTES), output.len().saturating_sub(OUTPUT_BYTES));
    match output.ceil_char_boundary(last) {
        last if last > first => {
            format!("{}\n[more is in the JSON report]\n{}", &output[..first], &output[last..])
        }
        _ => output.to_owned(),
    }
}

fn suite(file: &str, invocation: &Invocation) -> TestSuite {
    let mut suite = TestSuite::new(text(file));
    let version = invocation.runtime_version;
    let devices: Vec<_> =
        invocation.devices.iter().map(|device| format!("{} ({})", device.name, device.arch)).collect();
    for (name, value) in [
        ("backend", invocation.backend.to_string()),
        ("runtime_version", format!("{}.{}", version / 100, version % 100)),
        ("libraries", invocation.libraries.join(", ")),
        ("devices", devices.join(", ")),
        ("host", invocation.host.clone()),
        ("runner_version", invocation.runner_version.clone()),
        ("seed", invocation.seed.to_string()),
    ] {
        suite.add_property(quick_junit::Property::new(name, text(&value)));
    }
    suite
}

fn test_case(result: &CaseResult) -> TestCase {
    let mut status = match result.verdict {
        Verdict::Pass | Verdict::Flaky => TestCaseStatus::success(),
        Verdict::Skip | Verdict::KnownFailure => TestCaseStatus::skipped(),
        Verdict::Fail | Verdict::Crash | Verdict::Hang | Verdict::UnexpectedPass => {
            TestCaseStatus::non_success(NonSuccessKind::Failure)
        }
        // A reader that saw `not_run` as skipped would show an interrupted run as green.
        Verdict::Error | Verdict::NotRun => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    status.set_type(result.verdict.name()).set_message(text(&result.message));
    status.set_description(text(&plain_details(result)));

    let heading = &result.heading;
    let mut test = TestCase::new(text(&heading.id), status);
    test.set_classname(text(&format!(
        "{}.{}",
        heading.backend,
        heading.id.split('[').next().unwrap_or_default()
    )));
    test.set_time(Duration::try_from_secs_f64(result.seconds).unwrap_or_default());
    let params = heading.params.iter().map(|(name, value)| (format!("param.{name}"), value.clone()));
    let rates = result.metrics.iter().map(|(name, metric)| (format!("rate.{name}"), metric.rate.to_string()));
    test.add_properties(
        params.chain(rates).map(|(name, value)| quick_junit::Property::new(text(&name), text(&value))),
    );
    test
}
