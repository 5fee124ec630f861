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
    pub patience: Patience,
    objections: HashMap<Behaviour, Option<Objection>>,
}

pub enum Unusable {
    /// With the planner's reason.
    Refused(String),
    Ended(Box<CaseResult>),
}

impl<'a> Control<'a> {
    pub fn new(lab: Lab<'a>, first: &Arc<Written>) -> Result<Result<Self, Unusable>, Halt> {
        let Ok(planned) = lab.plan(first) else { return Ok(Err(Unusable::Refused(lab.fault_in(first)))) };
        let mut results = Vec::new();
        // The first is alone, since it may wait for its timeout.
        for count in [1, FIRST_RUNS - 1] {
            results.extend(lab.run(&vec![(&planned, &Patience::ENDLESS); count])?);
            if let Some(bad) = results.iter().position(|result| result.verdict != Verdict::Pass) {
                return Ok(Err(Unusable::Ended(Box::new(results.swap_remove(bad)))));
            }
        }
        let objections = HashMap::from([(planned.behaviour, None)]);
        Ok(Ok(Self { lab, patience: Patience::learnt_from(&results), objections }))
    }

    pub fn object_to(&mut self, candidates: &[Arc<Written>]) -> Result<Vec<Option<Objection>>, Halt> {
        let plans = self.lab.plan_all(candidates);
        let new = plans.iter().flatten().filter(|planned| !self.objections.contains_key(&planned.behaviour));
        let runs = Vec::from_iter(new.map(|planned| (planned, &self.patience)));
        for ((planned, _), result) in runs.iter().zip(self.lab.run(&runs)?) {
            let objection = Objection::to_result(&result, &planned.written);
            self.objections.insert(planned.behaviour, (result.verdict != Verdict::Pass).then_some(objection));
        }
        Ok(plans
            .into_iter()
            .map(|plan| plan.map_or_else(Some, |it| self.objections[&it.behaviour].clone()))
            .collect())
    }
}
