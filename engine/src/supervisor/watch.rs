//! Watches a worker and its children until they end, or until they must be ended.

use std::io;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::family::Family;
use super::metrics::Meter;
use super::process::Worker;
use super::threads::{STUCK_SECONDS, Sighting, Tracker};
use super::{Run, gdb, stacks};
use crate::board::Board;
use crate::interrupt;
use crate::os::{Termination, children};
use crate::outcome::{Metric, NativeStack, Phase};
use crate::program::Case;

const TICK: Duration = Duration::from_millis(10);
/// A longer gap between two looks means that the runner was stopped, and the excess counts against nobody.
const LONGEST_TICK: Duration = Duration::from_millis(100);
/// How long a worker has to exit once its verdict is fixed.
const GRACE: Duration = Duration::from_secs(2);
/// How long a scenario has to end once it has been given the signal that stops the run.
const TIME_TO_STOP: Duration = Duration::from_secs(5);

/// In all but the first and the last, the worker is still there and is about to be killed.
#[derive(Clone, Copy, Debug)]
pub enum Ending {
    Terminated(Termination),
    TimedOut(Duration),
    Stalled {
        slot: u32,
        limit: Duration,
    },
    OutOfGrace,
    Interrupted,
    /// The wrapper ended before the worker did.
    Abandoned,
}

impl Ending {
    /// A wrapper need not pass on how the worker ended, but the board knows. So does the `output` of gdb.
    pub fn behind_wrapper(self, board: &Board, output: &str, is_debugged: bool) -> Self {
        let (Self::Terminated(_), worker) = (self, board.process(0)) else { return self };
        let is_unfinished = worker.phase().is_some() && !board.has_exited().load(Relaxed);
        match worker.crash().map(|crash| crash.signal).or(gdb::fatal_signal(output).filter(|_| is_unfinished))
        {
            Some(signal) => Self::Terminated(Termination::Signal(signal)),
            None if is_unfinished && (is_debugged || worker.phase() == Some(Phase::Exit)) => Self::Abandoned,
            None => self,
        }
    }
}

pub struct Watch<'a> {
    case: &'a Case,
    board: &'a Board,
    run: &'a Run<'a>,
    /// Of the case, among the run's.
    position: usize,
    family: Family<'a>,
    threads: Tracker<'a>,
    pub meter: Meter<'a>,
    /// That of the first process which stopped at its crash, if it could be read.
    pub crash_stack: Option<Option<NativeStack>>,
}

impl<'a> Watch<'a> {
    pub fn new(case: &'a Case, board: &'a Board, run: &'a Run, position: usize) -> Self {
        let program = &case.program;
        Self {
            case,
            board,
            run,
            position,
            crash_stack: None,
            family: Family::new(case, board),
            threads: Tracker::new(program, board),
            meter: Meter::new(program, board),
        }
    }

    /// Also gives the process that the ending is about.
    pub fn until_the_end(
        &mut self,
        worker: &Worker,
        show_pid: impl Fn(u32),
        show_rates: impl Fn(Vec<(String, Metric)>),
    ) -> io::Result<(u32, Ending)> {
        let mut last_look = Instant::now();
        let mut elapsed = Duration::ZERO;
        let (mut failed_at, mut signalled_at) = (None, None);
        let mut pid = None;
        loop {
            let termination = worker.wait(self.meter.warmup_left().map_or(TICK, |left| left.min(TICK)))?;
            let tick = std::mem::replace(&mut last_look, Instant::now()).elapsed().min(LONGEST_TICK);
            elapsed += tick;
            // Under a wrapper, the process that was started is not the worker.
            pid = pid.or_else(|| self.board.process(0).pid().inspect(|&pid| show_pid(pid)));
            self.look(termination, tick);
            // After an abort every process ends badly, and the others still have their time to exit.
            let is_aborted = self.board.abort_word().is_aborted();
            let bad_end = self.family.bad_end().filter(|_| !is_aborted);
            if let Some((process, termination)) = bad_end.or(self.family.end().map(|end| (0, end))) {
                return Ok((process, Ending::Terminated(termination)));
            }
            if let Some(rates) = self.meter.look() {
                show_rates(rates);
            }
            if let Some(signal) = interrupt::received() {
                let is_late = elapsed >= *signalled_at.get_or_insert(elapsed) + TIME_TO_STOP;
                if is_late || interrupt::is_repeated() || !self.family.offer_stop_signal(signal) {
                    return Ok((0, Ending::Interrupted));
                }
                interrupt::note_taken();
            }
            if is_aborted {
                if elapsed >= *failed_at.get_or_insert(elapsed) + GRACE && self.run.debugger.is_none() {
                    return Ok((0, Ending::OutOfGrace));
                }
            } else if let Some(ending) = self.overdue(elapsed) {
                return Ok(ending);
            }
        }
    }

    fn look(&mut self, termination: Option<Termination>, tick: Duration) {
        let was_living: Vec<u32> = self.family.living().collect();
        let known = self.family.size();
        self.family.look(termination);
        // One that has just ended is looked at once more, to see where.
        for process in was_living.into_iter().chain(known..self.family.size()) {
            let area = self.board.process(process);
            // The first thread may have been killed.
            let is_stopped = area.pid().into_iter().chain(area.crashed_thread()).any(children::is_stopped);
            self.threads.look(process, if is_stopped { Duration::ZERO } else { tick });
            if is_stopped && self.has_crashed(process) && self.run.takes_crash_stacks() {
                self.take_crash_stack(process);
            }
        }
    }

    /// Then lets the process die.
    fn take_crash_stack(&mut self, process: u32) {
        let area = self.board.process(process);
        let Some(pid) = area.pid().filter(|&pid| children::descends_from_this_process(pid)) else { return };
        self.crash_stack.get_or_insert_with(|| stacks::of_crash(self.board, &self.case.program, area));
        children::continue_stopped(pid);
    }

    /// The threads of one process, and of the others that are still there.
    pub fn snapshot(&self, first: u32) -> Vec<Sighting> {
        let processes = [first].into_iter().chain(self.family.living().filter(|&process| process != first));
        processes.flat_map(|process| self.threads.snapshot(self.case, process)).collect()
    }

    fn overdue(&self, elapsed: Duration) -> Option<(u32, Ending)> {
        // Threads stand still while a crash dumps core.
        let stalled =
            self.family.living().filter(|&process| !self.has_crashed(process)).find_map(|process| {
                let (slot, limit) = self.threads.stalled(process)?;
                Some((process, Ending::Stalled { slot, limit }))
            });
        let timed_out = self.case.timeout.filter(|&limit| elapsed >= limit).or_else(|| {
            let is_hung = self.run.policy.is_hung?;
            let threads = self.family.living().flat_map(|process| self.threads.snapshot(self.case, process));
            let threads = Vec::from_iter(threads.map(|thread| thread.state));
            is_hung(self.position, elapsed, &threads).then_some(elapsed)
        });
        stalled.or(timed_out.map(|limit| (self.likeliest_holdup(), Ending::TimedOut(limit))))
    }

    /// A process that is stuck in the runtime or in its exit, or else one that is not just waiting for others.
    fn likeliest_holdup(&self) -> u32 {
        let innocence = |&process: &u32| {
            let threads = self.threads.snapshot(self.case, process);
            let is_stuck = threads.iter().any(|thread| thread.is_in_call_for(STUCK_SECONDS));
            (!self.has_crashed(process), !is_stuck, threads.iter().all(Sighting::awaits_others))
        };
        self.family.living().min_by_key(innocence).unwrap_or_default()
    }

    fn has_crashed(&self, process: u32) -> bool {
        self.board.process(process).crash().is_some()
    }
}
