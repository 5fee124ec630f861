//! The JUnit report: a suite for each file and invocation, and a test for each case.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestRerun, TestSuite};

use super::file::Contents;
use super::platform;
use super::terminal::{both_ends, harmless, plain_details};
use crate::outcome::{CaseResult, Invocation, Verdict, Warning};

/// Kept from each end of a case's output. CI servers choke on more, and the whole report is made in memory.
const OUTPUT_BYTES: usize = 32 << 10;
/// Past this much output in all, only cases that went wrong keep theirs.
const QUIET_OUTPUT_BYTES: usize = 8 << 20;
/// It has no test, and holds the warnings that belong to no case.
const WARNINGS_SUITE: &str = "warnings";

pub(super) fn write(contents: &Contents, out: &mut dyn Write) -> io::Result<()> {
    let (mut suites, mut output_bytes) = (BTreeMap::new(), 0);
    let platforms: Vec<_> = contents.invocations.iter().map(Invocation::platform).collect();
    let has_one_platform = platforms.iter().all(|platform| *platform == platforms[0]);
    for result in contents.cases() {
        let result = result?;
        // Readers tell tests apart by class and name, and split a class at its dots.
        let package = match has_one_platform {
            true => result.heading.backend.to_string(),
            false => platforms[result.invocation].replace('.', "_"),
        };
        let mut test = test_case(&result, &package);
        if !result.output.is_empty() && (result.verdict.went_wrong() || output_bytes < QUIET_OUTPUT_BYTES) {
            let output = both_ends(&result.output, OUTPUT_BYTES);
            output_bytes += output.len();
            test.set_system_out(text(&output));
        }
        suites
            .entry((result.heading.file, result.invocation))
            .or_insert_with_key(|(file, invocation)| suite(file, &contents.invocations[*invocation]))
            .add_test_case(test);
    }
    for (index, invocation) in
        contents.invocations.iter().enumerate().filter(|(_, it)| !it.warnings.is_empty())
    {
        let suite = suites
            .entry((WARNINGS_SUITE.to_owned(), index))
            .or_insert_with(|| suite(WARNINGS_SUITE, invocation));
        suite.set_system_err(lines(&invocation.warnings));
    }
    let mut report = Report::new("scenario-runner");
    for mut suite in suites.into_values() {
        suite.set_time(suite.test_cases.iter().filter_map(|test| test.time).sum());
        report.add_test_suite(suite);
    }
    report.serialize(&mut *out).map_err(io::Error::other)?;
    contents.sign(out)
}

fn lines(warnings: &[Warning]) -> String {
    text(&warnings.iter().map(|warning| format!("{warning}\n")).collect::<String>())
}

/// XML cannot hold every character, even escaped. Those it cannot are shown, not dropped.
fn text(text: &str) -> String {
    text.split('\n')
        .map(harmless)
        .collect::<Vec<_>>()
        .join("\n")
        .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

fn suite(file: &str, invocation: &Invocation) -> TestSuite {
    let mut suite = TestSuite::new(text(file));
    let facts = platform::facts(invocation).into_iter();
    suite.add_properties(facts.map(|(name, value)| quick_junit::Property::new(name, text(&value))));
    suite
}

/// The attempts besides the one that the test itself stands for, as Maven Surefire writes them.
fn other_attempts(result: &CaseResult) -> impl Iterator<Item = TestRerun> {
    let others = match result.verdict {
        Verdict::Flaky => result.attempts.split_last(),
        _ => result.attempts.split_first(),
    };
    others.into_iter().flat_map(|(_, others)| others).map(|attempt| {
        let is_error = attempt.verdict == Verdict::Error;
        let mut rerun =
            TestRerun::new(if is_error { NonSuccessKind::Error } else { NonSuccessKind::Failure });
        rerun.set_type(attempt.verdict.name()).set_message(text(&attempt.message));
        rerun.set_time(Duration::try_from_secs_f64(attempt.seconds).unwrap_or_default());
        rerun
            .set_stack_trace(text(&plain_details(attempt)))
            .set_system_out(text(&both_ends(&attempt.output, OUTPUT_BYTES)));
        rerun
    })
}

fn test_case(result: &CaseResult, package: &str) -> TestCase {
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
    status.set_description(text(&plain_details(result))).add_reruns(other_attempts(result));

    let heading = &result.heading;
    let mut test = TestCase::new(text(&heading.id), status);
    test.set_classname(text(&format!("{package}.{}", heading.id.split('[').next().unwrap_or_default())));
    test.set_time(Duration::try_from_secs_f64(result.seconds).unwrap_or_default());
    if !result.warnings.is_empty() {
        test.set_system_err(lines(&result.warnings));
    }
    let params = heading.params.iter().map(|(name, value)| (format!("param.{name}"), value.clone()));
    let rates = result.metrics.iter().map(|(name, metric)| (format!("rate.{name}"), metric.rate.to_string()));
    test.add_properties(
        params.chain(rates).map(|(name, value)| quick_junit::Property::new(text(&name), text(&value))),
    );
    test
}
