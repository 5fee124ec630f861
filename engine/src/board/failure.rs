//! A case's first failure.

use serde::{Deserialize, Serialize};

use crate::api::Status;
use crate::outcome::{Gist, Phase};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FailureKind {
    Fail,
    Skip,
    /// The machine or the engine, not the scenario.
    Error,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    pub kind: FailureKind,
    /// None outside any step, as when the runtime cannot be opened.
    pub site: Option<u32>,
    pub process: u32,
    /// None before the first step.
    pub phase: Option<Phase>,
    /// A thread slot.
    pub thread: u32,
    /// The index of the innermost loop, if there is one.
    pub pass: Option<u64>,
    /// What the call returned, if that is the failure.
    pub status: Option<Status>,
    pub gist: Gist,
    /// Without a location.
    pub message: String,
}
