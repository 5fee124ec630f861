//! The effects on reserved addresses, and on the memory that is mapped there. None of them waits for queued work.

use super::bytes::Bytes;
use super::call::{Items, NewBuffer, Output, StructAt};
use crate::api::types::PhysicalMemory;

#[derive(Clone, Copy, Debug)]
pub enum VirtualMemory {
    /// The buffer has addresses and no bytes. `wanted` is only a wish.
    Reserve {
        range: NewBuffer,
        alignment: usize,
        wanted: usize,
        flags: u64,
    },
    FreeAddresses {
        range: Bytes,
    },
    /// The memory lasts for as long as it has a handle or a mapping.
    Create {
        handle: Output,
        size: usize,
        properties: StructAt,
        flags: u64,
    },
    /// Gives the handle of what is mapped at the address, which must then be released once more.
    Retain {
        handle: Output,
        address: usize,
    },
    Release {
        handle: PhysicalMemory,
    },
    Map {
        range: Bytes,
        handle: PhysicalMemory,
        offset: usize,
        flags: u64,
    },
    /// Ends each mapping in the range.
    Unmap {
        range: Bytes,
    },
    SetAccess {
        range: Bytes,
        descriptions: Items,
    },
    Export {
        descriptor: Output,
        handle: PhysicalMemory,
        kind: i32,
        flags: u64,
    },
    /// Gives a new handle for the same memory.
    Import {
        handle: Output,
        descriptor: usize,
        kind: i32,
    },
}
