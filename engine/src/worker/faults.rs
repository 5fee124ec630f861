//! Suspending, resuming and killing threads.

use std::collections::hash_map::Entry;
use std::ops::Range;
use std::time::Duration;

use super::census::{Census, PAUSE, Register, inspected};
use super::groups::Groups;
use super::suspension::Suspension;
use super::thread::{Outcome, Thread};
use crate::board::{Aborted, FailureKind, Role, ThreadSlot};
use crate::expr::{Environment, format_duration};
use crate::os::{self, NotStopped, ThreadHandle};
use crate::outcome::Stopped;
use crate::program::{Intervention, Targets, ThreadFault, ThreadSource};

/// How long a thread has to acknowledge.
const PATIENCE: Duration = Duration::from_secs(2);

/// One thread that a step acts on.
#[derive(Clone, Copy)]
struct Target {
    source: ThreadSource,
    index: u32,
    is_alone: bool,
    handle: ThreadHandle,
}

/// What a step needs to act on other threads.
pub struct Intervener<'a> {
    thread: &'a Thread<'a>,
    census: &'a Census,
    groups: &'a Groups,
}

impl<'a> Intervener<'a> {
    pub fn new(thread: &'a Thread<'a>, census: &'a Census, groups: &'a Groups) -> Self {
        Self { thread, census, groups }
    }

    #[inline(never)]
    pub fn intervene(&self, fault: &ThreadFault) -> Outcome {
        self.census.wait_for_members(self.thread)?;
        let case = self.thread.case();
        let mut register = self.census.register();
        self.thread.unless_aborted()?;
        let targets = self.targets(fault, &register)?;
        targets.iter().try_for_each(|target| self.admit(fault.intervention, target, &register))?;

        // All stop before any dies, or one could find its barrier deserted by another.
        register.suspended.reserve(targets.len());
        for target in &targets {
            if let Entry::Vacant(running) = register.suspended.entry(target.handle) {
                running.insert(self.suspend(fault.intervention, target)?);
            }
        }
        // Before a kill, which may be all that the process is waiting for to exit.
        fault.planned.inspect(|&planned| case.board.planned_faults()[planned as usize].fire());
        for target in &targets {
            let mut take = || register.suspended.remove(&target.handle).expect("each is suspended by now");
            match fault.intervention {
                Intervention::Suspend => {}
                Intervention::Resume => take().resume(&case.area),
                Intervention::Kill => self.kill(target, take())?,
            }
        }
        Ok(())
    }

    fn targets(&self, fault: &ThreadFault, register: &Register) -> Outcome<Vec<Target>> {
        let (case, source) = (self.thread.case(), fault.targets.source);
        let count = match source {
            ThreadSource::Group(group) => case.program.groups[group as usize].count,
            ThreadSource::Set(set) => self.thread.load(set.count) as u32,
        };
        let target = |index: u32| {
            let (handle, otherwise) = match source {
                ThreadSource::Group(group) => {
                    (self.census.member(case.board.slots().member(group, index)), "has not been started")
                }
                ThreadSource::Set(set) => {
                    let threads = register.sets.get(&self.thread.load(set.key));
                    (threads.and_then(|threads| threads.get(index as usize).copied()), "has ended")
                }
            };
            let is_alone = count == 1;
            handle.map(|handle| Target { source, index, is_alone, handle }).ok_or_else(|| {
                self.refuse(fault.intervention, &self.thread_name(source, index, is_alone), otherwise)
            })
        };
        self.indices(fault, count)?.map(target).collect()
    }

    fn indices(&self, fault: &ThreadFault, count: u32) -> Outcome<Range<u32>> {
        let Targets { source, index } = &fault.targets;
        let (name, verb) = (self.source_name(*source), fault.intervention.name());
        match index.as_ref().map(|index| self.thread.evaluate_signed(index)).transpose()? {
            _ if count == 0 => {
                Err(self.thread.fail(format!("`{name}` has no threads, so there is nothing to {verb}")))
            }
            None => Ok(0..count),
            Some(index) if (0..count.into()).contains(&index) => Ok(index as u32..index as u32 + 1),
            Some(index) => {
                Err(self.thread.fail(format!("`{name}` has no thread {index}: its last is {}", count - 1)))
            }
        }
    }

    /// Fails the step before it has touched any thread.
    fn admit(&self, intervention: Intervention, target: &Target, register: &Register) -> Outcome {
        let reason = match (intervention, register.suspended.contains_key(&target.handle)) {
            _ if inspected(self.thread, target.handle.has_ended())? => "has ended",
            _ if target.handle.id() == os::thread_id() => "is the one that runs this step",
            (Intervention::Suspend, true) => "is suspended already",
            (Intervention::Resume, false) => "is not suspended",
            _ => return Ok(()),
        };
        Err(self.refuse(intervention, &self.name_of_target(target), reason))
    }

    fn suspend(&self, intervention: Intervention, target: &Target) -> Outcome<Suspension> {
        let case = self.thread.case();
        let not_stopped = |reason| self.not_stopped(intervention, target, reason);
        let (thread, slot) = loop {
            let thread = target.handle.suspend(PATIENCE).map_err(not_stopped)?;
            let slot = case.area.slot_of(target.handle.id());
            match (slot, target.source) {
                (Some(slot), _) if self.slot(slot).duties.is_shielded() => drop(thread),
                (None, ThreadSource::Group(_)) => return Err(not_stopped(NotStopped::Ended)),
                _ => break (thread, slot),
            }
            self.thread.unless_aborted()?;
            std::thread::sleep(PAUSE);
        };
        let record = match target.source {
            ThreadSource::Group(_) => None,
            ThreadSource::Set(_) => {
                case.area.stopped_threads.iter().find(|record| record.mark.get().is_none())
            }
        };
        let suspension = Suspension { thread, slot, record };
        self.show(target, &suspension, Stopped::Suspended);
        Ok(suspension)
    }

    fn kill(&self, target: &Target, suspension: Suspension) -> Outcome {
        let case = self.thread.case();
        self.show(target, &suspension, Stopped::Killed);
        let Suspension { thread, slot, .. } = suspension;
        thread.kill(PATIENCE).map_err(|reason| self.not_stopped(Intervention::Kill, target, reason))?;
        match slot.map(|slot| (self.slot(slot), case.board.role(slot))) {
            Some((slot, Role::Member { group, .. })) => self.groups.end_killed_member(group, slot),
            Some((slot, _)) => slot.end(),
            None => {}
        }
        Ok(())
    }

    fn show(&self, target: &Target, suspension: &Suspension, stopped: Stopped) {
        suspension.slot.inspect(|&slot| self.slot(slot).mark.set(Some(stopped)));
        if let (Some(record), ThreadSource::Set(set)) = (suspension.record, target.source) {
            record.record(set.name, (!target.is_alone).then_some(target.index), stopped);
        }
    }

    fn not_stopped(&self, intervention: Intervention, target: &Target, reason: NotStopped) -> Aborted {
        let (name, verb) = (self.name_of_target(target), intervention.name());
        let message = match reason {
            NotStopped::Ended => return self.refuse(intervention, &name, "has ended"),
            NotStopped::Failed(error) => format!("cannot {verb} thread {name}: {error}"),
            NotStopped::Unacknowledged => format!(
                "thread {name} (OS thread {}) did not acknowledge `{verb}` within {}: perhaps {}",
                target.handle.id(),
                format_duration(PATIENCE.as_nanos() as i64),
                os::WHY_THREADS_DO_NOT_STOP
            ),
        };
        self.thread.stop(FailureKind::Error, message)
    }

    fn refuse(&self, intervention: Intervention, name: &str, reason: &str) -> Aborted {
        self.thread.fail(format!("cannot {} thread {name}: it {reason}", intervention.name()))
    }

    fn slot(&self, slot: u32) -> &'static ThreadSlot {
        &self.thread.area().threads[slot as usize]
    }

    fn source_name(&self, source: ThreadSource) -> &'static str {
        match source {
            ThreadSource::Group(group) => &self.thread.program().groups[group as usize].name,
            ThreadSource::Set(set) => &self.thread.program().texts[set.name as usize],
        }
    }

    fn thread_name(&self, source: ThreadSource, index: u32, is_alone: bool) -> String {
        let name = self.source_name(source);
        if is_alone { name.to_owned() } else { format!("{name}[{index}]") }
    }

    fn name_of_target(&self, target: &Target) -> String {
        self.thread_name(target.source, target.index, target.is_alone)
    }
}
