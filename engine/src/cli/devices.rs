//! The `devices` command.

use super::ending::{Ended, print};
use super::options::RuntimeOptions;
use crate::api::dotted;
use crate::outcome::Exit;
use crate::probe;
use crate::program::Machine;

/// Succeeds if any back end that was asked about can be used.
pub fn show(options: &RuntimeOptions) -> Ended {
    let mut exit = Exit::Error;
    for runtime in options.candidates()? {
        match probe::machine(&runtime) {
            Ok(machine) => exit = print(describe(&machine))?,
            Err(cause) => _ = print(format_args!("{}: missing: {cause}\n", runtime.backend))?,
        }
    }
    Ok(exit)
}

fn describe(machine: &Machine) -> String {
    let mut text = format!("{}: version {}\n", machine.runtime.backend, dotted(machine.runtime_version));
    for (index, device) in machine.devices.iter().enumerate() {
        let memory = indicatif::HumanBytes(device.memory);
        text += &format!(
            "  device {index}: {}, {}, {memory}, at {}\n",
            device.name, device.arch, device.identity
        );
    }
    for library in &machine.libraries {
        text += &format!("  library: {}\n", library.display());
    }
    if let Some(device) =
        machine.runtime.simulation.as_ref().and_then(|simulation| simulation.device.as_ref())
    {
        text += &format!("  simulated by: {}\n", device.display());
    }
    if let Some(Err(cause)) = machine.compiler.as_ref().map(|compiler| &compiler.library) {
        text += &format!("  kernels cannot be compiled: {cause}\n");
    }
    for warning in &machine.warnings {
        text += &format!("  warning: {warning}\n");
    }
    text
}
