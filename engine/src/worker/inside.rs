//! Waits until another thread is inside a call, by the position that it keeps on the board.

use std::cell::Cell;

use super::thread::{Outcome, Thread};
use crate::board::{Position, Slots, ThreadState};
use crate::expr::format_duration;
use crate::os;
use crate::program::Inside;

impl Thread<'_> {
    /// Returns once every one of the threads is in the call that it was in `lasting` ago.
    #[inline(never)]
    pub fn wait_inside(&self, inside: &Inside) -> Outcome {
        let lasting = self.evaluate_signed(&inside.lasting)?;
        if lasting < 0 {
            return Err(self.fail(format!("the duration {} is negative", format_duration(lasting))));
        }
        let watched: Vec<_> = self.watched(inside)?.into_iter().map(|slot| (slot, Cell::new(None))).collect();
        self.poll_until(|| {
            let mut have_all_stayed = true;
            for (slot, visit) in &watched {
                // The clock is read on each side of the look, so a pause of this thread is not taken for a stay.
                let before = os::now();
                let position = self.call_in_progress(*slot, inside)?;
                let since = match visit.get() {
                    Some((earlier, since)) if Some(earlier) == position => since,
                    _ => os::now(),
                };
                visit.set(position.map(|position| (position, since)));
                have_all_stayed &= position.is_some() && before.saturating_sub(since) >= lasting as u64;
            }
            Ok(have_all_stayed)
        })
    }

    /// The threads' slots.
    fn watched(&self, inside: &Inside) -> Outcome<Vec<u32>> {
        let Some((group, index)) = &inside.members else { return Ok(vec![Slots::MAIN]) };
        let (declared, slots) = (&self.process.program.groups[*group as usize], self.process.board.slots());
        let indices = match index.as_ref().map(|index| self.evaluate_signed(index)).transpose()? {
            None => 0..declared.count,
            Some(index) if (0..declared.count.into()).contains(&index) => index as u32..index as u32 + 1,
            Some(index) => {
                let (name, last) = (&declared.name, declared.count - 1);
                return Err(self.fail(format!("`{name}` has no thread {index}: its last is {last}")));
            }
        };
        Ok(indices.map(|index| slots.member(*group, index)).collect())
    }

    fn call_in_progress(&self, slot: u32, inside: &Inside) -> Outcome<Option<Position>> {
        let (program, thread) = (self.process.program, &self.process.area.threads[slot as usize]);
        let name = || self.process.board.role(slot).name(program);
        let position = thread.position();
        if slot == self.slot_number {
            return Err(self.fail(format!("thread {} cannot wait for itself", name())));
        }
        match thread.state() {
            ThreadState::NotStarted => Ok(None),
            ThreadState::Running => Ok(position.filter(|position| {
                let site = &program.sites[position.site as usize];
                site.is_under_stall() && inside.op.is_none_or(|op| op == site.op)
            })),
            ThreadState::Ended => {
                let call =
                    inside.op.map_or("a call".to_owned(), |op| format!("`{}`", program.texts[op as usize]));
                Err(self.fail(format!("thread {} ended without staying inside {call}", name())))
            }
        }
    }
}
