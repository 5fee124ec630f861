//! A value that is written once, by whoever comes first, and can be read whole at any time.

use std::io;
use std::marker::PhantomData;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU8, AtomicU32};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::outcome::Gist;

/// The longest text that a record is sure to hold.
const TEXT_BYTES: usize = 8000;
/// With room for a few small fields, and for a failure's gist at ten bytes a part.
const RECORD_BYTES: usize = TEXT_BYTES + 128 + 10 * Gist::MOST_PARTS;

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

/// Those that are yet to be written.
struct Cells<'a>(&'a [AtomicU8]);

impl io::Write for Cells<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (written, rest) = self.0.split_at(bytes.len().min(self.0.len()));
        for (cell, &byte) in written.iter().zip(bytes) {
            cell.store(byte, Relaxed);
        }
        self.0 = rest;
        Ok(written.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl<T: Serialize + DeserializeOwned> Record<T> {
    /// Says whether this was the first.
    pub fn write(&self, value: &T) -> bool {
        self.write_borrowed(value)
    }

    /// The same, for a value that is encoded as a `T` is. It allocates nothing, so a signal handler may call it.
    pub fn write_borrowed(&self, value: &impl Serialize) -> bool {
        if self.claimed.swap(1, Relaxed) != 0 {
            return false;
        }
        // One that does not fit gets a length that no reader accepts.
        let length = postcard::to_io(value, Cells(&self.bytes)).map(|Cells(rest)| RECORD_BYTES - rest.len());
        self.length.store(length.map_or(u32::MAX, |length| length as u32), Release);
        true
    }

    pub fn is_written(&self) -> bool {
        self.length.load(Acquire) != 0
    }

    pub fn read(&self) -> Option<T> {
        let cells = self.bytes.get(..self.length.load(Acquire) as usize)?;
        postcard::from_bytes(&cells.iter().map(|cell| cell.load(Relaxed)).collect::<Vec<u8>>()).ok()
    }
}
