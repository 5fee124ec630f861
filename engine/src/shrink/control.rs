//! A runtime on which the first file passes. A candidate that does not pass there has lost the bug, or made a new one.

use std::collections::HashMap;
use std::sync::Arc;

use super::lab::{Behaviour, Lab, Objection, Patience};
use crate::outcome::{CaseResult, Verdict};
use crate::tree::Written;
use crate::trials::Halt;

/// One pass could be luck.
const FIRST_RUNS: usize = 3;

pub struct Control<'a> {
    lab: Lab<'a>,
    patience: Patience,
    /// How many times a candidate must pass.
    passes: usize,
    objections: HashMap<Behaviour, Option<Objection>>,
}

pub enum Unusable {
    /// With the planner's reason.
    Refused(String),
    Ended(Box<CaseResult>),
}

impl<'a> Control<'a> {
    pub fn new(
        lab: Lab<'a>,
        first: &Arc<Written>,
        patience: &Patience,
        passes: u32,
    ) -> Result<Result<Self, Unusable>, Halt> {
        let Ok(planned) = lab.plan(first) else { return Ok(Err(Unusable::Refused(lab.fault_in(first)))) };
        let mut results = Vec::new();
        // The first is alone, since it may wait for its timeout.
        for count in [1, FIRST_RUNS - 1] {
            results.extend(lab.run(&vec![(&planned, patience); count])?);
            if let Some(bad) = results.iter().position(|result| result.verdict != Verdict::Pass) {
                return Ok(Err(Unusable::Ended(Box::new(results.swap_remove(bad)))));
            }
        }
        let objections = HashMap::from([(planned.behaviour, None)]);
        Ok(Ok(Self { lab, patience: Patience::learnt_from(&results), passes: passes as usize, objections }))
    }

    pub fn object_to(&mut self, candidates: &[Arc<Written>]) -> Result<Vec<Option<Objection>>, Halt> {
        let plans = self.lab.plan_all(candidates);
        let new = plans.iter().flatten().filter(|planned| !self.objections.contains_key(&planned.behaviour));
        let runs = Vec::from_iter(new.flat_map(|planned| vec![(planned, &self.patience); self.passes]));
        for ((planned, _), result) in runs.iter().zip(self.lab.run(&runs)?) {
            let objection = self.objections.entry(planned.behaviour).or_default();
            if result.verdict != Verdict::Pass {
                *objection = Some(Objection::to_result(&result, &planned.written));
            }
        }
        Ok(plans
            .into_iter()
            .map(|plan| plan.map_or_else(Some, |it| self.objections[&it.behaviour].clone()))
            .collect())
    }

    /// Whether a candidate passes every one of so many more runs.
    pub fn confirms(&self, candidate: &Arc<Written>, runs: u32) -> Result<bool, Halt> {
        let Ok(planned) = self.lab.plan(candidate) else { return Ok(false) };
        let results = self.lab.run(&vec![(&planned, &Patience::ENDLESS); FIRST_RUNS.max(runs as usize)])?;
        Ok(results.iter().all(|result| result.verdict == Verdict::Pass))
    }
}
