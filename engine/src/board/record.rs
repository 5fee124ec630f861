//! A value that is written once, by whoever comes first, and can be read whole at any time.

use std::marker::PhantomData;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU8, AtomicU32};

use serde::Serialize;
use serde::de::DeserializeOwned;

/// The longest text that a record is sure to hold.
const TEXT_BYTES: usize = 8000;
/// With room for a few small fields.
const RECORD_BYTES: usize = TEXT_BYTES + 128;

#[repr(C)]
pub struct Record<T> {
    claimed: AtomicU32,
    /// Zero until the bytes are whole.
    length: AtomicU32,
    bytes: [AtomicU8; RECORD_BYTES],
    value: PhantomData<fn(T) -> T>,
}

/// Cuts a text to what a record holds.
pub fn shorten(text: &mut String) {
    if text.len() > TEXT_BYTES {
        text.truncate(text.floor_char_boundary(TEXT_BYTES));
        text.push('…');
    }
}

impl<T: Serialize + DeserializeOwned> Record<T> {
    /// Says whether this was the first.
    pub fn write(&self, value: &T) -> bool {
        let bytes = postcard::to_stdvec(value).expect("records are plain data");
        if self.claimed.swap(1, Relaxed) != 0 {
            return false;
        }
        for (cell, &byte) in self.bytes.iter().zip(&bytes) {
            cell.store(byte, Relaxed);
        }
        self.length.store(bytes.len() as u32, Release);
        true
    }

    pub fn read(&self) -> Option<T> {
        let cells = self.bytes.get(..self.length.load(Acquire) as usize)?;
        postcard::from_bytes(&cells.iter().map(|cell| cell.load(Relaxed)).collect::<Vec<u8>>()).ok()
    }
}
