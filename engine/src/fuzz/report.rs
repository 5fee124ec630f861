//! What a campaign has reached and found, as `--json` gives it.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::outcome::Shard;

/// What `fuzz` has reached and found in one folder, or what `merge` has made of several.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct FuzzReport {
    /// The version of this format: 1.
    pub fuzz_version: u32,
    /// One for each folder.
    pub campaigns: Vec<Campaign>,
    /// The gravest first.
    pub findings: Vec<Finding>,
}

/// All the runs of `fuzz` in one folder.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Campaign {
    pub runner_version: String,
    /// Such as `simulated hip 7.2`.
    pub runtime: String,
    /// What it was compared with.
    pub control: String,
    /// That of its latest run.
    pub seed: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// How many functions its programs could call.
    pub callable_functions: usize,
    /// The functions that they did call.
    pub functions: BTreeSet<String>,
    /// Each as a function and a status that it gave, such as `hipStreamQuery: not_ready`.
    pub statuses: BTreeSet<String>,
    /// Its totals over time. The last is the present.
    pub samples: Vec<Sample>,
    /// The symptoms that did not come back in a fresh process, or that the control has too.
    pub unconfirmed: Vec<Symptom>,
    /// Those that there was no time to confirm and shrink. The next run goes on with them.
    pub waiting: Vec<Symptom>,
    /// Why some programs could not be judged.
    pub warnings: BTreeSet<String>,
}

/// A campaign's totals at one moment.
#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
pub struct Sample {
    /// How long it had run.
    pub seconds: f64,
    /// The part of that which went into writing, running and judging programs.
    pub fuzzing_seconds: f64,
    pub programs: u64,
    /// The processes that ran them on the runtime under test.
    pub processes: u64,
    pub functions: usize,
    pub statuses: usize,
    /// The pairs of a function and a state that had been judged.
    pub pairs: usize,
    pub findings: usize,
}

/// Something that some programs showed, and that is not a finding.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Symptom {
    /// The name that its finding would have.
    pub name: String,
    /// How many programs showed it.
    pub programs: u64,
}

/// One cause, confirmed in a fresh process.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    /// That of its files, and the id of its case.
    pub name: String,
    pub class: Class,
    /// The runtime that has it.
    pub runtime: String,
    /// What goes wrong, in one line.
    pub message: String,
    /// The innermost frame of a crash, where `eu-stack` is installed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<String>,
    /// The functions in which it has shown.
    pub functions: BTreeSet<String>,
    /// Two findings with the same signature are taken to have one cause.
    pub signature: String,
    /// How long its campaign had run when it first showed.
    pub seconds: f64,
    /// The `reason` of its entry in `--known-failures`. Such a finding is not shrunk, and has no files.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub known_reason: Option<String>,
    /// How many steps its scenario has.
    pub steps: usize,
    /// The text of `NAME.yaml`.
    pub scenario: String,
    /// The text of `NAME.cpp`.
    pub program: String,
}

/// What kind of thing goes wrong, from the gravest to the least grave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Class {
    Crash,
    Hang,
    WrongData,
    /// Work is over although a gate ahead of it is shut.
    WrongOrder,
    /// The runner stops the program for another reason, such as a host function that runs twice.
    Failure,
    /// A call fails that succeeds on the control.
    Refusal,
    WrongOutput,
    LastError,
    /// A call succeeds that fails on the control.
    Acceptance,
    /// A call fails on both, with different statuses.
    OtherError,
}

impl Class {
    pub fn is_grave(self) -> bool {
        self <= Self::Failure
    }
}

impl FuzzReport {
    pub const VERSION: u32 = 1;
}

impl Campaign {
    pub fn totals(&self) -> Sample {
        self.samples.last().copied().unwrap_or_default()
    }
}
