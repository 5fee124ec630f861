//! Files, params and a matrix to a [`Case`] per combination.
//!
//! The machine's facts arrive as a value, so planning opens no runtime and runs nothing.

mod assemble;
mod case;
mod discover;
mod inheritance;
pub mod keys;
pub mod known_list;
pub mod lists;
mod loader;
mod matrix;
mod names;
mod optional;
pub mod pattern;
mod problem;
mod scenario;
mod select;
mod settings;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::limits;
use crate::outcome::{CaseHeading, KnownFailureList, Warning, counted};
use crate::program::Case;
use crate::span::{Checked, Diagnostic};
pub use discover::is_yaml;
pub use problem::Problem;
use scenario::Scenario;
use select::Candidate;
pub use select::Selection;
pub use settings::{Context, Pose, Settings};

/// Scenario files that have been read. What is in them is checked only against a machine.
pub struct Files {
    scenarios: Vec<Scenario>,
    problems: Vec<Problem>,
    warnings: Vec<Warning>,
}

impl Files {
    /// Reads files, and the scenarios in folders.
    pub fn read(paths: &[PathBuf], settings: &Settings) -> Self {
        let (paths, mut problems, mut warnings) = discover::scenario_files(paths, &settings.known_lists);
        let loaded: Vec<_> = paths.par_iter().map(|path| Scenario::load(path, &settings.overrides)).collect();
        let mut scenarios = Vec::new();
        for (scenario, faults) in loaded {
            scenarios.extend(scenario);
            problems.extend(faults);
        }
        let included: HashSet<_> =
            scenarios.iter().flat_map(|scenario| &scenario.included).cloned().collect();
        let extended: HashSet<_> =
            scenarios.iter().flat_map(|scenario| &scenario.extended).cloned().collect();
        for library in scenarios.extract_if(.., |scenario| scenario.is_library) {
            if !library.is_among(&included) {
                warnings.push(library.unincluded());
            }
        }
        scenarios.retain(|scenario| !(scenario.only_declares && scenario.is_among(&extended)));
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
        Self { scenarios, problems, warnings }
    }

    /// One scenario, as if it were the file at that path.
    pub fn of_text(path: &Path, text: &str, settings: &Settings) -> Self {
        let (scenario, problems) = Scenario::of_text(path, text.to_owned(), &settings.overrides);
        Self {
            scenarios: Vec::from_iter(scenario.filter(|it| !it.is_library)),
            problems,
            warnings: Vec::new(),
        }
    }

    /// Plans every selected case once, to find every fault before anything runs.
    pub fn check(self, context: Context<'_>) -> Result<Suite<'_>, Vec<Problem>> {
        let (Self { scenarios, mut problems, mut warnings }, settings) = (self, context.settings);
        let (candidates, selection) = (select::candidates(&scenarios), &settings.selection);
        let is_selected = |case: &&Candidate| selection.takes(&case.id, &scenarios[case.scenario].tags);
        let selected: Vec<_> = candidates.iter().filter(is_selected).collect();
        let mut shares = vec![Vec::new(); scenarios.len()];
        for position in selection.share(&selected) {
            shares[selected[position].scenario].push((position, selected[position].combination));
        }

        let files = scenarios.par_iter().zip(&shares);
        let checked: Vec<_> = files.map(|(scenario, share)| check_cases(scenario, share, context)).collect();
        let (mut headings, mut case_warnings) = (Vec::new(), BTreeSet::new());
        for ((scenario, share), checked) in scenarios.iter().zip(&shares).zip(checked) {
            let is_whole = share.len() as u64 == scenario.matrix.combinations() && !scenario.matrix.is_pinned;
            warnings.extend((is_whole && checked.headings.is_empty()).then(|| scenario.all_excluded()));
            case_warnings
                .extend(checked.warnings.iter().map(|warning| Warning::in_file(&scenario.sources, warning)));
            problems.extend(checked.faults.into_iter().map(|fault| scenario.problem(fault)));
            headings.extend(checked.headings);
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
        if let lost @ [first, ..] =
            &Vec::from_iter(earlier_failures.filter(|id| !ids.contains(id.as_str())))[..]
        {
            let lost = counted(lost.len(), "failure");
            warnings
                .push(Warning::general(format!("these paths lack {lost} of the report, such as `{first}`")));
        }
        warnings.extend(context.machine.warnings.iter().map(Warning::general));
        Ok(Suite {
            origins: origins.map(|origin| (origin.scenario, origin.combination)).collect(),
            headings,
            selected: selected.len(),
            fingerprint: select::fingerprint(
                &selected,
                &scenarios,
                settings.seed,
                &settings.final_overrides(),
            ),
            known_failure_lists: settings.known_lists.iter().map(|list| list.audit(&ids)).collect(),
            warnings,
            case_warnings,
            scenarios,
            context,
        })
    }
}

/// The first case of a scenario that the runner has written itself. Unlike a [`Suite`], this plans it only once.
pub fn case_of_text(path: &Path, text: &str, context: Context) -> Result<Case, Vec<Problem>> {
    // On a planner's thread, for its deep stack.
    rayon::scope(|_| match Scenario::of_text(path, text.to_owned(), &[]) {
        (Some(scenario), problems) if problems.is_empty() => {
            let planned = case::plan(&scenario, 0, context).map(|case| case.expect("it has no `exclude`"));
            planned.map_err(|refusal| refusal.0.into_iter().map(|fault| scenario.problem(fault)).collect())
        }
        (_, problems) => Err(problems),
    })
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

/// What planning found in a file's cases.
#[derive(Default)]
struct CheckedCases {
    headings: Vec<CaseHeading>,
    faults: BTreeSet<Diagnostic>,
    warnings: BTreeSet<Diagnostic>,
}

/// `share` is the file's positions and combinations.
fn check_cases(scenario: &Scenario, share: &[(usize, u64)], context: Context) -> CheckedCases {
    // A fault is usually in every case, so a matrix stops at the first batch that has one.
    const BATCH: usize = 256;
    let mut checked =
        CheckedCases { faults: scenario.faults.iter().cloned().collect(), ..Default::default() };
    let (first, rest) = share.split_at(share.len().min(1));
    // A few faults in the first case are worth the next batch, which may have others.
    let later = rest.chunks(BATCH).map(|batch| (batch, 0));
    for (batch, tolerated_faults) in [(first, limits::SHOWN_FAULTS)].into_iter().chain(later) {
        let plan = |&(position, combination): &(usize, u64)| {
            let case = case::plan(scenario, combination, context)?;
            Ok(case.map(|case| (CaseHeading { position, ..case.heading }, case.warnings)))
        };
        for planned in batch.par_iter().map(plan).collect::<Vec<Checked<_>>>() {
            match planned {
                Ok(Some((heading, warnings))) => {
                    checked.headings.push(heading);
                    checked.warnings.extend(warnings);
                }
                Ok(None) => {}
                Err(refusal) => checked.faults.extend(refusal.0),
            }
        }
        if checked.faults.len() > tolerated_faults {
            break;
        }
    }
    checked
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
    /// Those that belong to no case.
    pub warnings: Vec<Warning>,
    /// Those that the cases are known to have before they run.
    pub case_warnings: BTreeSet<Warning>,
    context: Context<'a>,
}

impl Suite<'_> {
    pub fn file_count(&self) -> usize {
        self.origins.chunk_by(|left, right| left.0 == right.0).count()
    }

    /// The lines of its cases' files and of those that they include, by the file's name.
    pub fn sources(&self) -> BTreeMap<String, Vec<String>> {
        let scenarios = BTreeSet::from_iter(self.origins.iter().map(|&(scenario, _)| scenario));
        scenarios.into_iter().flat_map(|scenario| self.scenarios[scenario].sources.lines()).collect()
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
