//! What the runtime is given in place of a callback: a ticket, which cannot dangle.
//!
//! A ticket names a locker, which is never freed, and one use of it. However late or often the runtime hands a
//! ticket back, it finds its callback, or else it is told apart from a later one's.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::case::Case;
use super::deferred::Deferred;
use super::gates::Gates;
use super::lock::lock;
use super::thread::Thread;
use crate::board::{Failure, FailureKind, Slots};

/// Runs a callback's steps, on the runtime's thread.
pub trait CallbackRunner: Sync {
    fn run_callback(&'static self, number: usize, values: Deferred);
}

/// What a process's callbacks share.
pub struct Callbacks {
    case: &'static Case,
    gates: Gates,
    lasting: AtomicU64,
}

/// One step that queues a callback.
pub struct CallbackStep {
    site: u32,
    /// Tells the [`CallbackRunner`] which steps to run.
    number: usize,
    /// Whether a graph may hold its callbacks. Nothing says when a graph is done with one, so they are kept.
    is_replayable: bool,
    /// Those that may come free, the one that has been in use longest first.
    lockers: Mutex<VecDeque<&'static Locker>>,
}

pub struct Locker {
    owner: &'static Callbacks,
    runner: &'static dyn CallbackRunner,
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

impl Callbacks {
    pub fn new(case: &'static Case, gates: Gates) -> Self {
        Self { case, gates, lasting: AtomicU64::new(0) }
    }

    /// How many callbacks must keep their values for good.
    pub fn lasting(&self) -> u64 {
        self.lasting.load(Relaxed)
    }

    /// Copies the thread's values as they are now.
    pub fn issue(
        &'static self,
        thread: &Thread,
        step: &'static CallbackStep,
        queued_by: u64,
        runner: &'static dyn CallbackRunner,
    ) -> Ticket {
        let callback = Deferred::new(thread, self.case.board.slots().callbacks(), queued_by);
        thread.slot().duties.shielded(|| {
            let locker = step.free_locker().unwrap_or_else(|| {
                Box::leak(Box::new(Locker { owner: self, runner, step, content: Mutex::default() }))
            });
            let mut content = lock(&locker.content);
            *content = Content { serial: content.serial.wrapping_add(1), callback: Some(callback) };
            Ticket { locker, serial: content.serial }
        })
    }
}

impl CallbackStep {
    pub fn new(site: u32, number: usize, is_replayable: bool) -> Self {
        Self { site, number, is_replayable, lockers: Mutex::default() }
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
        let Locker { owner, step, .. } = self.locker;
        let visit = thread.visit(step.site);
        if was_accepted {
            visit.queue_callback();
        } else {
            visit.reach();
        }
        if was_accepted && !step.is_replayable {
            thread.slot().duties.shielded(|| lock(&step.lockers).push_back(self.locker));
        } else {
            owner.lasting.fetch_add(1, Relaxed);
        }
    }

    /// On the runtime's thread.
    pub fn redeem(self) {
        let Locker { owner, runner, step, content } = self.locker;
        let callback = match &mut *lock(content) {
            content if content.serial != self.serial => None,
            content if step.is_replayable => content.callback.as_ref().map(Deferred::copy),
            content => content.callback.take(),
        };
        match callback {
            Some(callback) => {
                owner.case.visits[step.site as usize].begin_callback();
                runner.run_callback(step.number, callback);
            }
            None => {
                let message = "the runtime ran this callback twice, though it was queued once".to_owned();
                let failure = owner.case.area.failure_of(Slots::MAIN, FailureKind::Fail, message);
                owner.case.board.fail(Failure { site: Some(step.site), pass: None, ..failure });
                owner.gates.open_all();
            }
        }
    }
}
