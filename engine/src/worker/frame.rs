//! The words that hold a thread's values.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

pub struct Frame {
    words: Box<[AtomicU64]>,
    /// How many words on each side are spare.
    margin: u8,
    is_lent: AtomicBool,
}

impl Frame {
    /// It has margins, so that no cache line has two threads' frames in it.
    pub fn zeroed(size: u32) -> Self {
        const MARGIN: u8 = 16;
        let words = (0..size as usize + 2 * usize::from(MARGIN)).map(|_| AtomicU64::new(0)).collect();
        Self { words, margin: MARGIN, is_lent: false.into() }
    }

    /// It has no margins, since a case may keep very many copies.
    pub fn copy(&self) -> Self {
        let words = self.words().iter().map(|word| AtomicU64::new(word.load(Relaxed))).collect();
        Self { words, margin: 0, is_lent: false.into() }
    }

    pub fn words(&self) -> &[AtomicU64] {
        let margin = usize::from(self.margin);
        &self.words[margin..self.words.len() - margin]
    }

    /// The runtime may write to the words at any later time, so they will never be freed.
    pub fn lend(&self) {
        self.is_lent.store(true, Relaxed);
    }
}

impl Drop for Frame {
    fn drop(&mut self) {
        if *self.is_lent.get_mut() {
            std::mem::forget(std::mem::take(&mut self.words));
        }
    }
}
