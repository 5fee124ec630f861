//! `shrink`: takes away from a failing case for as long as it fails in the same way.

mod edits;
mod standalone;

use std::collections::HashMap;
use std::path::Path;
use std::time::{Duration, Instant};

use crate::explain::explain;
use crate::expr::format_duration;
use crate::outcome::{CaseResult, Exit, Phase, Verdict};
use crate::plan::{Context, Files, Settings, Suite};
use crate::program::Case;
use crate::tree::{self, Owner, Scenario, Value, Written};
use crate::trials::{Halt, Trials};
use edits::Editor;

/// The chance of passing over a candidate that fails as often as the first file did.
const MISS: f64 = 0.05;

pub struct Shrinker<'a> {
    pub trials: Trials<'a>,
    /// `cpu`, unless that is what fails.
    pub model: Option<Trials<'a>>,
    /// With no `--set` and no selection, since a candidate is one case already.
    pub settings: &'a Settings,
    pub pauses: Option<u64>,
    /// Where the result will be kept.
    pub path: &'a Path,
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
    /// `fails k of n`.
    pub rate: String,
    pub is_interrupted: bool,
}

/// What two failures share if they are the same.
#[derive(Clone, PartialEq)]
struct Failure {
    verdict: Verdict,
    phase: Option<Phase>,
    status: Option<String>,
    signal: Option<String>,
    /// No step is to blame in the exit phase.
    step: Option<Owner>,
}

impl Failure {
    fn of(result: CaseResult, written: &Written) -> Option<Self> {
        let CaseResult { verdict, phase, status, signal, location, .. } = result;
        let step = location
            .and_then(|at| written.owners.get(at.line - 1))
            .filter(|owner| matches!(owner, Owner::Step(_)) || phase != Some(Phase::Exit));
        Verdict::OF_A_BAD_RUN.contains(&verdict).then(|| Self {
            verdict,
            phase,
            status,
            signal,
            step: step.cloned(),
        })
    }

    fn described(&self) -> String {
        let cause = self.status.iter().chain(&self.signal).map(|cause| format!(" with {cause}"));
        let phase = (self.phase == Some(Phase::Exit)).then(|| " in the exit phase".to_owned());
        [self.verdict.name().to_owned()].into_iter().chain(cause).chain(phase).collect()
    }
}

impl<'a> Shrinker<'a> {
    /// `overridden` names the params that `--set` has changed, and `timeout` replaces the file's.
    pub fn shrink(
        &self,
        case: &Case,
        overridden: &[String],
        timeout: Option<Duration>,
    ) -> Result<Shrunk, Halt> {
        let mut first = standalone::of_case(case, overridden, self.path)
            .map_err(|_| Halt::error("cannot read the file again"))?;
        if let Some(limit) = timeout {
            first.keys.set("timeout", Value::plain(format_duration(limit.as_nanos() as i64)));
        }
        let written = tree::write(&first);
        let (wanted, matching, total) = self.first_failure(&written)?;
        (self.progress)(&format!(
            "{} steps: {}, in {matching} of {total} runs",
            written.steps,
            wanted.described()
        ));
        let tries = (MISS.ln() / (1.0 - f64::from(matching) / f64::from(total)).ln()).ceil().max(1.0) as u32;
        let model = match self.model {
            Some(model) if self.is_sound_on(model, &written)? => Some(model),
            _ => None,
        };

        let (mut accepted, deadline) = (vec![written.clone()], self.time.map(|time| Instant::now() + time));
        // Many edits leave the calls as they are, and need no run.
        let mut known = HashMap::<_, _>::from_iter(self.behaviour(&written).map(|calls| (calls, true)));
        let mut accepts = |candidate: &Scenario| {
            let written = tree::write(candidate);
            let Some(calls) = self.behaviour(&written) else { return Ok(false) };
            if !known.contains_key(&calls) {
                let fails = deadline.is_none_or(|deadline| Instant::now() < deadline)
                    && self.fails_within(tries, &written, &wanted)?
                    && model.map_or(Ok(true), |model| self.is_sound_on(model, &written))?;
                if fails && accepted.last().is_some_and(|last| last.steps > written.steps) {
                    (self.progress)(&format!("{} steps", written.steps));
                }
                known.insert(calls.clone(), fails);
            }
            accepted.extend(known[&calls].then_some(written));
            Ok(known[&calls])
        };
        let mut editor = Editor { scenario: first, accepts: &mut accepts, has_changed: true };
        let mut edited = Ok(());
        while edited.is_ok() && std::mem::take(&mut editor.has_changed) {
            edited = editor.pass();
        }
        let is_interrupted = matches!(edited, Err(Halt(Exit::Interrupted, _)));
        let (small, rate) = match (edited, accepted.last()) {
            (_, Some(last)) if is_interrupted => (last, "shrinking was interrupted".to_owned()),
            (edited, _) => edited.and_then(|()| self.confirm(&accepted, &wanted, total.max(tries)))?,
        };
        Ok(Shrunk {
            steps: [written.steps, small.steps],
            text: small.text.clone(),
            failure: wanted.described(),
            rate,
            is_interrupted,
        })
    }

    /// The first failure, and how many of how many runs had it. A rare one is given ten times the runs.
    fn first_failure(&self, written: &Written) -> Result<(Failure, u32, u32), Halt> {
        let (mut failures, mut total) = (Vec::new(), 0);
        while total < self.runs || failures.is_empty() && total < self.runs.saturating_mul(10) {
            let result = self
                .run(self.trials, written)?
                .ok_or_else(|| Halt::error("the case is not valid as a file of its own"))?;
            if result.verdict == Verdict::Skip {
                return Err(Halt(Exit::Failure, format!("the case is skipped here: {}", result.message)));
            }
            failures.extend(Failure::of(result, written));
            total += 1;
        }
        let never =
            || Halt(Exit::Failure, format!("the case passed {total} runs, so there is nothing to shrink"));
        let first = failures.first().ok_or_else(never)?.clone();
        let matching = failures.iter().filter(|failure| **failure == first).count() as u32;
        Ok((first, matching, total))
    }

    /// The latest candidate that fails again, with its rate. One may have been accepted by luck.
    fn confirm<'w>(
        &self,
        accepted: &'w [Written],
        wanted: &Failure,
        runs: u32,
    ) -> Result<(&'w Written, String), Halt> {
        for written in accepted.iter().rev() {
            let matching: u32 = (0..runs)
                .map(|_| self.fails_within(1, written, wanted).map(u32::from))
                .sum::<Result<_, _>>()?;
            if matching > 0 {
                return Ok((written, format!("fails {matching} of {runs}")));
            }
        }
        Err(Halt(Exit::Failure, "the failure did not come back; try more --runs".to_owned()))
    }

    fn fails_within(&self, tries: u32, written: &Written, wanted: &Failure) -> Result<bool, Halt> {
        for _ in 0..tries {
            if self.run_edited(self.trials, written)?.and_then(|result| Failure::of(result, written)).as_ref()
                == Some(wanted)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Taking a step away can make a test wrong, so that it fails at the same step on any runtime.
    fn is_sound_on(&self, model: Trials<'a>, written: &Written) -> Result<bool, Halt> {
        Ok(self.run_edited(model, written)?.is_some_and(|result| !result.verdict.is_failure()))
    }

    /// An edit can bring about an `error`, such as by aiming `suspend` at another thread.
    fn run_edited(&self, on: Trials<'a>, written: &Written) -> Result<Option<CaseResult>, Halt> {
        match self.run(on, written) {
            Err(Halt(Exit::Error, _)) => Ok(None),
            result => result,
        }
    }

    /// All that a valid candidate does, without its line numbers.
    fn behaviour(&self, written: &Written) -> Option<String> {
        let listing = explain(&self.plan(self.trials, written)?.case(0).ok()?);
        Some(
            listing
                .lines()
                .map(|line| line.trim_start().trim_start_matches(char::is_numeric))
                .collect::<Vec<_>>()
                .join("\n"),
        )
    }

    fn plan(&self, on: Trials<'a>, written: &Written) -> Option<Suite<'a>> {
        let context = Context { machine: on.machine, compiler: on.compiler, settings: self.settings };
        // On a planner's thread, for its deep stack.
        let checked =
            rayon::scope(|_| Files::of_text(self.path, &written.text, context.settings).check(context));
        checked.ok().filter(|suite| suite.headings.len() == 1)
    }

    fn run(&self, on: Trials<'a>, written: &Written) -> Result<Option<CaseResult>, Halt> {
        let (Some(suite), pauses) = (self.plan(on, written), self.pauses) else { return Ok(None) };
        on.run(&suite.headings[0], &|| Ok(suite.case(0)?.with_pauses(pauses))).map(Some)
    }
}
