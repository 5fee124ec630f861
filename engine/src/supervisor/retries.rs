//! One verdict from a case's attempts.

use crate::outcome::{CaseResult, Verdict};

/// Only a pass clears a failure. Otherwise the first attempt stands, since later ones may suffer from it.
pub fn with_retries(
    retries: u32,
    mut attempt: impl FnMut() -> Result<CaseResult, String>,
) -> Result<CaseResult, String> {
    let mut attempts = vec![attempt()?];
    let went_badly = |attempt: &CaseResult| Verdict::OF_A_BAD_RUN.contains(&attempt.verdict);
    while attempts.len() <= retries as usize && attempts.last().is_some_and(went_badly) {
        match attempt().unwrap_or_else(|fault| CaseResult::new(&attempts[0].heading, Verdict::Error, fault)) {
            CaseResult { verdict: Verdict::NotRun, .. } => break,
            retry => attempts.push(retry),
        }
    }
    let mut result = match &attempts[..] {
        [first, .., last] if matches!(last.verdict, Verdict::Pass | Verdict::UnexpectedPass) => CaseResult {
            verdict: Verdict::Flaky,
            message: first.message.clone(),
            location: first.location.clone(),
            scratch: first.scratch.clone(),
            known_reason: None,
            ..last.clone()
        },
        [first, _, ..] => first.clone(),
        _ => return Ok(attempts.remove(0)),
    };
    result.seconds = attempts.iter().map(|attempt| attempt.seconds).sum();
    result.attempts = attempts.into_iter().map(|it| CaseResult { observations: None, ..it }).collect();
    Ok(result)
}
