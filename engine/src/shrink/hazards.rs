//! The mistakes that `races` finds in a candidate. It may have only those that the file before it had.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::lab::{Behaviour, Lab, Objection, Patience, Planned};
use crate::outcome::CaseResult;
use crate::races::{Analysis, Coverage, Recording, Severity, analyse_run};
use crate::span::Location;
use crate::tree::{Owner, Written};
use crate::trials::Halt;

#[derive(Default)]
pub struct Hazards {
    /// The steps of each race, use outside a life, and deadlock.
    findings: HashSet<Vec<Owner>>,
    /// The titles of those that are errors.
    pub mistakes: Vec<String>,
    /// How many bytes that nothing wrote a step reads, of the buffer of that name.
    unwritten: HashMap<(Owner, String), u64>,
    /// The run, if it ended before it had come to the failing step.
    pub cut_short: Option<CaseResult>,
    stopped_at: Objection,
    /// What was not understood of a run that was not cut short.
    pub gaps: Vec<String>,
}

impl Hazards {
    /// It blames the later step of each new finding.
    pub fn beyond(&self, before: &Self) -> Option<Objection> {
        if self.cut_short.is_some() && before.cut_short.is_none() {
            return Some(self.stopped_at.clone());
        }
        let is_new = |steps: &&Vec<Owner>| {
            let reversed = Vec::from_iter(steps.iter().rev().cloned());
            !before.findings.contains(*steps) && !before.findings.contains(&reversed)
        };
        let racing = self.findings.iter().filter(is_new).filter_map(|steps| steps.last());
        let reads = self.unwritten.iter().filter(|(read, bytes)| before.unwritten.get(read) < Some(bytes));
        let blamed = Vec::from_iter(racing.chain(reads.map(|((step, _), _)| step)).cloned());
        (!blamed.is_empty()).then_some(Objection(blamed))
    }
}

pub struct Examiner<'a> {
    /// Its machine is `cpu`.
    lab: Lab<'a>,
    failing_step: Option<Owner>,
    patience: Patience,
    known: HashMap<Behaviour, Arc<Hazards>>,
}

impl<'a> Examiner<'a> {
    pub fn new(lab: Lab<'a>, failing_step: Option<Owner>, patience: Patience) -> Self {
        Self { lab, failing_step, patience, known: HashMap::new() }
    }

    pub fn examine(
        &mut self,
        candidates: &[Arc<Written>],
    ) -> Result<Vec<Result<Arc<Hazards>, Objection>>, Halt> {
        let plans = self.lab.plan_all(candidates);
        let new = plans.iter().flatten().filter(|planned| !self.known.contains_key(&planned.behaviour));
        let runs = Vec::from_iter(new.map(|planned| (planned, &self.patience)));
        let recordings: Vec<_> = runs.iter().map(|_| Recording::create()).collect::<Result<_, _>>()?;
        let results = self.lab.run_as(&runs, &|position, case| recordings[position].instrument(case))?;
        let first_patience = (self.patience.usual_time.is_none()).then(|| Patience::learnt_from(&results));
        for ((&(planned, _), recording), result) in runs.iter().zip(&recordings).zip(results) {
            let analysis = analyse_run(&planned.case, recording, &result)?;
            self.known.insert(planned.behaviour, Arc::new(self.hazards(planned, analysis, result)));
        }
        if let Some(patience) = first_patience {
            self.patience = patience;
        }
        Ok(plans.into_iter().map(|plan| plan.map(|it| Arc::clone(&self.known[&it.behaviour]))).collect())
    }

    fn hazards(&self, planned: &Planned, analysis: Analysis, result: CaseResult) -> Hazards {
        let owner = |place: &Location| planned.written.owner(place.line).cloned();
        let findings = analysis.findings.iter();
        let mut unwritten = HashMap::new();
        for read in analysis.unwritten_reads {
            let Some(step) = owner(&read.place) else { continue };
            let most = unwritten.entry((step, read.buffer)).or_default();
            *most = read.bytes.max(*most);
        }
        let stopped_at = Objection::to_result(&result, &planned.written);
        let is_cut_short = matches!(analysis.coverage, Coverage::Skipped | Coverage::Failed)
            && self.failing_step.as_ref().is_none_or(|step| !stopped_at.0.contains(step));
        let errors = findings.clone().filter(|finding| finding.severity == Severity::Error);
        Hazards {
            mistakes: errors.map(|finding| finding.title.clone()).collect(),
            findings: findings
                .map(|it| it.places.iter().filter_map(|(place, _)| owner(place)).collect())
                .collect(),
            unwritten,
            cut_short: is_cut_short.then_some(result),
            stopped_at,
            gaps: if analysis.coverage == Coverage::Part { analysis.notes } else { Vec::new() },
        }
    }
}
