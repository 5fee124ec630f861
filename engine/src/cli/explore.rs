//! The `explore` command.

use std::time::Duration;

use clap::Args;

use super::ending::{Ended, halt, print};
use super::options::{SuiteOptions, show_warnings, time_limit};
use super::rerun_line::{RerunLine, flag};
use crate::explore::{Budget, Failures, explore as explore_case};
use crate::outcome::{CaseResult, Exit, counted};
use crate::probe::Kernels;
use crate::report::{harmless, plain_description};
use crate::trials::Trials;

const DEFAULT_RUNS: u64 = 100;

#[derive(Args)]
pub struct ExploreOptions {
    /// The most runs of each case [default: 100, unless --for is given]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    runs: Option<u64>,
    /// Start no run of a case after this long
    #[arg(long = "for", value_name = "DURATION", value_parser = time_limit)]
    time: Option<Duration>,
    /// The seed of the first run's pauses; each later run takes the next
    #[arg(long, value_name = "SEED", default_value_t = 1)]
    pauses: u64,
    /// Stop at a case's first failure
    #[arg(long)]
    fail_fast: bool,
    #[command(flatten)]
    suite: SuiteOptions,
}

pub fn explore(options: &ExploreOptions) -> Ended {
    let machine = options.suite.runtime.machine()?;
    let (settings, compiler) = (options.suite.settings(&machine)?, Kernels::new(&machine));
    let suite = options.suite.suite(&machine, &compiler, &settings)?;
    show_warnings(&suite);
    let runs = options.runs.or(options.time.is_none().then_some(DEFAULT_RUNS));
    let budget = Budget { runs, time: options.time, stops_at_failure: options.fail_fast };
    let (backend, mut exit) = (machine.runtime.title(), Exit::Success);
    for (index, heading) in suite.headings.iter().enumerate() {
        let trials = Trials { machine: &machine, compiler: &compiler, deadline: None };
        let found =
            explore_case(trials, heading, &|| suite.case(index), options.pauses, &budget).map_err(halt)?;
        for Failures { first, seed, count } in &found.failures {
            let flags = vec![flag("pauses", seed.to_string())];
            let rerun =
                RerunLine { settings: &settings, runtime: options.suite.runtime.as_asked(&machine), flags }
                    .of(first);
            let described = plain_description(&CaseResult { rerun: Some(rerun), ..first.clone() });
            print(format_args!(
                "{}\n       {} like this\n\n",
                described.trim_end(),
                counted(*count as usize, "run")
            ))?;
            exit = Exit::Failure;
        }
        let (id, failed) =
            (harmless(&heading.id), found.failures.iter().map(|alike| alike.count).sum::<u64>());
        let percent = 100.0 * failed as f64 / found.runs.max(1) as f64;
        match found.skipped {
            Some(reason) => print(format_args!("{id} is skipped on {backend}: {}\n", harmless(&reason))),
            None => print(format_args!(
                "{id} on {backend}: {failed} of {} runs failed ({percent:.1}%)\n",
                found.runs
            )),
        }?;
        if found.is_interrupted {
            return Ok(Exit::Interrupted);
        }
    }
    Ok(exit)
}
