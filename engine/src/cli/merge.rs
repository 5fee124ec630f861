//! The `merge` command.

use std::path::PathBuf;

use clap::Args;

use super::reports::ReportOptions;
use super::{Ended, complain};
use crate::outcome::{Exit, Summary};
use crate::report::{self, json};

#[derive(Args)]
pub struct MergeOptions {
    /// The JSON reports of shards and machines
    #[arg(required = true, value_name = "REPORT")]
    inputs: Vec<PathBuf>,
    /// Exit with 1 if a case was skipped
    #[arg(long)]
    fail_on_skip: bool,
    #[command(flatten)]
    reports: ReportOptions,
}

pub fn merge(options: &MergeOptions) -> Ended {
    let wanted = options.reports.wanted();
    if let Some(input) = options.inputs.iter().find(|input| wanted.would_replace(input)) {
        let message = format!("{} is to be merged, so the result cannot replace it", input.display());
        return Err(complain(Exit::Usage, message));
    }
    wanted.remove_earlier(None);
    let refuse = |faults: Vec<String>| {
        let faults: Vec<_> = faults.iter().map(|fault| report::harmless(fault)).collect();
        complain(Exit::Usage, faults.join("\nerror: "))
    };
    let (mut inputs, mut unreadable) = (Vec::new(), Vec::new());
    for path in &options.inputs {
        match json::read(path) {
            Ok(report) => inputs.push((path.display().to_string(), report)),
            Err(fault) => unreadable.push(fault),
        }
    }
    if !unreadable.is_empty() {
        return Err(refuse(unreadable));
    }
    let merged = report::merge(inputs, options.fail_on_skip).map_err(refuse)?;
    let report_failed = !report::publish(&wanted, &merged);
    Ok(Summary { tally: merged.summary, interrupted: false, report_failed }.exit(options.fail_on_skip))
}
