//! Words of memory that streams write and wait for.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicU32, AtomicU64};

use super::allocation::Extent;
use crate::api::Status;
use crate::cpu::result::{Result, require};
use crate::effects::{Bytes, WordTest};

/// Four or eight aligned bytes.
#[derive(Clone)]
pub struct Word(Extent);

impl Word {
    pub fn new(extent: Extent) -> Result<Self> {
        require((extent.pointer() as usize).is_multiple_of(extent.size), Status::INVALID_VALUE)?;
        Ok(Self(extent))
    }

    pub fn bytes(&self) -> Bytes {
        Bytes::row(self.0.address, self.0.size)
    }

    /// Replaces its value atomically, and returns the old one. One that has been freed stays zero.
    pub fn update(&self, change: impl Fn(u64) -> Option<u64>) -> u64 {
        let Some(_lease) = self.0.lease() else { return 0 };
        let pointer = self.0.pointer();
        // SAFETY: it is aligned, and the lease keeps it mapped.
        let (Ok(old) | Err(old)) = unsafe {
            match self.0.size {
                4 => AtomicU32::from_ptr(pointer.cast())
                    .fetch_update(SeqCst, SeqCst, |old| change(old.into()).map(|new| new as u32))
                    .map(u64::from)
                    .map_err(u64::from),
                _ => AtomicU64::from_ptr(pointer.cast()).fetch_update(SeqCst, SeqCst, change),
            }
        };
        old
    }

    pub fn extent(&self) -> &Extent {
        &self.0
    }

    pub fn size(&self) -> usize {
        self.0.size
    }

    pub fn load(&self) -> u64 {
        self.update(|_| None)
    }
}

#[derive(Clone)]
pub struct Awaited {
    pub word: Word,
    pub test: WordTest,
}

impl Awaited {
    pub fn holds(&self) -> bool {
        self.test.holds(self.word.load())
    }
}
