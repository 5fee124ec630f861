//! A campaign in words, for the terminal.

use std::fmt::Write;
use std::path::Path;

use super::folder::LONG;
use super::report::{Campaign, FuzzReport, Sample, Symptom};
use crate::outcome::counted;
use crate::report::harmless;

/// Of a longer list of symptoms.
const SHOWN: usize = 10;

pub fn of_totals(totals: Sample) -> String {
    let rate = totals.programs as f64 / totals.fuzzing_seconds.max(f64::MIN_POSITIVE);
    let [programs, functions, findings] =
        [(totals.programs as usize, "program"), (totals.functions, "function"), (totals.findings, "finding")]
            .map(|(count, noun)| counted(count, noun));
    format!("{programs} at {rate:.0}/s, {functions}, {findings}")
}

/// What it tests.
pub fn of_campaign(campaign: &Campaign) -> String {
    let shard = campaign.shard.map(|shard| format!(", shard {}/{}", shard.index, shard.count));
    format!("{} against {}{}", campaign.runtime, campaign.control, shard.unwrap_or_default())
}

/// `folder` has the findings' files, if they have been written.
pub fn of_report(report: &FuzzReport, folder: Option<&Path>) -> String {
    let mut lines = vec![String::new()];
    for finding in &report.findings {
        lines.push(match &finding.known_reason {
            Some(reason) => format!("  {} is known: {reason}", finding.name),
            None => format!(
                "  {} ({})",
                folder.map_or(finding.name.clone(), |it| it
                    .join(format!("{}.yaml", finding.name))
                    .display()
                    .to_string()),
                counted(finding.steps, "step")
            ),
        });
        lines.extend(finding.known_reason.is_none().then(|| format!("      {}", finding.message)));
    }
    lines.extend((!report.findings.is_empty()).then(String::new));
    for campaign in &report.campaigns {
        let totals = campaign.totals();
        lines.push(format!("{}: {}, in {:.0}s", of_campaign(campaign), of_totals(totals), totals.seconds));
        lines.extend(details(campaign).iter().map(|line| format!("  {line}")));
    }
    lines.iter().fold(String::new(), |mut text, line| {
        let _ = writeln!(text, "{}", harmless(line));
        text
    })
}

pub fn details(campaign: &Campaign) -> Vec<String> {
    let Sample { functions, statuses, pairs, .. } = campaign.totals();
    let reached = format!(
        "reached {functions} of {} functions, {statuses} of their statuses, and {pairs} pairs of a function and a state",
        campaign.callable_functions
    );
    let names = |symptoms: &[Symptom]| Vec::from_iter(symptoms.iter().map(|it| it.name.clone()));
    let long = listing(
        &format!("confirmed, but not short, in {LONG}/"),
        Vec::from_iter(campaign.long.keys().cloned()),
    );
    let unconfirmed = listing("not confirmed in a fresh process", names(&campaign.unconfirmed));
    let waiting = listing("left for the next run to confirm", names(&campaign.waiting));
    let warnings = campaign.warnings.iter().map(|warning| format!("warning: {warning}"));
    [reached].into_iter().chain(long).chain(unconfirmed).chain(waiting).chain(warnings).collect()
}

fn listing(title: &str, names: Vec<String>) -> Option<String> {
    let (shown, others) = names.split_at(names.len().min(SHOWN));
    let rest = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
    (!shown.is_empty()).then(|| format!("{title}: {}{rest}", shown.join(", ")))
}
