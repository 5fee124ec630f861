//! Arriving at a barrier. `groups` does the leaving, since a group that starts again comes back.

use super::case::Case;
use super::thread::{Outcome, Thread};
use crate::board::{Arrival, BarrierState};

#[inline]
pub fn state(case: &Case, barrier: u32) -> &'static BarrierState {
    let spans_processes = case.program.barriers[barrier as usize].spans_processes;
    let barriers = if spans_processes { case.board.process(0).barriers } else { case.area.barriers };
    &barriers[barrier as usize]
}

pub fn arrive(thread: &Thread, barrier: u32) -> Outcome {
    let declared = &thread.program().barriers[barrier as usize];
    let (state, duties) = (state(thread.case(), barrier), &thread.slot().duties);
    let generation = duties
        .shielded(|| state.arrive(declared).inspect(|&generation| duties.note_arrival(barrier, generation)));
    match generation.map_or(Ok(Arrival::Deserted), |generation| state.wait(declared, generation))? {
        Arrival::Passed => Ok(()),
        Arrival::Deserted => Err(thread.fail(format!(
            "barrier `{}` can never open: fewer than the {} threads that it needs can still come",
            declared.name, declared.parties
        ))),
    }
}
