//! Fills the `api` table from HIP, CUDA or the embedded `cpu` device, and compiles kernels for each.
//!
//! This module knows no YAML.
#![allow(unsafe_code)]

pub mod code_object;
pub mod compiler_log;
mod fat_binary;
mod health;
mod host_toolchain;
mod installation;
pub mod language;
mod library;
mod markers;
pub mod members;
mod open;
mod own_library;
mod runtime_compiler;
pub mod signature;
pub mod simulation;
mod survey;
mod symbols;
mod toolchain;

pub use fat_binary::{code_objects, combine, fat_binary, is_for_a_gpu};
pub use health::examine;
pub use installation::older_runtime;
pub use open::open;
pub use own_library::OwnLibrary;
pub use survey::survey;
pub use symbols::add_symbols;
pub use toolchain::{Compiled, Toolchain, Unit, file_identity};

use crate::program::Machine;

/// The compiler for the kernels of one of a machine's devices.
pub fn toolchain(machine: &Machine, device: usize) -> Box<dyn Toolchain + '_> {
    match &machine.compiler {
        Some(settings) => Box::new(runtime_compiler::RuntimeCompiler {
            backend: machine.runtime.backend,
            settings,
            target: &settings.targets[device],
        }),
        None => Box::new(host_toolchain::HostToolchain { warp_size: machine.runtime.cpu_warp_size }),
    }
}
