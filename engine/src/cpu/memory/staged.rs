//! The runtime's own memory, which uploads from pageable memory go through.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::allocation::Extent;

/// An upload that finds no room here makes the host wait, as it does in a driver.
const STAGING_BYTES: usize = 64 << 20;
static STAGED_BYTES: AtomicUsize = AtomicUsize::new(0);

/// A copy of pageable memory, which lets its owner reuse it while the upload is still queued.
pub struct Staged(Box<[u8]>);

impl Staged {
    /// # Safety
    /// The extent must be readable.
    pub unsafe fn take(from: &Extent) -> Option<Self> {
        let add = |staged: usize| staged.checked_add(from.size).filter(|&total| total <= STAGING_BYTES);
        STAGED_BYTES.fetch_update(Relaxed, Relaxed, add).ok()?;
        // SAFETY: the caller promises it.
        Some(Self(unsafe { std::slice::from_raw_parts(from.pointer(), from.size) }.into()))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        STAGED_BYTES.fetch_sub(self.0.len(), Relaxed);
    }
}
