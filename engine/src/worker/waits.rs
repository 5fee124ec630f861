//! Sleeps and polls. An abort ends each of these waits.

use super::thread::{Outcome, Thread};
use crate::expr::{Expr, FOREVER, format_duration};
use crate::os;

pub fn sleep(thread: &Thread, duration: &Expr) -> Outcome {
    let board = thread.board();
    match deadline_after(thread, duration)? {
        Some(deadline) => board.sleep_until(deadline),
        None => Err(board.wait_for_abort()),
    }
}

pub fn poll(thread: &Thread, condition: &Expr) -> Outcome {
    poll_until(thread, || Ok(thread.evaluate(condition)? != 0))
}

/// The pauses double, so a short wait ends promptly and a long one leaves the core to others.
pub fn poll_until(thread: &Thread, holds: impl Fn() -> Outcome<bool>) -> Outcome {
    const SHORTEST_PAUSE_NANOSECONDS: u64 = 1_000;
    const LONGEST_PAUSE_NANOSECONDS: u64 = 1_000_000;
    let mut pause = SHORTEST_PAUSE_NANOSECONDS;
    while !holds()? {
        thread.board().sleep_until(os::now() + pause)?;
        pause = (2 * pause).min(LONGEST_PAUSE_NANOSECONDS);
    }
    Ok(())
}

/// None for `forever`.
pub fn deadline_after(thread: &Thread, duration: &Expr) -> Outcome<Option<u64>> {
    match thread.evaluate_signed(duration)? {
        FOREVER => Ok(None),
        negative @ ..0 => Err(thread.fail(format!("the duration {} is negative", format_duration(negative)))),
        nanoseconds => Ok(Some(os::now() + nanoseconds as u64)),
    }
}
