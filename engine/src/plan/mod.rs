//! Files, params and a matrix to a [`Case`] per combination.
//!
//! The machine's facts arrive as a value, so planning opens no runtime and runs nothing.

mod assemble;
mod case;
mod discover;
pub mod keys;
mod matrix;
mod names;
mod scenario;

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::time::Duration;

use rayon::prelude::*;

use crate::limits;
use crate::outcome::CaseHeading;
use crate::program::{Case, Compiler, Machine};
use crate::span::{Diagnostic, Sources};
pub use discover::is_yaml;
use scenario::Scenario;

/// What the command line changes about every case.
#[derive(Debug, Default)]
pub struct Settings {
    /// `--set`: a param's or an axis's name, and its value as written.
    pub overrides: Vec<(String, String)>,
    pub timeout: Option<Duration>,
    pub seed: u64,
    /// `--allow-path`, with links resolved.
    pub allowed_paths: Vec<PathBuf>,
}

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub machine: &'a Machine,
    pub compiler: &'a dyn Compiler,
    pub settings: &'a Settings,
}

/// Why nothing can run.
#[derive(Debug)]
pub enum Problem {
    /// It has no line to point at.
    General(String),
    InFile(std::sync::Arc<Sources>, Diagnostic),
}

impl Problem {
    pub fn render(&self, color: bool) -> String {
        match self {
            Self::General(message) => format!("  × {message}\n"),
            Self::InFile(sources, diagnostic) => diagnostic.render(sources, color),
        }
    }
}

/// Scenario files that have been read. What is in them is checked only against a machine.
pub struct Files {
    scenarios: Vec<Scenario>,
    problems: Vec<Problem>,
}

impl Files {
    /// Reads files, and the scenarios in folders.
    pub fn read(paths: &[PathBuf], settings: &Settings) -> Self {
        let (paths, mut problems) = discover::scenario_files(paths);
        let loaded: Vec<_> = paths.par_iter().map(|path| Scenario::load(path, settings)).collect();
        let mut scenarios = Vec::new();
        for (scenario, faults) in loaded {
            scenarios.extend(scenario);
            problems.extend(faults);
        }
        if problems.is_empty() {
            problems
                .extend(settings.overrides.iter().filter_map(|(name, _)| unknown_override(name, &scenarios)));
        }
        if scenarios.iter().map(|scenario| scenario.matrix.combinations()).sum::<u64>() > limits::CASES {
            problems.push(Problem::General(format!(
                "together, these files are over the limit of {} cases",
                limits::CASES
            )));
            scenarios.clear();
        }
        Self { scenarios, problems }
    }

    /// Plans every case once, to find every fault before anything runs.
    pub fn check(self, context: Context<'_>) -> Result<Suite<'_>, Vec<Problem>> {
        let Self { scenarios, mut problems } = self;
        let checked: Vec<_> = scenarios.par_iter().map(|scenario| check_cases(scenario, context)).collect();
        let (mut headings, mut origins) = (Vec::new(), Vec::new());
        for (index, (cases, faults)) in checked.into_iter().enumerate() {
            problems.extend(faults.into_iter().map(|fault| scenarios[index].problem(fault)));
            for (combination, heading) in cases {
                headings.push(heading);
                origins.push((index, combination));
            }
        }
        problems.extend(repeated_ids(&headings));
        if problems.is_empty() { Ok(Suite { scenarios, headings, origins, context }) } else { Err(problems) }
    }
}

fn unknown_override(name: &str, scenarios: &[Scenario]) -> Option<Problem> {
    let settable = || scenarios.iter().flat_map(Scenario::settable_names);
    if settable().any(|known| known == name) {
        return None;
    }
    let hint = crate::span::nearest(name, settable()).map(|near| format!("; did you mean `{near}`?"));
    Some(Problem::General(format!(
        "--set {name}: no file has such a param or axis{}",
        hint.unwrap_or_default()
    )))
}

/// The headings of a file's cases, each with its combination, and the faults found in any of them.
fn check_cases(scenario: &Scenario, context: Context) -> (Vec<(u64, CaseHeading)>, BTreeSet<Diagnostic>) {
    // A fault is usually in every case, so a large matrix stops at the first batch that has one.
    const BATCH: u64 = 256;
    let (mut cases, mut faults) = (Vec::new(), BTreeSet::from_iter(scenario.faults.iter().cloned()));
    let total = scenario.matrix.combinations();
    for first in (0..total).step_by(BATCH as usize) {
        let plan = |combination| {
            case::plan(scenario, combination, context).map(|case| Some((combination, case?.heading)))
        };
        for planned in (first..total.min(first + BATCH)).into_par_iter().map(plan).collect::<Vec<_>>() {
            match planned {
                Ok(case) => cases.extend(case),
                Err(refusal) => faults.extend(refusal.0),
            }
        }
        if !faults.is_empty() {
            break;
        }
    }
    (cases, faults)
}

fn repeated_ids(headings: &[CaseHeading]) -> Vec<Problem> {
    let (mut first_files, mut reported) = (HashMap::new(), BTreeSet::new());
    let repeated = headings.iter().filter_map(|CaseHeading { id, file, .. }| {
        let first = first_files.insert(id, file).filter(|&first| reported.insert((first, file)))?;
        Some(Problem::General(format!(
            "{first} and {file} both have a case `{id}`; give one of them another `name`"
        )))
    });
    repeated.collect()
}

/// Cases that are known to be valid.
pub struct Suite<'a> {
    scenarios: Vec<Scenario>,
    pub headings: Vec<CaseHeading>,
    /// For each heading, its scenario and its combination.
    origins: Vec<(usize, u64)>,
    context: Context<'a>,
}

impl Suite<'_> {
    pub fn file_count(&self) -> usize {
        self.scenarios.len()
    }

    /// Plans a case again. That fails only if a file that it reads has changed since the check.
    pub fn case(&self, index: usize) -> Result<Case, String> {
        let (scenario, combination) = self.origins[index];
        let scenario = &self.scenarios[scenario];
        // On a planner's thread, for its deep stack.
        match rayon::scope(|_| case::plan(scenario, combination, self.context)) {
            Ok(case) => Ok(case.expect("it was not excluded before")),
            Err(refusal) => {
                let located = |fault: &Diagnostic| {
                    format!("{}: {}", scenario.sources.location(fault.span), fault.message)
                };
                Err(refusal.0.iter().map(located).collect::<Vec<_>>().join("; "))
            }
        }
    }
}
