//! The signals that a process catches, and those that its steps send.

use std::collections::HashMap;
use std::io;
use std::sync::Mutex;

use super::children;
use super::lock::lock;
use super::thread::{Outcome, Thread};
use crate::board::{Aborted, Board, Failure, FailureKind, ProcessArea, Slots, ThreadState};
use crate::expr::{Expr, Fault};
use crate::os::Signal;
use crate::os::signals::{self, Timer};
use crate::program::{Recipient, SignalHandler, Threads};

/// By signal, and by the slot of the thread that it goes to.
#[derive(Default)]
pub struct Timers(Mutex<HashMap<(i32, Option<u32>), Timer>>);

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

impl Timers {
    pub fn set(&self, thread: &Thread, signal: Signal, period: &Expr, threads: Option<&Threads>) -> Outcome {
        let period = u64::try_from(thread.evaluate_signed(period)?)
            .map_err(|_| thread.fail("a timer's period cannot be negative".to_owned()))?;
        let slots = slots_of(thread, threads)?;
        let timers = || lock(&self.0);
        if period == 0 {
            timers().retain(|(number, slot), _| {
                *number != signal.0 || threads.is_some() && !slots.contains(slot)
            });
            return Ok(());
        }
        for_each_running(thread, thread.area(), &slots, signal, |slot, id| {
            timers().insert((signal.0, slot), Timer::start(signal, id, period)?);
            Ok(())
        })
    }
}

pub fn send(thread: &Thread, signal: Signal, recipient: Recipient, threads: Option<&Threads>) -> Outcome {
    let own = *thread.area();
    let processes = match (recipient, own.origin()) {
        (Recipient::Itself, _) => vec![own],
        (Recipient::Parent, Some(origin)) => vec![thread.board().process(origin.parent)],
        (Recipient::Parent, None) => {
            return Err(thread.fail("the main process has no parent in the case".to_owned()));
        }
        (Recipient::Child(child), _) => children::started_as(thread, child)?,
    };
    let slots = slots_of(thread, threads)?;
    let living = processes.iter().filter(|area| area.termination().is_none());
    for (area, pid) in living.filter_map(|area| Some((area, area.pid()?))) {
        for_each_running(thread, area, &slots, signal, |_, id| signals::send(signal, pid, id))?;
    }
    Ok(())
}

/// `None` stands for the process as a whole.
fn slots_of(thread: &Thread, threads: Option<&Threads>) -> Outcome<Vec<Option<u32>>> {
    let count = |group: u32| thread.program().groups[group as usize].count;
    let member = |group, index| Some(thread.board().slots().member(group, index));
    Ok(match threads {
        None => vec![None],
        Some(Threads::Main) => vec![Some(Slots::MAIN)],
        Some(&Threads::Group(group)) => (0..count(group)).map(|index| member(group, index)).collect(),
        Some(Threads::Member { group, index }) => match (thread.evaluate_signed(index)?, count(*group)) {
            (index, length) if (0..length.into()).contains(&index) => vec![member(*group, index as u32)],
            (index, length) => return Err(thread.fault(Fault::Index { index, length })),
        },
    })
}

/// Calls `act` with each slot and its thread's id. It fails if every one of those threads is missing.
fn for_each_running(
    thread: &Thread,
    area: &ProcessArea,
    slots: &[Option<u32>],
    signal: Signal,
    act: impl Fn(Option<u32>, Option<u32>) -> io::Result<()>,
) -> Outcome {
    let mut has_reached_one = false;
    for &slot in slots {
        let target = slot.map(|slot| &area.threads[slot as usize]);
        let is_missing = || target.is_some_and(|target| target.state() != ThreadState::Running);
        if is_missing() {
            continue;
        }
        match act(slot, target.map(|target| target.os_id())) {
            Ok(()) => has_reached_one = true,
            Err(_) if is_missing() => {}
            Err(error) => return Err(cannot_send(thread, signal, &error)),
        }
    }
    has_reached_one
        .then_some(())
        .ok_or_else(|| thread.fail(format!("no such thread is running to take {signal}")))
}

fn cannot_send(thread: &Thread, signal: Signal, error: &io::Error) -> Aborted {
    thread.refused_by_system(error, format!("cannot send {signal}: {error}"))
}
