//! Steps that run later, on a copy of the frames: callbacks and exit handlers.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::Process;
use super::thread::{Outcome, Thread};
use super::translate::Instructions;
use crate::board::{FailureKind, Moment, ThreadSlot};
use crate::os;

pub struct Deferred {
    process: &'static Process,
    steps: Instructions,
    /// The thread slots that it may run in.
    slots: Range<u32>,
    thread_index: u32,
    queued_by: u64,
    main_frame: Box<[AtomicU64]>,
    /// None if the main thread queued it.
    own_frame: Option<Box<[AtomicU64]>>,
}

fn copy(frame: &[AtomicU64]) -> Box<[AtomicU64]> {
    frame.iter().map(|word| AtomicU64::new(word.load(Relaxed))).collect()
}

impl Deferred {
    pub fn copy(&self) -> Self {
        let (main_frame, own_frame) = (copy(&self.main_frame), self.own_frame.as_deref().map(copy));
        Self { slots: self.slots.clone(), main_frame, own_frame, ..*self }
    }

    pub fn run(self) {
        let (threads, os_id) = (self.process.area.threads, os::thread_id());
        let claimed = self.slots.clone().find(|&slot| threads[slot as usize].claim(os_id));
        // With every slot taken it runs all the same, where the supervisor cannot watch it.
        let private = ThreadSlot::default();
        let slot = claimed.map_or(&private, |slot| &threads[slot as usize]);
        let frames = [self.own_frame.as_deref().unwrap_or(&self.main_frame), &self.main_frame];
        let mut thread =
            Thread::new(self.process, claimed.unwrap_or(self.slots.start), slot, self.thread_index, frames);
        thread.queued_by = self.queued_by;
        // A failure is on the board, and the caller is C.
        let _ = thread.note(0, Moment::Begin).and_then(|()| thread.run_to_end(self.steps));
        slot.end();
        if thread.staging.has_lent_frame.get() {
            std::mem::forget(self);
        }
    }
}

impl Thread<'_> {
    pub fn callback(&self, steps: Instructions) -> Deferred {
        self.defer(steps, self.process.board.slots().callbacks())
    }

    pub fn register_exit_handler(&self, steps: Instructions) -> Outcome {
        let slot = self.process.board.slots().exit_handler();
        let handler = self.defer(steps, slot..slot + 1);
        os::at_exit(|| handler.run()).map_err(|error| {
            self.stop(FailureKind::Error, format!("cannot register an exit handler: {error}"))
        })
    }

    fn defer(&self, steps: Instructions, slots: Range<u32>) -> Deferred {
        let [own, main] = self.frames;
        Deferred {
            process: self.process,
            steps,
            slots,
            thread_index: self.index,
            queued_by: self.latest_serial.get(),
            main_frame: copy(main),
            own_frame: (!std::ptr::eq(own, main)).then(|| copy(own)),
        }
    }
}
