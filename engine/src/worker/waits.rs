//! Sleeps, polls, barriers and gates. An abort ends each of these waits.

use super::thread::{Outcome, Thread};
use crate::board::{Arrival, Word};
use crate::expr::Expr;
use crate::os;

impl Thread<'_> {
    pub fn sleep(&self, duration: &Expr) -> Outcome {
        let board = self.process.board;
        match self.deadline_after(duration)? {
            Some(deadline) => board.sleep_until(deadline),
            None => Err(board.wait_for_abort()),
        }
    }

    pub fn poll(&self, condition: &Expr) -> Outcome {
        self.poll_until(|| Ok(self.evaluate(condition)? != 0))
    }

    /// The pauses double, so a short wait ends promptly and a long one leaves the core to others.
    pub fn poll_until(&self, holds: impl Fn() -> Outcome<bool>) -> Outcome {
        const SHORTEST_PAUSE_NANOSECONDS: u64 = 1_000;
        const LONGEST_PAUSE_NANOSECONDS: u64 = 1_000_000;
        let mut pause = SHORTEST_PAUSE_NANOSECONDS;
        while !holds()? {
            self.process.board.sleep_until(os::now() + pause)?;
            pause = (2 * pause).min(LONGEST_PAUSE_NANOSECONDS);
        }
        Ok(())
    }

    pub fn arrive(&self, barrier: u32) -> Outcome {
        let declared = &self.process.program.barriers[barrier as usize];
        let (state, duties) = (self.process.barrier(barrier), &self.slot.duties);
        let generation = duties.shielded(|| {
            state.arrive(declared).inspect(|&generation| duties.note_arrival(barrier, generation))
        });
        match generation.map_or(Ok(Arrival::Deserted), |generation| state.wait(declared, generation))? {
            Arrival::Passed => Ok(()),
            Arrival::Deserted => Err(self.fail(format!(
                "barrier `{}` can never open: fewer than the {} threads that it needs can still come",
                declared.name, declared.parties
            ))),
        }
    }

    pub fn leave(&self, barrier: u32) {
        self.slot.duties.shielded(|| {
            self.process.leave(self.group(), barrier);
            self.slot.duties.note_departure();
        });
    }

    pub fn release(&self, gate: u32) -> Outcome {
        let declared = &self.process.program.gates[gate as usize];
        let word = &self.process.area.gates[gate as usize];
        let releases = word.update(|releases| releases + 1);
        self.process.publish_releases(declared, releases);
        word.wake();
        if releases == Word::MAX {
            return Err(
                self.fail(format!("gate `{}` reached its limit of {releases} releases", declared.name))
            );
        }
        Ok(())
    }

    pub fn wait_at_gate(&self, gate: u32, ticket: &Expr) -> Outcome {
        let ticket = self.evaluate(ticket)?;
        self.process.area.gates[gate as usize].wait_until(|releases| u64::from(releases) >= ticket)
    }
}
