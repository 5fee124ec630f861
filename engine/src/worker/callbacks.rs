//! What the runtime is given in place of a callback: a ticket, which cannot dangle.
//!
//! A ticket names a locker, which is never freed, and one use of it. However late or often the runtime hands a
//! ticket back, it finds its callback, or else it is told apart from a later one's.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

use super::Process;
use super::deferred::Deferred;
use super::groups::lock;
use super::thread::Thread;
use super::translate::Instructions;
use crate::board::{Failure, FailureKind, Slots};

/// One step that queues a callback.
pub struct CallbackStep {
    site: u32,
    steps: Instructions,
    /// Whether a graph may hold its callbacks. Nothing says when a graph is done with one, so they are kept.
    is_replayable: bool,
    /// Those that may come free, the one that has been in use longest first.
    lockers: Mutex<VecDeque<&'static Locker>>,
}

pub struct Locker {
    process: &'static Process,
    step: &'static CallbackStep,
    content: Mutex<Content>,
}

#[derive(Default)]
struct Content {
    /// Counts the locker's uses, and wraps.
    serial: u16,
    callback: Option<Deferred>,
}

#[derive(Clone, Copy)]
pub struct Ticket {
    pub locker: &'static Locker,
    pub serial: u16,
}

impl CallbackStep {
    pub fn new(site: u32, steps: Instructions, is_replayable: bool) -> Self {
        Self { site, steps, is_replayable, lockers: Mutex::default() }
    }

    /// Copies the thread's values as they are now.
    pub fn issue(&'static self, thread: &Thread) -> Ticket {
        let (process, callback) = (thread.process, thread.callback(self.steps));
        thread.slot.duties.shielded(|| {
            let locker = self.free_locker().unwrap_or_else(|| {
                Box::leak(Box::new(Locker { process, step: self, content: Mutex::default() }))
            });
            let mut content = lock(&locker.content);
            *content = Content { serial: content.serial.wrapping_add(1), callback: Some(callback) };
            Ticket { locker, serial: content.serial }
        })
    }

    /// It looks at two, so that those of a held stream cannot keep the others from being used again.
    fn free_locker(&self) -> Option<&'static Locker> {
        let mut lockers = lock(&self.lockers);
        (0..2).find_map(|_| {
            let oldest = lockers.pop_front()?;
            // The runtime's thread may have been stopped with the lock in its hand.
            if oldest.content.try_lock().is_ok_and(|content| content.callback.is_none()) {
                return Some(oldest);
            }
            lockers.push_back(oldest);
            None
        })
    }
}

impl Ticket {
    /// Once the call that was given it has returned. A runtime may queue a callback and still return an error.
    pub fn settle(self, thread: &Thread, was_accepted: bool) {
        let Locker { process, step, .. } = self.locker;
        let visit = &process.visits[step.site as usize];
        if was_accepted {
            visit.queue_callback();
        } else {
            visit.reach();
        }
        if was_accepted && !step.is_replayable {
            thread.slot.duties.shielded(|| lock(&step.lockers).push_back(self.locker));
        } else {
            process.lasting_callbacks.fetch_add(1, Relaxed);
        }
    }

    /// On the runtime's thread.
    pub fn redeem(self) {
        let Locker { process, step, content } = self.locker;
        let callback = match &mut *lock(content) {
            content if content.serial != self.serial => None,
            content if step.is_replayable => content.callback.as_ref().map(Deferred::copy),
            content => content.callback.take(),
        };
        match callback {
            Some(callback) => {
                process.visits[step.site as usize].begin_callback();
                callback.run();
            }
            None => {
                let message = "the runtime ran this callback twice, though it was queued once".to_owned();
                let failure = process.area.failure_of(Slots::MAIN, FailureKind::Fail, message);
                process.board.fail(Failure { site: Some(step.site), pass: None, ..failure });
                process.open_gates();
            }
        }
    }
}
