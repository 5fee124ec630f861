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
const VARIABLE_SPACING: u64 = 1 << 36;

/// What only decoding needs to know of an object.
#[derive(Default)]
pub struct Details {
    pub memory: Memory,
    pub device: u64,
    /// Of a buffer, in the process that made it.
    pub address: u64,
    /// A kernel's module or a child graph's outermost graph, whose end is its own.
    pub owner: Option<Object>,
    pub entry: Option<EntryPoint>,
    /// Of an event that another process exported.
    pub original: Option<Object>,
}

/// A buffer at an address of one process.
#[derive(Clone, Copy)]
struct Placed {
    buffer: Object,
    size: u64,
    tenure: Tenure,
}

#[derive(Clone, Copy)]
enum Tenure {
    Own,
    /// The process has opened it, and cannot end its life.
    Imported,
    /// Touching the buffer there needs the mapping too. One that has ended stays until its address is used again.
    Mapped {
        mapping: Object,
        has_ended: bool,
    },
}

#[derive(Default)]
pub struct Objects {
    pub facts: Vec<Facts>,
    pub details: Vec<Details>,
    /// By process. One that has ended stays until its value is used again.
    pub handles: HashMap<(u32, HandleKind, u64), Object>,
    buffers: BTreeMap<(u32, u64), Placed>,
    /// By the hash of an IPC handle.
    pub exported: HashMap<u64, Object>,
    /// Of the registered variables, by their image and their name.
    pub variable_sizes: HashMap<(u32, String), u64>,
    /// The address of each.
    variables: HashMap<(Home, u32, String), u64>,
}

impl Objects {
    pub fn add(&mut self, facts: Facts, details: Details) -> Object {
        self.facts.push(facts);
        self.details.push(details);
        self.facts.len() - 1
    }

    pub fn place(&mut self, process: u32, address: u64, buffer: Object) {
        self.put(process, address, Placed { buffer, size: self.facts[buffer].size, tenure: Tenure::Own });
    }

    /// A new buffer that takes the place of one like it.
    pub fn renew(&mut self, process: u32, old: Object) -> Object {
        let (Facts { name, size, .. }, details) = (&self.facts[old], &self.details[old]);
        let (address, details) = (details.address, Details { ..*details });
        let new = self.add(Facts { name: name.clone(), size: *size, stream: None }, details);
        self.place(process, address, new);
        new
    }

    pub fn place_imported(&mut self, process: u32, address: u64, buffer: Object) {
        self.put(
            process,
            address,
            Placed { buffer, size: self.facts[buffer].size, tenure: Tenure::Imported },
        );
    }

    pub fn map(&mut self, process: u32, address: u64, buffer: Object, mapping: Object) {
        let tenure = Tenure::Mapped { mapping, has_ended: false };
        self.put(process, address, Placed { buffer, size: self.facts[mapping].size, tenure });
    }

    /// Gives the mappings that this ends.
    pub fn unmap(&mut self, process: u32, range: Range<u64>) -> Vec<Object> {
        let mut ended = Vec::new();
        for (_, placed) in self.buffers.range_mut((process, range.start)..(process, range.end)) {
            if let Tenure::Mapped { mapping, has_ended: has_ended @ false } = &mut placed.tenure {
                *has_ended = true;
                ended.push(*mapping);
            }
        }
        ended
    }

    fn put(&mut self, process: u32, address: u64, placed: Placed) {
        let end = address.saturating_add(placed.size);
        self.buffers.extract_if((process, address)..(process, end), |_, _| true).for_each(drop);
        self.buffers.insert((process, address), placed);
    }

    /// The addresses that stand for a registered variable.
    pub fn variable(&mut self, home: Home, image: u32, name: &str) -> Option<Range<usize>> {
        let size = *self.variable_sizes.get(&(image, name.to_owned()))?;
        let next = VARIABLES_START + self.variables.len() as u64 * VARIABLE_SPACING;
        let start = *self.variables.entry((home, image, name.to_owned())).or_insert(next);
        if start == next {
            let details = Details { memory: Memory::Device, device: home.1, ..Details::default() };
            let buffer = self.add(Facts { name: name.to_owned(), size, stream: None }, details);
            self.place(home.0, start, buffer);
        }
        Some(start as usize..(start + size) as usize)
    }

    /// The buffer that holds an address, and the offset there.
    pub fn at(&self, process: u32, address: u64) -> Option<(Object, u64)> {
        self.placed_at(process, address).map(|(placed, offset)| (placed.buffer, offset))
    }

    /// The buffer whose life a free of that address ends.
    pub fn own_at(&self, process: u32, address: u64) -> Option<Object> {
        let (placed, _) = self.placed_at(process, address)?;
        matches!(placed.tenure, Tenure::Own).then_some(placed.buffer)
    }

    fn placed_at(&self, process: u32, address: u64) -> Option<(Placed, u64)> {
        let (&(_, start), &placed) = self.buffers.range((process, 0)..=(process, address)).next_back()?;
        (address - start < placed.size).then_some((placed, address - start))
    }

    pub fn memory_at(&self, process: u32, address: u64) -> Memory {
        self.at(process, address).map_or(Memory::Pageable, |(buffer, _)| self.details[buffer].memory)
    }

    /// Bytes stop at the end of their buffer, but go on from one mapping into the next.
    pub fn touches(&self, process: u32, address: u64, size: u64, manner: Manner) -> Vec<Touch> {
        let (mut touches, mut done) = (Vec::new(), 0);
        while done < size
            && let Some((placed, start)) = self.placed_at(process, address + done)
            && (done == 0 || matches!(placed.tenure, Tenure::Mapped { has_ended: false, .. }))
        {
            let length = (size - done).min(placed.size - start);
            touches.push(Touch {
                object: placed.buffer,
                bytes: start..start + length,
                manner,
                pattern: None,
            });
            let Tenure::Mapped { mapping, .. } = placed.tenure else { break };
            touches.push(Touch::whole(mapping, Manner::Use));
            done += length;
        }
        touches
    }
}
