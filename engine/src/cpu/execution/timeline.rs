//! How far a stream has got, and points in its work that others can wait for.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;

use crossbeam::utils::Backoff;

use crate::cpu::admission;
use crate::cpu::result::Result;
use crate::os::Futex;

/// Counts a stream's finished operations. It has no lock, since a scenario may stop any thread that uses it.
pub struct Timeline {
    finished: AtomicU64,
    /// The lowest count that a sleeping thread waits for.
    awaited: AtomicU64,
    wakes: Futex,
}

impl Default for Timeline {
    fn default() -> Self {
        Self { finished: 0.into(), awaited: u64::MAX.into(), wakes: Futex::default() }
    }
}

impl Timeline {
    pub fn finished(&self) -> u64 {
        self.finished.load(SeqCst)
    }

    pub fn advance(&self) {
        let finished = self.finished.fetch_add(1, SeqCst) + 1;
        if finished >= self.awaited.load(SeqCst) {
            // Those that want a later count say so again when they wake.
            self.awaited.store(u64::MAX, SeqCst);
            self.wakes.word.fetch_add(1, SeqCst);
            self.wakes.wake();
        }
    }

    pub fn wait_for(&self, count: u64) {
        if spin_until(|| self.finished() >= count) {
            return;
        }
        loop {
            let wakes = self.wakes.word.load(SeqCst);
            self.awaited.fetch_min(count, SeqCst);
            if self.finished() >= count {
                return;
            }
            self.wakes.wait(wakes, None);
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

/// Blocks the host until work has finished, and reports a fault that it met.
pub fn finish(work: &[Point]) -> Result {
    work.iter().for_each(Point::wait);
    admission::check_fault()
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
