//! Nothing is left to do here: a group is a job, which no descendant can leave and which dies with the runner.

use std::io;
use std::path::Path;
use std::process::ExitCode;

use super::children::Group;

pub struct Custody;

impl Custody {
    pub fn start(_executable: &Path) -> io::Result<Self> {
        Ok(Self)
    }

    pub fn keep(&self, _group: &Group) {}

    pub fn forget(&self, _group: &Group) {}

    pub fn stray(&self) -> Option<Group> {
        None
    }
}

/// Nobody starts one.
pub fn keeper_main() -> ExitCode {
    ExitCode::FAILURE
}
