//! The flags that commands share: which runtime, and which cases.

use std::collections::{BTreeSet, HashSet};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};

use super::earlier;
use super::ending::complain;
use super::selection::SelectionOptions;
use super::simulation::SimulationOptions;
use crate::api::Backend;
use crate::expr::{self, Form, Type};
use crate::limits::SHOWN_FAULTS;
use crate::outcome::{Exit, counted};
use crate::plan::known_list::KnownList;
use crate::plan::{Context, Files, Pose, Problem, Settings, Suite};
use crate::program::{Case, Compiler, Machine, Runtime};
use crate::span::Excerpt;
use crate::{cpu, interrupt, probe, report};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum BackendChoice {
    Auto,
    Hip,
    Cuda,
    Cpu,
}

#[derive(Args)]
#[command(next_help_heading = "Back end")]
pub struct RuntimeOptions {
    /// The back end; auto takes the first of hip, cuda and cpu that has a device
    #[arg(long, value_enum, default_value = "auto")]
    backend: BackendChoice,
    /// The runtime library to open, such as a build of libamdhip64.so
    #[arg(long, value_name = "PATH")]
    library: Option<PathBuf>,
    /// How many devices the cpu back end has
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=64))]
    cpu_devices: u32,
    /// How many lanes a warp has on the cpu back end
    #[arg(long, value_name = "LANES", default_value_t = cpu::DEFAULT_WARP_SIZE, value_parser = warp_size())]
    cpu_warp_size: u32,
    #[command(flatten)]
    simulation: SimulationOptions,
}

fn warp_size() -> impl TypedValueParser<Value = u32> {
    PossibleValuesParser::new(["32", "64"]).try_map(|lanes| lanes.parse::<u32>())
}

impl RuntimeOptions {
    /// The runtimes to try, in order. A library that is named rules out `cpu`, so that it is never silently unused.
    pub fn candidates(&self) -> Result<Vec<Runtime>, Exit> {
        let backends: &[Backend] = match (self.backend, &self.library) {
            (BackendChoice::Auto | BackendChoice::Hip, _) if self.simulation.simulate => &[Backend::Hip],
            _ if self.simulation.simulate => {
                return Err(complain(
                    Exit::Usage,
                    "--simulate is for the hip back end, and --backend names another",
                ));
            }
            (BackendChoice::Auto, None) => &Backend::ALL,
            (BackendChoice::Auto, Some(_)) => &[Backend::Hip, Backend::Cuda],
            (BackendChoice::Hip, _) => &[Backend::Hip],
            (BackendChoice::Cuda, _) => &[Backend::Cuda],
            (BackendChoice::Cpu, None) => &[Backend::Cpu],
            (BackendChoice::Cpu, Some(_)) => {
                return Err(complain(Exit::Usage, "the cpu back end opens no --library"));
            }
        };
        let simulation = self.simulation.simulation().map_err(|fault| complain(Exit::Usage, fault))?;
        let runtime = |&backend| Runtime {
            backend,
            library: self.library.clone(),
            simulation: simulation.clone(),
            skips_binary_kernels: self.simulation.skip_binary_kernels,
            ..self.cpu()
        };
        Ok(backends.iter().map(runtime).collect())
    }

    fn cpu(&self) -> Runtime {
        Runtime::cpu(self.cpu_devices, self.cpu_warp_size)
    }

    /// A machine's runtime, with the library as it was asked for.
    pub fn as_asked(&self, machine: &Machine) -> Runtime {
        Runtime { library: self.library.clone(), ..machine.runtime.clone() }
    }

    pub fn names_a_vendor(&self) -> bool {
        matches!(self.backend, BackendChoice::Hip | BackendChoice::Cuda)
            || self.library.is_some()
            || self.simulation.simulate
    }

    /// For a command that has no other back end.
    pub fn cpu_machine(&self) -> Result<Machine, Exit> {
        if self.names_a_vendor() {
            return Err(complain(Exit::Usage, "this command runs only on the cpu back end"));
        }
        probe::machine(&Runtime { skips_binary_kernels: true, ..self.cpu() })
            .map_err(|cause| complain(Exit::Error, cause))
    }

    pub fn machine(&self) -> Result<Machine, Exit> {
        let mut causes = Vec::new();
        for runtime in self.candidates()? {
            match probe::machine(&runtime) {
                Ok(machine) => return Ok(machine),
                // `auto` must not take the next back end for that.
                Err(_) if let Some(signal) = interrupt::received() => {
                    return Err(complain(
                        Exit::Interrupted,
                        format_args!("interrupted by {signal} before any device was found"),
                    ));
                }
                Err(cause) => causes.push(format!("the {} back end is missing: {cause}", runtime.title())),
            }
        }
        Err(complain(Exit::Error, causes.join("\nerror: ")))
    }
}

#[derive(Args)]
pub struct SuiteOptions {
    /// Scenario files, or folders of them
    #[arg(required_unless_present = "rerun", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Override a param, or pin an axis
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = assignment)]
    overrides: Vec<(String, String)>,
    /// Each case's limit in place of its own, such as 90s or forever
    #[arg(long, value_name = "DURATION", value_parser = time_limit)]
    timeout: Option<Duration>,
    /// Multiply every timeout and stall by this, for a slow machine or a sanitizer
    #[arg(long, value_name = "FACTOR", value_parser = factor)]
    timeout_multiplier: Option<f64>,
    /// The value of `seed`, which `noise` depends on [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// A list of the failures that are expected; may be repeated
    #[arg(long = "known-failures", value_name = "FILE")]
    known_lists: Vec<PathBuf>,
    /// Let data paths lead into this folder, besides the case's scratch folder
    #[arg(long = "allow-path", value_name = "DIR", value_parser = folder)]
    allowed_paths: Vec<PathBuf>,
    #[command(flatten)]
    pub selection: SelectionOptions,
    #[command(flatten)]
    pub runtime: RuntimeOptions,
}

fn assignment(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("write NAME=VALUE")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

/// One value to clap, which would read a `Vec` as many.
#[derive(Clone)]
pub struct Words {
    pub written: String,
    pub split: Vec<String>,
}

pub fn words(command: &str) -> Result<Words, &'static str> {
    crate::os::split_command(command)
        .filter(|words| !words.is_empty())
        .map(|split| Words { written: command.to_owned(), split })
        .ok_or("this is empty, or has a quote that is not closed")
}

pub fn factor(text: &str) -> Result<f64, &'static str> {
    let factor = text.parse().ok().filter(|&factor: &f64| factor > 0.0 && factor.is_finite());
    factor.ok_or("write a number above 0, such as 2.5")
}

/// A folder that exists, with its links resolved.
pub fn folder(text: &str) -> Result<PathBuf, String> {
    let path = dunce::canonicalize(text).map_err(|error| error.to_string())?;
    if path.is_dir() { Ok(path) } else { Err("it is not a folder".to_owned()) }
}

pub fn time_limit(text: &str) -> Result<Duration, String> {
    match expr::parse(Excerpt::derived(text, Default::default())).map(|syntax| syntax.form) {
        Ok(Form::Literal(Type::Duration, nanoseconds @ 1..)) => Ok(Duration::from_nanos(nanoseconds)),
        _ => Err("write a duration with its unit, such as 90s, 500ms or 10min; or forever".to_owned()),
    }
}

impl SuiteOptions {
    /// The files that the command line names to be read, apart from a report.
    pub fn input_files(&self) -> impl Iterator<Item = &Path> {
        self.paths.iter().chain(&self.known_lists).chain(&self.runtime.library).map(PathBuf::as_path)
    }

    pub fn settings(&self, machine: &Machine) -> Result<Settings, Exit> {
        let mut settings = Settings {
            overrides: self.overrides.clone(),
            timeout: self.timeout,
            timeout_multiplier: self.timeout_multiplier,
            seed: self.seed.unwrap_or_default(),
            allowed_paths: self.allowed_paths.clone(),
            pose: Pose::Never,
            is_debugged: false,
            selection: self.selection.selection(),
            known_lists: read_known_lists(&self.known_lists)?,
        };
        if let Some(report) = &self.selection.rerun {
            earlier::adopt(report, &machine.runtime, self.seed.is_some(), &mut settings)
                .map_err(|fault| complain(Exit::Usage, fault))?;
        }
        Ok(settings)
    }

    /// Reads and checks the files. With any fault, it prints them all and nothing may run.
    pub fn suite<'a>(
        &self,
        machine: &'a Machine,
        compiler: &'a dyn Compiler,
        settings: &'a Settings,
    ) -> Result<Suite<'a>, Exit> {
        start_planners()?;
        let failures = settings.selection.earlier_failures.as_ref();
        let paths = match failures.filter(|_| self.paths.is_empty()) {
            Some(failures) => BTreeSet::from_iter(failures.values()).into_iter().map(PathBuf::from).collect(),
            None => self.paths.clone(),
        };
        let checked =
            rayon::scope(|_| Files::read(&paths, settings).check(Context { machine, compiler, settings }));
        let suite = checked.map_err(|problems| show_problems(&problems))?;
        // An empty shard is fine, and so is a report with nothing to rerun.
        let is_empty =
            if settings.selection.shard.is_some() { suite.selected == 0 } else { suite.headings.is_empty() };
        if is_empty && failures.is_none_or(|failures| !failures.is_empty()) {
            show_warnings(&suite);
            return Err(complain(Exit::Usage, why_empty(&suite, settings)));
        }
        Ok(suite)
    }
}

pub fn start_planners() -> Result<(), Exit> {
    // Planning recurses as deep as steps and expressions may nest.
    const PLANNER_STACK: usize = 64 << 20;
    let planners = rayon::ThreadPoolBuilder::new().stack_size(PLANNER_STACK).build_global();
    planners.map_err(|error| complain(Exit::Error, format_args!("cannot start threads: {error}")))
}

pub fn read_known_lists(paths: &[PathBuf]) -> Result<Vec<KnownList>, Exit> {
    paths
        .iter()
        .map(|path| KnownList::read(path))
        .collect::<Result<_, _>>()
        .map_err(|faults| show_problems(&faults))
}

/// For a command that turns one case into the file `out`. Cases that `requires` skips give way to one that runs.
pub fn only_case(suite: &Suite, out: &Path) -> Result<Case, Exit> {
    let plan = |index| suite.case(index).map_err(|cause| complain(Exit::Usage, cause));
    let mut runnable =
        (0..suite.headings.len()).map(plan).filter(|case| !matches!(case, Ok(Case { unmet: Some(_), .. })));
    let case = match (runnable.next().transpose()?, runnable.next()) {
        (Some(case), None) => case,
        (None, _) if !suite.headings.is_empty() => plan(0)?,
        (first, _) => return Err(refuse_several_cases("this", suite, first.map(|case| case.heading.id))),
    };
    if case.sources.paths().any(|path| report::is_same_file(path, out)) {
        return Err(complain(Exit::Usage, "--out would replace the scenario itself"));
    }
    Ok(case)
}

pub fn refuse_several_cases(taker: &str, suite: &Suite, example: Option<String>) -> Exit {
    let example = example.map(|id| format!("; pick one, as with {}", super::rerun_line::flag("id", id)));
    let (count, example) = (suite.headings.len(), example.unwrap_or_default());
    complain(Exit::Usage, format_args!("{taker} takes one case, and {count} are selected{example}"))
}

/// Those that belong to no case, for a command whose output has no place for them.
pub fn show_warnings(suite: &Suite) {
    let _ = write!(std::io::stderr(), "{}", report::warning_lines(&suite.warnings.iter().cloned().collect()));
}

fn why_empty(suite: &Suite, settings: &Settings) -> &'static str {
    match (settings.selection.is_everything(), suite.selected) {
        (true, _) => "there is no case in these paths",
        (false, 0) => "no case in these paths is selected",
        (false, _) => "`exclude` drops every case that is selected",
    }
}

pub fn show_problems(problems: &[Problem]) -> Exit {
    // A fault in a shared file is found through each file that uses it.
    let mut seen = HashSet::new();
    let problems = Vec::from_iter(problems.iter().filter(|problem| seen.insert(problem.identity())));
    for problem in problems.iter().take(SHOWN_FAULTS) {
        let _ = writeln!(std::io::stderr(), "{}", problem.render(console::colors_enabled_stderr()));
    }
    let cut = if problems.len() > SHOWN_FAULTS {
        format!(", of which the first {SHOWN_FAULTS} are shown")
    } else {
        String::new()
    };
    complain(Exit::Usage, format_args!("{}{cut}", counted(problems.len(), "fault")))
}
