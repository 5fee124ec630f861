//! The commands that plan cases and run none: `check`, `list` and `explain`.

use std::sync::{Arc, OnceLock};

use clap::{Args, ValueEnum};
use serde_json::json;

use super::ending::{Ended, complain, print, refuse_warnings};
use super::options::{SuiteOptions, show_warnings};
use crate::outcome::{Exit, Shard, counted};
use crate::plan::Suite;
use crate::probe::Kernels;
use crate::program::{BuildError, Built, Compiler, Image, Machine, NoCompiler};
use crate::{explain, report};

/// The most jobs that GitHub Actions makes from a matrix.
const GITHUB_JOBS: u32 = 256;

/// Remembers that it could not compile, which planning alone lets pass.
pub struct Witness<C> {
    pub compiler: C,
    pub unavailable: OnceLock<String>,
}

impl<C: Compiler> Compiler for Witness<C> {
    fn build(&self, image: &Image) -> Result<Arc<Built>, BuildError> {
        self.compiler.build(image).inspect_err(|error| {
            if let BuildError::Unavailable(cause) = error {
                self.unavailable.get_or_init(|| cause.clone());
            }
        })
    }
}

/// Calls `show` once every case has been checked in full, its own kernels included.
fn with_checked(options: &SuiteOptions, show: impl FnOnce(&Suite, &Machine) -> Ended) -> Ended {
    let machine = options.runtime.machine()?;
    let settings = options.settings(&machine)?;
    let compiler = Witness { compiler: Kernels::new(&machine), unavailable: OnceLock::new() };
    let suite = options.suite(&machine, &compiler, &settings)?;
    match compiler.unavailable.get() {
        Some(cause) => Err(complain(Exit::Error, cause)),
        None => show(&suite, &machine),
    }
}

#[derive(Args)]
pub struct CheckOptions {
    /// Exit with 1 if there is a warning
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    suite: SuiteOptions,
}

pub fn check(options: &CheckOptions) -> Ended {
    with_checked(&options.suite, |suite, machine| {
        let (cases, files) = (counted(suite.headings.len(), "case"), counted(suite.file_count(), "file"));
        let warnings = suite.warnings.iter().chain(&suite.case_warnings).cloned().collect();
        let warnings =
            report::warning_lines(&warnings) + &report::unmatched_entries(&suite.known_failure_lists);
        print(format_args!("{warnings}{cases} in {files}: valid for {}\n", machine.runtime.backend))?;
        Ok(if options.strict && !warnings.is_empty() { refuse_warnings() } else { Exit::Success })
    })
}

pub fn explain(options: &SuiteOptions) -> Ended {
    with_checked(options, |suite, _| {
        show_warnings(suite);
        for index in 0..suite.headings.len() {
            let case = suite.case(index).map_err(|cause| complain(Exit::Usage, cause))?;
            print(format_args!("{}{}", if index == 0 { "" } else { "\n" }, explain::explain(&case)))?;
        }
        Ok(Exit::Success)
    })
}

#[derive(Args)]
pub struct ListOptions {
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: ListFormat,
    /// The most jobs in a matrix; there are never more than cases [default: 256]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=GITHUB_JOBS.into()))]
    shards: Option<u32>,
    #[command(flatten)]
    suite: SuiteOptions,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum ListFormat {
    /// An id a line
    #[default]
    Ids,
    /// A job matrix for GitHub Actions, with a job for each shard
    Github,
}

pub fn list(ListOptions { format, shards, suite: options }: &ListOptions) -> Ended {
    match (format, shards, options.selection.shard) {
        (ListFormat::Ids, Some(_), _) => {
            return Err(complain(Exit::Usage, "--shards is for --format github"));
        }
        (ListFormat::Github, _, Some(_)) => {
            return Err(complain(
                Exit::Usage,
                "a job matrix has every shard; give their number with --shards",
            ));
        }
        _ => {}
    }
    let machine = options.runtime.machine()?;
    let settings = options.settings(&machine)?;
    let suite = options.suite(&machine, &NoCompiler, &settings)?;
    show_warnings(&suite);
    match format {
        ListFormat::Ids => {
            print(suite.headings.iter().map(|case| format!("{}\n", case.id)).collect::<String>())
        }
        // GitHub refuses a matrix without jobs.
        ListFormat::Github => {
            print(job_matrix(shards.unwrap_or(GITHUB_JOBS).min(suite.selected.max(1) as u32)))
        }
    }
}

/// One line, as a step's output has to be. `name` suits a file or an artifact, which `shard`'s slash does not.
fn job_matrix(count: u32) -> String {
    let job =
        |index| json!({"shard": Shard { index, count }.to_string(), "name": format!("{index}-of-{count}")});
    format!("{}\n", json!({"include": (1..=count).map(job).collect::<Vec<_>>()}))
}
