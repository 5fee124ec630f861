//! What could make a candidate fail by its own fault. It may have only the hazards that the file before it had.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::failure::Failure;
use super::lab::{Behaviour, Lab, Objection, Patience, Planned};
use crate::api::Function;
use crate::effects::{self, Effect};
use crate::limits;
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
    /// How many bytes that nothing wrote a step meets, in the buffer of that name, and whether it reads them.
    unwritten: HashMap<(Owner, String, bool), u64>,
    /// The polls whose answer no gate or sync fixes.
    pub loose_polls: HashSet<Owner>,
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
        let polls = self.loose_polls.difference(&before.loose_polls);
        let blamed = Vec::from_iter(racing.chain(reads.map(|((step, ..), _)| step)).chain(polls).cloned());
        (!blamed.is_empty()).then_some(Objection(blamed))
    }
}

pub struct Examiner<'a> {
    /// Its machine is `cpu`.
    lab: Lab<'a>,
    failure: Failure,
    patience: Patience,
    known: HashMap<Behaviour, Arc<Hazards>>,
}

fn recording_for(planned: &Planned) -> Result<Recording, Halt> {
    let steps = planned.case.program.bodies().flat_map(|(_, body)| body.every_step()).count();
    Recording::create(limits::RECORDED_STEPS.min(steps as u64 + limits::RECORDED_REPEATS))
}

impl<'a> Examiner<'a> {
    pub fn new(lab: Lab<'a>, failure: Failure, patience: Patience) -> Self {
        Self { lab, failure, patience, known: HashMap::new() }
    }

    pub fn examine(
        &mut self,
        candidates: &[Arc<Written>],
    ) -> Result<Vec<Result<Arc<Hazards>, Objection>>, Halt> {
        let plans = self.lab.plan_all(candidates);
        let new = plans.iter().flatten().filter(|planned| !self.known.contains_key(&planned.behaviour));
        let runs = Vec::from_iter(new.map(|planned| (planned, &self.patience)));
        let recordings: Vec<_> =
            runs.iter().map(|(planned, _)| recording_for(planned)).collect::<Result<_, _>>()?;
        let results = self.lab.run_as(&runs, &|position, case| recordings[position].instrument(case))?;
        let first_patience = (self.patience.usual_time.is_none()).then(|| Patience::learnt_from(&results));
        let polls = self.loose_polls(&runs)?;
        for (((&(planned, _), recording), result), loose_polls) in
            runs.iter().zip(&recordings).zip(results).zip(polls)
        {
            let analysis = analyse_run(&planned.case, recording, &result)?;
            let hazards = self.hazards(planned, analysis, loose_polls, result);
            self.known.insert(planned.behaviour, Arc::new(hazards));
        }
        if let Some(patience) = first_patience {
            self.patience = patience;
        }
        Ok(plans.into_iter().map(|plan| plan.map(|it| Arc::clone(&self.known[&it.behaviour]))).collect())
    }

    /// Observing a run tells which answers depend on timing.
    fn loose_polls(&self, runs: &[(&Planned, &Patience)]) -> Result<Vec<HashSet<Owner>>, Halt> {
        let is_poll = |&function: &Function| {
            function == Function::EventElapsedTime
                || matches!(effects::kind_of(function), Effect::Query { .. })
        };
        if !runs.iter().any(|(planned, _)| planned.case.program.functions.iter().any(is_poll)) {
            return Ok(vec![HashSet::new(); runs.len()]);
        }
        let results = self.lab.run_as(runs, &|_, case| case.observed_if(true))?;
        let polls = |(&(planned, _), result): (&(&Planned, _), CaseResult)| {
            let loose =
                result.observations.into_iter().flat_map(|it| it.steps).filter(|it| it.timing.readiness);
            loose.filter_map(|step| planned.written.owner(step.location.line.line).cloned()).collect()
        };
        Ok(runs.iter().zip(results).map(polls).collect())
    }

    fn hazards(
        &self,
        planned: &Planned,
        analysis: Analysis,
        loose_polls: HashSet<Owner>,
        result: CaseResult,
    ) -> Hazards {
        let owner = |place: &Location| planned.written.owner(place.line).cloned();
        let findings = analysis.findings.iter();
        let mut unwritten = HashMap::new();
        // If a write is lost, a check finds what was there before. Zeros there must be ones that a step has written.
        for met in analysis.unwritten.into_iter().filter(|met| met.is_read || self.failure.has_zero) {
            let Some(step) = owner(&met.place) else { continue };
            let most = unwritten.entry((step, met.buffer, met.is_read)).or_default();
            *most = met.bytes.max(*most);
        }
        let stopped_at = Objection::to_result(&result, &planned.written);
        let has_come_far_enough = self
            .failure
            .vital_step()
            .is_some_and(|it| matches!(it, Owner::Step(_)) && stopped_at.0.contains(it));
        let is_cut_short =
            matches!(analysis.coverage, Coverage::Skipped | Coverage::Failed) && !has_come_far_enough;
        let errors = findings.clone().filter(|finding| finding.severity == Severity::Error);
        Hazards {
            mistakes: errors.map(|finding| finding.title.clone()).collect(),
            findings: findings
                .map(|it| it.places.iter().filter_map(|(place, _)| owner(place)).collect())
                .collect(),
            unwritten,
            loose_polls,
            cut_short: is_cut_short.then_some(result),
            stopped_at,
            gaps: if analysis.coverage == Coverage::Part { analysis.notes } else { Vec::new() },
        }
    }
}
