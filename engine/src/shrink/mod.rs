//! `shrink`: takes away from a failing case for as long as it stays a sound test that fails in the same way.
//!
//! [`passes`] propose edits, and [`search`] tries them. A candidate must get past the [`guards`] before the
//! [`subject`], which is the runtime under test, is asked whether it still has the [`failure`].

mod control;
mod dependencies;
mod edit;
mod failure;
mod guards;
mod hazards;
mod lab;
mod outline;
mod passes;
mod path;
mod protection;
mod search;
mod standalone;
mod subject;

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::expr::format_duration;
use crate::outcome::{CaseResult, Exit, counted};
use crate::program::Case;
use crate::span::Span;
use crate::tree::{self, Origin, Owner, Scenario, Value};
use crate::trials::Halt;
pub use failure::{cause, place_of_crash};
pub use guards::Others;
use guards::{Guards, Locate};
pub use lab::Lab;
use lab::{Patience, Planned};
use search::{Accepted, Candidate, Search};
use subject::{Rate, Stop, Subject};

/// A file's rate, and one of its runs that failed.
type Confirmation = (Rate, CaseResult);

pub struct Shrinker<'a> {
    /// Of the runtime under test.
    pub lab: Lab<'a>,
    pub others: Others<'a>,
    /// How many runs measure a failure's rate.
    pub runs: u32,
    pub time: Option<Duration>,
    pub progress: &'a dyn Fn(&str),
}

pub struct Shrunk {
    pub text: String,
    /// Before and after.
    pub steps: [usize; 2],
    /// In a few words.
    pub failure: String,
    /// The message of one of its runs.
    pub message: String,
    /// `fails k of n`. Nothing if shrinking was interrupted.
    pub rate: Option<String>,
    /// The control, which it passes on.
    pub control: Option<String>,
    /// What the user should know before trusting it.
    pub warnings: Vec<String>,
}

impl<'a> Shrinker<'a> {
    /// `overridden` names the params that `--set` has changed, and `timeout` replaces the file's.
    pub fn shrink(
        &self,
        case: &Case,
        overridden: &[String],
        timeout: Option<Duration>,
    ) -> Result<Shrunk, Halt> {
        let mut first = standalone::of_case(case, overridden, self.lab.path)
            .map_err(|_| Halt::error("cannot read the file again"))?;
        if let Some(limit) = timeout {
            first.keys.set("timeout", Value::plain(format_duration(limit.as_nanos() as i64)));
        }
        let origins = renumber(&mut first);
        let locate = |owner: &Owner| {
            let Owner::Step(step) = owner else { return None };
            let Origin { file, offset } = origins[step.offset as usize];
            Some(case.sources.location(Span { file, start: offset, end: offset }))
        };

        let mut is_in_haste = true;
        loop {
            match self.shrink_tree(&first, is_in_haste, &locate) {
                Ok(shrunk) => return Ok(shrunk),
                Err(Stop::Halt(halt)) => return Err(halt),
                Err(Stop::FalseStart) => {
                    (self.progress)("that was no hang: the original was only slow, so shrinking starts again")
                }
            }
            is_in_haste = false;
        }
    }

    fn shrink_tree(&self, first: &Scenario, is_in_haste: bool, locate: Locate) -> Result<Shrunk, Stop> {
        let planned = self.plan(first)?;
        let (mut subject, sample) = Subject::measure(self.lab, first, &planned, self.runs, is_in_haste)?;
        let (steps, Rate { matching, total }) = (planned.written.steps, subject.rate);
        let failure = subject.wanted.described(&sample);
        (self.progress)(&format!("{}: {failure}, in {matching} of {total} runs", counted(steps, "step")));

        let (guards, start) = self.guard(first, &subject, &Patience::ENDLESS, locate)?;
        for warning in guards.warnings(&start.hazards) {
            (self.progress)(&format!("warning: {warning}"));
        }
        let mut state = State { accepted: vec![start.accepted()], guards, is_out_of_time: false };
        let (rate, proof) = match self.reduce(&mut subject, &mut state, start, locate) {
            Err(Stop::Halt(Halt(Exit::Interrupted, _))) => (None, sample),
            confirmed => confirmed.map(|(rate, proof)| (Some(rate), proof))?,
        };

        let mut warnings = state.guards.warnings(&state.smallest().hazards);
        let caveats = [
            (rate.is_none(), "shrinking was interrupted, so the failure was not confirmed"),
            (state.is_out_of_time, "the time of --for ran out, so a smaller file may exist"),
            (
                rate.is_some_and(|it| subject.has_weakened(it)),
                "the original failed in every run, and this file does not",
            ),
        ];
        warnings.extend(caveats.into_iter().filter(|(applies, _)| *applies).map(|(_, text)| text.to_owned()));
        let small = tree::write(&state.smallest().scenario);
        Ok(Shrunk {
            steps: [steps, small.steps],
            text: small.text,
            failure: subject.wanted.described(&proof),
            message: failure::cause(&proof).to_owned(),
            rate: rate.map(|Rate { matching, total }| format!("fails {matching} of {total}")),
            control: state.guards.control,
            warnings,
        })
    }

    /// Leaves a file that has been confirmed as the smallest.
    fn reduce(
        &self,
        subject: &mut Subject<'a>,
        state: &mut State<'a>,
        mut start: Candidate<'a>,
        locate: Locate,
    ) -> Result<Confirmation, Stop> {
        let deadline = self.time.map(|time| Instant::now() + time);
        // A control that hung on the first file need not wait for the timeout again.
        let hang = subject.wanted.spot.clone().map(|spot| (spot, Duration::from_secs(1)));
        let brisk = Patience { hang, ..Patience::ENDLESS };
        loop {
            let (before, State { accepted, guards, .. }) = (state.accepted.len(), &mut *state);
            passes::shrink_fully(&mut Search::new(
                subject,
                guards,
                start,
                accepted,
                deadline,
                self.progress,
            ))?;
            state.is_out_of_time = deadline.is_some_and(|deadline| Instant::now() >= deadline);

            // What kept a guard away may have been one of the steps that have gone.
            if state.guards.doubt.is_some() && state.accepted.len() > before {
                let (guards, smallest) = self.guard(&state.smallest().scenario, subject, &brisk, locate)?;
                if let (None, Some(control)) = (&guards.doubt, &guards.control) {
                    (self.progress)(&format!(
                        "the smaller file passes on {control}, which is its control from here on"
                    ));
                    (state.guards, start) = (guards, smallest);
                    continue;
                }
            }
            if let Some(confirmation) = self.confirm(state.smallest(), subject, &state.guards)? {
                return Ok(confirmation);
            }
            (self.progress)(
                "the smallest file did not hold up in more runs, so shrinking goes back to one that does",
            );
            let confirmation = self.go_back(subject, state)?;
            let is_last_round = !subject.may_demand_more();
            if !is_last_round {
                subject.demand_more();
            }
            (state.guards, start) = self.guard(&state.smallest().scenario, subject, &brisk, locate)?;
            if is_last_round {
                let lost =
                    || Halt(Exit::Failure, "the failure did not come back; try more --runs".to_owned());
                return Ok(confirmation.ok_or_else(lost)?);
            }
        }
    }

    /// A file that fails less often than the first will do only when no stricter search is left to try.
    fn confirm(
        &self,
        file: &Accepted,
        subject: &mut Subject,
        guards: &Guards,
    ) -> Result<Option<Confirmation>, Stop> {
        let planned = self.plan(&file.scenario)?;
        if !guards.confirm(&planned.written, self.runs)? {
            return Ok(None);
        }
        Ok(subject
            .confirm(&planned)?
            .filter(|&(rate, _)| !(subject.has_weakened(rate) && subject.may_demand_more())))
    }

    /// Drops the candidates from the one that was accepted by luck. The last is known not to hold up.
    fn go_back(&self, subject: &mut Subject, state: &mut State) -> Result<Option<Confirmation>, Stop> {
        let (mut good, mut bad, mut confirmation) = (0, state.accepted.len() - 1, None);
        while good < bad {
            let middle = good.midpoint(bad);
            match self.confirm(&state.accepted[middle], subject, &state.guards)? {
                None => bad = middle,
                confirmed => (good, confirmation) = (middle + 1, confirmed),
            }
        }
        state.accepted.truncate(good.max(1));
        Ok(confirmation)
    }

    fn guard(
        &self,
        scenario: &Scenario,
        subject: &Subject,
        patience: &Patience,
        locate: Locate,
    ) -> Result<(Guards<'a>, Candidate<'a>), Halt> {
        let planned = self.plan(scenario)?;
        let (guards, hazards) = Guards::of(&planned.written, subject, self.others, patience, locate)?;
        Ok((guards, Candidate { scenario: scenario.clone(), planned, hazards }))
    }

    fn plan(&self, scenario: &Scenario) -> Result<Planned<'a>, Halt> {
        let written = Arc::new(tree::write(scenario));
        self.lab.plan(&written).map_err(|_| {
            Halt::error(format_args!(
                "the case is not valid as a file of its own: {}",
                self.lab.fault_in(&written)
            ))
        })
    }
}

/// What an interruption leaves.
struct State<'a> {
    /// The first file, and each candidate that was the best in its turn.
    accepted: Vec<Accepted>,
    guards: Guards<'a>,
    is_out_of_time: bool,
}

impl State<'_> {
    fn smallest(&self) -> &Accepted {
        self.accepted.last().expect("the first file stays")
    }
}

/// Gives each step an origin of its own, which those of one YAML alias lack. Returns the old ones, by the new offsets.
fn renumber(scenario: &mut Scenario) -> Vec<Origin> {
    let mut origins = Vec::new();
    scenario.for_each_list(&mut |steps| {
        for step in steps {
            origins
                .push(std::mem::replace(&mut step.origin, Origin { file: 0, offset: origins.len() as u32 }));
        }
    });
    origins
}
