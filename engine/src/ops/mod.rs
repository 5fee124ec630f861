//! The ops, by family: each is a field list, its documentation, and a function that lowers it.
//!
//! The checker, the schema and the reference all come from those lists. Nothing here makes a call.

mod any_function;
mod common;
pub mod control;
mod copies;
mod data;
pub mod declarations;
mod device;
mod direct;
mod files;
mod gates;
mod graphs;
pub mod ipc;
mod kernels;
mod markers;
mod memory;

mod peers;
mod placement;
mod pools;
pub mod processes;
mod streams;
mod thread_faults;
mod threads;

use crate::lowering::Catalog;

pub static CATALOG: Catalog = Catalog {
    direct: &direct::OPS,
    families: &[
        &device::FAMILY,
        &streams::FAMILY,
        &gates::FAMILY,
        &graphs::FAMILY,
        &memory::FAMILY,
        &copies::FAMILY,
        &pools::FAMILY,
        &placement::FAMILY,
        &peers::FAMILY,
        &ipc::FAMILY,
        &data::FAMILY,
        &kernels::FAMILY,
        &files::FAMILY,
        &any_function::FAMILY,
        &threads::FAMILY,
        &thread_faults::FAMILY,
        &processes::FAMILY,
        &control::FAMILY,
        &markers::FAMILY,
    ],
};
