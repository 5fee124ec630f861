//! What each step gave, as `run --observe` keeps it.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::span::Location;

/// What a case's steps gave, over all of its `runs`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Observations {
    /// Whether a failure, a skip, a crash or a hang ended the case early, or the room for observations ran out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cut_short: bool,
    /// In the order of the planned steps. A step that never returned has none.
    pub steps: Vec<Observation>,
}

/// What one call, `check`, `read` or `hash` gave to one thread, each time that it ran.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Observation {
    pub location: StepLocation,
    /// The `use` steps that led to `location`, innermost first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub used_at: Vec<StepLocation>,
    /// A child's name, such as `reader[1]`, after those of the children that led to it. Absent in the first process.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub process: Option<String>,
    /// Such as `main`, `lane[3]`, `callback of main` or `exit handler of lane[3]`.
    pub thread: String,
    /// The step's op.
    pub op: String,
    /// Which of the step's calls it is, in words that are the same on every runtime: `MemcpyAsync`, and
    /// `MemcpyAsync 2` for a second one. Without a described function, it is the op.
    pub part: String,
    /// What this runtime calls the function.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub function: Option<String>,
    /// How many times it ran.
    pub count: u64,
    /// The first 4 distinct answers, and then up to 4 more that each have a new status.
    pub answers: Vec<Answer>,
    /// Present if it gave more than one answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub digests: Option<Digests>,
    #[serde(default, skip_serializing_if = "Timing::is_none")]
    pub timing: Timing,
}

impl Observation {
    /// How many distinct answers are kept whatever they are.
    pub const FIRST_ANSWERS: usize = 4;
    /// With those that are kept for their status.
    pub const MOST_ANSWERS: usize = 8;

    /// How many times it gave an answer that is not listed.
    pub fn unlisted(&self) -> u64 {
        self.count.saturating_sub(self.answers.iter().fold(0, |sum, answer| sum.saturating_add(answer.count)))
    }
}

/// Where a step's op stands.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct StepLocation {
    #[serde(flatten)]
    pub line: Location,
    /// Counted from 1.
    pub column: usize,
}

/// One thing that a step gave, and how often.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Answer {
    #[serde(flatten)]
    pub given: Given,
    /// How many times.
    pub count: u64,
    /// How many times the step had run before it first gave this. In a plain loop, that is the pass.
    pub first: u64,
}

/// What a step gave once.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Given {
    /// A call's status: its portable name, or `status N` if it has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<String>,
    /// Whether the status is `not_ready` for work that was known to be over, or `success` behind a shut gate.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub defies_order: bool,
    /// By the name of the parameter or the field. An address or a handle is `null` or `not null`.
    /// A `read` has `value`, and a `check` or a `hash` has `hash`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub outputs: BTreeMap<String, String>,
}

impl Given {
    /// Its status, with one word for the two that a poll may give in good order.
    pub fn status_apart_from_readiness(&self) -> Option<&str> {
        match self.status.as_deref() {
            Some("success" | "not_ready") if !self.defies_order => Some("success or not_ready"),
            status => status,
        }
    }
}

/// Hashes of all of a step's answers in their order, so that any one pass counts. Each has 16 hexadecimal digits.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Digests {
    pub statuses: String,
    /// The same, where `success` and `not_ready` count as one unless they defy the order.
    pub statuses_apart_from_readiness: String,
    pub outputs: String,
}

/// What may differ between two runs on one runtime.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Timing {
    /// How many times the step runs, and whether it does at all.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub count: bool,
    /// Whether its status is `success` or `not_ready`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub readiness: bool,
    /// Its outputs.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub outputs: bool,
    /// All that it gives, since it is `racy`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub racy: bool,
}

impl Timing {
    pub const NONE: Self = Self { count: false, readiness: false, outputs: false, racy: false };

    pub fn is_none(&self) -> bool {
        *self == Self::NONE
    }

    pub fn or(self, other: Self) -> Self {
        Self {
            count: self.count || other.count,
            readiness: self.readiness || other.readiness,
            outputs: self.outputs || other.outputs,
            racy: self.racy || other.racy,
        }
    }
}
