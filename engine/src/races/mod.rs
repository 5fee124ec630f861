//! `races`: runs a case on `cpu`, and finds the mistakes that any timing could turn into a failure.
//!
//! The worker lists its steps, and [`decode`] turns the list into a [`script`]. From that, [`replay`] builds an
//! [`order`] that holds only what every run must respect, so who won a race in this run makes no difference.
//! [`findings`] are the accesses that lack an order.

mod decode;
mod findings;
mod order;
mod replay;
mod script;
mod unwritten;

use std::path::PathBuf;

use crate::board::{Moment, Recorded};
use crate::interrupt::Temporary;
use crate::limits;
use crate::outcome::{CaseHeading, CaseResult, Verdict};
use crate::program::{Action, Case, Instrument};
use crate::trials::{Halt, Trials};
use findings::Finding;
pub use findings::Severity;
use order::Clocks;
use replay::{Limits, Replayed};
use script::Script;
pub use unwritten::UnwrittenBytes;

/// Each reading of a script can only take order away, so stopping early never causes a false finding.
const MOST_READINGS: usize = 8;

/// How much of a case was analysed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Coverage {
    Whole,
    /// It ran, but some of its steps are missing or not understood.
    Part,
    /// It skipped, at its start or later.
    Skipped,
    /// It broke off for a reason that no finding gives.
    Failed,
}

pub struct Analysis {
    pub findings: Vec<Finding>,
    /// What was not looked at.
    pub notes: Vec<String>,
    pub coverage: Coverage,
    /// They are no findings, since a test need not care what it copies.
    pub unwritten: Vec<UnwrittenBytes>,
}

/// The file in which one run lists its steps.
pub struct Recording {
    path: PathBuf,
    most_steps: u64,
    _folder: Temporary,
}

impl Recording {
    pub fn create(most_steps: u64) -> Result<Self, Halt> {
        let folder = Temporary::folder().map_err(Halt::error)?;
        let path = folder.path().join("recording");
        std::fs::File::create(&path).map_err(Halt::error)?;
        Ok(Self { path, most_steps, _folder: folder })
    }

    /// The case as it must run to fill the file.
    pub fn instrument(&self, mut case: Case) -> Case {
        case.program.instrument = Instrument::Record { path: self.path.clone(), most_steps: self.most_steps };
        case.assertions.clear();
        case
    }
}

pub fn analyse(
    trials: Trials,
    heading: &CaseHeading,
    plan: &(dyn Fn() -> Result<Case, String> + Sync),
) -> Result<Analysis, Halt> {
    let recording = Recording::create(limits::RECORDED_STEPS)?;
    let result = trials.run(heading, &|| Ok(recording.instrument(plan()?)))?;
    analyse_run(&plan().map_err(Halt::error)?, &recording, &result)
}

pub fn analyse_run(case: &Case, recording: &Recording, result: &CaseResult) -> Result<Analysis, Halt> {
    let mut entries = Recorded::read_all(&recording.path).map_err(Halt::error)?;
    let full_at = entries.iter().position(|entry| matches!(entry.moment, Moment::Full));
    entries.truncate(full_at.unwrap_or(entries.len()));

    let has_hung = result.verdict == Verdict::Hang && full_at.is_none();
    let (findings, unwritten, is_final) = examine(&decode::script(case, &entries), has_hung);

    let mut notes = Vec::new();
    if full_at.is_some() {
        notes.push(format!("only its first {} steps were analysed", recording.most_steps));
    }
    if !is_final {
        notes.push(
            "its waits can end in too many ways to follow them all, so a race may be missed".to_owned(),
        );
    }
    let mut steps = case.program.bodies().flat_map(|(_, body)| body.every_step());
    if case.unmet.is_none()
        && steps.any(|step| matches!(&step.action, Action::Call(call) if call.function().is_none()))
    {
        notes.push("what its `call` steps order or touch is unknown".to_owned());
    }
    let mut coverage = if notes.is_empty() { Coverage::Whole } else { Coverage::Part };
    match result.verdict {
        _ if full_at.is_some() => {}
        Verdict::Pass => {}
        Verdict::Skip => {
            coverage = Coverage::Skipped;
            let what = if case.unmet.is_some() { "it was not analysed" } else { "it skipped the rest" };
            notes.push(format!("{what}: {}", result.message));
        }
        _ => {
            if findings.iter().all(|finding| finding.severity != Severity::Error) {
                coverage = Coverage::Failed;
            }
            notes.push(format!("it did not reach its end: {}", result.message));
        }
    }
    Ok(Analysis { findings, notes, coverage, unwritten })
}

/// Also says whether the order was final, so that another reading could find no more.
fn examine(script: &Script, has_hung: bool) -> (Vec<Finding>, Vec<UnwrittenBytes>, bool) {
    let (mut clocks, mut limits, mut readings) = (Clocks::default(), Limits::new(), 0);
    loop {
        let replayed = replay::replay(script, &mut clocks, limits);
        readings += 1;
        match replayed.tighter_limits {
            Some(tighter) if readings < MOST_READINGS => limits = tighter,
            _ => {
                let deadlock = has_hung.then(|| findings::deadlocks::find(script, &replayed)).flatten();
                let Replayed { mut order, accesses, watches, tighter_limits, .. } = replayed;
                let unwritten = unwritten::find(script, &order, &accesses, &watches);
                let unordered = findings::among(script, &mut order, accesses);
                return (
                    deadlock.into_iter().chain(unordered).collect(),
                    unwritten,
                    tighter_limits.is_none(),
                );
            }
        }
    }
}
