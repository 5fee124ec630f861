//! Which process each area is: who started it, as what, and how it ended.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicU32, AtomicU64};

use super::{Board, ProcessArea};
use crate::os::{Signal, Termination};
use crate::program::{Child, Program};

/// How a process other than the first came to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Origin {
    pub parent: u32,
    /// Which of the program's children it is.
    pub child: u32,
    /// Among those that one step spawned.
    pub index: u32,
}

#[repr(C)]
pub(super) struct Lineage {
    process: AtomicU32,
    parent: AtomicU32,
    /// The child plus one, or zero. It is written last.
    child: AtomicU32,
    index: AtomicU32,
    ticket: AtomicU32,
    /// The high half is 1 for a code, 2 for a signal, or zero.
    termination: AtomicU64,
}

impl Board {
    /// How many areas have been given out, the first included.
    pub fn process_count(&self) -> u32 {
        self.header().children.load(SeqCst).saturating_add(1).min(self.layout.processes)
    }

    /// The area for a process that is about to start, unless they are used up. None is ever used twice.
    ///
    /// An abort that came first has not marked its words, so the caller must look for one afterwards.
    pub fn add_process(&self, origin: Origin) -> Option<ProcessArea<'_>> {
        let process = self.header().children.fetch_add(1, SeqCst) + 1;
        let area = (process < self.layout.processes).then(|| self.process(process))?;
        area.lineage.process.store(process, SeqCst);
        area.lineage.parent.store(origin.parent, SeqCst);
        area.lineage.index.store(origin.index, SeqCst);
        area.lineage.child.store(origin.child + 1, SeqCst);
        Some(area)
    }
}

impl ProcessArea<'_> {
    /// Its number on the board.
    pub fn index(&self) -> u32 {
        self.lineage.process.load(SeqCst)
    }

    pub fn origin(&self) -> Option<Origin> {
        let child = self.lineage.child.load(SeqCst).checked_sub(1)?;
        Some(Origin {
            parent: self.lineage.parent.load(SeqCst),
            child,
            index: self.lineage.index.load(SeqCst),
        })
    }

    /// None for the first process.
    pub fn child<'p>(&self, program: &'p Program) -> Option<&'p Child> {
        program.children.get(self.origin()?.child as usize)
    }

    /// Such as `main`, `child` or `reader[3]`.
    pub fn name(&self, program: &Program) -> String {
        let Some((child, origin)) = self.child(program).zip(self.origin()) else { return "main".to_owned() };
        let name = &program.texts[child.name as usize];
        if child.count > 1 { format!("{name}[{}]", origin.index) } else { name.clone() }
    }

    /// For the runner's [`Hold`](crate::os::children::Hold) on it.
    pub fn ticket(&self) -> u32 {
        self.lineage.ticket.load(SeqCst)
    }

    pub fn set_ticket(&self, ticket: u32) {
        self.lineage.ticket.store(ticket, SeqCst);
    }

    /// How it ended, once its parent has seen that.
    pub fn termination(&self) -> Option<Termination> {
        let word = self.lineage.termination.load(SeqCst);
        match word >> 32 {
            0 => None,
            1 => Some(Termination::Code(word as i32)),
            _ => Some(Termination::Signal(Signal(word as i32))),
        }
    }

    pub fn set_termination(&self, termination: Termination) {
        let (kind, number) = match termination {
            Termination::Code(code) => (1, code),
            Termination::Signal(signal) => (2, signal.0),
        };
        self.lineage.termination.store(kind << 32 | u64::from(number as u32), SeqCst);
    }

    /// What a fork copies: the latches, and the gates' counts of releases.
    pub fn inherit(&self, parent: &Self) {
        for (own, parents) in
            self.latches.iter().zip(parent.latches).chain(self.gates.iter().zip(parent.gates))
        {
            own.update(|_| parents.value());
        }
    }
}
