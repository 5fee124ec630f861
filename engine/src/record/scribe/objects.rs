//! The application's handles and buffers, under the names that the scenario has for them.
//!
//! A name is used again once its thread has destroyed what it held, so that a loop's passes read alike.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::{Index, IndexMut};

use crate::api::Memory;
use crate::api::types::HandleKind;
use crate::expr;
use crate::record::call::MAIN_THREAD;

pub type Id = usize;

/// It has no name of its own, and threads share it like any other stream.
pub const DEFAULT_STREAM: Id = 0;

/// A name of the language's would be hidden, and the steps need these.
const TAKEN: [&str; 12] = [
    "default",
    "legacy",
    "per_thread",
    "null",
    "polled",
    "success",
    "not_ready",
    "devices",
    "main",
    "thread",
    "process",
    "runs_binary_kernels",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Handle(HandleKind),
    Buffer(Memory),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Maker {
    Thread(usize),
    /// A key of the file makes it, before any step.
    Declaration,
}

pub struct Object {
    pub name: String,
    pub kind: Kind,
    pub maker: Maker,
    /// Its handle or its address in the application.
    pub value: u64,
    pub size: u64,
    pub is_live: bool,
    /// Whether a step that stays in the file names it.
    pub is_needed: bool,
    /// Whether its steps go unless another needs it. Its name is never used again.
    pub is_optional: bool,
    /// Whether a thread would not see it without an entry in `handles`.
    pub is_common: bool,
}

pub struct Objects {
    all: Vec<Object>,
    handles: HashMap<(HandleKind, u64), Id>,
    buffers: BTreeMap<u64, Id>,
    names: HashSet<String>,
    numbers: HashMap<String, usize>,
    /// By their thread and their stem.
    unused: HashMap<(usize, &'static str), BTreeSet<Id>>,
}

impl Kind {
    pub fn is_on_host(self) -> bool {
        matches!(self, Self::Buffer(Memory::Pinned | Memory::Pageable))
    }

    fn stem(self) -> &'static str {
        match self {
            Self::Buffer(Memory::Device) => "dev",
            Self::Buffer(Memory::Pageable) => "host",
            Self::Buffer(memory) => memory.name(),
            Self::Handle(HandleKind::GraphExec) => "exec",
            Self::Handle(HandleKind::GraphNode) => "node",
            Self::Handle(kind) => kind.noun(),
        }
    }
}

impl Objects {
    pub fn new() -> Self {
        let mut objects = Self {
            all: Vec::new(),
            handles: HashMap::new(),
            buffers: BTreeMap::new(),
            names: TAKEN.map(str::to_owned).into(),
            numbers: HashMap::new(),
            unused: HashMap::new(),
        };
        objects.add(Kind::Handle(HandleKind::Stream), Maker::Declaration, Some("default_stream"));
        objects
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn needed(&self) -> impl Iterator<Item = (Id, &Object)> {
        self.all.iter().enumerate().filter(|&(id, object)| object.is_needed && id != DEFAULT_STREAM)
    }

    /// With a name of its own, which is the wanted one if that is free. No value leads to it yet.
    pub fn add(&mut self, kind: Kind, maker: Maker, wanted: Option<&str>) -> Id {
        let wanted = wanted.filter(|name| expr::is_name(name));
        let stem = wanted.map_or_else(|| kind.stem().replace(' ', "_"), |name| format!("{name}_"));
        let number = self.numbers.entry(stem.clone()).or_insert(usize::from(wanted.is_some()));
        let mut name = wanted.map(str::to_owned);
        while name.as_ref().is_none_or(|name| !self.names.insert(name.clone())) {
            *number += 1;
            name = Some(format!("{stem}{number}"));
        }
        self.all.push(Object {
            name: name.unwrap_or_default(),
            kind,
            maker,
            value: 0,
            size: 0,
            is_live: true,
            is_needed: false,
            is_optional: false,
            is_common: false,
        });
        self.all.len() - 1
    }

    /// For what a thread has just made.
    pub fn make(&mut self, kind: Kind, thread: usize) -> Id {
        let unused = self.unused.get_mut(&(thread, kind.stem())).and_then(BTreeSet::pop_first);
        let id = unused.unwrap_or_else(|| self.add(kind, Maker::Thread(thread), None));
        self.unbind(id);
        self[id].is_live = true;
        id
    }

    pub fn bind(&mut self, id: Id, value: u64, size: u64) {
        (self[id].value, self[id].size) = (value, size);
        match self[id].kind {
            Kind::Handle(kind) => _ = self.handles.insert((kind, value), id),
            Kind::Buffer(_) => {
                let covered = Vec::from_iter(
                    self.buffers.range(value..value.saturating_add(size)).map(|(&start, _)| start),
                );
                covered.iter().for_each(|start| _ = self.buffers.remove(start));
                self.buffers.insert(value, id);
            }
        }
    }

    pub fn unbind(&mut self, id: Id) {
        let Object { kind, value, .. } = self[id];
        match kind {
            Kind::Handle(kind) if self.handles.get(&(kind, value)) == Some(&id) => {
                _ = self.handles.remove(&(kind, value))
            }
            Kind::Buffer(_) if self.buffers.get(&value) == Some(&id) => _ = self.buffers.remove(&value),
            _ => {}
        }
    }

    /// Its value still leads to it, since an application may go on to use that.
    pub fn destroy(&mut self, id: Id, thread: usize) {
        let object = &mut self.all[id];
        if std::mem::take(&mut object.is_live) && object.maker == Maker::Thread(thread) && !object.is_optional
        {
            self.unused.entry((thread, object.kind.stem())).or_default().insert(id);
        }
    }

    pub fn handle(&self, kind: HandleKind, value: u64) -> Option<Id> {
        self.handles.get(&(kind, value)).copied()
    }

    /// The one that an address lies in or ends, and the offset.
    pub fn buffer(&self, address: u64) -> Option<(Id, u64)> {
        let (&start, &id) = self.buffers.range(..=address).next_back()?;
        (address - start <= self[id].size).then_some((id, address - start))
    }

    /// Every thread sees the main thread's names, but sets only those that are common.
    pub fn note_use(&mut self, id: Id, thread: usize, sets_it: bool) {
        let object = &mut self.all[id];
        if let Maker::Thread(maker) = object.maker {
            object.is_common |= maker != thread && (sets_it || maker != MAIN_THREAD);
        }
    }
}

impl Index<Id> for Objects {
    type Output = Object;

    fn index(&self, id: Id) -> &Object {
        &self.all[id]
    }
}

impl IndexMut<Id> for Objects {
    fn index_mut(&mut self, id: Id) -> &mut Object {
        &mut self.all[id]
    }
}
