//! The `run` command.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use super::Ended;
use super::options::{SuiteOptions, folder};
use crate::{plan, probe, report, supervisor};

#[derive(Args)]
pub struct RunOptions {
    /// How many cases run at once [default: one for each GPU]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Where cases that use files get their scratch folders [default: the temporary folder]
    #[arg(long, value_name = "DIR", value_parser = folder)]
    scratch: Option<PathBuf>,
    /// Show each worker's PID and output while it runs
    #[arg(long)]
    live: bool,
    /// Run each worker under this command, such as a debugger or a profiler
    #[arg(long, value_name = "COMMAND", value_parser = words)]
    wrap: Option<Words>,
    /// Write a JSON report
    #[arg(long, value_name = "FILE", help_heading = "Reports", value_parser = report_path)]
    json: Option<PathBuf>,
    /// Write a JUnit report
    #[arg(long, value_name = "FILE", help_heading = "Reports", value_parser = report_path)]
    junit: Option<PathBuf>,
    /// Write a timeline of threads, calls and ranges, which Perfetto opens
    #[arg(long, value_name = "FILE", help_heading = "Reports", value_parser = report_path)]
    trace: Option<PathBuf>,
    #[command(flatten)]
    suite: SuiteOptions,
}

/// One value to clap, which would read a `Vec` as many.
#[derive(Clone)]
struct Words(Vec<String>);

fn words(command: &str) -> Result<Words, &'static str> {
    shlex::split(command)
        .filter(|words| !words.is_empty())
        .map(Words)
        .ok_or("this is empty, or has a quote that is not closed")
}

/// `--json *.yaml` would otherwise replace the first scenario.
fn report_path(path: &str) -> Result<PathBuf, &'static str> {
    if plan::is_yaml(path.as_ref()) {
        Err("this looks like a scenario, which the report would replace")
    } else {
        Ok(path.into())
    }
}

pub fn run(options: &RunOptions) -> Ended {
    let reports = report::Options {
        json: options.json.clone(),
        junit: options.junit.clone(),
        trace: options.trace.clone(),
        live: options.live,
    };
    reports.remove_earlier();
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
        scratch: options.scratch.clone().unwrap_or_else(std::env::temp_dir),
        wrapper: options.wrap.as_ref().map_or(&[], |wrap| &wrap.0),
        live: options.live,
        traced: options.trace.is_some(),
    };
    Ok(report::during(&reports, &run.invocation(), &suite.headings, |events| supervisor::run(&run, events))
        .exit(false))
}
