//! A suspended thread, and where the board shows it.

use crate::board::{ProcessArea, StoppedThread};
use crate::os::SuspendedThread;

pub struct Suspension {
    pub thread: SuspendedThread,
    /// The slot that it is running steps in. One of the runtime's has one only during a callback.
    pub slot: Option<u32>,
    pub record: Option<&'static StoppedThread>,
}

impl Suspension {
    pub fn resume(self, area: &ProcessArea) {
        if let Some(slot) = self.slot {
            area.threads[slot as usize].mark.set(None);
        }
        if let Some(record) = self.record {
            record.mark.set(None);
        }
        drop(self.thread);
    }
}
