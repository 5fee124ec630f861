//! Tries edits side by side, and keeps each that leaves a sound test with the same failure.

use std::sync::Arc;
use std::time::Instant;

use rayon::prelude::*;

use super::dependencies::{self, Dependencies, Reach};
use super::edit::Edit;
use super::failure::Failure;
use super::guards::Guards;
use super::hazards::Hazards;
use super::lab::{Lab, Objection, Planned};
use super::protection::Protection;
use super::subject::Subject;
use crate::outcome::counted;
use crate::tree::{self, Scenario};
use crate::trials::Halt;

/// How often the steps that a guard blames are taken away too, before an edit is given up.
const MOST_REPAIRS: usize = 4;
/// In a batch of only one for each, a slow candidate would leave the other jobs idle.
const EDITS_FOR_EACH_JOB: usize = 8;

pub struct Candidate<'a> {
    pub scenario: Scenario,
    /// For the runtime under test.
    pub planned: Planned<'a>,
    pub hazards: Arc<Hazards>,
}

/// What is remembered of a candidate that was the best in its turn.
pub struct Accepted {
    pub scenario: Scenario,
    pub hazards: Arc<Hazards>,
}

impl Candidate<'_> {
    pub fn accepted(&self) -> Accepted {
        Accepted { scenario: self.scenario.clone(), hazards: Arc::clone(&self.hazards) }
    }
}

pub struct Search<'s, 'a> {
    subject: &'s mut Subject<'a>,
    guards: &'s mut Guards<'a>,
    best: Candidate<'a>,
    protection: Protection,
    /// The edits of values that have had their runs. They get another chance only once a step has gone.
    tried: Vec<Edit>,
    accepted: &'s mut Vec<Accepted>,
    deadline: Option<Instant>,
    progress: &'s dyn Fn(&str),
}

/// An edit, with what it makes of the best candidate.
struct Draft<T> {
    edit: Edit,
    result: T,
}

impl<'s, 'a> Search<'s, 'a> {
    pub fn new(
        subject: &'s mut Subject<'a>,
        guards: &'s mut Guards<'a>,
        best: Candidate<'a>,
        accepted: &'s mut Vec<Accepted>,
        deadline: Option<Instant>,
        progress: &'s dyn Fn(&str),
    ) -> Self {
        let protection = Protection::new(&best, &subject.wanted, guards.doubt.is_some());
        Self { subject, guards, best, protection, tried: Vec::new(), accepted, deadline, progress }
    }

    /// A smaller file may have fewer dependencies.
    pub fn renew_protection(&mut self) {
        self.protection = Protection::new(&self.best, self.failure(), self.guards.doubt.is_some());
    }

    pub fn best(&self) -> &Scenario {
        &self.best.scenario
    }

    pub fn failure(&self) -> &Failure {
        &self.subject.wanted
    }

    pub fn protection(&self) -> &Protection {
        &self.protection
    }

    pub fn dependencies(&self, reach: Reach) -> Dependencies {
        dependencies::find(self.best(), &self.best.planned, self.failure(), reach)
    }

    /// Whether a smaller buffer could let a kernel stray unnoticed.
    pub fn has_unwatched_kernels(&self) -> bool {
        !self.guards.passes_on_cpu && !self.best.planned.case.program.images.is_empty()
    }

    /// How many edits have been kept.
    pub fn successes(&self) -> usize {
        self.accepted.len()
    }

    /// Keeps as many of the edits as go together, and prefers the earlier ones. Says whether it kept any.
    pub fn attempt(&mut self, edits: impl IntoIterator<Item = Edit>) -> Result<bool, Halt> {
        let (edits, before) = (Vec::from_iter(edits), self.successes());
        let mut postponed = Vec::new();
        for batch in edits.chunks(EDITS_FOR_EACH_JOB * self.subject.lab.jobs.get()) {
            postponed.extend(self.adopt_first_good(batch.to_vec())?);
        }
        self.adopt_together(&postponed)?;
        Ok(self.successes() > before)
    }

    /// Each was good on an earlier file. Most often they are good together too, which one run can show.
    fn adopt_together(&mut self, edits: &[Edit]) -> Result<(), Halt> {
        let before = self.successes();
        self.adopt_first_good(vec![Edit::All(edits.to_vec())])?;
        if self.successes() == before && edits.len() > 1 {
            let (earlier, later) = edits.split_at(edits.len() / 2);
            self.adopt_together(earlier)?;
            self.adopt_together(later)?;
        }
        Ok(())
    }

    /// Tries the edits side by side, each alone. Gives the other good ones.
    fn adopt_first_good(&mut self, edits: Vec<Edit>) -> Result<Vec<Edit>, Halt> {
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return Ok(Vec::new());
        }
        let sound = self.screen(edits)?;
        let verdicts = self.subject.try_out(&Vec::from_iter(sound.iter().map(|it| &it.result.planned)))?;
        let mut good = sound.into_iter().zip(verdicts).filter_map(|(draft, fails)| fails.then_some(draft));
        if let Some(first) = good.next() {
            self.adopt(first.result);
        }
        Ok(good.map(|draft| draft.edit).collect())
    }

    fn adopt(&mut self, candidate: Candidate<'a>) {
        let steps = candidate.planned.written.steps;
        if steps < self.best.planned.written.steps {
            (self.progress)(&counted(steps, "step"));
            self.tried.clear();
        }
        self.accepted.push(candidate.accepted());
        self.best = candidate;
    }

    /// Those that the guards have nothing against. No other candidate reaches the runtime under test.
    fn screen(&mut self, edits: Vec<Edit>) -> Result<Vec<Draft<Candidate<'a>>>, Halt> {
        let changed = |edit: Edit| Some(Draft { result: edited(self.best(), &edit)?, edit });
        let mut drafts = Vec::from_iter(edits.into_iter().filter_map(changed));
        let mut sound = Vec::new();
        for _ in 0..=MOST_REPAIRS {
            let (lab, best, protection) = (self.subject.lab, &self.best, &self.protection);
            let mut valid: Vec<_> =
                drafts.into_par_iter().filter_map(|draft| made_valid(draft, lab, best, protection)).collect();
            valid.retain(|Draft { edit, result }| {
                let is_idle = result.planned.behaviour == best.planned.behaviour;
                !self.subject.is_known_to_pass(&result.planned) && (is_idle || !self.tried.contains(edit))
            });
            self.tried
                .extend(valid.iter().map(|draft| draft.edit.clone()).filter(|edit| !edit.removes_parts()));
            let written = Vec::from_iter(valid.iter().map(|draft| Arc::clone(&draft.result.planned.written)));
            drafts = Vec::new();
            for (Draft { edit, result }, verdict) in
                valid.into_iter().zip(self.guards.screen(&written, &best.hazards)?)
            {
                match verdict {
                    Ok(hazards) => sound.push(Draft { edit, result: Candidate { hazards, ..result } }),
                    Err(objection) => {
                        drafts.extend(repaired(Draft { edit, result: result.scenario }, objection))
                    }
                }
            }
        }
        Ok(sound)
    }
}

/// Nothing if the edit changes nothing.
fn edited(scenario: &Scenario, edit: &Edit) -> Option<Scenario> {
    let mut copy = scenario.clone();
    edit.apply(&mut copy);
    (copy != *scenario).then_some(copy)
}

/// What depends on a part that was removed goes with it. An edit of a value gets no such help.
fn repaired(
    Draft { edit, result }: Draft<Scenario>,
    Objection(blamed): Objection,
) -> Option<Draft<Scenario>> {
    let repair = edit.removes_parts().then_some(Edit::Remove(blamed))?;
    Some(Draft { result: edited(&result, &repair)?, edit: Edit::All(vec![edit, repair]) })
}

/// The planner knows which steps use a name that has gone, so it is asked until it finds no fault.
fn made_valid<'a>(
    mut draft: Draft<Scenario>,
    lab: Lab<'a>,
    best: &Candidate,
    protection: &Protection,
) -> Option<Draft<Candidate<'a>>> {
    loop {
        let is_kept = protection.is_kept(&draft.edit, &best.scenario, &draft.result);
        match lab.plan(&Arc::new(tree::write(&draft.result))) {
            Ok(planned) if is_kept || planned.behaviour == best.planned.behaviour => {
                let result =
                    Candidate { scenario: draft.result, planned, hazards: Arc::clone(&best.hazards) };
                return Some(Draft { edit: draft.edit, result });
            }
            Err(objection) if is_kept => draft = repaired(draft, objection)?,
            _ => return None,
        }
    }
}
