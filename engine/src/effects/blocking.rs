//! Whether a call makes its caller wait for queued work, on each vendor's runtime.
//!
//! The `*blocking.yaml` files in `scenarios/conformance/` measure it, and the tests here read their answers.

use super::effect::{Form, SourceAccess};
use crate::api::Memory::{self, Device, Managed, Mapped, Pageable, Pinned};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blocks {
    Never,
    /// It depends on the version, on a size, or on the runtime's state.
    May,
    Must,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blocking {
    pub hip: Blocks,
    pub cuda: Blocks,
}

impl Blocking {
    /// Whether a portable program may count on the wait.
    pub fn is_certain(self) -> bool {
        self.hip == Blocks::Must && self.cuda == Blocks::Must
    }

    /// `cpu` follows CUDA, and waits no more than it must.
    pub fn on_cpu(self) -> bool {
        self.cuda == Blocks::Must
    }
}

/// What a `waits` line of the description is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Awaited {
    /// All work on the device of the function's first argument, or else on the current one.
    Device,
    /// The work in the stream that is its argument.
    Stream,
}

/// Until the copy is done. No copy blocks while its stream is captured.
pub fn copy(from: Memory, to: Memory, form: Form) -> Blocking {
    use Blocks::{May, Must, Never};
    let (hip, cuda) = match (form, from, to) {
        // Neither promises anything, and CUDA's answers are unlike those for a single copy.
        (Form::Batched(_), ..) => (May, May),
        // HIP 6 blocks in a 2D copy whose direction is left to it.
        (Form::Synchronous, Device, Device) => (May, Never),
        (Form::Synchronous, ..) | (_, _, Pageable) | (_, Pinned | Mapped | Pageable, Pinned | Mapped) => {
            (Must, Must)
        }
        // They block once there is no room left to stage it.
        (_, Pageable, Device | Managed) => (May, May),
        (_, Device, _) | (_, _, Device) => (Never, Never),
        // HIP counts managed memory as the host's, and CUDA as the device's.
        (_, Managed, _) | (_, _, Managed) => (May, Never),
    };
    Blocking { hip, cuda }
}

/// HIP makes both forms as it does an asynchronous copy.
pub fn copy_between_devices(from: Memory, to: Memory, form: Form) -> Blocking {
    Blocking { hip: copy(from, to, Form::Asynchronous).hip, ..copy(from, to, form) }
}

/// Whether a copy goes through the runtime's own memory. Its source is then free when the call returns, and its
/// destination is written later, even if the call has blocked.
pub fn is_staged(from: Memory, to: Memory, form: Form) -> bool {
    match form {
        Form::Batched(access) => access == SourceAccess::DuringCall,
        _ => from == Pageable && matches!(to, Device | Managed),
    }
}

pub fn fill(to: Memory, form: Form) -> Blocking {
    use Blocks::{May, Must, Never};
    let (hip, cuda) = match (form, to) {
        (Form::Synchronous, Pinned | Mapped | Managed) => (Must, Must),
        (Form::Asynchronous, Pinned | Mapped) => (May, Never),
        // HIP blocks unless the address is the start of a buffer.
        (Form::Synchronous, Device) => (May, Never),
        _ => (Never, Never),
    };
    Blocking { hip, cuda }
}

#[cfg(test)]
mod tests;
