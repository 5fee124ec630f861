//! The embedded `cpu` device: a model of CUDA's runtime that needs no GPU.
//!
//! Statuses, constants, ordering rules and which calls block all follow CUDA. Every stream is a thread, so work is
//! really asynchronous. Each of these layers imports only from those after it:
//!
//! | layer | its job |
//! |---|---|
//! | `entry` | Takes a call, and carries out its effect or answers its question |
//! | `state` | The devices, and what their handles stand for |
//! | `execution` | The threads that run what streams are given |
//! | `memory` | Allocations, and what an address is |
//! | `kernels` | Loads compiled kernels, and runs a grid |
#![allow(unsafe_code)]

mod admission;
mod entry;
mod execution;
mod inspection;
mod kernels;
mod limits;
mod memory;
mod observer;
mod result;
mod state;

pub use admission::VISIBLE_DEVICES;
pub use entry::is_modelled;
pub use execution::{Watch, explain_fault};
pub use inspection::{NodeWork, nodes_of};
pub use kernels::{Code, Image, KERNEL_TABLE, Launch, STAND_IN, VARIABLE_TABLE};
pub use limits::DEFAULT_WARP_SIZE;
pub use observer::{Observer, observe_strays};
pub use result::what_is_unmodelled;

use crate::api::{Function, Table};
use crate::program::{Device, Runtime};

/// Provides each of these functions that it models. This does not initialize the runtime.
pub fn fill(table: &mut Table, functions: &[Function], runtime: &Runtime) {
    admission::shape_devices(runtime.cpu_devices, runtime.cpu_warp_size);
    for &function in functions.iter().filter(|&&function| entry::is_modelled(function)) {
        table.implement::<entry::Cpu>(function);
    }
}

/// That of a C function with its signature, if it is modelled.
pub fn address_of(function: Function) -> Option<usize> {
    entry::is_modelled(function).then(|| function.entry_point::<entry::Cpu>())
}

pub fn devices(count: u32) -> Vec<Device> {
    let describe = |ordinal| Device {
        name: entry::device_name(ordinal as usize),
        arch: std::env::consts::ARCH.to_owned(),
        identity: format!("cpu:{ordinal}"),
        memory: limits::MEMORY_BYTES as u64,
    };
    (0..count).map(describe).collect()
}
