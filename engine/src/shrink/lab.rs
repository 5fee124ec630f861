//! Plans candidates for one runtime, and runs them there side by side.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use rayon::prelude::*;

use super::failure::{Spot, stuck_thread};
use crate::explain::explain;
use crate::outcome::{CaseResult, ThreadState};
use crate::plan::{Context, Files, Problem, Settings, Suite};
use crate::program::Case;
use crate::supervisor::{Policy, Stacks};
use crate::tree::{Owner, Written};
use crate::trials::{Halt, Trials};

#[derive(Clone, Copy)]
pub struct Lab<'a> {
    pub trials: Trials<'a>,
    /// With no `--set` and no selection, since a candidate is one case already.
    pub settings: &'a Settings,
    /// Where the result will be kept.
    pub path: &'a Path,
    pub pauses: Option<u64>,
    pub jobs: NonZeroUsize,
}

/// Why a candidate will not do: the parts of it that are to blame, if any are known.
#[derive(Clone, Default)]
pub struct Objection(pub Vec<Owner>);

impl Objection {
    pub fn to_result(result: &CaseResult, written: &Written) -> Self {
        Self(Vec::from_iter(result.location.as_ref().and_then(|at| written.owner(at.line)).cloned()))
    }
}

/// A hash of all that a candidate does. Many edits leave it as it is, and need no run.
pub type Behaviour = u64;

pub struct Planned<'a> {
    suite: Suite<'a>,
    pub case: Case,
    pub written: Arc<Written>,
    pub behaviour: Behaviour,
}

/// When a run is ended as hung, ahead of its timeout.
#[derive(Clone, Default)]
pub struct Patience {
    /// The hang that is looked for, and how long everything must stand still with a thread there.
    pub hang: Option<(Spot, Duration)>,
    /// How long the first file took to end or to get stuck. A smaller one has no reason to take much longer.
    pub usual_time: Option<Duration>,
    /// How long everything must stand still, wherever that is.
    pub any_standstill: Option<Duration>,
}

impl Patience {
    pub const ENDLESS: Self = Self { hang: None, usual_time: None, any_standstill: None };

    /// Nothing tells when a loop began, so its time counts from the start, and must be this much longer.
    pub const LOOP_FACTOR: u32 = 5;

    pub fn learnt_from<'r>(results: impl IntoIterator<Item = &'r CaseResult>) -> Self {
        let busy = |result: &CaseResult| result.seconds - stuck_thread(result).map_or(0.0, |it| it.seconds);
        let longest = results.into_iter().map(busy).fold(0.0, f64::max);
        Self { usual_time: Some(Duration::from_secs_f64(longest)), ..Self::ENDLESS }
    }

    fn has_run_out(&self, elapsed: Duration, threads: &[ThreadState], written: &Written) -> bool {
        let free = || threads.iter().filter(|thread| thread.stopped.is_none());
        let standstill = Duration::from_secs_f64(free().map(|it| it.seconds).reduce(f64::min).unwrap_or(0.0));
        let is_overdue = self.usual_time.is_some_and(|usual| {
            elapsed > 3 * usual + Duration::from_secs(2)
                || standstill > 2 * usual + Duration::from_millis(500)
        });
        let has_stood_still =
            |limit| standstill >= limit && free().all(|it| it.op.as_deref() != Some("sleep"));
        let is_the_hang = |(spot, lasting): &(Spot, Duration)| {
            let has_lasted = match spot {
                Spot::Stuck { .. } => has_stood_still(*lasting),
                Spot::Looping(_) => elapsed >= Self::LOOP_FACTOR * *lasting,
            };
            has_lasted && spot.holds_one_of(threads, written, *lasting)
        };
        is_overdue
            || self.any_standstill.is_some_and(has_stood_still)
            || self.hang.as_ref().is_some_and(is_the_hang)
    }
}

impl<'a> Lab<'a> {
    pub fn plan(&self, written: &Arc<Written>) -> Result<Planned<'a>, Objection> {
        let suite = self.check(written).map_err(|problems| {
            let owner = |problem: &Problem| match problem {
                Problem::InFile(sources, fault) => written.owner(sources.location(fault.span).line).cloned(),
                Problem::General(_) => None,
            };
            Objection(problems.iter().filter_map(owner).collect())
        })?;
        let case = (suite.headings.len() == 1)
            .then(|| suite.case(0).ok())
            .flatten()
            .ok_or_else(Objection::default)?;
        Ok(Planned { behaviour: behaviour(&case, written), suite, case, written: Arc::clone(written) })
    }

    pub fn plan_all(&self, candidates: &[Arc<Written>]) -> Vec<Result<Planned<'a>, Objection>> {
        candidates.par_iter().map(|written| self.plan(written)).collect()
    }

    /// The first fault that planning finds, without its place.
    pub fn fault_in(&self, written: &Written) -> String {
        match self.check(written).err().and_then(|problems| problems.into_iter().next()) {
            Some(Problem::InFile(_, fault)) => fault.message,
            Some(Problem::General(message)) => message,
            None => "it has no case".to_owned(),
        }
    }

    pub fn context(&self) -> Context<'a> {
        let Trials { machine, compiler, .. } = self.trials;
        Context { machine, compiler, settings: self.settings }
    }

    fn check(&self, written: &Written) -> Result<Suite<'a>, Vec<Problem>> {
        let context = self.context();
        // On a planner's thread, for its deep stack.
        rayon::scope(|_| Files::of_text(self.path, &written.text, self.settings).check(context))
    }

    pub fn run(&self, runs: &[(&Planned, &Patience)]) -> Result<Vec<CaseResult>, Halt> {
        self.run_as(runs, &|_, case| case.with_pauses(self.pauses))
    }

    /// `prepare` is given each run's position and its case.
    pub fn run_as(
        &self,
        runs: &[(&Planned, &Patience)],
        prepare: &(dyn Fn(usize, Case) -> Case + Sync),
    ) -> Result<Vec<CaseResult>, Halt> {
        let headings = Vec::from_iter(runs.iter().map(|(planned, _)| planned.case.heading.clone()));
        let is_hung = |position: usize, elapsed, threads: &[ThreadState]| {
            let (planned, patience) = runs[position];
            patience.has_run_out(elapsed, threads, &planned.written)
        };
        let policy = Policy { stacks: Stacks::Crashes, is_hung: Some(&is_hung), ..Policy::default() };
        let plan = |position: usize| Ok(prepare(position, runs[position].0.suite.case(0)?));
        self.trials.run_all(&headings, &plan, Some(self.jobs), policy)
    }
}

/// The listing of a case with its steps in place of their lines, and what the listing leaves out.
fn behaviour(case: &Case, written: &Written) -> Behaviour {
    let (mut hasher, program) = (DefaultHasher::new(), &case.program);
    // The first line has the case's id.
    for line in explain(case).lines().skip(1).map(str::trim_start) {
        let action = line.trim_start_matches(char::is_numeric);
        let number = line[..line.len() - action.len()].parse().ok();
        (number.and_then(|number| written.owner(number)), action).hash(&mut hasher);
    }
    for site in program.sites.iter().filter(|site| site.is_racy) {
        written.owner(case.sources.location(site.span).line).hash(&mut hasher);
    }
    let faults = postcard::to_stdvec(&program.fault_plan).ok();
    (&program.images, program.warmup, faults, case.sees_every_device, case.expect_exit.to_string())
        .hash(&mut hasher);
    hasher.finish()
}
