//! Runs each case in a fresh worker process, watches it from outside, and judges it.
//!
//! This file dispatches cases, and [`executor`] runs one. The supervisor never loads a GPU runtime,
//! and prints nothing: all that it has to say is an event.

mod executor;
mod family;
mod faults;
mod gdb;
mod gpus;
mod hints;
mod judge;
mod locks;
mod metrics;
mod observations;
mod output;
mod process;
mod retries;
mod runs;
mod scratch;
mod stack_tool;
mod stacks;
mod strays;
mod threads;
mod timeline;
mod unjudged;
mod watch;

use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::RwLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant, SystemTime};

use chrono::{DateTime, SecondsFormat, Utc};

use crate::outcome::{
    CaseHeading, CaseResult, DeviceFacts, Event, Events, Invocation, Request, ThreadState, Verdict,
};
use crate::program::{Case, Compiler, Machine};
use crate::{interrupt, os};
use executor::Executor;
pub use gdb::Debugger;
use gpus::Gpus;
use process::Processes;
pub use stack_tool::ENGINE_FRAMES;
pub use stacks::Stacks;
pub use threads::STUCK_SECONDS;

pub struct Run<'a> {
    pub headings: &'a [CaseHeading],
    /// Plans a case when its turn comes, so that ten thousand waiting cases hold no programs.
    pub plan: &'a (dyn Fn(usize) -> Result<Case, String> + Sync),
    pub machine: &'a Machine,
    pub compiler: &'a dyn Compiler,
    pub seed: u64,
    /// How many cases run at once. One for each GPU by default.
    pub jobs: Option<NonZeroUsize>,
    /// Where scratch folders are made.
    pub scratch: std::path::PathBuf,
    /// A command to put in front of each worker's.
    pub wrapper: &'a [String],
    /// It takes the wrapper's place, and has the terminal.
    pub debugger: Option<&'a Debugger>,
    /// Whether output is sent as it comes.
    pub live: bool,
    /// Whether timelines are sent.
    pub traced: bool,
    pub policy: Policy<'a>,
}

/// What follows when a case goes wrong.
#[derive(Default)]
pub struct Policy<'a> {
    pub retries: u32,
    /// No more cases start. Those that are running finish.
    pub fail_fast: bool,
    /// The same, from this moment on.
    pub deadline: Option<Instant>,
    pub fail_on_skip: bool,
    /// Gives the shell line that runs a case again.
    pub rerun_line: Option<&'a (dyn Fn(&CaseResult) -> String + Sync)>,
    pub stacks: Stacks,
    /// Ends a case as hung before its timeout.
    pub is_hung: Option<HangTest<'a>>,
}

/// It is given a case's position, how long the case has run, and where its threads are.
pub type HangTest<'a> = &'a (dyn Fn(usize, Duration, &[ThreadState]) -> bool + Sync);

impl Run<'_> {
    fn takes_crash_stacks(&self) -> bool {
        self.policy.stacks != Stacks::Hangs && self.debugger.is_none() && stack_tool::is_installed()
    }

    /// The command that stands between the runner and each worker. It may be empty.
    fn in_front(&self) -> &[String] {
        self.debugger.map_or(self.wrapper, |debugger| &debugger.command)
    }

    /// The facts for the reports, of a run that starts now.
    pub fn invocation(&self) -> Invocation {
        let devices = self.machine.devices.iter().map(|device| DeviceFacts {
            name: device.name.clone(),
            arch: device.arch.clone(),
            identity: device.identity.clone(),
            memory_bytes: device.memory,
        });
        Invocation {
            runner_version: env!("CARGO_PKG_VERSION").to_owned(),
            seed: self.seed,
            started_at: DateTime::<Utc>::from(SystemTime::now()).to_rfc3339_opts(SecondsFormat::Secs, true),
            host: os::host_name(),
            os: std::env::consts::OS.to_owned(),
            backend: self.machine.runtime.backend,
            simulated: self.machine.runtime.simulation.is_some(),
            runtime_version: self.machine.runtime_version,
            libraries: self.machine.libraries.iter().map(|path| path.display().to_string()).collect(),
            devices: devices.collect(),
            warnings: Vec::new(),
            sources: Default::default(),
            request: Request::default(),
        }
    }
}

/// One case for each GPU.
pub fn default_jobs(machine: &Machine) -> usize {
    gpus::interchangeable(machine).len()
}

/// Runs the cases in order, until the last has ended or a signal stops the run.
pub fn run(run: &Run, events: Events) {
    let verdicts = AtomicUsize::new(0);
    if let Err(fault) = supervise(run, &events, &verdicts) {
        for (case, heading) in run.headings.iter().enumerate() {
            finish(&events, case, CaseResult::new(heading, Verdict::Error, &fault));
        }
    }
    if let Some(signal) = interrupt::that_cut_the_run_short(verdicts.into_inner() == run.headings.len()) {
        let _ = events.send(Event::Interrupted(signal));
    }
}

fn supervise(run: &Run, events: &Events, verdicts: &AtomicUsize) -> Result<(), String> {
    let processes =
        Processes::start(run.in_front()).map_err(|fault| format!("cannot supervise processes: {fault}"))?;
    let _locks = locks::acquire(run.machine, events)?;
    let jobs = run.jobs.map_or(default_jobs(run.machine), NonZeroUsize::get);
    let (next_case, has_failed, running) = Default::default();
    Dispatcher {
        run,
        verdicts,
        events,
        processes,
        gpus: Gpus::new(run.machine, jobs),
        next_case,
        has_failed,
        running,
    }
    .dispatch(jobs);
    Ok(())
}

struct Dispatcher<'a> {
    run: &'a Run<'a>,
    events: &'a Events,
    processes: Processes,
    gpus: Gpus<'a>,
    next_case: AtomicUsize,
    has_failed: AtomicBool,
    /// How many cases have run to a verdict.
    verdicts: &'a AtomicUsize,
    /// Each running case holds it for reading.
    running: RwLock<()>,
}

impl Dispatcher<'_> {
    fn dispatch(&self, jobs: usize) {
        std::thread::scope(|scope| {
            for _ in 1..jobs.min(self.run.headings.len()) {
                // Without this thread, the others take its share.
                let _ = std::thread::Builder::new().spawn_scoped(scope, || self.take_cases());
            }
            self.take_cases();
        });
        self.processes.end_strays();
    }

    fn take_cases(&self) {
        let policy = &self.run.policy;
        while interrupt::received().is_none()
            && !(policy.fail_fast && self.has_failed.load(Ordering::Relaxed))
            && policy.deadline.is_none_or(|deadline| Instant::now() < deadline)
        {
            let case = self.next_case.fetch_add(1, Ordering::Relaxed);
            let Some(heading) = self.run.headings.get(case) else { return };
            let _ = self.events.send(Event::Started { case });
            let mut result = self.execute(case).unwrap_or_else(|fault| match interrupt::received() {
                // The signal may have ended a compiler too.
                Some(_) => CaseResult::not_run(heading),
                None => CaseResult::new(heading, Verdict::Error, fault),
            });
            let is_bad = result.verdict.spoils_a_run(policy.fail_on_skip);
            self.has_failed.fetch_or(is_bad, Ordering::Relaxed);
            if is_bad || result.verdict == Verdict::Flaky {
                result.rerun = policy.rerun_line.map(|line| line(&result));
            }
            // Nothing says which case a stray came from, so they are ended when no case is running.
            if let Ok(_idle) = self.running.try_write() {
                self.processes.end_strays();
            }
            self.verdicts.fetch_add((result.verdict != Verdict::NotRun).into(), Ordering::Relaxed);
            finish(self.events, case, result);
        }
    }

    fn execute(&self, case: usize) -> Result<CaseResult, String> {
        let _running = self.running.read();
        let executor = Executor {
            run: self.run,
            processes: &self.processes,
            gpus: &self.gpus,
            events: self.events,
            index: case,
        };
        catch_unwind(AssertUnwindSafe(|| executor.execute()))
            .unwrap_or_else(|_| Err("the runner panicked, which is a bug in it; see stderr".to_owned()))
    }
}

fn finish(events: &Events, case: usize, result: CaseResult) {
    // The reports stop listening only by panicking, which their own thread makes known.
    let _ = events.send(Event::Finished { case, result: Box::new(result) });
}
