//! The ops, one file per family: each is a field list, its documentation, and a function that lowers it.
//!
//! The checker, the schema and the reference all come from those lists. Nothing here makes a call.

pub mod by_backend;
mod c_values;
mod control;
mod copies;
mod data;
mod device;
mod expect;
mod fields;
mod file_transfers;
mod files;
pub mod gates;
mod graphs;
mod handles;
mod inside;
pub mod ipc;
mod kernels;
mod launch;
mod leaks;
mod lowering;
mod markers;
mod memory;
mod native;
mod op;
mod peers;
mod placement;
mod pools;
pub mod processes;
pub mod resources;
pub mod routines;
pub mod signals;
mod spawn;
mod step;
mod stream_values;
mod streams;
mod symbols;
mod thread_faults;
mod threads;
mod values;

pub use fields::Fields;
pub use lowering::Lowering;
pub use op::{Family, Field, Kind, Op};
pub use step::{STEP_KEYS, check_shape};

pub static FAMILIES: &[&Family] = &[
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
    &native::FAMILY,
    &threads::FAMILY,
    &thread_faults::FAMILY,
    &processes::FAMILY,
    &control::FAMILY,
    &markers::FAMILY,
];

pub fn all() -> impl Iterator<Item = &'static Op> {
    FAMILIES.iter().flat_map(|family| family.ops)
}

pub fn find(name: &str) -> Option<&'static Op> {
    all().find(|op| op.name == name)
}
