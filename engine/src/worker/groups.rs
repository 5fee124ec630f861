//! Starting and joining thread groups.

use std::sync::Mutex;

use super::barriers;
use super::case::Case;
use super::census::Census;
use super::frame::Frame;
use super::lock::lock;
use super::thread::{Outcome, Thread};
use crate::board::{FailureKind, Role, ThreadSlot};
use crate::os;
use crate::program::Action;

/// Runs the steps of the group with this number, on one of its new threads.
pub trait RunMember: Fn(Thread, u32) -> Outcome + Copy + Send + 'static {}

impl<F: Fn(Thread, u32) -> Outcome + Copy + Send + 'static> RunMember for F {}

pub struct Groups {
    case: &'static Case,
    main_frame: &'static Frame,
    census: &'static Census,
    /// By group.
    threads: Vec<GroupThreads>,
}

/// The OS threads of one group.
struct GroupThreads {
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

/// None for the main thread, callbacks and exit handlers.
fn group_of(thread: &Thread) -> Option<u32> {
    match thread.role() {
        Role::Member { group, .. } => Some(group),
        Role::Main | Role::Callback | Role::ExitHandler => None,
    }
}

impl Groups {
    pub fn new(
        case: &'static Case,
        main_frame: &'static Frame,
        census: &'static Census,
        may_restart: impl Fn(usize) -> bool,
    ) -> Self {
        let threads = (0..case.program.groups.len()).map(|group| GroupThreads {
            stage: Mutex::new(Stage::NeverStarted),
            may_restart: may_restart(group),
            departures: Mutex::default(),
        });
        Self { case, main_frame, census, threads: threads.collect() }
    }

    pub fn start(&'static self, thread: &Thread, groups: &[u32], run: impl RunMember) -> Outcome {
        thread.slot().duties.shielded(|| {
            self.census.expect_members(thread, groups);
            groups.iter().try_for_each(|&group| self.spawn(thread, group, run))
        })?;
        let states = self.case.area.groups;
        groups.iter().try_for_each(|&group| states[group as usize].unready.wait_until(|unready| unready == 0))
    }

    fn spawn(&'static self, thread: &Thread, group: u32, run: impl RunMember) -> Outcome {
        let program = self.case.program;
        let (declared, state) = (&program.groups[group as usize], &self.case.area.groups[group as usize]);
        let mut stage = lock(&self.threads[group as usize].stage);
        if let Stage::Started(_) = *stage {
            let name = &declared.name;
            return Err(thread.fail(format!("group `{name}` is already started, and has not been joined")));
        }
        state.unready.update(|_| declared.count);
        state.running.update(|_| declared.count);
        let threads = (0..declared.count).map(|index| {
            thread.unless_aborted()?;
            let name = Role::Member { group, index }.name(program);
            os::Thread::spawn(&name, move || self.run_member(group, index, run)).map_err(|error| {
                let limits = os::THREAD_LIMITS;
                thread
                    .stop(FailureKind::Error, format!("cannot create thread {name}: {error}; check {limits}"))
            })
        });
        *stage = Stage::Started(threads.collect::<Outcome<_>>()?);
        Ok(())
    }

    fn run_member(&self, group: u32, index: u32, run: impl RunMember) {
        let case = self.case;
        let slot_number = case.board.slots().member(group, index);
        let slot = &case.area.threads[slot_number as usize];
        slot.claim(os::thread_id());
        let frame = Frame::zeroed(case.program.groups[group as usize].body.frame_size);
        let thread = Thread::new(case, slot_number, slot, index, [&frame, self.main_frame]);
        if self.census.enrol(&thread).and_then(|()| run(thread, group)).is_ok() {
            self.announce_ready(&thread);
        }
        slot.duties.shield_for_good();
        self.end_member(group, slot);
    }

    pub fn announce_ready(&self, thread: &Thread) {
        if let Some(group) = group_of(thread) {
            thread.slot().duties.shielded(|| self.count_ready(group, thread.slot()));
        }
    }

    pub fn join(&self, thread: &Thread, group: u32, required: bool) -> Outcome {
        if group_of(thread) == Some(group) {
            let name = &self.case.program.groups[group as usize].name;
            return Err(thread.fail(format!("a thread of `{name}` cannot join its own group")));
        }
        // An abort cannot end an OS join, so that comes only once every thread has finished its steps.
        let running = &self.case.area.groups[group as usize].running;
        loop {
            running.wait_until(|running| running == 0)?;
            let joined = thread.slot().duties.shielded(|| {
                let mut stage = lock(&self.threads[group as usize].stage);
                (running.value() == 0).then(|| self.reap(thread, group, required, &mut stage))
            });
            if let Some(outcome) = joined {
                return outcome;
            }
        }
    }

    fn reap(&self, thread: &Thread, group: u32, required: bool, stage: &mut Stage) -> Outcome {
        match stage {
            Stage::NeverStarted if required => {
                let name = &self.case.program.groups[group as usize].name;
                return Err(thread.fail(format!("group `{name}` was never started")));
            }
            Stage::NeverStarted | Stage::Joined => {}
            Stage::Started(handles) => {
                handles.drain(..).for_each(os::Thread::join);
                *stage = Stage::Joined;
                for barrier in lock(&self.threads[group as usize].departures).drain(..) {
                    barriers::state(self.case, barrier).rejoin();
                }
            }
        }
        Ok(())
    }

    pub fn leave_barrier(&self, thread: &Thread, barrier: u32) {
        let duties = &thread.slot().duties;
        duties.shielded(|| {
            self.depart(group_of(thread), barrier);
            duties.note_departure();
        });
    }

    /// Does what the thread still owed the others. Its resources stay as they are.
    pub fn end_killed_member(&self, group: u32, slot: &ThreadSlot) {
        self.count_ready(group, slot);
        if let Some((barrier, generation)) = slot.duties.last_arrival() {
            barriers::state(self.case, barrier).withdraw(generation);
        }
        let steps = &self.case.program.groups[group as usize].body.steps;
        let barriers = steps.iter().filter_map(|step| match step.action {
            Action::Leave(barrier) => Some(barrier),
            _ => None,
        });
        barriers.skip(slot.duties.barriers_left()).for_each(|barrier| self.depart(Some(group), barrier));
        self.end_member(group, slot);
    }

    fn count_ready(&self, group: u32, slot: &ThreadSlot) {
        if slot.duties.become_ready() {
            self.case.clock.first_ready.set_once(os::now());
            self.case.area.groups[group as usize].unready.count_down();
        }
    }

    fn end_member(&self, group: u32, slot: &ThreadSlot) {
        slot.end();
        self.case.area.groups[group as usize].running.count_down();
    }

    fn depart(&self, group: Option<u32>, barrier: u32) {
        barriers::state(self.case, barrier).leave(&self.case.program.barriers[barrier as usize]);
        if let Some(threads) = group.map(|group| &self.threads[group as usize])
            && threads.may_restart
        {
            lock(&threads.departures).push(barrier);
        }
    }
}
