//! Starting and joining thread groups.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Process;
use super::thread::{Frame, Outcome, Thread};
use super::translate::Instructions;
use crate::board::{FailureKind, Role, ThreadSlot};
use crate::os;
use crate::program::Action;

/// The OS threads of one group.
pub struct GroupThreads {
    steps: Instructions,
    stage: Mutex<Stage>,
    /// Whether its threads count as members of their barriers again once they have been joined.
    may_restart: bool,
    /// A barrier for each time that one of its threads left one.
    departures: Mutex<Vec<u32>>,
}

enum Stage {
    NeverStarted,
    Started(Vec<os::Thread>),
    Joined,
}

impl GroupThreads {
    pub fn new(steps: Instructions, may_restart: bool) -> Self {
        Self { steps, stage: Mutex::new(Stage::NeverStarted), may_restart, departures: Mutex::default() }
    }

    fn note_departure(&self, barrier: u32) {
        if self.may_restart {
            lock(&self.departures).push(barrier);
        }
    }
}

/// A panic has aborted the case already.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Thread<'_> {
    /// None for the main thread, callbacks and exit handlers.
    pub fn group(&self) -> Option<u32> {
        match self.process.board.role(self.slot_number) {
            Role::Member { group, .. } => Some(group),
            Role::Main | Role::Callback | Role::ExitHandler => None,
        }
    }

    pub fn start(&self, groups: &[u32]) -> Outcome {
        self.slot.duties.shielded(|| {
            self.expect_members(groups);
            groups.iter().try_for_each(|&group| self.spawn(group))
        })?;
        let states = self.process.area.groups;
        groups.iter().try_for_each(|&group| states[group as usize].unready.wait_until(|unready| unready == 0))
    }

    fn spawn(&self, group: u32) -> Outcome {
        let process = self.process;
        let (declared, state) =
            (&process.program.groups[group as usize], &process.area.groups[group as usize]);
        let mut stage = lock(&process.groups[group as usize].stage);
        if let Stage::Started(_) = *stage {
            return Err(
                self.fail(format!("group `{}` is already started, and has not been joined", declared.name))
            );
        }
        state.unready.update(|_| declared.count);
        state.running.update(|_| declared.count);
        let threads = (0..declared.count).map(|index| {
            self.unless_aborted()?;
            let name = Role::Member { group, index }.name(process.program);
            os::Thread::spawn(&name, move || run_member(process, group, index)).map_err(|error| {
                let limits = os::THREAD_LIMITS;
                self.stop(FailureKind::Error, format!("cannot create thread {name}: {error}; check {limits}"))
            })
        });
        *stage = Stage::Started(threads.collect::<Outcome<_>>()?);
        Ok(())
    }

    pub fn announce_ready(&self) {
        if let Some(group) = self.group() {
            self.slot.duties.shielded(|| self.process.count_ready(group, self.slot));
        }
    }

    pub fn join(&self, group: u32, required: bool) -> Outcome {
        let process = self.process;
        let (name, threads) = (&process.program.groups[group as usize].name, &process.groups[group as usize]);
        if self.group() == Some(group) {
            return Err(self.fail(format!("a thread of `{name}` cannot join its own group")));
        }
        // An abort cannot end an OS join, so that comes only once every thread has finished its steps.
        let running = &process.area.groups[group as usize].running;
        loop {
            running.wait_until(|running| running == 0)?;
            let joined = self.slot.duties.shielded(|| {
                let mut stage = lock(&threads.stage);
                (running.value() == 0).then(|| self.reap(group, required, &mut stage))
            });
            if let Some(outcome) = joined {
                return outcome;
            }
        }
    }

    fn reap(&self, group: u32, required: bool, stage: &mut Stage) -> Outcome {
        let process = self.process;
        let (name, threads) = (&process.program.groups[group as usize].name, &process.groups[group as usize]);
        match stage {
            Stage::NeverStarted if required => {
                return Err(self.fail(format!("group `{name}` was never started")));
            }
            Stage::NeverStarted | Stage::Joined => {}
            Stage::Started(handles) => {
                handles.drain(..).for_each(os::Thread::join);
                *stage = Stage::Joined;
                for barrier in lock(&threads.departures).drain(..) {
                    process.barrier(barrier).rejoin();
                }
            }
        }
        Ok(())
    }
}

fn run_member(process: &'static Process, group: u32, index: u32) {
    let body = &process.program.groups[group as usize].body;
    let slot_number = process.board.slots().member(group, index);
    let slot = &process.area.threads[slot_number as usize];
    slot.claim(os::thread_id());
    let frame = Frame::zeroed(body.frame_size);
    let thread = Thread::new(process, slot_number, slot, index, [frame.words(), process.main_frame.words()]);
    if thread.enrol().and_then(|()| thread.run_to_end(process.groups[group as usize].steps)).is_ok() {
        thread.announce_ready();
    }
    slot.duties.shield_for_good();
    if thread.staging.has_lent_frame.get() {
        std::mem::forget(frame);
    }
    process.end_member(group, slot);
}

impl Process {
    fn count_ready(&self, group: u32, slot: &ThreadSlot) {
        if slot.duties.become_ready() {
            self.clock.first_ready.set_once(os::now());
            self.area.groups[group as usize].unready.count_down();
        }
    }

    fn end_member(&self, group: u32, slot: &ThreadSlot) {
        slot.end();
        self.area.groups[group as usize].running.count_down();
    }

    /// Does what the thread still owed the others. Its resources stay as they are.
    pub(super) fn end_killed_member(&self, group: u32, slot: &ThreadSlot) {
        self.count_ready(group, slot);
        if let Some((barrier, generation)) = slot.duties.last_arrival() {
            self.barrier(barrier).withdraw(generation);
        }
        let barriers = self.groups[group as usize].steps.iter().filter_map(|step| match step.action {
            Action::Leave(barrier) => Some(*barrier),
            _ => None,
        });
        barriers.skip(slot.duties.barriers_left()).for_each(|barrier| self.leave(Some(group), barrier));
        self.end_member(group, slot);
    }

    pub(super) fn leave(&self, group: Option<u32>, barrier: u32) {
        self.barrier(barrier).leave(&self.program.barriers[barrier as usize]);
        if let Some(group) = group {
            self.groups[group as usize].note_departure(barrier);
        }
    }
}
