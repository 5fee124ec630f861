//! Fills the `api` table from HIP, CUDA or the embedded `cpu` device, and compiles kernels for each.
//!
//! This module knows no YAML.
#![allow(unsafe_code)]

pub mod compiler_log;
pub mod signature;
mod toolchain;

pub use toolchain::{Compiled, EMPTY_HEADERS, Toolchain, Unit, file_identity, headers};
