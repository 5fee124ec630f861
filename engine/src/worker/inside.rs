//! Waits until another thread is inside a call, by the position that it keeps on the board.

use std::cell::Cell;

use super::thread::{Outcome, Thread};
use super::waits::poll_until;
use crate::board::{Position, Slots, ThreadState};
use crate::expr::format_duration;
use crate::os;
use crate::program::Inside;

/// Returns once every one of the threads is in the call that it was in `lasting` ago.
#[inline(never)]
pub fn wait(thread: &Thread, inside: &Inside) -> Outcome {
    let lasting = thread.evaluate_signed(&inside.lasting)?;
    if lasting < 0 {
        return Err(thread.fail(format!("the duration {} is negative", format_duration(lasting))));
    }
    let watched: Vec<_> = watched(thread, inside)?.into_iter().map(|slot| (slot, Cell::new(None))).collect();
    poll_until(thread, || {
        let mut have_all_stayed = true;
        for (slot, visit) in &watched {
            // The clock is read on each side of the look, so a pause of this thread is not taken for a stay.
            let before = os::now();
            let position = call_in_progress(thread, *slot, inside)?;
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
fn watched(thread: &Thread, inside: &Inside) -> Outcome<Vec<u32>> {
    let Some((group, index)) = &inside.members else { return Ok(vec![Slots::MAIN]) };
    let (declared, slots) = (&thread.program().groups[*group as usize], thread.board().slots());
    let indices = match index.as_ref().map(|index| thread.evaluate_signed(index)).transpose()? {
        None => 0..declared.count,
        Some(index) if (0..declared.count.into()).contains(&index) => index as u32..index as u32 + 1,
        Some(index) => {
            let (name, last) = (&declared.name, declared.count - 1);
            return Err(thread.fail(format!("`{name}` has no thread {index}: its last is {last}")));
        }
    };
    Ok(indices.map(|index| slots.member(*group, index)).collect())
}

fn call_in_progress(thread: &Thread, slot: u32, inside: &Inside) -> Outcome<Option<Position>> {
    let (program, other) = (thread.program(), &thread.area().threads[slot as usize]);
    let name = || thread.board().role(slot).name(program);
    let position = other.position();
    if slot == thread.slot_number() {
        return Err(thread.fail(format!("thread {} cannot wait for itself", name())));
    }
    match other.state() {
        ThreadState::NotStarted => Ok(None),
        ThreadState::Running => Ok(position.filter(|position| {
            let site = &program.sites[position.site as usize];
            site.is_under_stall()
                && inside.calls.as_ref().is_none_or(|calls| calls.include(site.op, site.function))
        })),
        ThreadState::Ended => {
            let call = inside
                .calls
                .as_ref()
                .map_or("a call".to_owned(), |calls| format!("`{}`", program.texts[calls.name as usize]));
            Err(thread.fail(format!("thread {} ended without staying inside {call}", name())))
        }
    }
}
