//! A word to wait on, which may be shared between processes.

use std::ptr;
use std::sync::atomic::AtomicU32;

use super::clock::timespec;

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
        let deadline = deadline.map(timespec);
        let deadline = deadline.as_ref().map_or(ptr::null(), ptr::from_ref);
        let (operation, any_waker) = (libc::FUTEX_WAIT_BITSET, libc::FUTEX_BITSET_MATCH_ANY);
        // SAFETY: the kernel only reads the word and the deadline, which both outlive the call.
        unsafe {
            libc::syscall(libc::SYS_futex, &self.word, operation, expected, deadline, 0usize, any_waker)
        };
    }

    /// Wakes every thread that waits. A signal handler may call it.
    pub fn wake(&self) {
        // SAFETY: the kernel uses the address only to find the waiters.
        unsafe { libc::syscall(libc::SYS_futex, &self.word, libc::FUTEX_WAKE, i32::MAX) };
    }
}
