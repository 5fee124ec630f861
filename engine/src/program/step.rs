//! The steps that a worker can take. Numbers index the program's lists.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Call, ProcessAction};
use crate::api::Function;
use crate::expr::{Expr, Place, Scalar, Slot, Template, Type};
use crate::outcome::Gist;

pub type Steps = Vec<Step>;

#[derive(Debug, Serialize, Deserialize)]
pub struct Step {
    pub site: u32,
    pub action: Action,
}

/// Keys such as `when` and `measure` are steps around the op's own, so a step without them pays nothing.
#[derive(Debug, Serialize, Deserialize)]
#[repr(u8)]
pub enum Action {
    Call(Call),
    Set(Place, Expr),
    If {
        condition: Expr,
        steps: Steps,
    },
    Repeat(Box<Repeat>),
    /// Fails if the steps take longer than `within`, and adds their duration to the histogram.
    Timed {
        within: Option<Expr>,
        histogram: Option<u32>,
        steps: Steps,
    },
    /// Registers a C exit handler, which runs the steps on a copy of the frames as they are now.
    AtExit(Steps),
    Process(Box<ProcessAction>),

    /// Starts the groups' threads, and waits until each has run [`Action::Ready`]. A group that is running fails.
    Start(Vec<u32>),
    /// This thread has its declared resources.
    Ready,
    /// Waits until a group's OS threads have ended. A group that was never started fails if `required`.
    Join {
        group: u32,
        required: bool,
    },
    Barrier(u32),
    /// This thread will not come to the barrier again.
    Leave(u32),
    Raise(u32),
    WaitForLatch(u32),
    /// Polls a condition.
    WaitUntil(Expr),
    WaitInside(Box<Inside>),
    Sleep(Expr),
    Increment {
        counter: u32,
        by: Expr,
    },
    /// The threads have their resources, and the warm-up starts.
    BeginMetrics,
    /// A thread's steps, or `teardown`, are over. Metrics end at the last of these.
    EndMetrics,

    /// Runs steps, and names the OS threads that appear meanwhile.
    NewThreads(Box<super::NewThreads>),
    ThreadFault(Box<super::ThreadFault>),

    /// Counts a release, in the gate's mapped word too.
    Release(u32),
    /// Waits until the gate has counted `ticket` releases.
    WaitAtGate {
        gate: u32,
        ticket: Expr,
    },

    Fill {
        region: Box<Region>,
        value: Contents,
    },
    Check(Box<Check>),
    /// Stores the region's first element.
    Read {
        region: Box<Region>,
        into: Place,
    },
    /// Stores the 64-bit FNV-1a hash of the region's bytes.
    Hash {
        region: Box<Region>,
        into: Place,
    },
    /// The same, of a whole file or its first `size` bytes.
    HashFile {
        path: Template,
        size: Option<Expr>,
        into: Place,
    },
    ProcessInfo {
        fact: ProcessFact,
        into: Place,
    },

    Assert(Box<Assertion>),
    /// Fails if the samples show a leak.
    JudgeGrowth(Box<super::Growth>),
    Print(Template),
    Skip(Template),
    Fail(Template),
}

impl Action {
    /// The host memory that it fills, checks, reads or hashes.
    pub fn region(&self) -> Option<&Region> {
        match self {
            Self::Fill { region, .. } | Self::Read { region, .. } | Self::Hash { region, .. } => Some(region),
            Self::Check(check) => Some(&check.region),
            _ => None,
        }
    }

    /// Whether `--observe` keeps what it gives.
    pub fn is_observed(&self) -> bool {
        matches!(self, Self::Call(_) | Self::Check(_) | Self::Read { .. } | Self::Hash { .. })
    }
}

/// With no limit at all it runs until the case ends.
#[derive(Debug, Serialize, Deserialize)]
pub struct Repeat {
    /// Evaluated once. A negative count fails.
    pub times: Option<Expr>,
    /// Evaluated once, and tested after each pass.
    pub duration: Option<Expr>,
    /// Tested after each pass.
    pub until: Option<Expr>,
    /// Set at the start of each pass, from 0, and left at the last.
    pub index: Slot,
    pub steps: Steps,
}

/// Waits until each of some threads has been inside one call for a while. It fails if one of them ends.
#[derive(Debug, Serialize, Deserialize)]
pub struct Inside {
    /// A group, and perhaps the index of one of its threads. Without one, the main thread.
    pub members: Option<(u32, Option<Expr>)>,
    /// The calls that count. Without it, any but a declaration's.
    pub calls: Option<NamedCalls>,
    pub lasting: Expr,
}

/// The calls that an op makes, or those of a function, whichever step makes them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NamedCalls {
    /// An index into the texts.
    pub name: u32,
    /// Each form of the function, and what is called in its place. An op has none.
    pub functions: Vec<Function>,
}

impl NamedCalls {
    pub fn include(&self, op: u32, function: Option<Function>) -> bool {
        op == self.name || function.is_some_and(|function| self.functions.contains(&function))
    }
}

/// Elements of a host-visible buffer. A step fails if the buffer is not live, or the region empty or outside it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Region {
    /// As the file wrote it.
    pub name: String,
    pub live: Expr,
    pub address: Expr,
    /// Of the whole buffer, in bytes.
    pub size: Expr,
    /// In bytes, so elements may be unaligned.
    pub offset: Expr,
    pub scalar: Scalar,
    /// Without one, as many whole elements as fit after the offset.
    pub count: Option<Expr>,
}

/// What a region's elements are, or should be.
#[derive(Debug, Serialize, Deserialize)]
pub enum Contents {
    /// It may use [`Input::Element`](crate::expr::Input::Element), and is of the scalar's value type.
    Each(Expr),
    /// As they lie in this file, which is read when the step runs.
    File(PathBuf),
}

impl Contents {
    pub fn formula(&self) -> Option<&Expr> {
        match self {
            Self::Each(formula) => Some(formula),
            Self::File(_) => None,
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Check {
    pub region: Region,
    /// A formula's value is encoded as the scalar before it is compared.
    pub equals: Contents,
    /// A float, relative to the expected value.
    pub tolerance: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ProcessFact {
    /// In bytes.
    ResidentMemory,
    Descriptors,
    Threads,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Assertion {
    pub condition: Expr,
    /// As the file wrote it.
    pub written: String,
    /// The names and metrics in it, each with its spelling, to show when it is false.
    pub operands: Vec<(String, Type, Expr)>,
}

impl Assertion {
    /// Nothing if it holds; otherwise what to tell the user.
    pub fn violation(
        &self,
        environment: &impl crate::expr::Environment,
        texts: &[String],
    ) -> Option<(String, Gist)> {
        let mut message = match self.condition.evaluate(environment) {
            Ok(0) => format!("`{}` is false", self.written),
            Ok(_) => return None,
            Err(fault) => format!("`{}` has no value: {fault}", self.written),
        };
        let shown = self.operands.iter().filter_map(|(name, value_type, value)| {
            Some(format!("{name} = {}", value_type.format(value.evaluate(environment).ok()?, texts)))
        });
        let shown: Vec<String> = shown.collect();
        if !shown.is_empty() {
            message += &format!(" ({})", shown.join(", "));
        }
        let has_zero = self.operands.iter().any(|(.., value)| matches!(value.evaluate(environment), Ok(0)));
        Some((message, Gist { has_zero, ..Gist::of([&self.written].into_iter().chain(&shown)) }))
    }
}
