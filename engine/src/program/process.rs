//! A case's other processes, and its signals.

use serde::{Deserialize, Serialize};

use super::Body;
use crate::expr::{Expr, Slot, Template};
use crate::os::Signal;
use crate::os::children::Termination;
use crate::span::Span;

/// What one `fork` or `spawn` step starts, each time that it runs.
#[derive(Debug, Serialize, Deserialize)]
pub struct Child {
    /// As an index into the texts.
    pub name: u32,
    /// How many processes at a time. Zero if the step never runs.
    pub count: u32,
    /// What a spawned process runs, in place of the main body. A forked one goes on with its parent's.
    pub body: Option<Body>,
    /// The slots of that body that start with the values that are passed to it.
    pub parameters: Vec<Slot>,
    /// What a `join` says of its end, and where.
    pub exit: Option<(Termination, Span)>,
}

impl Child {
    pub fn expected_exit(&self) -> Termination {
        self.exit.map_or(Termination::Code(0), |(exit, _)| exit)
    }
}

/// What a declared signal does, in every process.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct SignalHandler {
    pub signal: Signal,
    pub latch: Option<u32>,
    pub counter: Option<u32>,
    /// Whether a system call that it interrupts starts again.
    pub restart: bool,
}

/// Numbers index the program's children.
#[derive(Debug, Serialize, Deserialize)]
pub enum ProcessAction {
    Fork(u32),
    Spawn {
        child: u32,
        arguments: Vec<Expr>,
        env: Vec<(String, Template)>,
    },
    /// Waits for every process that this one has started as that child.
    Join(u32),
    Signal {
        signal: Signal,
        process: Recipient,
        threads: Option<Threads>,
    },
    /// Has the kernel send this process a signal at each period. A period of zero stops it.
    Timer {
        signal: Signal,
        period: Expr,
        threads: Option<Threads>,
    },
    Exit {
        code: Expr,
        runs_handlers: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Recipient {
    Itself,
    Parent,
    Child(u32),
}

/// The threads of a process that a signal is for.
#[derive(Debug, Serialize, Deserialize)]
pub enum Threads {
    Main,
    Group(u32),
    Member { group: u32, index: Expr },
}
