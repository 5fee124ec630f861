//! Files, params and a matrix to a [`Case`] per combination.
//!
//! The machine's facts arrive as a value, so planning opens no runtime and runs nothing.

mod assemble;
mod case;
mod discover;
pub mod keys;
pub mod known_list;
mod matrix;
mod names;
mod pattern;
mod scenario;
mod select;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rayon::prelude::*;

use crate::expr::FOREVER;
use crate::limits;
use crate::outcome::{CaseHeading, KnownFailureList};
use crate::program::{Case, Compiler, Machine};
use crate::span::{Diagnostic, Sources};
pub use discover::is_yaml;
use known_list::KnownList;
use scenario::Scenario;
use select::Candidate;
pub use select::Selection;

/// What the command line changes about every case.
#[derive(Debug, Default)]
pub struct Settings {
    /// `--set`: a param's or an axis's name, and its value as written.
    pub overrides: Vec<(String, String)>,
    pub timeout: Option<Duration>,
    pub timeout_multiplier: Option<f64>,
    pub seed: u64,
    /// `--allow-path`, with links resolved.
    pub allowed_paths: Vec<PathBuf>,
    pub selection: Selection,
    pub known_lists: Vec<KnownList>,
}

impl Settings {
    /// The last value given for each name.
    pub fn final_overrides(&self) -> BTreeMap<String, String> {
        self.overrides.iter().cloned().collect()
    }

    /// A `timeout` or a `stall` with the multiplier applied. `None` is `forever`.
    fn stretched(&self, limit: Option<Duration>) -> Option<Duration> {
        let is_finite = |limit: &Duration| limit.as_nanos() < FOREVER as u128;
        let limit = limit.filter(is_finite)?;
        let Some(factor) = self.timeout_multiplier else { return Some(limit) };
        Duration::try_from_secs_f64(limit.as_secs_f64() * factor).ok().filter(is_finite)
    }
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
        let (paths, mut problems) = discover::scenario_files(paths, &settings.known_lists);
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

    /// One scenario, as if it were the file at that path.
    pub fn of_text(path: &Path, text: &str, settings: &Settings) -> Self {
        let (scenario, problems) = Scenario::of_text(path, text.to_owned(), settings);
        Self { scenarios: Vec::from_iter(scenario), problems }
    }

    /// Plans every selected case once, to find every fault before anything runs.
    pub fn check(self, context: Context<'_>) -> Result<Suite<'_>, Vec<Problem>> {
        let (Self { scenarios, mut problems }, settings) = (self, context.settings);
        let (candidates, selection) = (select::candidates(&scenarios), &settings.selection);
        let is_selected = |case: &&Candidate| selection.takes(&case.id, &scenarios[case.scenario].tags);
        let selected: Vec<_> = candidates.iter().filter(is_selected).collect();
        let mut shares = vec![Vec::new(); scenarios.len()];
        for position in selection.share(&selected) {
            shares[selected[position].scenario].push((position, selected[position].combination));
        }

        let files = scenarios.par_iter().zip(shares);
        let checked: Vec<_> = files.map(|(scenario, share)| check_cases(scenario, &share, context)).collect();
        let mut headings = Vec::new();
        for (scenario, (cases, faults)) in scenarios.iter().zip(checked) {
            problems.extend(faults.into_iter().map(|fault| scenario.problem(fault)));
            headings.extend(cases);
        }
        problems.extend(select::repeated_ids(&candidates, &scenarios));
        let ids: HashSet<&str> = candidates.iter().map(|candidate| candidate.id.as_str()).collect();
        if problems.is_empty() {
            problems = selection.typos(&scenarios, &ids);
        }
        if !problems.is_empty() {
            return Err(problems);
        }
        let origins = headings.iter().map(|heading| selected[heading.position]);
        let earlier_failures = selection.earlier_failures.iter().flat_map(BTreeMap::keys);
        Ok(Suite {
            origins: origins.map(|origin| (origin.scenario, origin.combination)).collect(),
            headings,
            selected: selected.len(),
            fingerprint: select::fingerprint(&selected, &scenarios, settings),
            known_failure_lists: settings.known_lists.iter().map(|list| list.audit(&ids)).collect(),
            lost_failures: earlier_failures.filter(|id| !ids.contains(id.as_str())).cloned().collect(),
            scenarios,
            context,
        })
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

/// The headings of a file's share of positions and combinations, and the faults found in any of them.
fn check_cases(
    scenario: &Scenario,
    share: &[(usize, u64)],
    context: Context,
) -> (Vec<CaseHeading>, BTreeSet<Diagnostic>) {
    // A fault is usually in every case, so a large matrix stops at the first batch that has one.
    const BATCH: usize = 256;
    let (mut cases, mut faults) = (Vec::new(), BTreeSet::from_iter(scenario.faults.iter().cloned()));
    for batch in share.chunks(BATCH) {
        let plan = |&(position, combination): &(usize, u64)| {
            case::plan(scenario, combination, context)
                .map(|case| Some(CaseHeading { position, ..case?.heading }))
        };
        for planned in batch.par_iter().map(plan).collect::<Vec<_>>() {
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

/// Cases that are known to be valid.
pub struct Suite<'a> {
    scenarios: Vec<Scenario>,
    pub headings: Vec<CaseHeading>,
    /// For each heading, its scenario and its combination.
    origins: Vec<(usize, u64)>,
    /// How many combinations were selected, over all shards and before `exclude`.
    pub selected: usize,
    pub fingerprint: String,
    pub known_failure_lists: Vec<KnownFailureList>,
    /// The ids to rerun that no file has now.
    pub lost_failures: Vec<String>,
    context: Context<'a>,
}

impl Suite<'_> {
    pub fn file_count(&self) -> usize {
        self.origins.chunk_by(|left, right| left.0 == right.0).count()
    }

    /// Plans a case again. That fails only if a file that it reads has changed since the check.
    pub fn case(&self, index: usize) -> Result<Case, String> {
        let (scenario, combination) = self.origins[index];
        let scenario = &self.scenarios[scenario];
        // On a planner's thread, for its deep stack.
        match rayon::scope(|_| case::plan(scenario, combination, self.context)) {
            Ok(case) => {
                let mut case = case.expect("it was not excluded before");
                case.heading.position = self.headings[index].position;
                for list in &self.context.settings.known_lists {
                    case.known_failures.extend(list.of_case(&case.heading.id, self.context.machine));
                }
                Ok(case)
            }
            Err(refusal) => {
                let located = |fault: &Diagnostic| {
                    format!("{}: {}", scenario.sources.location(fault.span), fault.message)
                };
                Err(refusal.0.iter().map(located).collect::<Vec<_>>().join("; "))
            }
        }
    }
}
