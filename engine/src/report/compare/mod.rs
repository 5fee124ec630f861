//! What differs between two reports, platform by platform, case by case and step by step.

mod answers;
mod edits;
mod shift;
mod steps;

use std::collections::{HashMap, HashSet};

use super::json::Report;
use super::platform::Platforms;
use crate::api::Backend;
use crate::outcome::{CaseResult, Invocation, Verdict};
pub use answers::Row;
pub use edits::Edits;
pub use shift::{Figure, Judgement, Rules, Shift};
pub use steps::{Difference, Steps};

/// What is compared besides the verdicts.
#[derive(Clone, Copy)]
pub struct Depth {
    pub steps: bool,
    /// Without rules, metrics are left alone.
    pub metrics: Option<Rules>,
}

/// A case's result, and the use of `run` that gave it.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub result: &'a CaseResult,
    pub invocation: &'a Invocation,
}

/// One platform's cases.
pub struct Side<'a> {
    pub platform: String,
    /// The back end, and whether its device is simulated.
    kind: (Backend, bool),
    pub cases: Vec<&'a CaseResult>,
    /// All of its report's.
    invocations: &'a [Invocation],
}

pub struct Comparison<'a> {
    pub pairs: Vec<Pair<'a>>,
    /// The platforms of each report that the other lacks.
    pub unpaired: [Vec<Side<'a>>; 2],
}

pub struct Pair<'a> {
    pub platforms: [String; 2],
    /// Two back ends, or a simulated device and a GPU, are expected to behave alike,
    /// but not to be as fast or to support the same.
    pub is_differential: bool,
    /// How many cases both have.
    pub common: usize,
    /// Those of them that only one back end skipped.
    pub skipped: usize,
    /// How many only the second has, and that are no cause for alarm.
    pub added: usize,
    pub changes: Vec<Change<'a>>,
    pub steps: Steps,
    pub unobserved: Unobserved,
    /// How many metrics both measured.
    pub metrics: usize,
    pub shifts: Vec<Shift<'a>>,
}

/// The cases whose steps could not be compared, since they ran without `--observe`.
#[derive(Default)]
pub struct Unobserved {
    pub cases: usize,
    /// Whether each report has such a case.
    pub sides: [bool; 2],
}

/// A case that ended differently, or that one side lacks.
pub struct Change<'a> {
    pub id: &'a str,
    pub results: [Option<&'a CaseResult>; 2],
}

impl<'a> Comparison<'a> {
    pub fn new(reports: &'a [Report; 2], depth: Depth) -> Self {
        let mut unpaired = reports.each_ref().map(sides);
        let are_single = unpaired.iter().all(|sides| sides.len() == 1);
        let mut pairs = take_pairs(&mut unpaired, |side| side.platform.clone());
        pairs.extend(take_pairs(&mut unpaired, |side| side.kind));
        if are_single {
            pairs.extend(take_pairs(&mut unpaired, |_| ()));
        }
        Self { pairs: pairs.into_iter().map(|sides| Pair::new(sides, depth)).collect(), unpaired }
    }

    /// A platform that is gone counts, as does a new one on which something went wrong.
    pub fn has_findings(&self) -> bool {
        let [gone, new] = &self.unpaired;
        !gone.is_empty()
            || new.iter().flat_map(|side| &side.cases).any(|case| case.verdict.went_wrong())
            || self.pairs.iter().any(|pair| pair.change_count() > 0 || pair.regressions() > 0)
    }
}

fn sides(report: &Report) -> Vec<Side<'_>> {
    let Platforms { all, of_invocation } = Platforms::of(&report.invocations);
    let sides = all.into_iter().map(|platform| Side {
        kind: (platform.invocations[0].backend, platform.invocations[0].simulated),
        platform: platform.name,
        cases: Vec::new(),
        invocations: &report.invocations,
    });
    let mut sides: Vec<_> = sides.collect();
    report.cases.iter().for_each(|case| sides[of_invocation[case.invocation]].cases.push(case));
    sides
}

/// Takes out the sides whose key each report has exactly once.
fn take_pairs<'a, Key: PartialEq>(
    [first, second]: &mut [Vec<Side<'a>>; 2],
    key: impl Fn(&Side) -> Key,
) -> Vec<[Side<'a>; 2]> {
    let only = |sides: &[Side], wanted: &Key| {
        let mut found = (0..sides.len()).filter(|&index| key(&sides[index]) == *wanted);
        found.next().filter(|_| found.next().is_none())
    };
    let keys: Vec<_> = first.iter().map(&key).collect();
    let pairs = keys.iter().filter_map(|wanted| {
        let (left, right) = (only(first, wanted)?, only(second, wanted)?);
        Some([first.remove(left), second.remove(right)])
    });
    pairs.collect()
}

impl<'a> Pair<'a> {
    fn new([first, second]: [Side<'a>; 2], depth: Depth) -> Self {
        let mut pair = Self {
            platforms: [first.platform, second.platform],
            is_differential: first.kind != second.kind,
            common: 0,
            skipped: 0,
            added: 0,
            changes: Vec::new(),
            steps: Steps::default(),
            unobserved: Unobserved::default(),
            metrics: 0,
            shifts: Vec::new(),
        };
        let later: HashMap<_, _> = second.cases.iter().map(|&case| (&case.heading.id, case)).collect();
        let mut edits = Edits::default();
        for &before in &first.cases {
            match later.get(&before.heading.id) {
                Some(&after) => {
                    let run = |result: &'a CaseResult, all: &'a [Invocation]| Run {
                        result,
                        invocation: &all[result.invocation],
                    };
                    let runs = [run(before, first.invocations), run(after, second.invocations)];
                    pair.add([before, after], depth.steps && has_moved(runs, &mut edits), depth.metrics);
                    if depth.steps {
                        pair.add_steps(runs, &mut edits);
                    }
                }
                None => pair.changes.push(Change { id: &before.heading.id, results: [Some(before), None] }),
            }
        }
        let earlier: HashSet<_> = first.cases.iter().map(|case| &case.heading.id).collect();
        for after in second.cases.into_iter().filter(|case| !earlier.contains(&case.heading.id)) {
            if after.verdict.went_wrong() || after.verdict == Verdict::NotRun {
                pair.changes.push(Change { id: &after.heading.id, results: [None, Some(after)] });
            } else {
                pair.added += 1;
            }
        }
        pair
    }

    fn add(&mut self, results: [&'a CaseResult; 2], has_moved: bool, rules: Option<Rules>) {
        self.common += 1;
        let [before, after] = results.map(|result| {
            // Between two runs of one back end, the file may have been edited.
            let line = result.location.as_ref().filter(|_| self.is_differential).map(|place| place.line);
            (result.verdict, result.original_verdict, &result.status, &result.signal, line)
        });
        if self.is_differential && (before.0 == Verdict::Skip || after.0 == Verdict::Skip) {
            self.skipped += usize::from(before.0 != after.0);
        } else if before != after || has_moved {
            self.changes.push(Change { id: &results[0].heading.id, results: results.map(Some) });
        }
        // A case that was cut short measured something else.
        let both_ended =
            results.iter().all(|result| matches!(result.verdict, Verdict::Pass | Verdict::Flaky));
        // So did one that was observed, which adds to each step's time.
        let is_measured = both_ended && results.iter().all(|result| result.observations.is_none());
        let Some(rules) = rules.filter(|_| is_measured && !self.is_differential) else { return };
        for shift in results[0].metrics.keys().filter_map(|name| Shift::of(results, name, rules)) {
            self.metrics += 1;
            if shift.judgement != Judgement::Steady {
                self.shifts.push(shift);
            }
        }
    }

    fn add_steps(&mut self, runs: [Run; 2], edits: &mut Edits) {
        let is_unobserved = runs.map(|run| !run.invocation.request.observed);
        self.unobserved.cases += usize::from(is_unobserved.contains(&true));
        self.unobserved.sides = [0, 1].map(|side| self.unobserved.sides[side] || is_unobserved[side]);
        self.steps.add(runs, edits);
    }

    /// Of cases and of steps.
    pub fn change_count(&self) -> usize {
        self.changes.len() + self.steps.change_count()
    }

    pub fn regressions(&self) -> usize {
        self.shifts.iter().filter(|shift| shift.judgement == Judgement::Regressed).count()
    }
}

/// Whether two observed runs of one text each have a step at fault, and not the same one. A step that crashes or
/// hangs gives no answer, so no observation would show that.
fn has_moved(runs: [Run; 2], edits: &mut Edits) -> bool {
    let culprits = runs.map(|Run { result, invocation }| {
        let is_at_fault = match &result.threads[..] {
            [only] if only.seconds >= result.seconds / 2.0 => true,
            threads => threads.iter().any(|thread| thread.at_fault),
        };
        result.location.as_ref().filter(|_| invocation.request.observed && is_at_fault)
    });
    matches!(culprits, [Some(one), Some(other)] if one.line != other.line && edits.edited(&one.file, runs).is_none())
}
