//! Flags, commands and exit codes.

mod compare;
mod controls;
mod debug;
mod devices;
mod earlier;
mod ending;
mod explore;
mod export;
mod fuzz;
mod inspect;
mod manual;
mod merge;
mod options;
mod races;
mod record;
mod reports;
mod rerun_line;
mod run;
mod selection;
mod shell;
mod shrink;
mod simulation;
mod starting;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::interrupt::{self, Stop};
use crate::outcome::Exit;
use crate::{probe, worker};
use ending::{complain, print};
use options::{RuntimeOptions, SuiteOptions};

/// Runs YAML test scenarios on AMD HIP, NVIDIA CUDA or an embedded cpu device.
#[derive(Parser)]
#[command(
    name = "scenario-runner",
    bin_name = "scenario-runner",
    version,
    max_term_width = 110,
    disable_help_subcommand = true
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Write a first scenario, and the schema that gives an editor completion
    Init(starting::InitOptions),
    /// List the scenarios that come with the runner, or write them out
    Examples(starting::ExamplesOptions),
    /// Run scenarios, each case in a fresh process
    Run(Box<run::RunOptions>),
    /// Check scenarios and compile their own kernels, without running them
    Check(inspect::CheckOptions),
    /// Print the id of each case, or a job matrix
    List(inspect::ListOptions),
    /// Print every call that each case makes
    Explain(SuiteOptions),
    /// Find unordered accesses, uses after free and deadlocks, by running on cpu
    Races(races::RacesOptions),
    /// Run each case many times, with seeded pauses between its steps
    Explore(explore::ExploreOptions),
    /// Make a failing case as small as it can be while it fails in the same way
    Shrink(shrink::ShrinkOptions),
    /// Write programs, compare a runtime with a control on them, and shrink each bug that shows
    Fuzz(Box<fuzz::FuzzOptions>),
    /// Run an application, and write its calls of HIP or CUDA as a scenario
    Record(Box<record::RecordOptions>),
    /// Write the calls in a log of HIP as a scenario
    Import(record::ImportOptions),
    /// Write one case as a C++ program that stands alone
    Export(export::ExportOptions),
    /// Join the reports of shards and machines into one
    Merge(merge::MergeOptions),
    /// Show what changed between two JSON reports
    Compare(compare::CompareOptions),
    /// Show each back end's devices, or why it is missing
    Devices(RuntimeOptions),
    /// List the runtime's functions that a step may call, and where each has run
    Functions(manual::FunctionsOptions),
    /// Print a JSON Schema, or a page of the reference
    Schema(manual::SchemaOptions),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Explain a command, an op such as launch, a key such as threads, or a function such as hipMemcpyAsync
    Help { name: Option<String> },
}

/// The whole program.
pub fn main() -> ExitCode {
    let arguments: Vec<OsString> = std::env::args_os().collect();
    // The processes that the runner starts from its own binary.
    match arguments.get(1).and_then(|first| first.to_str()) {
        Some("__worker") => worker::main(&arguments[2..]),
        Some("__threads") => return worker::show_threads(&arguments[2..]),
        Some("__helper") => return probe::helper_main(&arguments[2..]),
        Some("__author") => return crate::fuzz::author_main(),
        Some("__keeper") => return crate::os::keeper_main(),
        _ => {}
    }
    let command = Arguments::parse_from(arguments).command;
    let stop = match &command {
        Command::Run(options) if options.debugging.debug => Stop::UnlessCtrlC,
        Command::Run(_)
        | Command::Explore(_)
        | Command::Shrink(_)
        | Command::Fuzz(_)
        | Command::Record(_) => Stop::InGoodOrder,
        _ => Stop::AtOnce,
    };
    if let Err(error) = interrupt::listen(stop) {
        return complain(Exit::Error, format_args!("cannot start threads: {error}")).into();
    }
    match execute(command) {
        // Whatever else went wrong may have come from the signal.
        Err(_) if interrupt::received().is_some() => Exit::Interrupted.into(),
        Ok(code) => code,
        Err(exit) => exit.into(),
    }
}

fn execute(command: Command) -> Result<ExitCode, Exit> {
    match command {
        Command::Init(options) => starting::init(&options),
        Command::Examples(options) => starting::examples(&options),
        Command::Help { name } => manual::help(&Arguments::command(), name.as_deref()),
        Command::Run(options) => run::run(&options),
        Command::Check(options) => inspect::check(&options),
        Command::List(options) => inspect::list(&options),
        Command::Explain(options) => inspect::explain(&options),
        Command::Races(options) => races::races(&options),
        Command::Explore(options) => explore::explore(&options),
        Command::Shrink(options) => shrink::shrink(&options),
        Command::Fuzz(options) => fuzz::fuzz(&options),
        Command::Record(options) => return record::record(&options),
        Command::Import(options) => record::import(&options),
        Command::Export(options) => export::export(&options),
        Command::Merge(options) => merge::merge(&options),
        Command::Compare(options) => compare::compare(&options),
        Command::Devices(options) => devices::show(&options),
        Command::Functions(options) => manual::functions(&options),
        Command::Schema(options) => manual::schema(&options),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "scenario-runner", &mut script);
            print(String::from_utf8_lossy(&script))
        }
    }
    .map(ExitCode::from)
}
