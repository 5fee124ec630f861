//! The folder that one run of a case keeps its files in.

use std::path::{Path, PathBuf};

use crate::interrupt::Temporary;
use crate::outcome::{CaseResult, Verdict};

/// Dropping it removes the folder.
pub struct Scratch(Temporary);

impl Scratch {
    /// Its path has no links in it, so the worker can tell what is inside.
    pub fn create(parent: &Path) -> Result<Self, String> {
        Temporary::folder_in(parent)
            .map(Self)
            .map_err(|error| format!("cannot make a scratch folder in {}: {error}", parent.display()))
    }

    pub fn path(&self) -> PathBuf {
        self.0.path().to_owned()
    }

    /// Keeps the folder and names it in the result, if somebody will want to look inside.
    pub fn settle(self, result: &mut CaseResult) {
        if result.verdict.is_failure() || result.verdict == Verdict::Error {
            result.scratch = Some(self.0.keep().display().to_string());
        }
    }
}
