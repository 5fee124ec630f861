//! What a run was asked to do, as far as `merge` and `--rerun` need to know.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Request {
    /// What `--label` called this platform.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// A hash of the selected ids, their YAML, `--set` and the seed. The shards of one run share it.
    pub suite: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// The values given with `--set`, by name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub set: BTreeMap<String, String>,
    /// What `--timeout-multiplier` was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout_multiplier: Option<f64>,
    /// Whether `--fail-fast` was given, which explains cases that are `not_run` after a failure.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub fail_fast: bool,
    /// Whether `--observe` was given, so that each case that started has `observations`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub observed: bool,
    /// The files given with `--known-failures`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub known_failure_lists: Vec<KnownFailureList>,
}

/// The part of the selected cases that `--shard` picked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Shard {
    /// Counted from 1.
    pub index: u32,
    /// How many shards there are.
    pub count: u32,
}

impl Shard {
    pub fn is_valid(self) -> bool {
        (1..=self.count).contains(&self.index)
    }
}

impl std::fmt::Display for Shard {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}/{}", self.index, self.count)
    }
}

/// A list of known failures, and what in it is out of date.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct KnownFailureList {
    /// As the command line named it.
    pub file: String,
    /// Its ids that match no case in the run's paths, selected or not.
    pub unmatched: Vec<UnmatchedId>,
}

/// An id or a pattern that matches no case.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct UnmatchedId {
    /// Counted from 1.
    pub line: usize,
    /// As the list has it.
    pub id: String,
}
