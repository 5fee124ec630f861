//! Bytes that count as taken from a device's memory until this is dropped.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

pub struct Charge {
    /// They have been added to it.
    pub account: Arc<AtomicUsize>,
    pub bytes: usize,
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.account.fetch_sub(self.bytes, Relaxed);
    }
}
