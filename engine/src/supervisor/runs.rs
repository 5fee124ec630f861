//! One verdict from a case's runs and its `known_failures`.

use std::collections::BTreeSet;

use super::scratch::Scratch;
use crate::outcome::{self, CaseResult, Excerpt, Verdict, Warning};
use crate::program::{Case, KnownFailure, Outlook};

/// From best to worst. A known failure ranks low, so that it cannot hide a new one in another run.
const SEVERITY: [Verdict; 8] = [
    Verdict::Pass,
    Verdict::KnownFailure,
    Verdict::Skip,
    Verdict::NotRun,
    Verdict::Fail,
    Verdict::Hang,
    Verdict::Crash,
    Verdict::Error,
];

pub struct Runs<'a> {
    case: &'a Case,
    worst: Option<CaseResult>,
    /// The worst run's, unless it passed. The others' are removed as they end.
    scratch: Option<Scratch>,
    count: outcome::Runs,
    seconds: f64,
    cut_short: bool,
    /// Of every run.
    warnings: BTreeSet<Warning>,
}

impl<'a> Runs<'a> {
    pub fn new(case: &'a Case) -> Self {
        Self {
            case,
            worst: None,
            scratch: None,
            count: outcome::Runs { matching: 0, total: 0 },
            seconds: 0.0,
            cut_short: false,
            warnings: BTreeSet::new(),
        }
    }

    pub fn wants_another(&self) -> bool {
        !self.cut_short && self.count.total < self.case.runs
    }

    pub fn add(&mut self, mut run: CaseResult, scratch: Option<Scratch>) {
        if let Some(known) = self.case.known_failures.iter().find(|known| known.covers(&run)) {
            run.original_verdict = Some(std::mem::replace(&mut run.verdict, Verdict::KnownFailure));
            run.known_reason = Some(known.reason.clone());
        }
        self.cut_short = matches!(run.verdict, Verdict::Skip | Verdict::NotRun | Verdict::Error);
        self.seconds += run.seconds;
        self.warnings.extend(run.warnings.drain(..));
        self.count.total += 1;
        let severity = |run: &CaseResult| SEVERITY.iter().position(|&verdict| verdict == run.verdict);
        match &self.worst {
            Some(worst) if severity(worst) > severity(&run) => {}
            Some(worst) if worst.verdict == run.verdict => self.count.matching += 1,
            _ => {
                self.scratch = scratch.filter(|_| run.verdict != Verdict::Pass);
                (self.worst, self.count.matching) = (Some(run), 1);
            }
        }
    }

    pub fn conclude(self) -> CaseResult {
        let mut result = self.worst.unwrap_or_else(|| CaseResult::not_run(&self.case.heading));
        result.seconds = self.seconds;
        result.add_warnings(self.warnings);
        result.runs = (self.case.runs > 1).then_some(self.count);
        if result.verdict == Verdict::Pass
            && entry(self.case, Outlook::Flaky).is_none()
            && let Some(known) = entry(self.case, Outlook::Fails)
        {
            let message = "it passed, but `known_failures` says that it fails here";
            result = by_entry(known, Verdict::UnexpectedPass, message, result);
        }
        if let Some(scratch) = self.scratch {
            scratch.settle(&mut result);
        }
        result
    }
}

/// The result of a case that an entry keeps from running.
pub fn listed_skip(case: &Case) -> Option<CaseResult> {
    let (known, message) = (entry(case, Outlook::Skip)?, "`known_failures` says to skip it here");
    Some(by_entry(known, Verdict::Skip, message, CaseResult::not_run(&case.heading)))
}

fn entry(case: &Case, outlook: Outlook) -> Option<&KnownFailure> {
    case.known_failures.iter().find(|known| known.outlook == outlook)
}

fn by_entry(known: &KnownFailure, verdict: Verdict, message: &str, result: CaseResult) -> CaseResult {
    CaseResult {
        verdict,
        message: format!("{}: {message}", known.sources.location(known.span)),
        location: Some(Excerpt::new(&known.sources, known.span)),
        known_reason: Some(known.reason.clone()),
        ..result
    }
}

pub fn is_known(case: &Case, run: &CaseResult) -> bool {
    case.known_failures.iter().any(|known| known.covers(run))
}
