//! One combination of a file's matrix, with all that is needed to run and judge it.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use super::{Assertion, Instrument, Pauses, Program};
use crate::os::Termination;
use crate::outcome::{CaseHeading, CaseResult, Phase, Verdict};
use crate::span::{Diagnostic, Sources, Span};
use crate::spec::Node;

#[derive(Debug)]
pub struct Case {
    pub heading: CaseHeading,
    pub sources: Arc<Sources>,
    /// Its file, with the declarations and the routines that it takes from others.
    pub written: Node,
    pub program: Program,
    /// The first of its `requires` that is false, which skips it.
    pub unmet: Option<(Span, String)>,
    /// Those whose `when` holds here.
    pub known_failures: Vec<KnownFailure>,
    pub runs: u32,
    /// Whether it counts devices, or names one but the first. If not, any one GPU will do.
    pub sees_every_device: bool,
    pub env: Vec<(String, String)>,
    /// Through process exit. `None` is `forever`.
    pub timeout: Option<Duration>,
    /// Where the file sets it, if it does.
    pub timeout_at: Option<Span>,
    /// Judged after exit. They read only constants, counters, rates and histograms.
    pub assertions: Vec<(Span, Assertion)>,
    pub expect_exit: Termination,
    pub expect_exit_at: Option<Span>,
    /// What a warning about the whole case points at.
    pub steps_at: Span,
    /// Whether a `when` that is false for the whole case has left a step out.
    pub has_discarded_steps: bool,
    /// Those that are known before the run.
    pub warnings: BTreeSet<Diagnostic>,
}

impl Case {
    /// Whether it gets all of the machine's devices, to use or to pick from.
    pub fn takes_every_device(&self) -> bool {
        self.sees_every_device || self.env.iter().any(|(name, _)| name.ends_with("_VISIBLE_DEVICES"))
    }

    pub fn with_pauses(mut self, seed: Option<u64>) -> Self {
        if let Some(seed) = seed {
            self.program.instrument = Instrument::Pauses(Pauses::new(seed, self.timeout));
        }
        self
    }

    pub fn observed_if(mut self, is_observed: bool) -> Self {
        self.program.observed = is_observed.then(|| self.program.unsteady_steps());
        self
    }
}

#[derive(Clone, Debug)]
pub struct KnownFailure {
    /// The scenario's, or those of a list outside it.
    pub sources: Arc<Sources>,
    pub span: Span,
    /// Without one: a fail, a crash or a hang.
    pub verdict: Option<Verdict>,
    pub phase: Option<Phase>,
    pub reason: String,
    pub outlook: Outlook,
}

impl KnownFailure {
    pub fn covers(&self, run: &CaseResult) -> bool {
        Verdict::OF_A_BAD_RUN.contains(&run.verdict)
            && self.verdict.is_none_or(|verdict| verdict == run.verdict)
            && self.phase.is_none_or(|phase| Some(phase) == run.phase)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outlook {
    /// A pass is unexpected.
    Fails,
    Flaky,
    /// It must not run, as when it takes the machine down.
    Skip,
}
