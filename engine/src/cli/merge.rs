//! The `merge` command.

use std::path::PathBuf;

use clap::Args;

use super::ending::{Ended, complain, conclude};
use super::fuzz;
use super::reports::{ReportOptions, refuse_replacing};
use crate::outcome::{Exit, Summary};
use crate::report::{self, json};

#[derive(Args)]
pub struct MergeOptions {
    /// The JSON reports of shards and machines, or the reports or folders of `fuzz`
    #[arg(required = true, value_name = "REPORT")]
    inputs: Vec<PathBuf>,
    /// A new folder for the findings of `fuzz`
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Exit with 1 if a case was skipped
    #[arg(long)]
    fail_on_skip: bool,
    /// Exit with 1 if a report has a warning
    #[arg(long)]
    strict: bool,
    /// Overwrite a report that `run` wrote
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    reports: ReportOptions,
}

pub fn merge(options: &MergeOptions) -> Ended {
    let wanted = options.reports.wanted();
    wanted.check_distinct().map_err(|fault| complain(Exit::Usage, fault))?;
    refuse_replacing(&wanted, options.inputs.iter().map(PathBuf::as_path), "is to be merged")?;
    if let Some((flag, path)) = wanted.over_a_runs_report().filter(|_| !options.force) {
        let message = format!(
            "{} is a report that `run` wrote, and {flag} would overwrite it; \
             name another file after {flag}, or add --force",
            path.display()
        );
        return Err(complain(Exit::Usage, message));
    }
    let refuse = |faults: Vec<String>| {
        let faults: Vec<_> = faults.iter().map(|fault| report::harmless(fault)).collect();
        complain(Exit::Usage, faults.join("\nerror: "))
    };
    let (mut inputs, mut findings, mut unreadable) = (Vec::new(), Vec::new(), Vec::new());
    for path in &options.inputs {
        match json::read(path) {
            Ok(report) => inputs.push((path.display().to_string(), report)),
            Err(fault) => match fuzz::read(path).unwrap_or(Err(fault)) {
                Ok(report) => findings.push(report),
                Err(fault) => unreadable.push(fault),
            },
        }
    }
    if !unreadable.is_empty() {
        return Err(refuse(unreadable));
    }
    match inputs.first() {
        None => return fuzz::merge(findings, options.out.as_deref(), &wanted),
        Some((name, _)) if !findings.is_empty() || options.out.is_some() => {
            return Err(refuse(vec![format!(
                "{name} is a report of `run`, which goes neither with findings nor with --out"
            )]));
        }
        Some(_) => {}
    }
    let merged = report::merge(inputs, options.fail_on_skip).map_err(refuse)?;
    let report_failed = !report::publish(&wanted, &merged);
    let lists = merged.invocations.iter().flat_map(|invocation| &invocation.request.known_failure_lists);
    let has_warnings = !(merged.warnings().is_empty() && report::unmatched_entries(lists).is_empty());
    let summary = Summary { tally: merged.summary, interrupted: false, report_failed, has_warnings };
    Ok(conclude(&summary, options.fail_on_skip, options.strict))
}
