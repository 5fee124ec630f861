//! The `run` command.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use super::debug::DebugOptions;
use super::ending::{Ended, complain, conclude};
use super::options::{SuiteOptions, Words, folder, words};
use super::reports::{ReportOptions, refuse_replacing, report_path};
use super::rerun_line::{RerunLine, flag};
use crate::outcome::{Exit, Invocation, Request};
use crate::plan::Settings;
use crate::{probe, report, supervisor};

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
    /// Try a case that fails, crashes or hangs up to N more times; if it then passes, it is flaky
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u32).range(..=100))]
    retries: u32,
    /// Pause between steps, as `explore` did with this seed
    #[arg(long, value_name = "SEED")]
    pauses: Option<u64>,
    /// Start no more cases once one has gone wrong
    #[arg(long)]
    fail_fast: bool,
    /// Exit with 1 if a case is skipped
    #[arg(long)]
    fail_on_skip: bool,
    /// Exit with 1 if there is a warning
    #[arg(long)]
    strict: bool,
    /// What reports call this platform [default: its back end, version, architecture and OS]
    #[arg(long, value_name = "TEXT", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    label: Option<String>,
    /// Keep what each step gave in the JSON report, for `compare`
    #[arg(long, help_heading = "Reports")]
    observe: bool,
    /// Write a timeline of threads, calls and ranges, which Perfetto opens
    #[arg(long, value_name = "FILE", help_heading = "Reports", value_parser = report_path)]
    trace: Option<PathBuf>,
    #[command(flatten)]
    suite: SuiteOptions,
    #[command(flatten)]
    reports: ReportOptions,
    #[command(flatten)]
    pub debugging: DebugOptions,
}

impl RunOptions {
    /// Those of its own flags that can change how a case ends.
    fn rerun_flags(&self) -> Vec<String> {
        let wrapper = self.wrap.iter().map(|wrap| &wrap.written);
        let scratch = self.scratch.iter().map(|folder| flag("scratch", folder));
        let fail_on_skip = self.fail_on_skip.then(|| "--fail-on-skip".to_owned());
        scratch
            .chain(wrapper.map(|command| flag("wrap", command)))
            .chain(fail_on_skip)
            .chain(self.observe.then(|| "--observe".to_owned()))
            .chain(self.pauses.map(|seed| flag("pauses", seed.to_string())))
            .collect()
    }
}

pub fn run(options: &RunOptions) -> Ended {
    let is_debugged = options.debugging.debug;
    let reports = report::Options {
        live: options.live,
        is_debugged,
        trace: options.trace.clone(),
        ..options.reports.wanted()
    };
    reports.check_distinct().map_err(|fault| complain(Exit::Usage, fault))?;
    let earlier = options.suite.selection.rerun.as_deref();
    // A new JSON report may take the place of the one that it reruns.
    let rerun_input = earlier.filter(|&path| reports.writer_of(path) != Some("--json"));
    refuse_replacing(&reports, options.suite.input_files().chain(rerun_input), "is an input")?;
    reports.remove_earlier(earlier);
    let machine = options.suite.runtime.machine()?;
    let settings = Settings { is_debugged, ..options.suite.settings(&machine)? };
    let kernels = probe::Kernels::new(&machine);
    let suite = options.suite.suite(&machine, &kernels, &settings)?;
    let debugger = options.debugging.debugger(&suite, &machine.runtime)?;
    let runtime = options.suite.runtime.as_asked(&machine);
    let rerun_line = RerunLine { settings: &settings, runtime, flags: options.rerun_flags() };
    let run = supervisor::Run {
        headings: &suite.headings,
        plan: &|case| Ok(suite.case(case)?.with_pauses(options.pauses).observed_if(options.observe)),
        machine: &machine,
        compiler: &kernels,
        seed: settings.seed,
        jobs: options.jobs,
        scratch: options.scratch.clone().unwrap_or_else(std::env::temp_dir),
        wrapper: options.wrap.as_ref().map_or(&[], |wrap| &wrap.split),
        debugger: debugger.as_ref(),
        live: options.live,
        traced: options.trace.is_some(),
        policy: supervisor::Policy {
            retries: options.retries,
            fail_fast: options.fail_fast,
            fail_on_skip: options.fail_on_skip,
            rerun_line: Some(&|result| rerun_line.of(result)),
            stacks: supervisor::Stacks::Both,
            ..supervisor::Policy::default()
        },
    };
    let request = Request {
        label: options.label.clone(),
        suite: suite.fingerprint.clone(),
        shard: settings.selection.shard,
        set: settings.final_overrides(),
        timeout_multiplier: settings.timeout_multiplier,
        fail_fast: options.fail_fast,
        observed: options.observe,
        known_failure_lists: suite.known_failure_lists.clone(),
    };
    let sources = if request.observed { suite.sources() } else { Default::default() };
    let invocation = Invocation { request, sources, warnings: suite.warnings.clone(), ..run.invocation() };
    let summary =
        report::during(&reports, &invocation, &suite.headings, |events| supervisor::run(&run, events));
    Ok(conclude(&summary, options.fail_on_skip, options.strict))
}
