//! One verdict from a case's runs and its `known_failures`.

use super::judge::verdict_at;
use super::scratch::Scratch;
use crate::outcome::{self, CaseResult, Verdict};
use crate::program::{Case, KnownFailure};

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
        }
    }

    pub fn wants_another(&self) -> bool {
        !self.cut_short && self.count.total < self.case.runs
    }

    pub fn add(&mut self, mut run: CaseResult, scratch: Option<Scratch>) {
        if let Some(known) = self.case.known_failures.iter().find(|known| covers(known, &run)) {
            run.original_verdict = Some(std::mem::replace(&mut run.verdict, Verdict::KnownFailure));
            run.known_reason = Some(known.reason.clone());
        }
        self.cut_short = matches!(run.verdict, Verdict::Skip | Verdict::NotRun | Verdict::Error);
        self.seconds += run.seconds;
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
        result.runs = (self.case.runs > 1).then_some(self.count);
        if let (Verdict::Pass, Some(known)) = (result.verdict, self.case.known_failures.first()) {
            let message = "it passed, but `known_failures` says that it fails here";
            let unexpected = verdict_at(self.case, Verdict::UnexpectedPass, Some(known.span), message);
            CaseResult { verdict: result.verdict, message: result.message, location: result.location, .. } =
                unexpected;
            result.known_reason = Some(known.reason.clone());
        }
        if let Some(scratch) = self.scratch {
            scratch.settle(&mut result);
        }
        result
    }
}

fn covers(known: &KnownFailure, run: &CaseResult) -> bool {
    matches!(run.verdict, Verdict::Fail | Verdict::Crash | Verdict::Hang)
        && known.verdict.is_none_or(|verdict| verdict == run.verdict)
        && known.phase.is_none_or(|phase| Some(phase) == run.phase)
}
