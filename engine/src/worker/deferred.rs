//! A copy of a thread's values, for steps that run later: callbacks and exit handlers.

use std::ops::Range;

use super::case::Case;
use super::frame::Frame;
use super::thread::Thread;
use crate::board::ThreadSlot;
use crate::os;

pub struct Deferred {
    case: &'static Case,
    /// The thread slots that it may run in.
    slots: Range<u32>,
    thread_index: u32,
    /// In a recording: the serial of the step that queued it.
    queued_by: u64,
    main_frame: Frame,
    /// None if the main thread queued it.
    own_frame: Option<Frame>,
}

impl Deferred {
    pub fn new(thread: &Thread, slots: Range<u32>, queued_by: u64) -> Self {
        let [own, main] = thread.frames();
        Self {
            case: thread.case(),
            slots,
            thread_index: thread.index(),
            queued_by,
            main_frame: main.copy(),
            own_frame: (!std::ptr::eq(own, main)).then(|| own.copy()),
        }
    }

    pub fn copy(&self) -> Self {
        let (main_frame, own_frame) = (self.main_frame.copy(), self.own_frame.as_ref().map(Frame::copy));
        Self { slots: self.slots.clone(), main_frame, own_frame, ..*self }
    }

    pub fn queued_by(&self) -> u64 {
        self.queued_by
    }

    /// Gives the calling OS thread a slot and the values, for as long as `run` takes.
    pub fn run(self, run: impl FnOnce(Thread)) {
        let (threads, os_id) = (self.case.area.threads, os::thread_id());
        let claimed = self.slots.clone().find(|&slot| threads[slot as usize].claim(os_id));
        // With every slot taken it runs all the same, where the supervisor cannot watch it.
        let private = ThreadSlot::default();
        let slot = claimed.map_or(&private, |slot| &threads[slot as usize]);
        let frames = [self.own_frame.as_ref().unwrap_or(&self.main_frame), &self.main_frame];
        run(Thread::new(self.case, claimed.unwrap_or(self.slots.start), slot, self.thread_index, frames));
        slot.end();
    }
}
