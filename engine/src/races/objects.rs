//! The buffers and handles of a recorded run, and what was done to them.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::order::Node;
use crate::api::types::HandleKind;
use crate::program::EntryPoint;

pub type Object = usize;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Memory {
    /// Managed memory too.
    Device,
    Pinned,
    #[default]
    Pageable,
}

#[derive(Default)]
pub struct Facts {
    pub name: String,
    /// Zero for a handle.
    pub size: u64,
    pub memory: Memory,
    pub device: u64,
    /// A kernel's module, whose end is its own.
    pub owner: Option<Object>,
    pub entry: Option<EntryPoint>,
}

#[derive(Default)]
pub struct Objects {
    pub facts: Vec<Facts>,
    /// By process. One that has ended stays until its value is used again.
    pub handles: HashMap<(u32, HandleKind, u64), Object>,
    buffers: BTreeMap<(u32, u64), Object>,
    /// By the hash of an IPC handle.
    pub exported: HashMap<u64, Object>,
}

impl Objects {
    pub fn add(&mut self, facts: Facts) -> Object {
        self.facts.push(facts);
        self.facts.len() - 1
    }

    pub fn place(&mut self, process: u32, address: u64, buffer: Object) {
        let end = address.saturating_add(self.facts[buffer].size);
        self.buffers.extract_if((process, address)..(process, end), |_, _| true).for_each(drop);
        self.buffers.insert((process, address), buffer);
    }

    /// The buffer that holds an address, and the offset there.
    pub fn at(&self, process: u32, address: u64) -> Option<(Object, u64)> {
        let (&(_, start), &buffer) = self.buffers.range((process, 0)..=(process, address)).next_back()?;
        (address - start < self.facts[buffer].size).then_some((buffer, address - start))
    }

    pub fn memory_at(&self, process: u32, address: u64) -> Memory {
        self.at(process, address).map_or(Memory::Pageable, |(buffer, _)| self.facts[buffer].memory)
    }

    pub fn touch(&self, process: u32, address: u64, size: u64, manner: Manner) -> Option<Touch> {
        let (object, start) = self.at(process, address).filter(|_| size > 0)?;
        Some(Touch { object, bytes: start..start.saturating_add(size).min(self.facts[object].size), manner })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Manner {
    /// Needs the object to be alive, and touches no byte.
    Use,
    Read,
    Write,
    /// A stream-ordered allocation, which all else must follow.
    Create,
    End,
}

#[derive(Clone)]
pub struct Touch {
    pub object: Object,
    pub bytes: Range<u64>,
    pub manner: Manner,
}

impl Touch {
    pub fn whole(object: Object, manner: Manner) -> Self {
        Self { object, bytes: 0..u64::MAX, manner }
    }
}

/// Where and when something was done.
#[derive(Clone, Copy)]
pub struct Doer {
    pub node: Node,
    /// The thread's step that did it or queued it.
    pub step: Node,
    pub thread: usize,
    /// If it was queued.
    pub stream: Option<Object>,
}

pub struct Access {
    pub touch: Touch,
    pub doer: Doer,
    pub site: u32,
    pub is_kernel: bool,
}
