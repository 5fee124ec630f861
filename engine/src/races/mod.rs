//! `races`: runs a case on `cpu`, and finds the mistakes that any timing could turn into a failure.
//!
//! The worker lists its steps. [`replay`] turns the list into an [`order`] that holds only what every run must
//! respect, so who won a race in this run makes no difference.

mod calls;
mod conflicts;
mod deadlocks;
mod objects;
mod order;
mod replay;
mod streams;

use std::fmt::Write;

use crate::board::{Moment, Recorded};
use crate::interrupt::Temporary;
use crate::limits;
use crate::outcome::{CaseHeading, Verdict};
use crate::program::{Action, Case, Instrument};
use crate::span::Location;
use crate::trials::{Halt, Trials};
use replay::Replay;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Debug)]
pub struct Finding {
    pub severity: Severity,
    pub title: String,
    /// Each with what happens there.
    pub places: Vec<(Location, String)>,
    pub help: String,
}

impl std::fmt::Display for Finding {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let severity = if self.severity == Severity::Error { "error" } else { "warning" };
        let mut places = String::new();
        for (location, what) in &self.places {
            writeln!(places, "    {location}: {what}")?;
        }
        writeln!(formatter, "  {severity}: {}\n{places}    help: {}", self.title, self.help)
    }
}

#[derive(Default)]
pub struct Analysis {
    pub findings: Vec<Finding>,
    /// What was not looked at.
    pub notes: Vec<String>,
    /// Whether the case broke off for a reason that no finding gives.
    pub has_failed: bool,
}

pub fn analyse(
    trials: Trials,
    heading: &CaseHeading,
    plan: &(dyn Fn() -> Result<Case, String> + Sync),
) -> Result<Analysis, Halt> {
    let folder = Temporary::folder().map_err(Halt::error)?;
    let recording = folder.path().join("recording");
    std::fs::File::create(&recording).map_err(Halt::error)?;
    let recorded = || {
        let mut case = plan()?;
        case.program.instrument = Instrument::Record(recording.clone());
        case.assertions.clear();
        Ok(case)
    };
    let result = trials.run(heading, &recorded)?;
    let case = plan().map_err(Halt::error)?;
    let mut entries = Recorded::read_all(&recording).map_err(Halt::error)?;
    let full_at = entries.iter().position(|entry| matches!(entry.moment, Moment::Full));
    entries.truncate(full_at.unwrap_or(entries.len()));

    let mut replay = Replay::of(&case, &entries);
    let mut analysis = Analysis::default();
    if result.verdict == Verdict::Hang && full_at.is_none() {
        analysis.findings.extend(deadlocks::find(&replay));
    }
    analysis.findings.extend(conflicts::find(&mut replay));

    let is_explained = analysis.findings.iter().any(|finding| finding.severity == Severity::Error);
    match result.verdict {
        _ if full_at.is_some() => {
            analysis.notes.push(format!("only its first {} steps were analysed", limits::RECORDED_STEPS));
        }
        Verdict::Pass => {}
        Verdict::Skip => analysis.notes.push(format!("it skipped the rest: {}", result.message)),
        _ => {
            analysis.has_failed = !is_explained;
            analysis.notes.push(format!("it did not reach its end: {}", result.message));
        }
    }
    let mut steps = case.program.bodies().flat_map(|(_, body)| body.every_step());
    if steps.any(|step| matches!(step.action, Action::Native(_))) {
        analysis.notes.push("what its `call` steps order or touch is unknown".to_owned());
    }
    Ok(analysis)
}
