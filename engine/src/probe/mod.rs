//! Lists devices and compiles kernels, in a helper process.
//!
//! The runner never loads a GPU runtime, so a runtime that crashes or hangs cannot take the reports with it,
//! and a scenario's first step is its worker's first runtime call.

mod cache;
mod cache_claims;
mod cache_limit;
mod compile;
mod helper;
mod includes;
mod kernels;
mod own_library;
mod request;
mod simulated_device;
mod twins;

pub use helper::main as helper_main;
pub use kernels::Kernels;
pub use own_library::own_library;
pub use request::examine;
pub use twins::Twins;

use crate::api::{Backend, Release};
use crate::program::{Machine, Runtime};
use crate::{backend, cpu};

/// Finds a runtime and its devices. The error says why the back end cannot be used.
pub fn machine(runtime: &Runtime) -> Result<Machine, String> {
    let mut runtime = runtime.clone();
    if let Some(simulation) = &mut runtime.simulation {
        simulation.device = Some(simulated_device::library(runtime.library.as_deref())?);
    }
    match runtime.backend {
        Backend::Hip | Backend::Cuda => {
            request::survey(&runtime).or_else(|cause| with_older_runtime(&runtime, cause))
        }
        Backend::Cpu => Ok(cpu_machine(&runtime)),
    }
}

fn cpu_machine(runtime: &Runtime) -> Machine {
    Machine {
        runtime: runtime.clone(),
        runtime_version: Release::CPU.version,
        libraries: Vec::new(),
        devices: cpu::devices(runtime.cpu_devices),
        compiler: None,
        warnings: Vec::new(),
    }
}

/// Where a driver installs two runtimes, the newer one may not support the machine's GPU.
fn with_older_runtime(runtime: &Runtime, cause: String) -> Result<Machine, String> {
    let older = backend::older_runtime(runtime.backend).filter(|_| runtime.library.is_none());
    let Some(Ok(mut machine)) =
        older.map(|file| request::survey(&Runtime { library: Some(file.into()), ..runtime.clone() }))
    else {
        return Err(cause);
    };
    machine.warnings.push(format!(
        "an older runtime is in use, since the newer one cannot be: {cause}; --library picks one"
    ));
    Ok(machine)
}
