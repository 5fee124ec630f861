//! The runtimes that scenarios run on, and their versions.

use serde::{Deserialize, Serialize};

/// A runtime that scenarios run on.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, schemars::JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Backend {
    Hip,
    Cuda,
    Cpu,
}

impl Backend {
    /// In the order that `--backend auto` tries them.
    pub const ALL: [Self; 3] = [Self::Hip, Self::Cuda, Self::Cpu];

    pub fn name(self) -> &'static str {
        match self {
            Self::Hip => "hip",
            Self::Cuda => "cuda",
            Self::Cpu => "cpu",
        }
    }

    /// Whose numbers, layouts and rules it has. `cpu` has CUDA's.
    pub const fn vendor(self) -> Vendor {
        match self {
            Self::Hip => Vendor::Hip,
            Self::Cuda | Self::Cpu => Vendor::Cuda,
        }
    }

    /// Picks this back end's spelling of a name. `cpu` takes HIP's, under its own prefix.
    pub(super) fn spell(self, hip: &str, cuda: &str) -> String {
        match self {
            Self::Hip => hip.to_owned(),
            Self::Cuda => cuda.to_owned(),
            Self::Cpu => hip.replacen("hip", "cpu", 1),
        }
    }
}

impl std::fmt::Display for Backend {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(self.name())
    }
}

/// A `runtime_version` as people write it: 603 is `6.3`.
pub fn dotted(version: u32) -> String {
    format!("{}.{}", version / 100, version % 100)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vendor {
    Hip,
    Cuda,
}

impl Vendor {
    pub const fn pick<T: Copy>(self, hip: T, cuda: T) -> T {
        match self {
            Self::Hip => hip,
            Self::Cuda => cuda,
        }
    }
}

/// A set of headers. CUDA's driver has names of its own for many of the runtime's types and constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Api {
    Hip,
    Cuda,
    Driver,
}

impl Api {
    pub fn vendor(self) -> Vendor {
        if self == Self::Hip { Vendor::Hip } else { Vendor::Cuda }
    }
}

impl From<Vendor> for Api {
    fn from(vendor: Vendor) -> Self {
        vendor.pick(Self::Hip, Self::Cuda)
    }
}

/// A type's name in each [`Api`] that has it.
#[derive(Clone, Copy, Debug)]
pub(super) struct TypeNames(pub [Option<&'static str>; 3]);

impl TypeNames {
    /// Another's name, if this one has none.
    pub fn of(self, api: Api) -> Option<&'static str> {
        self.0[api as usize].or(self.0.into_iter().flatten().next())
    }
}

/// One version of a back end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Release {
    pub backend: Backend,
    /// Major × 100 + minor.
    pub version: u32,
}

impl Release {
    pub const CPU: Self = Self { backend: Backend::Cpu, version: 100 };

    pub fn vendor(self) -> Vendor {
        self.backend.vendor()
    }

    /// `cpu` counts as CUDA 13.
    pub(super) fn is_within(self, versions: Versions) -> bool {
        let version = if self.backend == Backend::Cpu { 1300 } else { self.version };
        (versions.since..versions.before).contains(&version)
    }
}

impl std::fmt::Display for Release {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.backend {
            Backend::Hip => write!(formatter, "HIP {}", dotted(self.version)),
            Backend::Cuda => write!(formatter, "CUDA {}", dotted(self.version)),
            Backend::Cpu => formatter.write_str("the cpu back end"),
        }
    }
}

/// The versions of one vendor's runtime that have something.
#[derive(Clone, Copy, Debug)]
pub struct Versions {
    pub since: u32,
    pub before: u32,
}

impl Versions {
    pub const ALL: Self = Self { since: 0, before: u32::MAX };
}
