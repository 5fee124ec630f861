//! All that is known about a case once it has ended.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{CaseHeading, Excerpt, Gist, Metric, Observations, Phase, Stray, Verdict, Warning};
use crate::span::Location;

/// One case and how it ended. With `runs`, the details are those of its first worst run.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct CaseResult {
    #[serde(flatten)]
    pub heading: CaseHeading,
    /// Where it ran: a position in the report's `invocations`.
    #[serde(default)]
    pub invocation: usize,
    /// The devices that it could see: positions in its invocation's `devices`. Absent if it never started.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub devices: Vec<usize>,
    pub verdict: Verdict,
    /// Why it has this verdict. A failure's starts with `FILE:LINE`. Empty for a pass.
    pub message: String,
    /// How long its processes ran, over all runs. Compiling is left out.
    pub seconds: f64,
    /// Its counters and histograms, by name.
    pub metrics: BTreeMap<String, Metric>,
    /// How far it had come when it failed, crashed or hung.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub phase: Option<Phase>,
    /// The step or condition that the message is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<Excerpt>,
    /// The `use` steps that led to `location`, innermost first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub used_at: Vec<Location>,
    /// The status that the failing call returned: its portable name, or `status N` if it has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status: Option<String>,
    /// For `shrink`, and in no report.
    #[serde(skip)]
    pub gist: Gist,
    /// The signal that ended a crash, such as `SIGSEGV`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signal: Option<String>,
    /// Present if a kernel on `cpu` caused the crash.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stray: Option<Stray>,
    /// Where each live thread was at a hang or a crash. The one at fault, if known, is first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub threads: Vec<ThreadState>,
    /// The native stacks at a hang, where `eu-stack` is installed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stacks: Vec<NativeStack>,
    /// The `reason` of the entry in `known_failures` that decided the verdict.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub known_reason: Option<String>,
    /// What a `known_failure` would be without its entry.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub original_verdict: Option<Verdict>,
    /// Present if the scenario asks for more than one run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub runs: Option<Runs>,
    /// Every attempt in order, if `--retries` made more than one. They have no `observations` of their own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attempts: Vec<CaseResult>,
    /// The shell line that runs it again, if it went wrong or is flaky.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rerun: Option<String>,
    /// What the verdict does not show, such as a planned fault that never fired.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// Signs that it tested less than it seems to.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Warning>,
    /// The scratch folder that a failure left, with its files.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scratch: Option<String>,
    /// What each step gave. Present if `--observe` was given and the case started.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub observations: Option<Observations>,
    /// What it wrote to stdout and stderr, in order: the first and last 1 MiB, with invalid UTF-8 replaced.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub output: String,
}

impl CaseResult {
    pub fn new(heading: &CaseHeading, verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            heading: heading.clone(),
            invocation: 0,
            devices: Vec::new(),
            verdict,
            message: message.into(),
            seconds: 0.0,
            metrics: BTreeMap::new(),
            phase: None,
            location: None,
            used_at: Vec::new(),
            status: None,
            gist: Gist::default(),
            signal: None,
            stray: None,
            threads: Vec::new(),
            stacks: Vec::new(),
            known_reason: None,
            original_verdict: None,
            runs: None,
            attempts: Vec::new(),
            rerun: None,
            scratch: None,
            notes: Vec::new(),
            warnings: Vec::new(),
            observations: None,
            output: String::new(),
        }
    }

    /// Keeps them in the order of their lines, each once.
    pub fn add_warnings(&mut self, warnings: impl IntoIterator<Item = Warning>) {
        self.warnings.extend(warnings);
        self.warnings.sort();
        self.warnings.dedup();
    }

    pub fn not_run(heading: &CaseHeading) -> Self {
        Self::new(heading, Verdict::NotRun, "the runner stopped before this case had a verdict")
    }
}

/// What a step has done to a thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Stopped {
    /// By `suspend`, and not resumed since.
    Suspended,
    /// By `kill`.
    Killed,
}

impl Stopped {
    pub fn name(self) -> &'static str {
        match self {
            Self::Suspended => "suspended",
            Self::Killed => "killed",
        }
    }
}

/// Where a thread was.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ThreadState {
    /// Its process, in a case that has started more than one: `main`, or a child's name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub process: Option<String>,
    /// Its thread group or `new_threads` name, or `main`, `callback` or `exit handler`.
    pub group: String,
    /// Its index, in a group of more than one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub index: Option<u32>,
    /// The step that it was in. Absent before its first and after its last.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// That step's op.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub op: Option<String>,
    /// The runtime function that it was inside, or `exit`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub call: Option<String>,
    /// The pass of its innermost `repeat`, counted from 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pass: Option<u64>,
    /// How long it had been there, to about 10 ms.
    pub seconds: f64,
    /// Present if a step has suspended or killed it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stopped: Option<Stopped>,
    /// Whether it is the thread that crashed or stalled.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub at_fault: bool,
}

impl ThreadState {
    /// `main`, or `lane[3]`.
    pub fn name(&self) -> String {
        match self.index {
            Some(index) => format!("{}[{index}]", self.group),
            None => self.group.clone(),
        }
    }
}

/// What some threads' native stacks held.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct NativeStack {
    /// The threads that had these frames, such as `lane[3]` or `runtime thread 4242`.
    pub threads: Vec<String>,
    /// Innermost first, each as `function (library)`, or `library+offset` where the function has no name.
    pub frames: Vec<String>,
}

/// `matching` of `total` runs had the case's verdict.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Runs {
    /// How many runs had the verdict.
    pub matching: u32,
    /// How many were made. A skip, an error or an interruption ends the runs early.
    pub total: u32,
}
