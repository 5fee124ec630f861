//! The `shrink` command.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::ending::{Ended, halt, print, write_output};
use super::options::{SuiteOptions, only_case, time_limit};
use super::rerun_line::flag;
use crate::api::{Backend, dotted};
use crate::outcome::Exit;
use crate::plan::Settings;
use crate::probe::{self, Kernels};
use crate::program::Runtime;
use crate::report::harmless;
use crate::shrink::{Shrinker, Shrunk};
use crate::trials::Trials;

#[derive(Args)]
pub struct ShrinkOptions {
    /// Where to write the small scenario
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// How many runs measure the failure's rate, before and after
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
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
    let backend = machine.runtime.backend;
    let cpu = Runtime::cpu(machine.devices.len() as u32, machine.runtime.cpu_warp_size);
    let model = if backend == Backend::Cpu { None } else { probe::machine(&cpu).ok() };
    let model_compiler = model.as_ref().map(Kernels::new);
    let Settings { seed, timeout_multiplier, .. } = asked;
    let shrinker = Shrinker {
        trials: Trials { machine: &machine, compiler: &compiler },
        model: model
            .as_ref()
            .zip(model_compiler.as_ref())
            .map(|(machine, compiler)| Trials { machine, compiler }),
        settings: &Settings {
            seed,
            timeout_multiplier,
            allowed_paths: asked.allowed_paths.clone(),
            ..Settings::default()
        },
        pauses: options.pauses,
        path: &options.out,
        runs: options.runs,
        time: options.time,
        progress: &|line| _ = writeln!(std::io::stderr(), "{line}"),
    };
    let overridden = Vec::from_iter(asked.final_overrides().into_keys());
    let Shrunk { text, steps: [before, after], failure, rate, is_interrupted } =
        shrinker.shrink(&case, &overridden, asked.timeout).map_err(halt)?;

    let flags = [("seed", (seed != 0).then_some(seed)), ("pauses", options.pauses)];
    let flags: String = flags
        .into_iter()
        .filter_map(|(name, value)| Some(format!(" with {}", flag(name, value?.to_string()))))
        .collect();
    let (id, version) = (harmless(&case.heading.id), dotted(machine.runtime_version));
    let outcome = format!("{rate} on {} {version}{flags}: {failure}", machine.runtime.title());
    write_output(
        &options.out,
        &format!("# Shrunk from {id}, which has {before} steps.\n# {outcome}\n{text}"),
    )?;
    print(format_args!(
        "{} has {after} of the {before} steps, and {outcome}\n",
        harmless(&options.out.display().to_string())
    ))?;
    Ok(if is_interrupted { Exit::Interrupted } else { Exit::Success })
}
