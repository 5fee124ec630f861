//! The `compare` command.

use std::path::PathBuf;

use clap::Args;

use super::ending::{Ended, complain, print};
use crate::outcome::Exit;
use crate::report::compare::{Comparison, Depth, Rules};
use crate::report::{describe_comparison, harmless, json};

#[derive(Args)]
pub struct CompareOptions {
    /// The JSON report to compare with, such as the last good one
    #[arg(value_name = "A")]
    first: PathBuf,
    /// The JSON report to judge
    #[arg(value_name = "B")]
    second: PathBuf,
    /// How far a counter's rate may fall, or a histogram's median rise
    #[arg(long, value_name = "PERCENT", default_value = "10", value_parser = share)]
    threshold: f64,
    /// Count a regression only if it is also larger than the noise of both runs
    #[arg(long)]
    beyond_noise: bool,
    /// Leave the metrics out
    #[arg(long, conflicts_with_all = ["threshold", "beyond_noise"])]
    no_metrics: bool,
    /// Leave the metrics out, and what the steps gave too
    #[arg(long, conflicts_with_all = ["threshold", "beyond_noise"])]
    verdicts_only: bool,
}

fn share(percent: &str) -> Result<f64, &'static str> {
    match percent.strip_suffix('%').unwrap_or(percent).parse::<f64>() {
        Ok(percent) if percent >= 0.0 => Ok(percent / 100.0),
        _ => Err("this is not a percentage of 0 or more, such as 5 or 2.5%"),
    }
}

pub fn compare(options: &CompareOptions) -> Ended {
    let refuse = |fault: String| complain(Exit::Usage, harmless(&fault));
    let reports = [json::read(&options.first).map_err(refuse)?, json::read(&options.second).map_err(refuse)?];
    let rules = Rules { threshold: options.threshold, beyond_noise: options.beyond_noise };
    let metrics = (!options.verdicts_only && !options.no_metrics).then_some(rules);
    let comparison = Comparison::new(&reports, Depth { steps: !options.verdicts_only, metrics });
    // Otherwise the wrong file would pass for a clean result.
    if comparison.pairs.iter().all(|pair| pair.common == 0) {
        let (first, second) = (options.first.display(), options.second.display());
        let (what, advice) = match comparison.pairs.is_empty() {
            true => ("platform", "; give the runs that belong together the same --label"),
            false => ("case", ""),
        };
        return Err(refuse(format!("{first} and {second} have no {what} in common{advice}")));
    }
    print(describe_comparison(&comparison))?;
    Ok(if comparison.has_findings() { Exit::Failure } else { Exit::Success })
}
