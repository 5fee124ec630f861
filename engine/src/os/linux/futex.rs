//! A word to wait on, which may be shared between processes.

use std::num::NonZeroU32;
use std::sync::atomic::AtomicU32;
use std::time::Duration;

use rustix::thread::futex::{self, Flags, Timespec};

/// Any bytes are a valid one. A thread may be suspended or killed while it waits.
#[derive(Default)]
#[repr(transparent)]
pub struct Futex {
    pub word: AtomicU32,
}

impl Futex {
    /// Sleeps while the word holds `expected`, at most until `deadline` on [`now`](super::clock::now)'s clock.
    ///
    /// It may return early for no reason, as after a signal.
    pub fn wait(&self, expected: u32, deadline: Option<u64>) {
        const ANY_WAKER: NonZeroU32 = NonZeroU32::MAX;
        let deadline = deadline.and_then(|deadline| Timespec::try_from(Duration::from_nanos(deadline)).ok());
        _ = futex::wait_bitset(&self.word, Flags::empty(), expected, deadline.as_ref(), ANY_WAKER);
    }

    /// Wakes every thread that waits. A signal handler may call it.
    pub fn wake(&self) {
        _ = futex::wake(&self.word, Flags::empty(), i32::MAX as u32);
    }
}
