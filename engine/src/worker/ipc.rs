//! Passing IPC handles between processes.

use std::sync::atomic::Ordering::Relaxed;

use super::thread::{Outcome, Thread};
use super::waits::poll_until;
use crate::board::IpcCell;
use crate::expr::Slot;
use crate::program::IpcPlace;

pub fn publish(thread: &Thread, from: Slot, to: &IpcPlace) -> Outcome {
    let cell = ipc_cell(thread, to)?;
    let words = std::array::from_fn(|index| thread.word(from.after(index as u32)).load(Relaxed));
    poll_until(thread, || Ok(thread.slot().duties.shielded(|| cell.try_write(words))))
}

pub fn receive(thread: &Thread, from: &IpcPlace, to: Slot) -> Outcome {
    let cell = ipc_cell(thread, from)?;
    poll_until(thread, || {
        let Some(words) = cell.try_read() else { return Ok(false) };
        (0..).zip(words).for_each(|(index, word)| thread.word(to.after(index)).store(word, Relaxed));
        Ok(true)
    })
}

fn ipc_cell(thread: &Thread, place: &IpcPlace) -> Outcome<&'static IpcCell> {
    let declared = &thread.program().ipc_handles[place.name as usize];
    let index = place.index.as_ref().map_or(Ok(0), |index| thread.evaluate_signed(index))?;
    let length = declared.length.unwrap_or(1);
    if !(0..length.into()).contains(&index) {
        return Err(thread.fail(format!("index {index} is outside `{}`, which has {length}", declared.name)));
    }
    Ok(&thread.board().ipc_cells()[declared.first as usize + index as usize])
}
