//! The embedded `cpu` device: a model of CUDA's runtime that needs no GPU.
//!
//! Statuses, constants, ordering rules and which calls block all follow CUDA. Every stream is a thread, so
//! work is really asynchronous. Each topic's file opens with the functions that it provides.

#![allow(unsafe_code)]

mod allocations;
mod boundary;
mod capture;
mod command;
mod devices;
mod events;
mod files;
mod graphs;
mod grid;
mod handles;
mod image;
mod ipc;
mod launches;

mod memory;
mod modules;
mod peers;
mod placement;
mod pools;
mod queue;
mod runtime;
mod streams;
mod symbols;
mod thread_storage;
mod timeline;

mod transfers;
mod words;

pub use devices::MAX_SHARED_BYTES;
pub use image::{KERNEL_TABLE, VARIABLE_TABLE};

use crate::api::Table;
use crate::os;
use crate::program::Device;

/// Major × 100 + minor.
pub const VERSION: u32 = 100;

/// Provides every function but the C library's. This does not initialize the runtime.
pub fn fill(table: &mut Table, devices: u32) {
    runtime::set_device_count(devices);
    for provide in [
        devices::provide,
        streams::provide,
        events::provide,
        memory::provide,
        transfers::provide,
        modules::provide,
        launches::provide,
        symbols::provide,
        pools::provide,
        placement::provide,
        words::provide,
        capture::provide,
        graphs::provide,
        peers::provide,
        ipc::provide,
    ] {
        provide(table);
    }
    if os::files::why_unsupported().is_none() {
        files::provide(table);
    }
}

pub fn devices(count: u32) -> Vec<Device> {
    let describe = |ordinal| Device {
        name: format!("cpu device {ordinal}"),
        arch: std::env::consts::ARCH.to_owned(),
        identity: format!("cpu:{ordinal}"),
        memory: devices::MEMORY_BYTES as u64,
    };
    (0..count).map(describe).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::{Function, Library};

    #[test]
    fn every_runtime_function_has_a_model() {
        let mut table = Table::default();
        fill(&mut table, 1);
        for &function in Function::ALL {
            let is_modelled = match function.row().library {
                Library::File => os::files::why_unsupported().is_none(),
                library => matches!(library, Library::Runtime | Library::Driver),
            };
            assert_eq!(table.entry(function).is_some(), is_modelled, "{function:?}");
        }
    }
}
