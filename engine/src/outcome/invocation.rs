//! What a set of results was measured on.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Request, Warning};
use crate::api::{Backend, dotted};

/// One use of `scenario-runner run`, and the machine that it ran on.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Invocation {
    /// The version of scenario-runner.
    pub runner_version: String,
    /// What `--seed` takes to repeat it.
    pub seed: u64,
    /// In RFC 3339 form, in UTC.
    pub started_at: String,
    /// The machine's name.
    pub host: String,
    /// Such as `linux`.
    pub os: String,
    pub backend: Backend,
    /// Whether the runtime ran on the simulated device, and not on a GPU.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub simulated: bool,
    /// Major × 100 + minor.
    pub runtime_version: u32,
    /// The files of the vendor's libraries that were opened.
    pub libraries: Vec<String>,
    /// In the runtime's order.
    pub devices: Vec<DeviceFacts>,
    /// The warnings that belong to no case, such as that of a file which gives none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Warning>,
    /// With `--observe`, the lines of the cases' files and of those that they include.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub sources: BTreeMap<String, Vec<String>>,
    #[serde(flatten)]
    pub request: Request,
}

impl Invocation {
    /// An id that matches no case is one too.
    pub fn has_warnings(&self) -> bool {
        !self.warnings.is_empty()
            || self.request.known_failure_lists.iter().any(|list| !list.unmatched.is_empty())
    }

    /// Its label, or else such as `hip 6.3 gfx942 linux`. A merged report has each case once for a platform.
    ///
    /// No label can make a simulated run pass for a real one.
    pub fn platform(&self) -> String {
        let name = self.request.label.clone().unwrap_or_else(|| {
            let (version, arch) =
                (self.runtime_version, self.devices.first().map_or("", |first| &first.arch));
            format!("{} {} {arch} {}", self.backend, dotted(version), self.os)
        });
        if self.simulated { format!("{name} (simulated)") } else { name }
    }
}

/// A device that the runtime offered.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct DeviceFacts {
    /// As the runtime gives it.
    pub name: String,
    /// Such as `gfx942` or `sm_90`.
    pub arch: String,
    /// What tells it from the machine's other devices: a GPU's PCI address.
    pub identity: String,
    /// Its total memory.
    pub memory_bytes: u64,
}
