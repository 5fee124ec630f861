//! A kernel's access to memory that is not its own, on `cpu`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::span::Location;

/// What a kernel did to crash a case on `cpu` or on the simulated device.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Stray {
    pub kind: StrayKind,
    /// Absent where the system does not say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub access: Option<StrayAccess>,
    /// The kernel's entry. The case's `location` is then its launch, or the step that put it in a graph.
    /// The simulated device does not know that step.
    /// Absent if the damage was only found later, at the step in `location`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kernel: Option<String>,
    /// The launch of the graph that the kernel ran in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub graph_launched_at: Option<Location>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub buffer: Option<StrayBuffer>,
}

/// Where a kernel strayed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum StrayKind {
    /// Past the end of a buffer.
    Overrun,
    /// Before the start of a buffer.
    Underrun,
    /// In a buffer that has been freed.
    Freed,
    /// In a reservation with no access to it, or in an allocation node's memory before its first launch.
    Unmapped,
    /// At or near null.
    Null,
    /// Far from any buffer that it was given.
    Wild,
    /// Past the end of its thread's stack.
    StackOverflow,
    /// Nowhere: an instruction failed, such as a division by zero.
    Instruction,
}

/// What a kernel did there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum StrayAccess {
    Read,
    Write,
}

/// The buffer that a kernel strayed in or from.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct StrayBuffer {
    /// What the step that made it calls it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// In bytes.
    pub size: u64,
    /// Of the byte that was touched, from the buffer's start.
    pub offset: i64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub allocated_at: Option<Location>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub freed_at: Option<Location>,
}

/// The same as a worker notes it, with sites for places. A signal handler borrows the kernel's name.
#[derive(Serialize, Deserialize)]
pub struct NotedStray<Name = String> {
    pub kind: StrayKind,
    pub access: Option<StrayAccess>,
    pub address: Option<usize>,
    pub buffer: Option<NotedBuffer>,
    pub kernel: Option<Name>,
    /// The kernel's launch, or else the step that found the damage.
    pub step: Option<Occasion>,
    pub graph_launch: Option<Occasion>,
    pub rivals: Rivals,
}

/// One time that a step ran.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Occasion {
    pub site: u32,
    /// Of its innermost loop.
    pub pass: Option<u64>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct NotedBuffer {
    pub address: usize,
    pub size: usize,
    pub allocated: Option<Occasion>,
    /// A site.
    pub freed: Option<u32>,
}

/// The other launches that were running with the same buffer, any of which may have done the damage.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rivals {
    None,
    One { site: u32 },
    Several,
}

impl<Name> NotedStray<Name> {
    /// With nothing known but its kind.
    pub fn new(kind: StrayKind) -> Self {
        Self {
            kind,
            access: None,
            address: None,
            buffer: None,
            kernel: None,
            step: None,
            graph_launch: None,
            rivals: Rivals::None,
        }
    }

    /// An access outside a buffer, or else one that is of the kind `inside`.
    pub fn near(buffer: NotedBuffer, address: usize, inside: StrayKind) -> Self {
        let kind = match address.checked_sub(buffer.address) {
            None => StrayKind::Underrun,
            Some(offset) if offset >= buffer.size => StrayKind::Overrun,
            Some(_) => inside,
        };
        Self { address: Some(address), buffer: Some(buffer), ..Self::new(kind) }
    }
}
