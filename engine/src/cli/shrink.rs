//! The `shrink` command.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;

use super::controls::Controls;
use super::ending::{Ended, check_output, halt, print, write_output};
use super::options::{SuiteOptions, only_case, time_limit};
use super::rerun_line::flag;
use crate::api::dotted;
use crate::outcome::{Exit, counted};
use crate::probe::Kernels;
use crate::report::harmless;
use crate::shrink::{Shrinker, Shrunk};

#[derive(Args)]
pub struct ShrinkOptions {
    /// Where to write the small scenario
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The control, on which every smaller file must still pass: cpu, or another build of the runtime
    #[arg(long, value_name = "cpu|LIBRARY", default_value = "cpu")]
    against: PathBuf,
    /// How many runs measure the failure's rate, before and after
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// How many candidates run at once [default: one for each real GPU, or else for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Try nothing new after this long
    #[arg(long = "for", value_name = "DURATION", value_parser = time_limit)]
    time: Option<Duration>,
    /// Pause between steps, as `explore` did with this seed
    #[arg(long, value_name = "SEED")]
    pauses: Option<u64>,
    #[command(flatten)]
    suite: SuiteOptions,
}

pub fn shrink(options: &ShrinkOptions) -> Ended {
    let machine = options.suite.runtime.machine()?;
    let (asked, compiler) = (options.suite.settings(&machine)?, Kernels::new(&machine));
    let case = only_case(&options.suite.suite(&machine, &compiler, &asked)?, &options.out)?;
    check_output(&options.out)?;

    let controls = Controls::open(&options.against, &machine, &asked)?;
    let labs = controls.beside(&machine, &compiler);
    let ((lab, others), seed) = (labs.all(&options.out, options.pauses, options.jobs, None), asked.seed);
    let shrinker = Shrinker {
        lab,
        others,
        runs: options.runs,
        time: options.time,
        progress: &|line| _ = writeln!(std::io::stderr(), "{}", harmless(line)),
    };
    let overridden = Vec::from_iter(asked.final_overrides().into_keys());
    let shrunk = shrinker.shrink(&case, &overridden, asked.timeout).map_err(halt)?;

    let flags = [("seed", (seed != 0).then_some(seed)), ("pauses", options.pauses)];
    let flags: String = flags
        .into_iter()
        .filter_map(|(name, value)| Some(format!(" with {}", flag(name, value?.to_string()))))
        .collect();
    let runtime = format!("{} {}{flags}", machine.runtime.title(), dotted(machine.runtime_version));
    hand_over(shrunk, &case.heading.id, &runtime, &options.out)
}

/// Writes the file, and says the same on the terminal as in its header.
fn hand_over(shrunk: Shrunk, id: &str, runtime: &str, out: &Path) -> Ended {
    let Shrunk { text, steps: [before, after], failure, message, rate, control, warnings } = shrunk;
    let exit = if rate.is_some() { Exit::Success } else { Exit::Interrupted };
    let outcome = format!("{} on {runtime}: {failure}", rate.as_deref().unwrap_or("has failed"));
    let remarks = ((message != failure).then_some(message).into_iter())
        .chain(control.map(|control| format!("It passes on {control}.")))
        .chain(warnings.iter().map(|warning| format!("Warning: {warning}.")));
    let (remarks, before) = (Vec::from_iter(remarks), counted(before, "step"));

    let header = [format!("Shrunk from {id}, which has {before}."), outcome.clone()];
    let header: String =
        header.iter().chain(&remarks).map(|line| format!("# {}\n", harmless(line))).collect();
    write_output(out, &(header + &text))?;
    let summary = format!("{} has {after} of the {before}, and {outcome}", out.display());
    let lines: String = [summary].iter().chain(&remarks).map(|line| harmless(line) + "\n").collect();
    print(format_args!("{lines}"))?;
    Ok(exit)
}
