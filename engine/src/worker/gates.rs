//! Releasing gates, and waiting at them.

use std::sync::atomic::Ordering::Relaxed;

use super::case::Case;
use super::frame::Frame;
use super::host_memory::raise_mapped_word;
use super::thread::{Outcome, Thread};
use crate::board::Word;
use crate::expr::Expr;
use crate::program::Gate;

#[derive(Clone, Copy)]
pub struct Gates {
    case: &'static Case,
    /// Not a callback's copy of it, which may name memory that has been freed since.
    main_frame: &'static Frame,
}

impl Gates {
    pub fn new(case: &'static Case, main_frame: &'static Frame) -> Self {
        Self { case, main_frame }
    }

    pub fn release(&self, thread: &Thread, gate: u32) -> Outcome {
        let (declared, word) =
            (&self.case.program.gates[gate as usize], &self.case.area.gates[gate as usize]);
        thread.slot().duties.shielded(|| {
            let releases = word.update(|releases| releases + 1);
            self.publish(declared, releases);
            word.wake();
            if releases == Word::MAX {
                let name = &declared.name;
                return Err(thread.fail(format!("gate `{name}` reached its limit of {releases} releases")));
            }
            Ok(())
        })
    }

    pub fn wait(&self, thread: &Thread, gate: u32, ticket: &Expr) -> Outcome {
        let ticket = thread.evaluate(ticket)?;
        self.case.area.gates[gate as usize].wait_until(|releases| u64::from(releases) >= ticket)
    }

    /// Ends every hold for good, even one that is being queued now. The abort has ended those on the board.
    pub fn open_all(&self) {
        self.case.program.gates.iter().for_each(|gate| self.publish(gate, u32::MAX));
    }

    /// Lets the gate's kernels see that it has had this many releases.
    fn publish(&self, gate: &Gate, releases: u32) {
        match self.main_frame.words()[gate.mapped_releases.index as usize].load(Relaxed) {
            0 => {}
            address => raise_mapped_word(address, releases),
        }
    }
}
