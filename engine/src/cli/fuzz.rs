//! The `fuzz` command.

use std::cell::Cell;
use std::io::Write;
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Args;
use clap::builder::PossibleValuesParser;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::controls::Controls;
use super::ending::{Ended, check_output, complain, halt, print, write_output};
use super::options::{RuntimeOptions, factor, read_known_lists, show_problems, start_planners, time_limit};
use super::reports::report_path;
use super::selection::shard;
use crate::api::{Backend, Family, dotted};
use crate::fuzz::report::{Campaign, FuzzReport};
use crate::fuzz::{Folder, Fuzzer, Harmless, News, Order, State, Triage, page, summary};
use crate::outcome::{Exit, Shard};
use crate::plan::Settings;
use crate::probe::Kernels;
use crate::program::Machine;
use crate::report::{self, harmless};
use crate::trials::Halt;

/// Without a terminal, the totals are printed this often.
const SECONDS_BETWEEN_LINES: f64 = 30.0;

#[derive(Args)]
pub struct FuzzOptions {
    /// The folder for the findings; a second run with the same folder goes on from the first
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Stop after this long [default: run until Ctrl-C]
    #[arg(long = "for", value_name = "DURATION", value_parser = time_limit)]
    time: Option<Duration>,
    /// Write this many programs, and shrink what they show
    #[arg(long, value_name = "N")]
    programs: Option<NonZeroU64>,
    /// Decides the programs [default: that of the folder's latest run, or 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Only the functions of these families, and those that they need
    #[arg(long, value_name = "FAMILY,…", value_delimiter = ',', hide_possible_values = true,
          value_parser = PossibleValuesParser::new(Family::ALL.iter().map(|family| family.name)))]
    only: Vec<String>,
    /// The control, whose answers count as right: cpu, or another build of the runtime
    #[arg(long, value_name = "cpu|LIBRARY", default_value = "cpu")]
    against: PathBuf,
    /// A list of more differences that are no finding; may be repeated
    #[arg(long, value_name = "FILE")]
    harmless: Vec<PathBuf>,
    /// A list of the findings that are known, by their names; may be repeated
    #[arg(long = "known-failures", value_name = "FILE")]
    known_lists: Vec<PathBuf>,
    /// How many processes run at once [default: one for each real GPU, or else for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Only share K of N of the seed's programs; auto takes both from a Slurm job array
    #[arg(long, value_name = "K/N", value_parser = shard)]
    shard: Option<Shard>,
    /// The most programs that one process runs
    #[arg(long, value_name = "N")]
    programs_per_process: Option<NonZeroUsize>,
    /// Multiply every time limit by this, for a slow machine or a sanitizer
    #[arg(long, value_name = "FACTOR", value_parser = factor)]
    timeout_multiplier: Option<f64>,
    /// Also write every program to this folder, as a scenario that expects what the control gave,
    /// and the programs of each process that went wrong
    #[arg(long, value_name = "DIR")]
    keep_programs: Option<PathBuf>,
    /// Write a JSON report
    #[arg(long, value_name = "FILE", value_parser = report_path)]
    json: Option<PathBuf>,
    /// Write a self-contained HTML page, with plots of coverage and findings over time
    #[arg(long, value_name = "FILE", value_parser = report_path)]
    html: Option<PathBuf>,
    #[command(flatten)]
    runtime: RuntimeOptions,
}

pub fn fuzz(options: &FuzzOptions) -> Ended {
    let known = read_known_lists(&options.known_lists)?;
    let wanted =
        report::Options { json: options.json.clone(), html: options.html.clone(), ..Default::default() };
    wanted.check_distinct().map_err(|fault| complain(Exit::Usage, fault))?;
    [&wanted.json, &wanted.html].into_iter().flatten().try_for_each(|path| check_output(path))?;
    let machine = options.runtime.machine()?;
    start_planners()?;
    let asked = Settings { timeout_multiplier: options.timeout_multiplier, ..Settings::default() };
    let (controls, compiler) = (Controls::open(&options.against, &machine, &asked)?, Kernels::new(&machine));
    let order = Order {
        time: options.time,
        programs: options.programs.map(NonZeroU64::get),
        families: options.only.clone(),
        programs_per_process: options.programs_per_process.map(NonZeroUsize::get),
        harmless: Harmless::read(&options.harmless, &machine, controls.machine())
            .map_err(|faults| show_problems(&faults))?,
        folder: Folder::new(&options.out),
        keep: options.keep_programs.as_deref().map(Folder::new),
    };
    let titles = [&machine, controls.machine()].map(title);
    let mut state = resume(options, &order.folder, &titles)?;
    let (known_before, campaign) = (state.failures(), &state.campaign);
    print(format_args!(
        "Fuzzing {} against {}, with seed {}\n",
        campaign.runtime, campaign.control, campaign.seed
    ))?;

    let deadline = options.time.map(|time| Instant::now() + time);
    let labs = controls.beside(&machine, &compiler);
    let (lab, others) = labs.all(Path::new("programs.yaml"), None, options.jobs, deadline);
    let (triage, progress) = (Triage { lab, others, known: &known, titles }, Progress::new());
    let tell = |news: News| progress.show(news);
    let outcome = Fuzzer::new(&order, triage, &mut state, &tell).and_then(|mut fuzzer| fuzzer.run());
    drop(progress);

    let (report, has_news) = (state.report(), state.failures() > known_before);
    let exit = match outcome {
        Err(fault @ Halt(Exit::Usage, _)) => return Err(halt(fault)),
        Err(Halt(Exit::Interrupted, _)) => Ok(Exit::Interrupted),
        Err(fault) => Err(fault),
        Ok(()) => Ok(if has_news { Exit::Failure } else { Exit::Success }),
    };
    publish(&report, Some(&options.out), &wanted)?;
    exit.map_err(halt)
}

fn publish(report: &FuzzReport, folder: Option<&Path>, wanted: &report::Options) -> Ended {
    wanted.json.iter().try_for_each(|path| write_output(path, &report.json()))?;
    wanted.html.iter().try_for_each(|path| write_output(path, &page::html(report)))?;
    print(summary::of_report(report, folder))
}

/// Nothing if the path is neither a folder nor a report of `fuzz`.
pub fn read(path: &Path) -> Option<Result<FuzzReport, String>> {
    if !path.is_dir() {
        return FuzzReport::read(path);
    }
    let state = Folder::new(path)
        .read()
        .and_then(|state| state.ok_or_else(|| format!("{} is not a folder of `fuzz`", path.display())));
    Some(state.map(|state| state.report()))
}

/// What `merge` does with findings.
pub fn merge(reports: Vec<FuzzReport>, out: Option<&Path>, wanted: &report::Options) -> Ended {
    if wanted.junit.is_some() || wanted.github.is_some() {
        return Err(complain(
            Exit::Usage,
            "findings have only --json and --html reports; `run` on their folder gives the others",
        ));
    }
    let report = FuzzReport::join(reports);
    if let Some(path) = out {
        if std::fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_some()) {
            return Err(complain(
                Exit::Usage,
                format_args!("{} is not empty; name a new folder after --out", path.display()),
            ));
        }
        report.findings.iter().try_for_each(|finding| Folder::new(path).add(finding)).map_err(halt)?;
    }
    publish(&report, out, wanted)?;
    Ok(if report.findings.iter().any(|it| it.known_reason.is_none()) { Exit::Failure } else { Exit::Success })
}

fn title(machine: &Machine) -> String {
    match machine.runtime.backend {
        Backend::Cpu => machine.runtime.title(),
        _ => format!("{} {}", machine.runtime.title(), dotted(machine.runtime_version)),
    }
}

/// What a folder has learnt of one runtime would mislead on another.
fn resume(options: &FuzzOptions, folder: &Folder, [runtime, control]: &[String; 2]) -> Result<State, Exit> {
    let new = || Campaign {
        runtime: runtime.clone(),
        control: control.clone(),
        shard: options.shard,
        ..Campaign::default()
    };
    let mut state =
        folder.read().map_err(|fault| complain(Exit::Usage, fault))?.unwrap_or_else(|| State::new(new()));
    let [old, wanted] = [&state.campaign, &new()].map(summary::of_campaign);
    if old != wanted {
        let message = format!(
            "{} is for {old}, and this run is for {wanted}; name another folder",
            options.out.display()
        );
        return Err(complain(Exit::Usage, harmless(&message)));
    }
    state.campaign.seed = options.seed.unwrap_or(state.campaign.seed);
    env!("CARGO_PKG_VERSION").clone_into(&mut state.campaign.runner_version);
    Ok(state)
}

/// One line that is rewritten on a terminal, and a line now and then elsewhere.
struct Progress {
    line: ProgressBar,
    printed_at: Cell<Option<f64>>,
}

impl Progress {
    fn new() -> Self {
        let style = ProgressStyle::with_template("{spinner:.cyan} {elapsed:.dim}  {prefix}  {wide_msg:.dim}");
        let line = ProgressBar::new_spinner().with_style(style.expect("the template is valid"));
        line.enable_steady_tick(Duration::from_millis(100));
        Self { line: line.with_finish(ProgressFinish::AndClear), printed_at: Cell::new(None) }
    }

    fn show(&self, news: News) {
        let say = |text: String| self.line.suspend(|| _ = writeln!(std::io::stderr(), "{text}"));
        match news {
            News::Totals(totals) => {
                self.line.set_prefix(summary::of_totals(totals));
                self.line.set_message("");
                let since = *self.printed_at.get().get_or_insert(totals.seconds);
                let is_due = self.line.is_hidden() && totals.seconds >= since + SECONDS_BETWEEN_LINES;
                self.printed_at.set(Some(if is_due { totals.seconds } else { since }));
                if is_due {
                    say(format!("{:.0}s: {}", totals.seconds, summary::of_totals(totals)));
                }
            }
            News::Shrinking(name) => self.line.set_message(format!("shrinking {}", harmless(name))),
            News::Found(finding) => say(format!("found {}", harmless(&finding.name))),
        }
    }
}
