//! The flags of the simulated device.

use clap::Args;

use super::rerun_line::flag;
use crate::program::{Runtime, Simulation};

const DEFAULT_ARCHITECTURE: &str = "gfx90a:sramecc+:xnack-";
const MOST_GPUS: u32 = 64;

#[derive(Args)]
pub struct SimulationOptions {
    /// Run real HIP on a simulated device, with no GPU; implies --backend hip
    #[arg(long)]
    pub simulate: bool,
    /// How many simulated GPUs there are [default: one for each architecture]
    #[arg(long, value_name = "N", requires = "simulate",
        value_parser = clap::value_parser!(u32).range(1..=MOST_GPUS.into()))]
    simulated_gpus: Option<u32>,
    /// The architecture of every simulated GPU, or of each
    #[arg(long, value_name = "ARCH,…", requires = "simulate", value_delimiter = ',',
        default_value = DEFAULT_ARCHITECTURE, value_parser = architecture)]
    simulated_arch: Vec<String>,
    /// Let a kernel that the simulated device has no source for do nothing, with a warning
    #[arg(long, requires = "simulate")]
    pub skip_binary_kernels: bool,
}

/// Whether HIP knows the GPU shows when it starts.
fn architecture(text: &str) -> Result<String, &'static str> {
    let mut parts = text.trim().split(':').peekable();
    // A generation, and two hexadecimal digits.
    let digits = parts.next().and_then(|name| name.strip_prefix("gfx")).unwrap_or_default();
    let generation = digits.len().checked_sub(2).and_then(|length| digits.get(..length)?.parse::<u8>().ok());
    let is_well_formed = digits.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'));
    for feature in ["sramecc", "xnack"] {
        parts.next_if(|part| part.strip_suffix(['+', '-']) == Some(feature));
    }
    match generation.filter(|_| is_well_formed && parts.peek().is_none()) {
        Some(9..) => Ok(text.trim().to_owned()),
        Some(_) => Err("the simulated device is a gfx900 or later"),
        None => Err("write an AMD architecture, such as gfx942, gfx1100 or gfx90a:sramecc+:xnack-"),
    }
}

impl SimulationOptions {
    /// Nothing without `--simulate`.
    pub fn simulation(&self) -> Result<Option<Simulation>, String> {
        let named = &self.simulated_arch;
        let architectures = match (&named[..], self.simulated_gpus.map(|count| count as usize)) {
            ([only], Some(count)) => vec![only.clone(); count],
            (_, Some(count)) if count != named.len() => {
                let named = named.len();
                return Err(format!(
                    "--simulated-arch names {named} architectures, and --simulated-gpus is {count}; \
                     name one for all GPUs, or one for each"
                ));
            }
            _ if named.len() > MOST_GPUS as usize => {
                return Err(format!("--simulated-arch names more than {MOST_GPUS} GPUs"));
            }
            _ => named.clone(),
        };
        Ok(self.simulate.then_some(Simulation { architectures, device: None }))
    }
}

/// The fewest that ask for a runtime's simulation.
pub fn flags(runtime: &Runtime) -> Vec<String> {
    let Some(Simulation { architectures, .. }) = &runtime.simulation else { return Vec::new() };
    let mut flags = vec!["--simulate".to_owned()];
    let are_alike = architectures.iter().all(|name| *name == architectures[0]);
    let named = if are_alike { architectures[0].clone() } else { architectures.join(",") };
    if are_alike && architectures.len() > 1 {
        flags.push(flag("simulated-gpus", architectures.len().to_string()));
    }
    flags.extend((named != DEFAULT_ARCHITECTURE).then(|| flag("simulated-arch", named)));
    flags.extend(runtime.skips_binary_kernels.then(|| "--skip-binary-kernels".to_owned()));
    flags
}
