//! Lists devices and compiles kernels, in a helper process.
//!
//! The runner never loads a GPU runtime, so a runtime that crashes or hangs cannot take the reports with it,
//! and a scenario's first step is its worker's first runtime call.

mod cache;
mod helper;
mod includes;
mod kernels;
mod request;

pub use helper::main as helper_main;
pub use kernels::Kernels;
pub use request::examine;

use crate::api::Backend;
use crate::backend::cpu;
use crate::program::{Machine, Runtime};

/// Finds a runtime and its devices. The error says why the back end cannot be used.
pub fn machine(runtime: &Runtime) -> Result<Machine, String> {
    match runtime.backend {
        Backend::Hip | Backend::Cuda => request::survey(runtime),
        Backend::Cpu => Ok(Machine {
            runtime: runtime.clone(),
            runtime_version: cpu::VERSION,
            libraries: Vec::new(),
            devices: cpu::devices(runtime.cpu_devices),
            compiler: None,
        }),
    }
}
