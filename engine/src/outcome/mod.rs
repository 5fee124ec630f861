//! Verdicts, results, and the events that carry them to the reports.
//!
//! The types that derive `JsonSchema` are the JSON report: their names are an interface, and their
//! doc comments are its schema's descriptions.

mod event;
mod excerpt;
mod gist;
mod invocation;
mod likeness;
mod metric;
mod observation;
mod request;
mod result;
mod stray;
mod summary;
mod timeline;
mod warning;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use event::{Event, Events};
pub use excerpt::Excerpt;
pub use gist::Gist;
pub use invocation::{DeviceFacts, Invocation};
pub use likeness::{Likeness, Paired};
pub use metric::{Durations, Interval, Metric, Quantile};
pub use observation::{Answer, Digests, Given, Observation, Observations, StepLocation, Timing};
pub use request::{KnownFailureList, Request, Shard, UnmatchedId};
pub use result::{CaseResult, NativeStack, Runs, Stopped, ThreadState};
pub use stray::{NotedBuffer, NotedStray, Occasion, Rivals, Stray, StrayAccess, StrayBuffer, StrayKind};
pub use summary::{Exit, Summary, Tally, counted};
pub use timeline::{Slice, SliceKind, Timeline};
pub use warning::Warning;

use crate::api::Backend;

/// How a case ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// It reached its end, exited as expected, and its assertions hold.
    Pass,
    /// A step or an assertion failed, or the process did not exit as expected.
    Fail,
    /// A signal ended the process.
    Crash,
    /// It ran past its `timeout`, or one call ran past its `stall`.
    Hang,
    /// It does not apply here.
    Skip,
    /// It failed in a way that its `known_failures` lists.
    KnownFailure,
    /// It passed, though its `known_failures` says that it fails here.
    UnexpectedPass,
    /// Passed on a retry.
    Flaky,
    /// The runner stopped before the case had a verdict.
    NotRun,
    /// The machine or the engine, not the scenario.
    Error,
}

impl Verdict {
    /// What a known failure can cover, and what a retry is for.
    pub const OF_A_BAD_RUN: [Self; 3] = [Self::Fail, Self::Crash, Self::Hang];

    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Crash => "crash",
            Self::Hang => "hang",
            Self::Skip => "skip",
            Self::KnownFailure => "known_failure",
            Self::UnexpectedPass => "unexpected_pass",
            Self::Flaky => "flaky",
            Self::NotRun => "not_run",
            Self::Error => "error",
        }
    }

    /// Whether it gives exit code 1.
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Fail | Self::Crash | Self::Hang | Self::UnexpectedPass)
    }

    /// A failure or an error.
    pub fn went_wrong(self) -> bool {
        self.is_failure() || self == Self::Error
    }

    /// Whether the exit code can no longer be 0.
    pub fn spoils_a_run(self, fail_on_skip: bool) -> bool {
        self.went_wrong() || fail_on_skip && self == Self::Skip
    }
}

/// How far a process had come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    /// Up to the destruction of the declared resources.
    Steps,
    /// In the C `exit` path.
    Exit,
}

impl Phase {
    pub const ALL: [Self; 2] = [Self::Steps, Self::Exit];
}

/// What identifies a case in a report, known before it runs.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct CaseHeading {
    /// `name`, or `name[axis=value,…]`.
    pub id: String,
    /// The scenario's file, as the command line named it.
    pub file: String,
    pub backend: Backend,
    /// The scenario's `tags`.
    pub tags: Vec<String>,
    /// The value of each param and axis.
    pub params: BTreeMap<String, String>,
    /// Orders the cases of all shards as one run would. Combinations that `exclude` drops leave gaps.
    #[serde(default)]
    pub position: usize,
}
