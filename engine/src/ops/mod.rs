//! The ops, one file per family: each is a field list, its documentation, and a function that lowers it.
//!
//! The checker, the schema and the reference all come from those lists. Nothing here makes a call.

mod control;
mod data;
mod device;
mod expect;
mod fields;
mod file_transfers;
mod files;
pub mod gates;
mod handles;
mod kernels;
mod launch;
mod lowering;
mod markers;
mod memory;
mod op;
pub mod processes;
pub mod resources;
pub mod routines;
pub mod signals;
mod spawn;
mod step;
mod streams;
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
    &memory::FAMILY,
    &data::FAMILY,
    &kernels::FAMILY,
    &files::FAMILY,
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
