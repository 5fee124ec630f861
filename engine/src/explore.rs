//! `explore`: runs a case again and again, each time with other pauses between its steps.

use std::time::{Duration, Instant};

use crate::outcome::{CaseHeading, CaseResult, Exit, Verdict};
use crate::program::Case;
use crate::trials::{Halt, Trials};

pub struct Budget {
    pub runs: Option<u64>,
    pub time: Option<Duration>,
    pub stops_at_failure: bool,
}

/// The runs that went wrong in one way.
pub struct Failures {
    pub first: CaseResult,
    /// Of the first one's pauses.
    pub seed: u64,
    pub count: u64,
}

#[derive(Default)]
pub struct Exploration {
    pub runs: u64,
    pub failures: Vec<Failures>,
    /// Why the case does not apply here.
    pub skipped: Option<String>,
    pub is_interrupted: bool,
}

/// The runs' pauses have the seeds from `first_seed` on.
pub fn explore(
    trials: Trials,
    heading: &CaseHeading,
    plan: &(dyn Fn() -> Result<Case, String> + Sync),
    first_seed: u64,
    budget: &Budget,
) -> Result<Exploration, Halt> {
    let (started, mut found) = (Instant::now(), Exploration::default());
    while budget.runs.is_none_or(|runs| found.runs < runs)
        && (found.runs == 0 || budget.time.is_none_or(|time| started.elapsed() < time))
        && (found.failures.is_empty() || !budget.stops_at_failure)
    {
        let seed = first_seed.wrapping_add(found.runs);
        let result = match trials.run(heading, &|| Ok(plan()?.with_pauses(Some(seed)))) {
            Err(Halt(Exit::Interrupted, _)) => return Ok(Exploration { is_interrupted: true, ..found }),
            result => result?,
        };
        if result.verdict == Verdict::Skip {
            return Ok(Exploration { skipped: Some(result.message), ..found });
        }
        found.runs += 1;
        match found.failures.iter_mut().find(|known| is_alike(&known.first, &result)) {
            Some(known) => known.count += 1,
            None if result.verdict == Verdict::Pass => {}
            None => found.failures.push(Failures { first: result, seed, count: 1 }),
        }
    }
    Ok(found)
}

fn is_alike(left: &CaseResult, right: &CaseResult) -> bool {
    (left.verdict, left.phase, &left.location, &left.status)
        == (right.verdict, right.phase, &right.location, &right.status)
}
