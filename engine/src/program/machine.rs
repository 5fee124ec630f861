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
