//! Tells `cpu` which step is calling it, and puts what it says of a stray kernel on the board.

use std::cell::Cell;

use crate::board::ProcessArea;
use crate::cpu;
use crate::outcome::{NotedStray, Occasion};

thread_local! {
    /// The slot whose steps this thread is running.
    static SLOT: Cell<Option<u32>> = const { Cell::new(None) };
}

struct BoardObserver(ProcessArea<'static>);

pub fn observe(area: ProcessArea<'static>) {
    cpu::observe_strays(Box::leak(Box::new(BoardObserver(area))));
}

/// A callback or an exit handler may run on top of another slot's step.
pub fn in_slot<T>(slot: u32, run: impl FnOnce() -> T) -> T {
    let outer = SLOT.replace(Some(slot));
    let result = run();
    SLOT.set(outer);
    result
}

impl cpu::Observer for BoardObserver {
    fn occasion(&self) -> Option<Occasion> {
        let slot = &self.0.threads[SLOT.get()? as usize];
        Some(Occasion { site: slot.position()?.site, pass: slot.pass() })
    }

    fn note(&self, stray: &NotedStray<&str>) {
        self.0.note_stray(stray);
    }
}
