//! Runs cases for a tool, which wants their results and no report.

use std::io::Write;

use crate::interrupt::Temporary;
use crate::outcome::{CaseHeading, CaseResult, Event, Exit, Verdict};
use crate::program::{Case, Compiler, Machine};
use crate::report::harmless;
use crate::supervisor;

/// Why a tool cannot go on.
#[derive(Debug)]
pub struct Halt(pub Exit, pub String);

impl Halt {
    pub fn error(cause: impl std::fmt::Display) -> Self {
        Self(Exit::Error, cause.to_string())
    }
}

#[derive(Clone, Copy)]
pub struct Trials<'a> {
    pub machine: &'a Machine,
    pub compiler: &'a dyn Compiler,
}

impl Trials<'_> {
    /// Runs a case once, as if it listed no known failure. It keeps no scratch folder.
    pub fn run(
        self,
        heading: &CaseHeading,
        plan: &(dyn Fn() -> Result<Case, String> + Sync),
    ) -> Result<CaseResult, Halt> {
        let scratch = Temporary::folder().map_err(Halt::error)?;
        let run = supervisor::Run {
            headings: std::slice::from_ref(heading),
            plan: &|_| Ok(Case { runs: 1, known_failures: Vec::new(), ..plan()? }),
            machine: self.machine,
            compiler: self.compiler,
            seed: 0,
            jobs: None,
            scratch: scratch.path().to_owned(),
            wrapper: &[],
            live: false,
            traced: false,
            policy: supervisor::Policy::default(),
        };
        let (events, received) = crossbeam::channel::unbounded();
        let result = std::thread::scope(|scope| {
            scope.spawn(|| supervisor::run(&run, events));
            received.into_iter().fold(None, |latest, event| match event {
                Event::Finished { result, .. } => Some(*result),
                Event::Notice(notice) => {
                    let _ = writeln!(std::io::stderr(), "{}", harmless(&notice));
                    latest
                }
                _ => latest,
            })
        });
        match result.filter(|result| result.verdict != Verdict::NotRun) {
            None => Err(Halt(Exit::Interrupted, "interrupted".to_owned())),
            Some(result) if result.verdict == Verdict::Error => Err(Halt::error(result.message)),
            Some(result) => Ok(CaseResult { scratch: None, ..result }),
        }
    }
}
