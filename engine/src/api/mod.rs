//! The runtime's functions, statuses and constants, as HIP and CUDA spell them.
//!
//! This module describes calls and makes them. It opens no library and knows no YAML.
#![allow(unsafe_code)]

pub mod constants;
mod dynamic;
mod file_results;
mod file_status;
#[cfg(all(test, feature = "check-hip-rows"))]
mod hip_check;
mod memory_types;
mod row;
mod rows;
pub mod status;
mod table;
pub mod types;

use serde::{Deserialize, Serialize};

pub use dynamic::DynamicFunction;
pub use row::{Effect, Library, Returned, Row};
pub use rows::{Function, signature};
pub use status::Status;
pub use table::{Entry, MAX_ARGUMENTS, Missing, Table};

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

    /// Picks this back end's spelling of a name. `cpu` takes HIP's, under its own prefix.
    fn spell(self, hip: &str, cuda: &str) -> String {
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
