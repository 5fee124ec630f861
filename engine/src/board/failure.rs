//! The write-once record of a case's first failure.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU8, AtomicU32};

use serde::{Deserialize, Serialize};

use crate::api::Status;
use crate::outcome::Phase;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FailureKind {
    Fail,
    Skip,
    /// The machine or the engine, not the scenario.
    Error,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    pub kind: FailureKind,
    /// None outside any step, as when the runtime cannot be opened.
    pub site: Option<u32>,
    pub process: u32,
    /// None before the first step.
    pub phase: Option<Phase>,
    /// A thread slot.
    pub thread: u32,
    /// The index of the innermost loop, if there is one.
    pub pass: Option<u64>,
    /// What the call returned, if that is the failure.
    pub status: Option<Status>,
    /// Without a location.
    pub message: String,
}

const MESSAGE_BYTES: usize = 8000;
/// With room for the other fields.
const RECORD_BYTES: usize = MESSAGE_BYTES + 128;

#[repr(C)]
pub(super) struct FailureRecord {
    claimed: AtomicU32,
    /// Zero until the bytes are whole.
    length: AtomicU32,
    bytes: [AtomicU8; RECORD_BYTES],
}

impl FailureRecord {
    /// Says whether this was the first.
    pub fn write(&self, mut failure: Failure) -> bool {
        if failure.message.len() > MESSAGE_BYTES {
            failure.message.truncate(failure.message.floor_char_boundary(MESSAGE_BYTES));
            failure.message.push('…');
        }
        let bytes = postcard::to_stdvec(&failure).expect("a failure is plain data");
        if self.claimed.swap(1, Relaxed) != 0 {
            return false;
        }
        for (cell, &byte) in self.bytes.iter().zip(&bytes) {
            cell.store(byte, Relaxed);
        }
        self.length.store(bytes.len() as u32, Release);
        true
    }

    pub fn read(&self) -> Option<Failure> {
        let cells = self.bytes.get(..self.length.load(Acquire) as usize)?;
        postcard::from_bytes(&cells.iter().map(|cell| cell.load(Relaxed)).collect::<Vec<u8>>()).ok()
    }
}
