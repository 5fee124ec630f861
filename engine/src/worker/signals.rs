//! The signals that a process catches, and those that its steps send.

use std::collections::HashMap;
use std::io;
use std::sync::{Mutex, PoisonError};

use super::thread::{Outcome, Thread};
use crate::board::{Aborted, Board, Failure, FailureKind, ProcessArea, Slots, ThreadState};
use crate::expr::{Expr, Fault};
use crate::os::Signal;
use crate::os::signals::{self, Timer};
use crate::program::{Recipient, SignalHandler, Threads};

/// By signal, and by the slot of the thread that it goes to.
pub type Timers = Mutex<HashMap<(i32, Option<u32>), Timer>>;

/// A signal that this system lacks skips the case, at its declaration.
pub fn install_handlers(handlers: &'static [SignalHandler], board: &'static Board) -> io::Result<()> {
    let area = board.own();
    for handler in handlers {
        if let Err(reason) = signals::check_exists(handler.signal) {
            let skip = area.failure_of(Slots::MAIN, FailureKind::Skip, reason.to_string());
            board.fail(Failure { site: Some(handler.site), ..skip });
        }
    }
    signals::catch(handlers.iter().map(|handler| (handler.signal, handler.restart)), move |signal| {
        for handler in handlers.iter().filter(|handler| handler.signal == signal) {
            // First, so that whoever the latch wakes sees the count.
            handler.counter.inspect(|&counter| _ = area.counters[counter as usize].add(1));
            handler.latch.inspect(|&latch| area.latches[latch as usize].raise());
        }
    })
}

impl Thread<'_> {
    pub fn signal(&self, signal: Signal, recipient: Recipient, threads: Option<&Threads>) -> Outcome {
        let own = self.process.area;
        let processes = match (recipient, own.origin()) {
            (Recipient::Itself, _) => vec![own],
            (Recipient::Parent, Some(origin)) => vec![self.process.board.process(origin.parent)],
            (Recipient::Parent, None) => {
                return Err(self.fail("the main process has no parent in the case".to_owned()));
            }
            (Recipient::Child(child), _) => self.children(child)?,
        };
        let slots = self.slots_of(threads)?;
        let living = processes.iter().filter(|area| area.termination().is_none());
        for (area, pid) in living.filter_map(|area| Some((area, area.pid()?))) {
            self.for_each_running(area, &slots, signal, |_, thread| signals::send(signal, pid, thread))?;
        }
        Ok(())
    }

    pub fn set_timer(&self, signal: Signal, period: &Expr, threads: Option<&Threads>) -> Outcome {
        let period = u64::try_from(self.evaluate_signed(period)?)
            .map_err(|_| self.fail("a timer's period cannot be negative".to_owned()))?;
        let slots = self.slots_of(threads)?;
        let timers = || self.process.timers.lock().unwrap_or_else(PoisonError::into_inner);
        if period == 0 {
            timers().retain(|(number, slot), _| {
                *number != signal.0 || threads.is_some() && !slots.contains(slot)
            });
            return Ok(());
        }
        self.for_each_running(&self.process.area, &slots, signal, |slot, thread| {
            timers().insert((signal.0, slot), Timer::start(signal, thread, period)?);
            Ok(())
        })
    }

    /// `None` stands for the process as a whole.
    fn slots_of(&self, threads: Option<&Threads>) -> Outcome<Vec<Option<u32>>> {
        let count = |group: u32| self.process.program.groups[group as usize].count;
        let member = |group, index| Some(self.process.board.slots().member(group, index));
        Ok(match threads {
            None => vec![None],
            Some(Threads::Main) => vec![Some(Slots::MAIN)],
            Some(&Threads::Group(group)) => (0..count(group)).map(|index| member(group, index)).collect(),
            Some(Threads::Member { group, index }) => match (self.evaluate_signed(index)?, count(*group)) {
                (index, length) if (0..length.into()).contains(&index) => vec![member(*group, index as u32)],
                (index, length) => return Err(self.fault(Fault::Index { index, length })),
            },
        })
    }

    /// Calls `act` with each slot and its thread's id. It fails if every one of those threads is missing.
    fn for_each_running(
        &self,
        area: &ProcessArea,
        slots: &[Option<u32>],
        signal: Signal,
        act: impl Fn(Option<u32>, Option<u32>) -> io::Result<()>,
    ) -> Outcome {
        let mut has_reached_one = false;
        for &slot in slots {
            let thread = slot.map(|slot| &area.threads[slot as usize]);
            let is_missing = || thread.is_some_and(|thread| thread.state() != ThreadState::Running);
            if is_missing() {
                continue;
            }
            match act(slot, thread.map(|thread| thread.os_id())) {
                Ok(()) => has_reached_one = true,
                Err(_) if is_missing() => {}
                Err(error) => return Err(self.cannot_send(signal, &error)),
            }
        }
        has_reached_one
            .then_some(())
            .ok_or_else(|| self.fail(format!("no such thread is running to take {signal}")))
    }

    fn cannot_send(&self, signal: Signal, error: &io::Error) -> Aborted {
        self.refused_by_system(error, format!("cannot send {signal}: {error}"))
    }
}
