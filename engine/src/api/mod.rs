//! The runtime's functions, types, statuses and constants, as HIP and CUDA spell them.
//!
//! Most of it is generated from the files in `engine/description/`. This module describes calls and makes them. It
//! opens no library and knows no YAML.
#![allow(unsafe_code)]

mod abi;
mod backend;
pub mod constants;
mod dynamic;
mod functions;
#[cfg(test)]
mod header_check;
mod kinds;
mod memory;
mod on_first_use;
mod pointees;
mod results;
mod scalar;
mod short_float;
pub mod status;
pub mod structs;
mod table;
pub mod types;

pub use abi::{Argument, Implementation, MAX_ARGUMENTS, Parameters, Words};
pub use backend::{Api, Backend, Release, Vendor, dotted};
pub use dynamic::DynamicFunction;
pub use functions::{
    Description, Family, Function, Header, Library, Mapped, Mapping, Needs, Queues, Reports, parameters,
};
pub use kinds::{BufferSize, Direction, Extent, Quantity, Type};
pub use memory::Memory;
pub use pointees::Pointees;
pub use results::{CResult, Count, Returned, Returns};
pub use scalar::{Number, Scalar};
pub use short_float::ShortFloat;
pub use status::Status;
pub use structs::{Leaf, StructKind};
pub use table::{Entry, Missing, Table};
