//! The handles and buffers of the program that is being written.

use std::collections::BTreeSet;
use std::ops::{Index, IndexMut, Range};

use super::device::Capture;
use crate::api::Memory;
use crate::api::types::{HandleKind, Stream};
use crate::effects::Effect;
use crate::tree::build::fields;
use crate::tree::{Map, Value};

/// A position among the [`Objects`].
pub type Id = usize;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Handle(HandleKind),
    Buffer,
}

pub const STREAM: Kind = Kind::Handle(HandleKind::Stream);
pub const EVENT: Kind = Kind::Handle(HandleKind::Event);
pub const GRAPH: Kind = Kind::Handle(HandleKind::Graph);
pub const NODE: Kind = Kind::Handle(HandleKind::GraphNode);
pub const EXECUTABLE: Kind = Kind::Handle(HandleKind::GraphExec);

pub struct Object {
    pub kind: Kind,
    pub name: String,
    /// Its handle or its address on `cpu`.
    pub word: u64,
    pub device: i32,
    /// A call that may destroy it ends this, whatever its status: another runtime may not refuse where `cpu` does.
    pub is_live: bool,
    /// Whether the program has made it, and so must destroy it.
    pub is_owned: bool,
    /// Whether a graph may hold it on some runtime. It then lives to the program's end.
    pub is_in_a_graph: bool,
    /// The graph that a node is in, or that an executable graph was made from.
    pub graph: Option<Id>,
    /// Of a stream.
    pub capture: Capture,
    /// Whether a capture may have begun in this stream and not ended, on some runtime.
    pub may_lead_a_capture: bool,
    pub buffer: Buffer,
    /// What the calls that are given it count as special, such as `event recorded again`.
    pub states: BTreeSet<String>,
}

#[derive(Default)]
pub struct Buffer {
    pub memory: Memory,
    pub size: usize,
    /// Nothing else is given it until all of it has been written.
    pub is_written: bool,
    pub is_pooled: bool,
    /// Whether a kernel on its own device may take its address.
    pub suits_kernels: bool,
    /// Whether a runtime may have pinned it, though it is pageable.
    pub may_be_pinned: bool,
    /// Whether a call has written it since it was last checked.
    pub is_unchecked: bool,
}

#[derive(Default)]
pub struct Objects(Vec<Object>);

impl Object {
    pub fn new(kind: Kind, name: String, word: u64) -> Self {
        Self {
            kind,
            name,
            word,
            device: 0,
            is_live: true,
            is_owned: false,
            is_in_a_graph: false,
            graph: None,
            capture: Capture::None,
            may_lead_a_capture: false,
            buffer: Buffer::default(),
            states: BTreeSet::new(),
        }
    }

    pub fn stream(&self) -> Stream {
        Stream(self.word as usize)
    }

    /// The key, the name and the options under which a scenario could declare what that effect has made.
    pub fn declaration(&self, effect: Effect) -> Option<(String, String, Value)> {
        let (key, options) = match effect {
            Effect::CreateStream { flags: 0, .. } => ("streams", Value::Map(Map::default())),
            Effect::CreateStream { .. } => {
                ("streams", fields([("flags", Value::List(vec!["non_blocking".into()]))]))
            }
            Effect::CreateEvent { .. } => ("events", Value::Map(Map::default())),
            Effect::Allocate { buffer, .. } => (
                "buffers",
                fields([("size", self.buffer.size.to_string()), ("memory", buffer.memory.name().to_owned())]),
            ),
            _ => return None,
        };
        Some((key.to_owned(), self.name.clone(), options))
    }

    pub fn is(&self, state: &str) -> bool {
        self.states.contains(state)
    }

    pub fn note(&mut self, state: impl Into<String>) {
        self.states.insert(state.into());
    }
}

impl Objects {
    pub fn add(&mut self, object: Object) -> Id {
        self.0.push(object);
        self.0.len() - 1
    }

    /// A name that stands for the same kind of thing in every program, such as `event3`.
    pub fn next_name(&self, stem: &str) -> String {
        let has_stem = |object: &&Object| object.name.trim_end_matches(char::is_numeric) == stem;
        format!("{stem}{}", self.0.iter().filter(has_stem).count() + 1)
    }

    pub fn live(&self, kind: Kind) -> impl DoubleEndedIterator<Item = Id> {
        (0..self.0.len()).filter(move |&id| self.0[id].is_live && self.0[id].kind == kind)
    }

    pub fn find(&self, kind: Kind, word: usize) -> Option<Id> {
        self.live(kind).find(|&id| self.0[id].word == word as u64)
    }

    /// The live buffer that has all of those addresses, and their offsets in it.
    pub fn holding(&self, addresses: Range<usize>) -> Option<(Id, Range<usize>)> {
        self.live(Kind::Buffer).find_map(|id| {
            let (start, size) = (self.0[id].word as usize, self.0[id].buffer.size);
            let offsets = addresses.start.checked_sub(start)?..addresses.end - start;
            (offsets.end <= size).then_some((id, offsets))
        })
    }

    /// With a graph, its nodes go too.
    pub fn retire(&mut self, id: Id) {
        self.0[id].is_live = false;
        for object in self.0.iter_mut().filter(|object| object.graph == Some(id)) {
            match object.kind {
                NODE => object.is_live = false,
                _ => object.note("executable graph whose graph is gone"),
            }
        }
    }
}

impl Index<Id> for Objects {
    type Output = Object;

    fn index(&self, id: Id) -> &Object {
        &self.0[id]
    }
}

impl IndexMut<Id> for Objects {
    fn index_mut(&mut self, id: Id) -> &mut Object {
        &mut self.0[id]
    }
}
