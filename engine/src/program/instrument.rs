//! What a tool asks a worker to do around each step. A plain run asks for nothing, and pays nothing.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub enum Instrument {
    #[default]
    None,
    Pauses(Pauses),
    /// Appends the steps that order or touch anything to this file, and judges no data. A process ends at `most_steps`.
    Record {
        path: PathBuf,
        most_steps: u64,
    },
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Pauses {
    pub seed: u64,
    /// The most that one thread pauses in all.
    pub budget: Duration,
}

impl Pauses {
    /// The budget keeps pauses from using up the case's `timeout`.
    pub fn new(seed: u64, timeout: Option<Duration>) -> Self {
        const MOST: Duration = Duration::from_secs(1);
        Self { seed, budget: timeout.map_or(MOST, |timeout| MOST.min(timeout / 10)) }
    }
}
