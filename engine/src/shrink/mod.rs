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
pub use guards::Others;
use guards::{Guards, Locate};
pub use lab::Lab;
use lab::Planned;
use search::{Accepted, Candidate, Search};
use subject::{Rate, Subject};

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
    pub failure: String,
    /// `fails k of n`, and the message of one of those runs. Nothing if shrinking was interrupted.
    pub confirmation: Option<(String, String)>,
    /// The control, which it passes on.
    pub control: Option<String>,
    /// Each guard that was missing, and what follows from that.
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

        let planned = self.plan(&first)?;
        let (mut subject, Rate { matching, total }) = Subject::measure(self.lab, &planned, self.runs)?;
        let (steps, failure) = (planned.written.steps, subject.wanted.described());
        (self.progress)(&format!("{}: {failure}, in {matching} of {total} runs", counted(steps, "step")));

        let (guards, start) = self.guard(&first, &subject, &locate)?;
        guards
            .warnings(&start.hazards)
            .iter()
            .for_each(|warning| (self.progress)(&format!("warning: {warning}")));
        let mut state = State { accepted: vec![start.accepted()], guards };
        let confirmation = match self.reduce(&mut subject, &mut state, start, &locate) {
            Err(Halt(Exit::Interrupted, _)) => None,
            confirmed => Some(confirmed?),
        };
        let small = tree::write(&state.smallest().scenario);
        Ok(Shrunk {
            steps: [steps, small.steps],
            text: small.text,
            failure,
            confirmation: confirmation.map(|(Rate { matching, total }, proof)| {
                (format!("fails {matching} of {total}"), failure::cause(&proof).to_owned())
            }),
            warnings: state.guards.warnings(&state.smallest().hazards),
            control: state.guards.control,
        })
    }

    /// Leaves a file that has been confirmed as the smallest.
    fn reduce(
        &self,
        subject: &mut Subject<'a>,
        state: &mut State<'a>,
        mut start: Candidate<'a>,
        locate: Locate,
    ) -> Result<(Rate, CaseResult), Halt> {
        let deadline = self.time.map(|time| Instant::now() + time);
        loop {
            let before = state.accepted.len();
            let State { accepted, guards } = state;
            passes::shrink_fully(&mut Search::new(
                subject,
                guards,
                start,
                accepted,
                deadline,
                self.progress,
            ))?;

            // What kept a guard away may have been one of the steps that have gone.
            if state.guards.doubt.is_some() && state.accepted.len() > before {
                (state.guards, start) = self.guard(&state.smallest().scenario, subject, locate)?;
                if let (None, Some(control)) = (&state.guards.doubt, &state.guards.control) {
                    (self.progress)(&format!(
                        "the smaller file passes on {control}, which is its control from here on"
                    ));
                    continue;
                }
            }
            if let Some(confirmation) = subject.confirm(&self.plan(&state.smallest().scenario)?)? {
                return Ok(confirmation);
            }
            (self.progress)("the smallest file did not fail again, so shrinking goes back to one that does");
            let confirmation = self.go_back(subject, &mut state.accepted)?;
            (state.guards, start) = self.guard(&state.smallest().scenario, subject, locate)?;
            if !subject.wait_longer_for_hangs() {
                return Ok(confirmation);
            }
        }
    }

    /// Drops the candidates from the one that was accepted by luck. The last is known not to fail.
    fn go_back(&self, subject: &Subject, accepted: &mut Vec<Accepted>) -> Result<(Rate, CaseResult), Halt> {
        let (mut failing, mut passing, mut confirmation) = (0, accepted.len() - 1, None);
        while failing < passing {
            let middle = failing.midpoint(passing);
            match subject.confirm(&self.plan(&accepted[middle].scenario)?)? {
                None => passing = middle,
                confirmed => (failing, confirmation) = (middle + 1, confirmed),
            }
        }
        accepted.truncate(failing.max(1));
        confirmation
            .ok_or_else(|| Halt(Exit::Failure, "the failure did not come back; try more --runs".to_owned()))
    }

    fn guard(
        &self,
        scenario: &Scenario,
        subject: &Subject,
        locate: Locate,
    ) -> Result<(Guards<'a>, Candidate<'a>), Halt> {
        let planned = self.plan(scenario)?;
        let (guards, hazards) = Guards::of(&planned.written, subject, self.others, locate)?;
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
