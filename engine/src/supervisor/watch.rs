//! Watches one worker until it ends, or until it must be ended.

use std::io;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::interrupt;
use super::metrics::Meter;
use super::process::Worker;
use super::threads::Tracker;
use crate::board::Board;
use crate::os::children::{self, Termination};
use crate::outcome::Phase;
use crate::program::Case;

const TICK: Duration = Duration::from_millis(10);
/// A longer gap between two looks means that the runner was stopped, and the excess counts against nobody.
const LONGEST_TICK: Duration = Duration::from_millis(100);
/// How long a worker has to exit once its verdict is fixed.
const GRACE: Duration = Duration::from_secs(2);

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
    /// The wrapper ended, with the worker still in its exit handlers.
    Abandoned,
}

impl Ending {
    /// A wrapper need not pass on how the worker ended, but the board knows.
    pub fn behind_wrapper(self, board: &Board) -> Self {
        let (Self::Terminated(_), worker) = (self, board.process(0)) else { return self };
        match (worker.crash(), worker.phase()) {
            (Some(crash), _) => Self::Terminated(Termination::Signal(crash.signal)),
            (None, Some(Phase::Exit)) if !board.has_exited().load(Relaxed) => Self::Abandoned,
            _ => self,
        }
    }
}

pub struct Watch<'a> {
    case: &'a Case,
    board: &'a Board,
    pub threads: Tracker<'a>,
    pub meter: Meter<'a>,
}

impl<'a> Watch<'a> {
    pub fn new(case: &'a Case, board: &'a Board) -> Self {
        let program = &case.program;
        Self { case, board, threads: Tracker::new(program, board), meter: Meter::new(program, board) }
    }

    pub fn until_the_end(
        &mut self,
        worker: &Worker,
        show_pid: impl Fn(u32),
        show_rates: impl Fn(Vec<(String, f64)>),
    ) -> io::Result<Ending> {
        let mut last_look = Instant::now();
        let mut elapsed = Duration::ZERO;
        let mut failed_at = None;
        let mut pid = None;
        loop {
            let termination = worker.wait(self.meter.warmup_left().map_or(TICK, |left| left.min(TICK)))?;
            let tick = std::mem::replace(&mut last_look, Instant::now()).elapsed().min(LONGEST_TICK);
            elapsed += tick;
            // Under a wrapper, the process that was started is not the worker.
            pid = pid.or_else(|| self.board.process(0).pid().inspect(|&pid| show_pid(pid)));
            self.threads.look(if children::is_stopped(pid.unwrap_or(worker.pid)) {
                Duration::ZERO
            } else {
                tick
            });
            if let Some(termination) = termination {
                return Ok(Ending::Terminated(termination));
            }
            if let Some(rates) = self.meter.look() {
                show_rates(rates);
            }
            if interrupt::received().is_some() {
                return Ok(Ending::Interrupted);
            }
            if self.board.abort_word().is_aborted() {
                if elapsed >= *failed_at.get_or_insert(elapsed) + GRACE {
                    return Ok(Ending::OutOfGrace);
                }
            } else if let Some(ending) = self.overdue(elapsed) {
                return Ok(ending);
            }
        }
    }

    fn overdue(&self, elapsed: Duration) -> Option<Ending> {
        // Threads stand still while a crash dumps core.
        let stalled = self.threads.stalled().filter(|_| self.board.process(0).crash().is_none());
        let timed_out = self.case.timeout.filter(|&limit| elapsed >= limit).map(Ending::TimedOut);
        stalled.map(|(slot, limit)| Ending::Stalled { slot, limit }).or(timed_out)
    }
}
