//! The verdict on one run, from what the board holds and how the process ended.

use std::time::Duration;

use super::family::expected_exit;
use super::metrics::Metrics;
use super::strays;
use super::threads::{STUCK_SECONDS, Sighting};
use super::watch::Ending;
use crate::board::{Board, Failure, FailureKind, ProcessArea, Role};
use crate::expr::{Expr, format_duration};
use crate::os::{Signal, Termination};
use crate::outcome::{CaseResult, Excerpt, Gist, NotedStray, Phase, Stopped, Verdict};
use crate::program::Case;
use crate::span::Span;

pub struct Evidence<'a> {
    pub case: &'a Case,
    pub board: &'a Board,
    /// The one that the ending is about.
    pub process: u32,
    pub ending: Ending,
    pub threads: Vec<Sighting>,
    pub metrics: Metrics,
}

/// Without a span the message is about the whole file, and names its first line.
pub fn verdict_at(case: &Case, verdict: Verdict, span: Option<Span>, message: &str) -> CaseResult {
    let location = span.map(|span| Excerpt::new(&case.sources, span));
    let (file, line) = location.as_ref().map_or((&case.heading.file, 1), |place| (&place.file, place.line));
    let message = format!("{file}:{line}: {message}");
    CaseResult { location, ..CaseResult::new(&case.heading, verdict, message) }
}

/// Rust aborts when it cannot allocate, and has no hook for that. Only what it prints tells this from a crash.
pub fn excuse_exhausted_memory(result: &mut CaseResult) {
    let says_so = |line: &str| line.starts_with("memory allocation of ") && line.ends_with(" bytes failed");
    if result.verdict == Verdict::Crash && result.output.lines().any(says_so) {
        result.verdict = Verdict::Error;
        result.message += "; the worker ran out of host memory";
    }
}

impl Evidence<'_> {
    pub fn judge(&self) -> CaseResult {
        let result = match self.board.failure() {
            Some(failure) => self.recorded(&failure),
            None => self.by_ending(),
        };
        CaseResult { metrics: self.metrics.by_name(&self.case.program), ..result }
    }

    /// How the top-level assertions fail, for a run that went wrong in another way first.
    ///
    /// If every process was through its steps, they are judged as usual. Otherwise only one that no further step
    /// could have mended counts.
    pub fn hidden_failure(&self) -> Option<CaseResult> {
        let is_complete = self.board.processes().all(|process| process.phase() == Some(Phase::Exit))
            && self.board.failure().is_none_or(|failure| failure.phase == Some(Phase::Exit));
        if is_complete {
            return Some(self.by_metrics()).filter(|result| result.verdict == Verdict::Fail);
        }
        let program = &self.case.program;
        let value_of = |figure: &Expr| Some(figure.evaluate(&self.metrics).ok()? as i64);
        let mut assertions = self.case.assertions.iter();
        let (span, assertion) =
            assertions.find(|(_, assertion)| program.is_broken_for_good(&assertion.condition, &value_of))?;
        let (message, gist) = assertion.violation(&self.metrics, &program.texts)?;
        Some(CaseResult { gist, ..verdict_at(self.case, Verdict::Fail, Some(*span), &message) })
    }

    /// The first failure fixes the verdict, whatever became of the process afterwards.
    fn recorded(&self, failure: &Failure) -> CaseResult {
        let verdict = match failure.kind {
            FailureKind::Fail => Verdict::Fail,
            FailureKind::Skip => Verdict::Skip,
            FailureKind::Error => Verdict::Error,
        };
        let thread = Some(self.board.role(failure.thread)).filter(|&role| role != Role::Main);
        let thread = thread.map(|role| format!("thread {}", role.name(&self.case.program)));
        let context: Vec<String> = self
            .label(failure.process)
            .into_iter()
            .chain(thread)
            .chain(failure.pass.map(|pass| format!("pass {pass}")))
            .collect();
        let message = match &context[..] {
            [] => failure.message.clone(),
            _ => format!("{}: {}", context.join(", "), failure.message),
        };
        CaseResult {
            phase: failure.phase.filter(|_| verdict != Verdict::Skip),
            status: failure.status.map(|status| status.name(self.case.program.backend)),
            gist: failure.gist.clone(),
            ..self.at_site(verdict, failure.site, &message)
        }
    }

    fn by_ending(&self) -> CaseResult {
        let heading = &self.case.heading;
        match (self.ending, self.area().crash()) {
            (Ending::Terminated(termination), _) => self.terminated(termination),
            // It was still dumping core. The kill that ended it satisfies no `expect_exit`.
            (_, Some(crash)) => self.crashed(crash.signal),
            (Ending::TimedOut(limit), _) => self.timed_out(limit),
            (Ending::Stalled { slot, limit }, _) => {
                let thread = self.thread(slot);
                let message =
                    format!("stalled for more than {}{}", written(limit), doing(": ", thread, "is"));
                self.with_threads(Verdict::Hang, thread, true, &message)
            }
            (Ending::Abandoned, _) => {
                let thread = self.suspect(0.0);
                let message = match self.phase() {
                    Some(Phase::Exit) => {
                        "the wrapper ended before the worker was through its exit handlers".to_owned()
                    }
                    _ => format!("the debugger ended the case midway{}", doing(", while ", thread, "was")),
                };
                self.with_threads(Verdict::Fail, thread, false, &message)
            }
            (Ending::Interrupted, _) => CaseResult::not_run(heading),
            (Ending::OutOfGrace, _) => {
                CaseResult::new(heading, Verdict::Error, "the worker gave up, and its reason cannot be read")
            }
        }
    }

    fn terminated(&self, termination: Termination) -> CaseResult {
        let (expected, expected_at) = expected_exit(self.case, &self.area());
        match (self.phase(), termination) {
            (None, _) => {
                let message = format!("the worker process could not start: it ended with {termination}");
                CaseResult::new(&self.case.heading, Verdict::Error, self.labelled(&message))
            }
            (Some(Phase::Steps), Termination::Code(_)) => {
                let thread = self.suspect(0.0);
                let message = format!(
                    "the process ended midway with {termination}{}",
                    doing(", while ", thread, "was")
                );
                let result = self.with_threads(Verdict::Fail, thread, false, &message);
                CaseResult { gist: Gist::of([termination]), ..result }
            }
            _ if termination == expected => self.by_metrics(),
            (_, Termination::Signal(signal)) => self.crashed(signal),
            (phase, Termination::Code(_)) => {
                let message = format!("the process ended with {termination}, expected {expected}");
                let step = self.own_threads().find(|thread| thread.state.op.as_deref() == Some("exit"));
                let step = step.and_then(|thread| Some(self.case.program.sites[thread.site? as usize].span));
                CaseResult {
                    phase,
                    gist: Gist::of([termination, expected]),
                    ..verdict_at(self.case, Verdict::Fail, expected_at.or(step), &self.labelled(&message))
                }
            }
        }
    }

    fn crashed(&self, signal: Signal) -> CaseResult {
        if let Some(stray) = self.area().stray() {
            return self.strayed(signal, &stray);
        }
        let noted = self.area().crash().filter(|crash| crash.signal == signal);
        let culprit = noted.and_then(|crash| self.thread(crash.thread?));
        let thread = culprit.or_else(|| self.suspect(0.0));
        let mut message = signal.to_string();
        if self.phase() == Some(Phase::Exit) {
            message += " in the exit phase";
        }
        message += &match (noted, culprit) {
            (_, Some(_)) => doing(": ", thread, "was"),
            (Some(_), None) => {
                format!(" on one of the runtime's own threads{}", doing(", while ", thread, "was"))
            }
            (None, None) => format!(" ended the process{}", doing(", while ", thread, "was")),
        };
        let result = self.with_threads(Verdict::Crash, thread, culprit.is_some(), &message);
        CaseResult { signal: Some(signal.to_string()), ..result }
    }

    /// A result at the kernel's launch, wherever the scenario's threads have got to since.
    fn strayed(&self, signal: Signal, noted: &NotedStray) -> CaseResult {
        let (stray, sentence) = strays::describe(self.case, noted);
        let pass = noted.graph_launch.or(noted.step).and_then(|step| step.pass);
        let pass = pass.map(|pass| format!("pass {pass}: ")).unwrap_or_default();
        let message = self.labelled(&format!("{pass}{signal}: {sentence}"));
        // The simulated device does not know which step launched a kernel.
        let site = noted.step.map(|step| step.site).or_else(|| self.suspect(0.0)?.site);
        CaseResult {
            phase: self.phase(),
            signal: Some(signal.to_string()),
            stray: Some(stray),
            threads: self.threads.iter().map(|thread| thread.state.clone()).collect(),
            ..self.at_site(Verdict::Crash, site, &message)
        }
    }

    fn timed_out(&self, limit: Duration) -> CaseResult {
        let thread = self.suspect(STUCK_SECONDS);
        let detail = match (self.phase(), thread) {
            (None, _) => " before the first step".to_owned(),
            (Some(Phase::Steps), _) => doing(": ", thread, "is"),
            (Some(Phase::Exit), None) => {
                " in the exit phase: every step is done, but the process does not end".to_owned()
            }
            (Some(Phase::Exit), Some(_)) => format!(" in the exit phase{}", doing(": ", thread, "is")),
        };
        self.with_threads(
            Verdict::Hang,
            thread,
            false,
            &format!("timed out after {}{detail}", written(limit)),
        )
    }

    /// For a run with nothing else against it.
    fn by_metrics(&self) -> CaseResult {
        let (case, metrics) = (self.case, &self.metrics);
        let empty = case
            .program
            .histograms
            .iter()
            .zip(&metrics.histograms)
            .filter(|(_, samples)| samples.samples() == 0);
        let unmeasured = empty.filter_map(|(histogram, _)| {
            let message = format!("the histogram `{}` has no samples", histogram.name);
            Some((histogram.measured_at?, (message.clone(), Gist::of([message]))))
        });
        let violated = case.assertions.iter().filter_map(|(span, assertion)| {
            Some((*span, assertion.violation(metrics, &case.program.texts)?))
        });
        let Some((span, (mut message, gist))) = unmeasured.chain(violated).next() else {
            return CaseResult::new(&case.heading, Verdict::Pass, "");
        };
        if metrics.ended_in_warmup {
            message += &format!("; the case ended inside its warm-up of {}", written(case.program.warmup));
        }
        CaseResult { gist, ..verdict_at(case, Verdict::Fail, Some(span), &message) }
    }

    /// The thread to point at when none is known to be at fault: one that has been inside a runtime call
    /// for `seconds`, or else one that is not just waiting for other threads.
    fn suspect(&self, seconds: f64) -> Option<&Sighting> {
        // Detached threads run on through exit, and do not hold it up.
        let matters =
            |thread: &&Sighting| self.phase() != Some(Phase::Exit) || thread.role == Role::ExitHandler;
        self.own_threads()
            .filter(|thread| thread.site.is_some() && thread.state.stopped != Some(Stopped::Killed))
            .filter(matters)
            .min_by_key(|thread| {
                (!thread.is_in_call_for(seconds), thread.awaits_others(), thread.role == Role::Main)
            })
    }

    /// A result at the thread's step, with that thread first in the list.
    fn with_threads(
        &self,
        verdict: Verdict,
        first: Option<&Sighting>,
        at_fault: bool,
        message: &str,
    ) -> CaseResult {
        let message = &self.labelled(message);
        let others =
            self.threads.iter().filter(|other| first.is_none_or(|first| !std::ptr::eq(first, *other)));
        let mut threads: Vec<_> =
            first.into_iter().chain(others).map(|thread| thread.state.clone()).collect();
        if first.is_some() {
            threads[0].at_fault = at_fault;
        }
        let site = first.and_then(|thread| thread.site);
        let result = match (site, verdict) {
            (None, Verdict::Hang) => verdict_at(self.case, verdict, self.case.timeout_at, message),
            _ => self.at_site(verdict, site, message),
        };
        CaseResult { phase: self.phase(), threads, ..result }
    }

    fn at_site(&self, verdict: Verdict, site: Option<u32>, message: &str) -> CaseResult {
        let find = |site: Option<u32>| self.case.program.sites.get(site? as usize);
        let uses = std::iter::successors(find(site), |site| find(site.used_at)).skip(1);
        CaseResult {
            used_at: uses.map(|site| self.case.sources.location(site.span)).collect(),
            ..verdict_at(self.case, verdict, find(site).map(|site| site.span), message)
        }
    }

    fn thread(&self, slot: u32) -> Option<&Sighting> {
        self.own_threads().find(|thread| thread.slot == slot)
    }

    fn own_threads(&self) -> impl Iterator<Item = &Sighting> {
        self.threads.iter().filter(|thread| thread.process == self.process)
    }

    fn area(&self) -> ProcessArea<'_> {
        self.board.process(self.process)
    }

    /// Nothing in a case with one process.
    fn label(&self, process: u32) -> Option<String> {
        let count = self.board.process_count();
        (count > 1 && process < count)
            .then(|| format!("process {}", self.board.process(process).name(&self.case.program)))
    }

    fn labelled(&self, message: &str) -> String {
        self.label(self.process).map_or_else(|| message.to_owned(), |label| format!("{label}: {message}"))
    }

    fn phase(&self) -> Option<Phase> {
        self.area().phase()
    }
}

/// Such as `: thread lane[2] is in hipStreamSynchronize`, or nothing without a thread.
fn doing(lead: &str, thread: Option<&Sighting>, verb: &str) -> String {
    let Some(Sighting { state, .. }) = thread else { return String::new() };
    let place = match (&state.call, &state.op) {
        (Some(call), _) => format!("in {call}"),
        (None, Some(op)) => format!("at `{op}`"),
        (None, None) => "outside any step".to_owned(),
    };
    let stopped = state.stopped.map(|stopped| format!("{} ", stopped.name())).unwrap_or_default();
    format!("{lead}thread {} {verb} {stopped}{place}", state.name())
}

fn written(duration: Duration) -> String {
    format_duration(duration.as_nanos() as i64)
}
