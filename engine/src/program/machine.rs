//! What is known about the runtime and devices that cases will run on.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::api::{Backend, Release};

/// All that a process needs to open a runtime.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Runtime {
    pub backend: Backend,
    /// The vendor's runtime library. Without one, the usual places are searched.
    pub library: Option<PathBuf>,
    /// How many devices `cpu` has.
    pub cpu_devices: u32,
    /// How many lanes a warp has on `cpu`.
    pub cpu_warp_size: u32,
    /// The device beneath HIP, if it is not the machine's own.
    pub simulation: Option<Simulation>,
    /// Whether a kernel that exists only as a GPU's code does nothing on `cpu` or the simulated device.
    pub skips_binary_kernels: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Simulation {
    /// One for each GPU, such as `gfx942` or `gfx90a:xnack-`.
    pub architectures: Vec<String>,
    /// The device's library, once it has been built.
    pub device: Option<PathBuf>,
}

impl Runtime {
    pub fn cpu(devices: u32, warp_size: u32) -> Self {
        Self {
            backend: Backend::Cpu,
            library: None,
            cpu_devices: devices,
            cpu_warp_size: warp_size,
            simulation: None,
            skips_binary_kernels: false,
        }
    }

    /// Otherwise each process has devices of its own, which no other can occupy or wedge.
    pub fn has_real_gpus(&self) -> bool {
        self.backend != Backend::Cpu && self.simulation.is_none()
    }

    /// The back end's name, after `simulated` if it is.
    pub fn title(&self) -> String {
        format!("{}{}", if self.simulation.is_some() { "simulated " } else { "" }, self.backend)
    }
}

/// A runtime that has been opened, and has at least one device.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Machine {
    /// With the library that was found.
    pub runtime: Runtime,
    /// Major × 100 + minor.
    pub runtime_version: u32,
    /// The files of the vendor's libraries that were opened.
    pub libraries: Vec<PathBuf>,
    pub devices: Vec<Device>,
    /// `cpu` has none: it uses the host's.
    pub compiler: Option<VendorCompiler>,
    /// Signs that this may not be the runtime that was meant.
    pub warnings: Vec<String>,
}

/// hipRTC or NVRTC.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct VendorCompiler {
    /// The library that holds it, or why there is none. Only kernels need it.
    pub library: Result<PathBuf, String>,
    /// The libraries that do its work for it.
    pub parts: Vec<PathBuf>,
    /// The folder of the toolkit's headers, if they are installed.
    pub headers: Option<PathBuf>,
    /// For each device.
    pub targets: Vec<Target>,
}

/// What a compiler must know of a device.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Target {
    /// Such as `gfx942:sramecc+:xnack-` or `sm_90`.
    pub name: String,
    /// The rate of an AMD device's wall clock, if the runtime knows it.
    pub clock_kilohertz: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Device {
    pub name: String,
    /// Such as `gfx942` or `sm_90`, without feature suffixes.
    pub arch: String,
    /// The same in every process, whatever devices it can see: the PCI address.
    pub identity: String,
    /// In bytes.
    pub memory: u64,
}

impl Machine {
    pub fn release(&self) -> Release {
        Release { backend: self.runtime.backend, version: self.runtime_version }
    }
}
