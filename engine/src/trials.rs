//! Runs cases for a tool, which wants their results and no report.

use std::io::Write;
use std::num::NonZeroUsize;
use std::time::Instant;

use crate::interrupt::Temporary;
use crate::outcome::{CaseHeading, CaseResult, Event, Exit, Verdict};
use crate::program::{Case, Compiler, Machine};
use crate::report::harmless;
use crate::supervisor::{self, Policy};

/// Why a tool cannot go on.
#[derive(Debug)]
pub struct Halt(pub Exit, pub String);

impl Halt {
    pub fn error(cause: impl std::fmt::Display) -> Self {
        Self(Exit::Error, cause.to_string())
    }

    /// By a signal, or by the deadline of the trials.
    pub fn interrupted() -> Self {
        Self(Exit::Interrupted, "interrupted".to_owned())
    }
}

#[derive(Clone, Copy)]
pub struct Trials<'a> {
    pub machine: &'a Machine,
    pub compiler: &'a dyn Compiler,
    /// No case starts after it.
    pub deadline: Option<Instant>,
}

impl Trials<'_> {
    /// Runs a case once, as if it listed no known failure. It keeps no scratch folder.
    pub fn run(
        self,
        heading: &CaseHeading,
        plan: &(dyn Fn() -> Result<Case, String> + Sync),
    ) -> Result<CaseResult, Halt> {
        let result =
            self.run_all(std::slice::from_ref(heading), &|_| plan(), None, Policy::default())?.remove(0);
        if result.verdict == Verdict::Error { Err(Halt::error(result.message)) } else { Ok(result) }
    }

    /// The same for several cases, side by side. An `error` is a result like any other.
    pub fn run_all(
        self,
        headings: &[CaseHeading],
        plan: &(dyn Fn(usize) -> Result<Case, String> + Sync),
        jobs: Option<NonZeroUsize>,
        policy: Policy,
    ) -> Result<Vec<CaseResult>, Halt> {
        if headings.is_empty() {
            return Ok(Vec::new());
        }
        let scratch = Temporary::folder().map_err(Halt::error)?;
        let run = supervisor::Run {
            headings,
            plan: &|case| Ok(Case { runs: 1, known_failures: Vec::new(), ..plan(case)? }),
            machine: self.machine,
            compiler: self.compiler,
            seed: 0,
            jobs,
            scratch: scratch.path().to_owned(),
            wrapper: &[],
            debugger: None,
            live: false,
            traced: false,
            policy: Policy { deadline: self.deadline, ..policy },
        };
        let (events, received) = crossbeam::channel::unbounded();
        let mut results = vec![None; headings.len()];
        std::thread::scope(|scope| {
            scope.spawn(|| supervisor::run(&run, events));
            for event in received {
                match event {
                    Event::Finished { case, result } if result.verdict != Verdict::NotRun => {
                        results[case] = Some(CaseResult { scratch: None, ..*result });
                    }
                    Event::Notice(notice) => _ = writeln!(std::io::stderr(), "{}", harmless(&notice)),
                    _ => {}
                }
            }
        });
        let results: Option<_> = results.into_iter().collect();
        results.ok_or_else(Halt::interrupted)
    }
}
