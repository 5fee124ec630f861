//! A case as the worker runs it: a resolved, typed, serializable tree of steps.
//!
//! Nothing here knows YAML, and nothing here runs.

mod bounds;
pub mod builtin;
mod call;
mod case;
mod data_paths;
mod debugging;
mod fault;
mod instrument;
pub mod judging;
mod kernel;
mod kernel_argument;
mod leak;
mod machine;

mod process;
mod repetition;
mod step;
mod symbol;
mod unsteady;
mod walk;

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use call::{
    Argument, CValue, Call, Callee, Elements, EntryPoint, Expectation, List, Stated, Struct, StructField,
};
pub use case::{Case, KnownFailure, Outlook};
pub use data_paths::DataPaths;
pub use debugging::Debugging;
pub use fault::{FaultPlan, Intervention, NewThreads, Targets, ThreadFault, ThreadSet, ThreadSource};
pub use instrument::{Instrument, Pauses};
pub use kernel::{
    BuildError, Built, BuiltEntry, Code, CompileSettings, Compiler, HostCode, Image, NoCompiler, Twin,
};
pub use kernel_argument::{Extent, KernelArgument, ParameterType, Part, StructArgument, WordType};
pub use leak::{Growth, Leakable, STRETCHES};
pub use machine::{Device, Machine, Runtime, Simulation, Target, VendorCompiler};
pub use process::{Child, IpcName, IpcPlace, ProcessAction, Recipient, SignalHandler, Threads};
pub use step::{
    Action, Assertion, Check, Contents, Inside, NamedCalls, ProcessFact, Region, Repeat, Step, Steps,
};
pub use symbol::{Symbol, SymbolSource};
pub use unsteady::Unsteady;

use crate::api::types::HandleKind;
use crate::api::{Backend, Function, Release, StructKind};
use crate::expr::{Slot, Type};
use crate::span::Span;

#[derive(Debug, Serialize, Deserialize)]
pub struct Program {
    pub backend: Backend,
    /// That of the runtime, whose layouts and numbers the steps have.
    pub runtime_version: u32,
    /// Everything that the main thread does, from its declared resources to their destruction.
    pub main: Body,
    pub groups: Vec<Group>,
    pub children: Vec<Child>,
    pub signals: Vec<SignalHandler>,
    /// Indexed by [`Step::site`].
    pub sites: Vec<Site>,
    /// Every text value, once each. The first is `main`.
    pub texts: Vec<String>,
    /// Whether the runtime gives it more.
    pub has_found_texts: bool,
    pub latches: Vec<String>,
    pub counters: Vec<Counter>,
    pub histograms: Vec<Histogram>,
    pub barriers: Vec<Barrier>,
    pub gates: Vec<Gate>,
    pub ipc_handles: Vec<IpcName>,
    pub fault_plan: FaultPlan,
    pub images: Vec<Image>,
    /// Every function that a step calls, so that only their libraries are opened.
    pub functions: Vec<Function>,
    /// The functions that `call` steps name.
    pub symbols: Vec<Symbol>,
    pub data_paths: DataPaths,
    pub warmup: Duration,
    /// How many steps each thread keeps for `--trace`. The supervisor sets it.
    pub traced_steps: u32,
    pub instrument: Instrument,
    /// By site, if what each step gives is to be kept.
    pub observed: Option<Vec<Unsteady>>,
}

impl Program {
    pub fn release(&self) -> Release {
        Release { backend: self.backend, version: self.runtime_version }
    }
}

/// What one thread runs.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Body {
    pub steps: Steps,
    /// The words in its frame, which start as zero.
    pub frame_size: u32,
    /// What those words are called, in slot order.
    pub variables: Vec<Variable>,
    /// The longest that one of its runtime calls may take.
    pub stall: Option<Duration>,
}

impl Body {
    /// The one that has a slot of its frame.
    pub fn variable(&self, slot: Slot) -> &Variable {
        &self.variables[self.variables.partition_point(|variable| variable.first.index <= slot.index) - 1]
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    /// At least one.
    pub count: u32,
    /// Nobody joins it, and it runs on through exit handlers.
    pub detached: bool,
    pub body: Body,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    pub first: Slot,
    /// Its element count, if it is an array.
    pub length: Option<u32>,
    pub holds: Holds,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Holds {
    Value(Type),
    Handle(HandleKind),
    Pointer,
    /// Its bytes, in as many words as the variable's length.
    Struct(StructKind),
    /// Whether a resource has been created, and not destroyed since.
    Liveness,
}

/// Where a step came from, for the reports.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Site {
    pub span: Span,
    /// The op's name, as an index into the texts.
    pub op: u32,
    /// The function that the step calls. A thread at such a site is inside that call.
    pub function: Option<Function>,
    /// The same, for a `call` step: an index into the symbols.
    pub symbol: Option<u32>,
    /// The site of the `use` that brought the step in.
    pub used_at: Option<u32>,
    /// Whether it creates a declared resource. The runtime starts up in those calls, so `stall` leaves them out.
    pub is_declaration: bool,
    /// The group whose steps hold it, in a callback or an exit handler too.
    pub group: Option<u32>,
    /// Whether `races` leaves it out.
    pub is_racy: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Counter {
    pub name: String,
    /// What it counts, if that is not events.
    pub unit: Option<String>,
}

impl Site {
    pub fn is_call(&self) -> bool {
        self.function.is_some() || self.symbol.is_some()
    }

    /// Whether it is a call that `stall` limits.
    pub fn is_under_stall(&self) -> bool {
        self.is_call() && !self.is_declaration
    }

    /// The name of the function that the step calls.
    pub fn callee(&self, program: &Program) -> Option<String> {
        match self.symbol {
            Some(symbol) => Some(program.symbols[symbol as usize].name.clone()),
            None => Some(self.function?.label(program.backend)),
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Histogram {
    pub name: String,
    /// The first step that measures into it. A passing case in which it has no samples fails there.
    pub measured_at: Option<Span>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Barrier {
    pub name: String,
    /// How many arrivals open it.
    pub parties: u32,
    /// How many threads name it. Each runs [`Action::Leave`] once it can no longer arrive.
    pub members: u32,
    pub spin: bool,
    /// Whether every process meets at the first one's.
    pub spans_processes: bool,
}

impl Barrier {
    /// Its `members`, where only the run decides how many processes name it.
    pub const UNCOUNTED: u32 = u32::MAX;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Gate {
    pub name: String,
    /// Holds the host address of the `u32` that the gate kernel watches, or zero while there is none.
    pub mapped_releases: Slot,
}
