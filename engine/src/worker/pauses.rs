//! Seeded pauses before steps, for `explore`. In any other run, no step comes this way.
//!
//! A seed picks how often and how long a run pauses, so that some runs nudge every step and others hold one
//! thread back. Each thread then draws from a sequence of its own.

use std::cell::Cell;

use super::thread::{Outcome, Thread};
use crate::expr::noise;
use crate::os;
use crate::program::Instrument;

/// One step in this many pauses.
const RARITIES: [u64; 3] = [1, 4, 16];
/// In nanoseconds.
const LONGEST: [u64; 4] = [50_000, 500_000, 5_000_000, 50_000_000];

/// One thread's pauses so far.
#[derive(Default)]
pub struct Pauser {
    /// How many steps could have paused.
    steps: Cell<u64>,
    /// In nanoseconds.
    paused: Cell<u64>,
}

impl Pauser {
    #[inline(never)]
    pub fn pause(&self, thread: &Thread) -> Outcome {
        let Instrument::Pauses(pauses) = thread.program().instrument else { return Ok(()) };
        let of_run = |choices: &[u64], which| choices[noise(pauses.seed, which) as usize % choices.len()];
        let (steps, paused) = (self.steps.get(), self.paused.get());
        let own = u64::from(thread.area().index()) << 32 | u64::from(thread.slot_number());
        let draw = |which| noise(noise(!pauses.seed, own) as u64, 2 * steps + which) as u64;
        // A pause before every thread's first step varies the order in which they start.
        let is_due = steps == 0 || draw(0) % of_run(&RARITIES, 0) == 0;
        let left = (pauses.budget.as_nanos() as u64).saturating_sub(paused);
        let pause = if is_due { left.min(draw(1) % of_run(&LONGEST, 1)) } else { 0 };
        self.steps.set(steps + 1);
        self.paused.set(paused + pause);
        if pause > 0 {
            // Between steps, so that nobody takes the thread to be inside the coming call.
            thread.slot().leave_steps();
            thread.board().sleep_until(os::now() + pause)?;
        }
        Ok(())
    }
}
