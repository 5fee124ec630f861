//! Where a process leaves an IPC handle for the others.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;

use crate::program::IpcPlace;

#[repr(C)]
pub struct IpcCell {
    /// Zero before the first handle, and odd while one is being written.
    version: AtomicU64,
    words: [AtomicU64; IpcPlace::WORDS],
}

impl IpcCell {
    /// False while another thread is writing.
    pub fn try_write(&self, words: [u64; IpcPlace::WORDS]) -> bool {
        if self.version.fetch_or(1, SeqCst) & 1 == 1 {
            return false;
        }
        self.words.iter().zip(words).for_each(|(cell, word)| cell.store(word, SeqCst));
        self.version.fetch_add(1, SeqCst);
        true
    }

    /// A whole handle, and never parts of two.
    pub fn try_read(&self) -> Option<[u64; IpcPlace::WORDS]> {
        let version = self.version.load(SeqCst);
        let words = self.words.each_ref().map(|word| word.load(SeqCst));
        (version != 0 && version & 1 == 0 && version == self.version.load(SeqCst)).then_some(words)
    }
}
