//! How far a stream has got, and points in its work that others can wait for.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use crossbeam::utils::Backoff;

/// Counts a stream's finished operations. Advancing it takes no lock unless that wakes somebody.
pub struct Timeline {
    finished: AtomicU64,
    /// The lowest count that a sleeping thread waits for.
    awaited: AtomicU64,
    sleepers: Mutex<()>,
    advanced: Condvar,
}

impl Default for Timeline {
    fn default() -> Self {
        Self {
            finished: 0.into(),
            awaited: u64::MAX.into(),
            sleepers: Mutex::new(()),
            advanced: Condvar::new(),
        }
    }
}

impl Timeline {
    pub fn finished(&self) -> u64 {
        self.finished.load(SeqCst)
    }

    pub fn advance(&self) {
        let finished = self.finished.fetch_add(1, SeqCst) + 1;
        if finished >= self.awaited.load(SeqCst) {
            let sleepers = self.sleepers.lock();
            // Those that want a later count say so again when they wake.
            self.awaited.store(u64::MAX, SeqCst);
            drop(sleepers);
            self.advanced.notify_all();
        }
    }

    pub fn wait_for(&self, count: u64) {
        if spin_until(|| self.finished() >= count) {
            return;
        }
        let mut sleepers = self.sleepers.lock().unwrap_or_else(PoisonError::into_inner);
        loop {
            self.awaited.fetch_min(count, SeqCst);
            if self.finished() >= count {
                return;
            }
            sleepers = self.advanced.wait(sleepers).unwrap_or_else(PoisonError::into_inner);
        }
    }
}

/// The moment at which a stream has finished a number of operations.
#[derive(Clone)]
pub struct Point {
    pub timeline: Arc<Timeline>,
    pub count: u64,
}

impl Point {
    pub fn is_reached(&self) -> bool {
        self.timeline.finished() >= self.count
    }

    pub fn wait(&self) {
        self.timeline.wait_for(self.count);
    }
}

/// Polls for a few microseconds, which is often enough to save a sleep and a wake.
pub fn spin_until(condition: impl Fn() -> bool) -> bool {
    let backoff = Backoff::new();
    while !condition() {
        if backoff.is_completed() {
            return false;
        }
        backoff.snooze();
    }
    true
}
