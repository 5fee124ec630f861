//! Words of memory that streams write and wait for.

use std::ffi::c_void;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::time::Duration;

use super::allocations::Extent;
use super::boundary::{Result, provide, require};
use super::command::Command;
use super::runtime::Runtime;
use super::timeline::spin_until;
use crate::api::Status;
use crate::api::types::Stream;

provide! {
    StreamWriteValue32 => write::<u32>(stream: Stream, word: *mut c_void, value: u32, flags: u32);
    StreamWriteValue64 => write::<u64>(stream: Stream, word: *mut c_void, value: u64, flags: u32);
    StreamWaitValue32 => wait::<u32>(stream: Stream, word: *mut c_void, value: u32, condition: u32);
    StreamWaitValue64 => wait::<u64>(stream: Stream, word: *mut c_void, value: u64, condition: u32);
    StreamWaitMasked32 => wait_masked::<u32, u32>(stream: Stream, word: *mut c_void, value: u32, condition: u32, mask: u32);
    StreamWaitMasked64 => wait_masked::<u64, u64>(stream: Stream, word: *mut c_void, value: u64, condition: u32, mask: u64);
}

/// A plain store wakes nobody, so a waiter looks this often.
const POLL: Duration = Duration::from_micros(50);

/// Four or eight aligned bytes.
#[derive(Clone)]
pub struct Word(Extent);

impl Word {
    pub fn new(extent: Extent) -> Result<Self> {
        require((extent.pointer() as usize).is_multiple_of(extent.size), Status::INVALID_VALUE)?;
        Ok(Self(extent))
    }

    /// Replaces its value atomically, and returns the old one.
    pub fn update(&self, change: impl Fn(u64) -> Option<u64>) -> u64 {
        let pointer = self.0.pointer();
        // SAFETY: it is aligned, and the extent keeps it mapped.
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

    pub fn load(&self) -> u64 {
        self.update(|_| None)
    }
}

/// In the order of `wait_condition`.
#[derive(Clone, Copy)]
pub enum Relation {
    AtLeast,
    Equal,
    And,
    Nor,
}

#[derive(Clone)]
pub struct Awaited {
    pub word: Word,
    pub relation: Relation,
    pub value: u64,
    pub mask: u64,
}

impl Awaited {
    pub fn holds(&self) -> bool {
        // At the top of 64 bits, both widths compare alike.
        let shift = 64 - 8 * self.word.0.size;
        let (word, value) = ((self.word.load() & self.mask) << shift, self.value << shift);
        match self.relation {
            Relation::AtLeast => word.wrapping_sub(value) as i64 >= 0,
            Relation::Equal => word == value,
            Relation::And => word & value != 0,
            Relation::Nor => !(word | value) >> shift != 0,
        }
    }

    pub fn wait(&self) {
        while !spin_until(|| self.holds()) {
            std::thread::sleep(POLL);
        }
    }
}

fn write<T: Into<u64>>(
    runtime: &Runtime,
    stream: Stream,
    word: *mut c_void,
    value: T,
    _flags: u32,
) -> Result {
    let word = Word::new(runtime.allocations.known_extent(word, size_of::<T>())?)?;
    runtime.enqueue(&*runtime.queue(stream)?, Command::Store(word, value.into())).map(drop)
}

fn wait<T: Into<u64>>(
    runtime: &Runtime,
    stream: Stream,
    word: *mut c_void,
    value: T,
    condition: u32,
) -> Result {
    wait_masked(runtime, stream, word, value, condition, u64::MAX)
}

fn wait_masked<T: Into<u64>, Mask: Into<u64>>(
    runtime: &Runtime,
    stream: Stream,
    word: *mut c_void,
    value: T,
    condition: u32,
    mask: Mask,
) -> Result {
    let relations = [Relation::AtLeast, Relation::Equal, Relation::And, Relation::Nor];
    let awaited = Awaited {
        word: Word::new(runtime.allocations.known_extent(word, size_of::<T>())?)?,
        relation: *relations.get(condition as usize).ok_or(Status::INVALID_VALUE)?,
        value: value.into(),
        mask: mask.into(),
    };
    runtime.enqueue(&*runtime.queue(stream)?, Command::Await(awaited)).map(drop)
}
