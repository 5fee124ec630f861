//! The `run` command.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use super::Ended;
use super::options::SuiteOptions;
use crate::{probe, report, supervisor};

#[derive(Args)]
pub struct RunOptions {
    /// How many cases run at once
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Write a JSON report
    #[arg(long, value_name = "FILE", help_heading = "Reports")]
    json: Option<PathBuf>,
    #[command(flatten)]
    suite: SuiteOptions,
}

pub fn run(options: &RunOptions) -> Ended {
    let (settings, machine) = (options.suite.settings(), options.suite.runtime.machine()?);
    let kernels = probe::Kernels::new(&machine);
    let suite = options.suite.suite(&machine, &kernels, &settings)?;
    let run = supervisor::Run {
        headings: &suite.headings,
        plan: &|case| suite.case(case),
        machine: &machine,
        compiler: &kernels,
        seed: settings.seed,
        jobs: options.jobs,
    };
    let reports = report::Options { json: options.json.clone() };
    Ok(report::during(&reports, &run.invocation(), &suite.headings, |events| supervisor::run(&run, events))
        .exit(false))
}
