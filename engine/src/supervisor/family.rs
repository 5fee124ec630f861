//! The processes of one run: which have ended and how, and the signals that are on their way to them.

use crate::board::{Board, ProcessArea};
use crate::os::children::{self, Hold};
use crate::os::{Signal, Termination, signals};
use crate::outcome::Phase;
use crate::program::Case;
use crate::span::Span;

pub struct Family<'a> {
    case: &'a Case,
    board: &'a Board,
    /// By process.
    members: Vec<Member>,
    /// For each declared signal, how often the runner had had it at the last look.
    arrivals: Vec<u32>,
    /// A process that starts later gets this too.
    stop_signal: Option<Signal>,
}

#[derive(Default)]
struct Member {
    termination: Option<Termination>,
    hold: Option<Hold>,
    /// They wait until it has its handlers.
    undelivered: Vec<Signal>,
}

/// How a process should end, and where the file says so.
pub fn expected_exit(case: &Case, area: &ProcessArea) -> (Termination, Option<Span>) {
    match area.child(&case.program) {
        Some(child) => (child.expected_exit(), child.exit.map(|(_, span)| span)),
        None => (case.expect_exit, case.expect_exit_at),
    }
}

impl<'a> Family<'a> {
    /// From here on, the signals that the case declares cannot harm the runner.
    pub fn new(case: &'a Case, board: &'a Board) -> Self {
        let arrivals = case.program.signals.iter().map(|handler| signals::arrivals(handler.signal)).collect();
        Self { case, board, members: vec![Member::default()], arrivals, stop_signal: None }
    }

    /// `first` is the end of the process that the runner started, if that has just come.
    pub fn look(&mut self, first: Option<Termination>) {
        self.members[0].termination = self.members[0].termination.or(first);
        // The count is read again after each, since a process may start another just before it ends.
        let mut process = 1;
        while process < self.board.process_count() as usize {
            if process == self.members.len() {
                self.members.push(Member {
                    undelivered: self.stop_signal.into_iter().collect(),
                    ..Member::default()
                });
            }
            let area = self.board.process(process as u32);
            if self.members[process].hold.is_none() {
                self.members[process].hold = area.pid().and_then(|pid| Hold::take(area.ticket(), pid));
            }
            if self.members[process].termination.is_none() {
                self.members[process].termination = self.termination_of(&area);
            }
            process += 1;
        }
        self.pass_signals_on();
    }

    /// Only a process's parent can wait for it, and that is the runner only for an orphan.
    fn termination_of(&self, area: &ProcessArea) -> Option<Termination> {
        let pid = area.pid()?;
        area.termination().or_else(|| children::termination_of_child(pid)).or_else(|| {
            let is_midway = area.phase() != Some(Phase::Exit)
                && matches!(expected_exit(self.case, area), (Termination::Code(_), _));
            match children::termination_of_zombie(pid)? {
                // This may only mean that the status is hidden, so it is believed only where no status would do.
                Termination::Code(0) => area
                    .crash()
                    .map(|crash| Termination::Signal(crash.signal))
                    .or(is_midway.then_some(Termination::Code(0))),
                termination => Some(termination),
            }
        })
    }

    /// How many processes the last look found.
    pub fn size(&self) -> u32 {
        self.members.len() as u32
    }

    pub fn living(&self) -> impl Iterator<Item = u32> {
        (0..self.size()).filter(|&process| self.members[process as usize].termination.is_none())
    }

    /// The first process's end, once every process has ended.
    pub fn end(&self) -> Option<Termination> {
        // One whose start failed has an area but will never have an id.
        let is_stillborn = |process| {
            process > 0 && self.board.abort_word().is_aborted() && self.board.process(process).pid().is_none()
        };
        self.members[0].termination.filter(|_| self.living().all(is_stillborn))
    }

    /// A process that has ended midway, or otherwise than expected.
    pub fn bad_end(&self) -> Option<(u32, Termination)> {
        (0..).zip(&self.members).find_map(|(process, member)| {
            let (area, termination) = (self.board.process(process), member.termination?);
            let is_good = termination == expected_exit(self.case, &area).0 && area.has_finished(termination);
            (!is_good).then_some((process, termination))
        })
    }

    /// Passes on, once, the signal that stops the run. False if the scenario does not declare it.
    pub fn offer_stop_signal(&mut self, signal: Signal) -> bool {
        let is_declared = self.case.program.signals.iter().any(|handler| handler.signal == signal);
        if is_declared && self.stop_signal.replace(signal).is_none() {
            self.members.iter_mut().for_each(|member| member.undelivered.push(signal));
            self.pass_signals_on();
        }
        is_declared
    }

    fn pass_signals_on(&mut self) {
        for (handler, seen) in self.case.program.signals.iter().zip(&mut self.arrivals) {
            let arrivals = signals::arrivals(handler.signal);
            if std::mem::replace(seen, arrivals) != arrivals {
                self.members.iter_mut().for_each(|member| member.undelivered.push(handler.signal));
            }
        }
        for (area, member) in self.board.processes().zip(&mut self.members) {
            let Some(pid) = area.pid().filter(|_| area.phase().is_some()) else { continue };
            // The id comes from memory that the case's processes may scribble on.
            for signal in member.undelivered.drain(..).filter(|_| children::descends_from_this_process(pid)) {
                // It fails only if the process has gone.
                let _ = signals::send(signal, pid, None);
            }
        }
    }
}
