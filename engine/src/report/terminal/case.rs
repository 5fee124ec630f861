//! One case's result: a line, and under it whatever there is to say.

use console::{Style, measure_text_width, style};

use super::text::{abridged, counted, harmless, latency, rate, seconds, total};
use super::{source, stacks, threads};
use crate::outcome::{CaseResult, Metric, Verdict};

/// As wide as a label and its space.
pub const INDENT: &str = "       ";

/// Lines shown from each end of a text. The JSON report has the rest.
const QUIET_LINES: usize = 10;
const FAILURE_LINES: usize = 30;

pub fn colour(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Pass => Style::new().green(),
        Verdict::Fail | Verdict::Crash | Verdict::Hang | Verdict::UnexpectedPass => Style::new().red(),
        Verdict::Skip | Verdict::KnownFailure | Verdict::Flaky | Verdict::NotRun => Style::new().yellow(),
        Verdict::Error => Style::new().magenta(),
    }
}

/// Capitals mark what is alarming, also where there is no colour.
pub fn label(verdict: Verdict) -> String {
    let word = match verdict {
        Verdict::Pass => "pass",
        Verdict::Fail => "FAIL",
        Verdict::Crash => "CRASH",
        Verdict::Hang => "HANG",
        Verdict::Skip => "skip",
        Verdict::KnownFailure => "known",
        Verdict::UnexpectedPass => "XPASS",
        Verdict::Flaky => "flaky",
        Verdict::NotRun => "stop",
        Verdict::Error => "ERROR",
    };
    colour(verdict).bold().apply_to(format!("{word:>6}")).to_string()
}

/// What follows a count of cases or runs.
pub fn outcome(verdict: Verdict, count: usize) -> &'static str {
    match (verdict, count) {
        (Verdict::Pass, _) => "passed",
        (Verdict::Fail, _) => "failed",
        (Verdict::Crash, _) => "crashed",
        (Verdict::Hang, _) => "hung",
        (Verdict::Skip, _) => "skipped",
        (Verdict::KnownFailure, 1) => "known failure",
        (Verdict::KnownFailure, _) => "known failures",
        (Verdict::UnexpectedPass, _) => "passed unexpectedly",
        (Verdict::Flaky, _) => "flaky",
        (Verdict::NotRun, _) => "not run",
        (Verdict::Error, 1) => "error",
        (Verdict::Error, _) => "errors",
    }
}

fn details(result: &CaseResult) -> Vec<String> {
    let alarming = result.verdict.went_wrong();
    let mut details = abridged(&result.message, shown_lines(result));
    details.extend(result.known_reason.iter().map(|reason| format!("known failure: {}", harmless(reason))));
    if alarming {
        details.extend(result.location.iter().flat_map(source::draw));
        details.extend(result.used_at.iter().map(|place| harmless(&format!("in a routine used at {place}"))));
        if !result.threads.is_empty() {
            details.extend(threads::table(&result.threads, &result.heading.file));
        }
        details.extend(stacks::draw(&result.stacks));
    }
    details.extend(result.scratch.iter().map(|folder| harmless(&format!("its files are kept in {folder}"))));
    details.extend(result.notes.iter().map(|note| format!("note: {}", harmless(note))));
    details.extend(attempts(result));
    details.extend(metrics(result));
    details.extend(result.rerun.iter().map(|line| format!("{} {}", style("rerun:").dim(), harmless(line))));
    details
}

/// `attempts: fail, hang, pass`.
fn attempts(result: &CaseResult) -> Option<String> {
    let verdicts: Vec<_> = result.attempts.iter().map(|attempt| attempt.verdict.name()).collect();
    (!verdicts.is_empty()).then(|| format!("attempts: {}", verdicts.join(", ")))
}

fn shown_lines(result: &CaseResult) -> usize {
    if result.verdict.went_wrong() { FAILURE_LINES } else { QUIET_LINES }
}

/// What stands under a case's line, but for its output, without colour.
pub fn plain_details(result: &CaseResult) -> String {
    console::strip_ansi_codes(&details(result).join("\n")).into_owned()
}

/// All that the terminal shows of a case, without colour.
pub fn plain_description(result: &CaseResult) -> String {
    console::strip_ansi_codes(&describe(result, true)).into_owned()
}

pub fn describe(result: &CaseResult, with_output: bool) -> String {
    let mut details = details(result);
    let printed = abridged(if with_output { &result.output } else { "" }, shown_lines(result));
    details.extend(printed.iter().map(|line| format!("{} {line}", style('│').dim())));

    let mut text = headline(result);
    for line in details {
        text += format!("{INDENT}{line}").trim_end();
        text.push('\n');
    }
    text
}

fn headline(result: &CaseResult) -> String {
    let mut aside = seconds(result.seconds);
    if let Some(runs) = result.runs {
        let verdict = if result.verdict == Verdict::Flaky { Verdict::Pass } else { result.verdict };
        let outcome = outcome(verdict, runs.matching as usize);
        aside += &format!(", {outcome} in {} of {}", runs.matching, counted(runs.total as usize, "run"));
    }
    let id = harmless(&result.heading.id);
    format!("{} {id} {}\n", label(result.verdict), style(format!("({aside})")).dim())
}

fn metrics(result: &CaseResult) -> impl Iterator<Item = String> {
    let width = result.metrics.keys().map(|name| measure_text_width(name)).max().unwrap_or_default();
    let measured = result.metrics.iter().filter(|_| result.verdict != Verdict::Skip);
    measured.map(move |(name, metric)| {
        format!("{}  {}", style(format!("{:width$}", harmless(name))).cyan(), figures(metric))
    })
}

fn figures(metric: &Metric) -> String {
    let Some(durations) = &metric.durations else {
        return match metric.count {
            0 => "0".to_owned(),
            _ => format!("{} at {}", total(metric), rate(metric)),
        };
    };
    format!(
        "{}: mean {}, p50 {}, p99 {}, slowest {}, clock {}",
        counted(metric.count as usize, "sample"),
        latency(durations.mean_ns),
        latency(durations.p50_ns),
        latency(durations.p99_ns),
        latency(durations.slowest_ns),
        latency(durations.clock_ns)
    )
}
