//! What planning is given, besides the files.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use super::known_list::KnownList;
use super::select::Selection;
use crate::expr::FOREVER;
use crate::program::{Compiler, Machine};

/// What the command line changes about every case.
#[derive(Debug, Default)]
pub struct Settings {
    /// `--set`: a param's or an axis's name, and its value as written.
    pub overrides: Vec<(String, String)>,
    pub timeout: Option<Duration>,
    pub timeout_multiplier: Option<f64>,
    pub seed: u64,
    /// `--allow-path`, with links resolved.
    pub allowed_paths: Vec<PathBuf>,
    pub selection: Selection,
    pub known_lists: Vec<KnownList>,
    pub pose: Pose,
    /// For `--debug`: nothing has a time limit, and kernels are built to be stepped through.
    pub is_debugged: bool,
}

/// Whether a scenario reads the facts of another runtime than the one that it runs on.
#[derive(Debug, Default)]
pub enum Pose {
    #[default]
    Never,
    /// As a vendor's, if the case `requires` that.
    AsRequired,
    Like(Box<Machine>),
}

impl Settings {
    /// The last value given for each name.
    pub fn final_overrides(&self) -> BTreeMap<String, String> {
        self.overrides.iter().cloned().collect()
    }

    /// A `timeout` or a `stall` with the multiplier applied. `None` is `forever`.
    pub(super) fn stretched(&self, limit: Option<Duration>) -> Option<Duration> {
        let is_finite = |limit: &Duration| limit.as_nanos() < FOREVER as u128;
        let limit = limit.filter(|limit| is_finite(limit) && !self.is_debugged)?;
        let Some(factor) = self.timeout_multiplier else { return Some(limit) };
        Duration::try_from_secs_f64(limit.as_secs_f64() * factor).ok().filter(is_finite)
    }
}

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub machine: &'a Machine,
    pub compiler: &'a dyn Compiler,
    pub settings: &'a Settings,
}
