//! Which buffer an address lies in, and which object a handle stands for.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use crate::api::Memory;
use crate::api::types::HandleKind;
use crate::program::EntryPoint;
use crate::races::script::{Facts, Home, Manner, Object, Touch};

/// A recording has no address for a `__device__` variable, so each gets addresses from here on, where no buffer lies.
const VARIABLES_START: u64 = 1 << 61;
/// More than any variable has.
const VARIABLE_BYTES: u64 = 1 << 36;

/// What only decoding needs to know of an object.
#[derive(Default)]
pub struct Details {
    pub memory: Memory,
    pub device: u64,
    /// A kernel's module, whose end is its own.
    pub owner: Option<Object>,
    pub entry: Option<EntryPoint>,
    /// Of an event that another process exported.
    pub original: Option<Object>,
}

#[derive(Default)]
pub struct Objects {
    pub facts: Vec<Facts>,
    pub details: Vec<Details>,
    /// By process. One that has ended stays until its value is used again.
    pub handles: HashMap<(u32, HandleKind, u64), Object>,
    buffers: BTreeMap<(u32, u64), Object>,
    /// By the hash of an IPC handle.
    pub exported: HashMap<u64, Object>,
    /// The address of each, by its image and its name.
    variables: HashMap<(Home, u32, String), u64>,
    latest_writes: HashMap<Object, Touch>,
}

impl Objects {
    pub fn add(&mut self, facts: Facts, details: Details) -> Object {
        self.facts.push(facts);
        self.details.push(details);
        self.facts.len() - 1
    }

    pub fn place(&mut self, process: u32, address: u64, buffer: Object) {
        let end = address.saturating_add(self.facts[buffer].size);
        self.buffers.extract_if((process, address)..(process, end), |_, _| true).for_each(drop);
        self.buffers.insert((process, address), buffer);
    }

    /// The addresses that stand for a registered variable.
    pub fn variable(&mut self, home: Home, image: u32, name: &str) -> Range<usize> {
        let next = VARIABLES_START + self.variables.len() as u64 * VARIABLE_BYTES;
        let start = *self.variables.entry((home, image, name.to_owned())).or_insert(next);
        if start == next {
            let facts = Facts { name: name.to_owned(), size: VARIABLE_BYTES, stream: None };
            let buffer =
                self.add(facts, Details { memory: Memory::Device, device: home.1, ..Details::default() });
            self.place(home.0, start, buffer);
        }
        start as usize..(start + VARIABLE_BYTES) as usize
    }

    /// The buffer that holds an address, and the offset there.
    pub fn at(&self, process: u32, address: u64) -> Option<(Object, u64)> {
        let (&(_, start), &buffer) = self.buffers.range((process, 0)..=(process, address)).next_back()?;
        (address - start < self.facts[buffer].size).then_some((buffer, address - start))
    }

    pub fn memory_at(&self, process: u32, address: u64) -> Memory {
        self.at(process, address).map_or(Memory::Pageable, |(buffer, _)| self.details[buffer].memory)
    }

    pub fn touch(&self, process: u32, address: u64, size: u64, manner: Manner) -> Option<Touch> {
        let (object, start) = self.at(process, address).filter(|_| size > 0)?;
        let bytes = start..start.saturating_add(size).min(self.facts[object].size);
        Some(Touch { object, bytes, manner, pattern: None })
    }

    /// Remembers the writes among these, for [`Self::pattern_in`].
    pub fn note(&mut self, touches: &[Touch]) {
        let writes = touches.iter().filter(|touch| touch.manner == Manner::Write);
        self.latest_writes.extend(writes.map(|write| (write.object, write.clone())));
    }

    /// What a copy finds in its source, if the buffer's latest write tells.
    pub fn pattern_in(&self, source: &Touch) -> Option<u64> {
        self.latest_writes.get(&source.object)?.pattern_over(&source.bytes)
    }
}
