//! Passing IPC handles between processes.

use std::sync::atomic::Ordering::Relaxed;

use super::thread::{Outcome, Thread};
use crate::board::IpcCell;
use crate::expr::Slot;
use crate::program::IpcPlace;

impl Thread<'_> {
    pub fn publish(&self, from: Slot, to: &IpcPlace) -> Outcome {
        let cell = self.ipc_cell(to)?;
        let words = std::array::from_fn(|index| self.word(from.after(index as u32)).load(Relaxed));
        self.poll_until(|| Ok(self.slot.duties.shielded(|| cell.try_write(words))))
    }

    pub fn receive(&self, from: &IpcPlace, to: Slot) -> Outcome {
        let cell = self.ipc_cell(from)?;
        self.poll_until(|| {
            let Some(words) = cell.try_read() else { return Ok(false) };
            (0..).zip(words).for_each(|(index, word)| self.word(to.after(index)).store(word, Relaxed));
            Ok(true)
        })
    }

    fn ipc_cell(&self, place: &IpcPlace) -> Outcome<&IpcCell> {
        let declared = &self.process.program.ipc_handles[place.name as usize];
        let index = place.index.as_ref().map_or(Ok(0), |index| self.evaluate_signed(index))?;
        let length = declared.length.unwrap_or(1);
        if !(0..length.into()).contains(&index) {
            return Err(
                self.fail(format!("index {index} is outside `{}`, which has {length}", declared.name))
            );
        }
        Ok(&self.process.board.ipc_cells()[declared.first as usize + index as usize])
    }
}
