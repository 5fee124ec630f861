//! The runtime's own memory, which uploads from pageable memory go through.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::effects::Bytes;

/// An upload that finds no room here makes the host wait, as it does in a driver.
const STAGING_BYTES: usize = 64 << 20;
static STAGED_BYTES: AtomicUsize = AtomicUsize::new(0);

/// A copy of pageable memory, which lets its owner reuse it while the upload is still queued.
pub struct Staged {
    /// Its rows, with nothing between them.
    rows: Vec<u8>,
    width: usize,
}

impl Staged {
    /// # Safety
    /// The rows must be readable.
    pub unsafe fn take(from: Bytes) -> Option<Self> {
        let size = from.width.checked_mul(from.row_count())?;
        let add = |staged: usize| staged.checked_add(size).filter(|&total| total <= STAGING_BYTES);
        STAGED_BYTES.fetch_update(Relaxed, Relaxed, add).ok()?;
        let mut rows = Vec::with_capacity(size);
        for row in from.rows() {
            // SAFETY: the caller promises it.
            rows.extend_from_slice(unsafe { std::slice::from_raw_parts(row as *const u8, from.width) });
        }
        Some(Self { rows, width: from.width })
    }

    /// The address of each.
    pub fn rows(&self) -> impl Iterator<Item = usize> {
        self.rows.chunks(self.width).map(|row| row.as_ptr() as usize)
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        STAGED_BYTES.fetch_sub(self.rows.len(), Relaxed);
    }
}
