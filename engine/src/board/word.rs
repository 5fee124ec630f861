//! The words that threads wait on. An abort ends every such wait.

use std::sync::atomic::Ordering::SeqCst;

use crate::os::Futex;

/// The case has been aborted, so the thread must skip the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Aborted;

/// A 31-bit value and an abort bit. The bit is in the word that the kernel compares, so no wake-up is lost.
#[repr(C, align(128))]
pub struct Word(Futex);

impl Word {
    pub const MAX: u32 = u32::MAX >> 1;
    const ABORT: u32 = !Self::MAX;

    #[inline]
    pub fn value(&self) -> u32 {
        self.0.word.load(SeqCst) & Self::MAX
    }

    #[inline]
    pub fn is_aborted(&self) -> bool {
        self.0.word.load(SeqCst) & Self::ABORT != 0
    }

    /// Changes the value, which wraps, and gives the new one. It wakes nobody.
    pub fn update(&self, change: impl Fn(u32) -> u32) -> u32 {
        let changed = |word: u32| word & Self::ABORT | change(word & Self::MAX) & Self::MAX;
        changed(self.0.word.update(SeqCst, SeqCst, changed)) & Self::MAX
    }

    pub fn wake(&self) {
        self.0.wake();
    }

    /// Sets a latch. A signal handler may call it.
    pub fn raise(&self) {
        if self.0.word.fetch_or(1, SeqCst) & 1 == 0 {
            self.wake();
        }
    }

    /// Takes one off, and wakes the waiters at zero.
    pub fn count_down(&self) {
        if self.update(|count| count.saturating_sub(1)) == 0 {
            self.wake();
        }
    }

    /// Sleeps until `done` accepts the value.
    pub fn wait_until(&self, done: impl Fn(u32) -> bool) -> Result<(), Aborted> {
        self.wait_with_deadline(None, done)
    }

    /// Sleeps until `done` accepts the value. The caller's `done` must notice the deadline.
    pub(super) fn wait_with_deadline(
        &self,
        deadline: Option<u64>,
        done: impl Fn(u32) -> bool,
    ) -> Result<(), Aborted> {
        loop {
            let word = self.0.word.load(SeqCst);
            if word & Self::ABORT != 0 {
                return Err(Aborted);
            }
            if done(word) {
                return Ok(());
            }
            self.0.wait(word, deadline);
        }
    }

    pub(super) fn abort(&self) {
        self.0.word.fetch_or(Self::ABORT, SeqCst);
        self.wake();
    }
}
