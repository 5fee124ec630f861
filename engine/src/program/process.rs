//! A case's other processes, and its signals.

use serde::{Deserialize, Serialize};

use super::Body;
use crate::api::structs::IpcMemHandle;
use crate::expr::{Expr, Slot, Template};
use crate::os::{Signal, Termination};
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
    /// Of its declaration.
    pub site: u32,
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
    /// Puts the [`IpcPlace::WORDS`] that start at a slot where every process can take them.
    Publish {
        from: Slot,
        to: IpcPlace,
    },
    /// Waits until they have been published, and copies the latest.
    Receive {
        from: IpcPlace,
        to: Slot,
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

/// One of the file's `ipc_handles`.
#[derive(Debug, Serialize, Deserialize)]
pub struct IpcName {
    pub name: String,
    /// Its element count, if it is an array.
    pub length: Option<u32>,
    /// Where its places start, among those of all the names.
    pub first: u32,
}

impl IpcName {
    pub fn places_of(names: &[Self]) -> u32 {
        names.last().map_or(0, |last| last.first + last.length.unwrap_or(1))
    }
}

/// Where one handle passes from process to process.
#[derive(Debug, Serialize, Deserialize)]
pub struct IpcPlace {
    pub name: u32,
    pub index: Option<Expr>,
}

impl IpcPlace {
    /// The handle, then the size of a buffer.
    pub const WORDS: usize = size_of::<IpcMemHandle>() / size_of::<u64>() + 1;

    /// The slot of the size, for a handle that starts at this one.
    pub fn size_after(handle: Slot) -> Slot {
        handle.after(Self::WORDS as u32 - 1)
    }
}
