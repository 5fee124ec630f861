//! Whether a buffer holds the same bytes in every run: written, from steady values, by work that is over.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::api::Memory;
use crate::effects::{Point, Progress};

struct Buffer {
    end: u64,
    memory: Memory,
    /// From the first byte that has been written to the last.
    written: Option<Range<u64>>,
    is_unsteady: bool,
    /// The work that writes it.
    writers: Point,
    /// Whether a graph reads or writes it.
    is_in_graph: bool,
}

/// What one step does to memory. A range that is in no known buffer counts as steady.
#[derive(Default)]
pub struct Touches {
    pub read: Vec<Range<u64>>,
    pub written: Vec<Range<u64>>,
    /// Addresses in buffers of which it may read any part.
    pub consulted: Vec<u64>,
    /// The same, where it may write any part too.
    pub changed: Vec<u64>,
}

/// When a step's writes happen.
pub enum Due {
    Now,
    With(Point),
    WithEachGraph,
}

/// A process's live buffers, by their addresses.
#[derive(Default)]
pub struct Buffers(BTreeMap<u64, Buffer>);

impl Buffers {
    pub fn add(&mut self, address: u64, size: u64, memory: Memory) {
        let (end, writers) = (address.saturating_add(size), Point::default());
        // A reset frees buffers without naming them.
        self.0.extract_if(address..end, |_, _| true).for_each(drop);
        self.0.insert(
            address,
            Buffer { end, memory, written: None, is_unsteady: false, writers, is_in_graph: false },
        );
    }

    pub fn remove(&mut self, address: u64) {
        self.0.remove(&address);
    }

    pub fn pin(&mut self, address: u64) {
        if let Some((_, buffer)) = self.find_mut(address) {
            buffer.memory = Memory::Pinned;
        }
    }

    pub fn memory_at(&self, address: u64) -> Option<Memory> {
        Some(self.find(address)?.1.memory)
    }

    /// From the start of the buffer that it points into.
    pub fn offset_of(&self, address: u64) -> Option<u64> {
        Some(address - self.find(address)?.0)
    }

    /// Whether the bytes are unsteady, or some have never been written.
    pub fn is_unsteady(&self, bytes: &Range<u64>) -> bool {
        self.find(bytes.start).is_some_and(|(_, buffer)| {
            let covers = |written: &Range<u64>| written.start <= bytes.start && bytes.end <= written.end;
            buffer.is_unsteady || !(bytes.is_empty() || buffer.written.as_ref().is_some_and(covers))
        })
    }

    pub fn is_being_written(&self, address: u64, progress: &Progress) -> bool {
        self.find(address).is_some_and(|(_, buffer)| !progress.is_over(&buffer.writers))
    }

    /// `is_unsteady` is about the step itself, apart from the memory that it reads.
    pub fn note(&mut self, touches: &Touches, is_unsteady: bool, due: &Due, progress: &Progress) {
        let Touches { read, written, consulted, changed } = touches;
        let is_for_graph = matches!(due, Due::WithEachGraph);
        // What a graph reads may be written before its launch.
        let is_unsteady = is_unsteady
            || read.iter().any(|bytes| !is_for_graph && self.is_unsteady(bytes))
            || consulted.iter().chain(changed).filter_map(|&at| self.find(at)).any(|(_, it)| it.is_unsteady);
        let writes = written
            .iter()
            .map(|bytes| (bytes.start, Some(bytes)))
            .chain(changed.iter().map(|&at| (at, None)));
        for (address, bytes) in writes {
            let Some((start, buffer)) = self.find_mut(address) else { continue };
            let is_replaced =
                !is_for_graph && bytes.is_some_and(|it| it.start == start && it.end >= buffer.end);
            buffer.is_unsteady = is_unsteady || (buffer.is_unsteady && !is_replaced);
            let new = bytes.cloned().unwrap_or(start..buffer.end);
            let old = buffer.written.take().unwrap_or(new.clone());
            buffer.written = Some(old.start.min(new.start)..old.end.max(new.end));
            if let Due::With(work) = due {
                buffer.add_writer(work, progress);
            }
        }
        let named = read.iter().chain(written).map(|bytes| &bytes.start).chain(consulted).chain(changed);
        for &address in named.filter(|_| is_for_graph) {
            if let Some((_, buffer)) = self.find_mut(address) {
                buffer.is_in_graph = true;
            }
        }
    }

    /// It takes any graph to touch all that some graph does.
    pub fn note_graph_launch(&mut self, is_unsteady: bool, work: &Point, progress: &Progress) {
        let is_unsteady =
            is_unsteady || self.0.values().any(|buffer| buffer.is_in_graph && buffer.is_unsteady);
        for buffer in self.0.values_mut().filter(|buffer| buffer.is_in_graph) {
            buffer.is_unsteady = is_unsteady;
            buffer.add_writer(work, progress);
        }
    }

    fn find(&self, address: u64) -> Option<(u64, &Buffer)> {
        let (&start, buffer) = self.0.range(..=address).next_back()?;
        (address < buffer.end).then_some((start, buffer))
    }

    fn find_mut(&mut self, address: u64) -> Option<(u64, &mut Buffer)> {
        let start = self.find(address)?.0;
        Some((start, self.0.get_mut(&start)?))
    }
}

impl Buffer {
    fn add_writer(&mut self, work: &Point, progress: &Progress) {
        progress.drop_what_is_over(&mut self.writers);
        self.writers.join(work);
    }
}
