//! What one item of a batch does to a word of memory.

use super::bytes::Bytes;
use super::copies::number;
use super::effect::Effect;
use crate::api::constants::word_operation;
use crate::api::structs::WordOperation;
use crate::api::types::Stream;

#[derive(Clone, Copy, Debug)]
pub enum WordDeed {
    Write {
        word: Bytes,
        value: u64,
    },
    Wait {
        word: Bytes,
        value: u64,
        condition: u32,
    },
    /// Orders the writes before it, which a stream does anyway.
    Fence,
    /// Waits for what other devices of the machine have written.
    Flush,
}

impl WordDeed {
    /// Nothing if it names no operation, or is a write with flags.
    pub fn of(operation: &WordOperation) -> Option<Self> {
        const WAIT_32: i32 = number(word_operation::WAIT_VALUE32);
        const WAIT_64: i32 = number(word_operation::WAIT_VALUE64);
        const WRITE_32: i32 = number(word_operation::WRITE_VALUE32);
        const WRITE_64: i32 = number(word_operation::WRITE_VALUE64);
        const BARRIER: i32 = number(word_operation::BARRIER);
        const FLUSH: i32 = number(word_operation::FLUSH_REMOTE_WRITES);
        // A write has the layout of a wait.
        let given = operation.waitValue();
        let (width, value) = match given.operation {
            WAIT_32 | WRITE_32 => (4, given.anonymous.value().into()),
            _ => (8, given.anonymous.value64()),
        };
        let word = Bytes { element: width, ..Bytes::row(given.address, width) };
        match given.operation {
            WAIT_32 | WAIT_64 => Some(Self::Wait { word, value, condition: given.flags }),
            WRITE_32 | WRITE_64 if given.flags == 0 => Some(Self::Write { word, value }),
            BARRIER => Some(Self::Fence),
            FLUSH => Some(Self::Flush),
            _ => None,
        }
    }

    /// That of a call which queues only this.
    pub fn effect(self, stream: Stream) -> Effect {
        match self {
            Self::Write { word, value } => Effect::WriteWord { word, value, stream },
            Self::Wait { word, value, condition } => {
                Effect::WaitForWord { word, value, condition, mask: u64::MAX, stream }
            }
            Self::Fence | Self::Flush => Effect::Queue { stream },
        }
    }
}
