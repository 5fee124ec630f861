//! What a call does: the bytes that it touches, the work that it queues and waits for, and what it creates or destroys.
//!
//! `cpu` carries effects out, and `races` looks for two that conflict. Both take a call's numbers to be CUDA's.

mod batches;
pub mod blocking;
mod bytes;
mod call;
pub mod capture;
mod copies;
mod effect;
pub mod graph;
mod launches;
mod progress;
mod role;
mod virtual_memory;
mod word_operations;
mod word_test;
mod words;

pub use batches::Batch;
pub use bytes::Bytes;
pub use call::{Call, Items, NewBuffer, Output, Size};
pub use copies::{Copied, Copying, Refusal};
pub use described::{effect, wait};
pub use effect::{Callback, Dimensions, Effect, Form, Launched, Manner, SourceAccess, Work};
pub use graph::OnGraph;
pub use progress::{Begun, Caller, Glance, Intent, Point, Progress, Readiness};
pub use role::Role;
pub use virtual_memory::VirtualMemory;
pub use word_operations::WordDeed;
pub use word_test::WordTest;

use crate::api::{Function, Pointees, Words};

/// The `does` and `waits` lines of the description.
#[allow(clippy::useless_conversion, clippy::unnecessary_cast)]
mod described {
    use super::blocking::{Awaited, Blocking, Blocks};
    use super::call::Call;
    use super::effect::Effect;
    use super::words;
    use crate::api::Function;
    use crate::api::types::*;

    include!(concat!(env!("OUT_DIR"), "/effects.rs"));
}

/// A function's effect for no particular call. Each handle and address in it is the position of its parameter.
pub fn kind_of(function: Function) -> Effect {
    let positions: Words = std::array::from_fn(|position| position as u64);
    effect(Call { function, words: &positions, pointees: Pointees::UNKNOWN })
}

/// The position of the argument whose life a function ends.
pub fn ended_argument(function: Function) -> Option<usize> {
    match kind_of(function) {
        Effect::Destroy { handle } => Some(handle.value),
        Effect::Free { address, .. } | Effect::FreeInStream { address, .. } | Effect::Close { address } => {
            Some(address)
        }
        _ => None,
    }
}
