//! Verdicts, results, and the events that carry them to the reports.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::api::Backend;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Pass,
    Fail,
    Crash,
    Hang,
    Skip,
    KnownFailure,
    UnexpectedPass,
    /// Passed on a retry.
    Flaky,
    NotRun,
    /// The machine or the engine, not the scenario.
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    /// Up to the destruction of the declared resources.
    Steps,
    /// In the C `exit` path.
    Exit,
}

/// What identifies a case in a report, known before it runs.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct CaseHeading {
    /// `name`, or `name[axis=value,…]`.
    pub id: String,
    pub file: String,
    pub backend: Backend,
    pub tags: Vec<String>,
    /// The value of each param and axis.
    pub params: BTreeMap<String, String>,
}
