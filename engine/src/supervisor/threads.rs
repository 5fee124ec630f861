//! How long each thread has been at its step. The worker reads no clock for this.

use std::time::Duration;

use crate::board::{self, Board, Position, Role};
use crate::outcome::{Phase, Stopped, ThreadState};
use crate::program::{Case, Program};

/// A thread that has been in one call for this long is likelier to be stuck than busy.
pub const STUCK_SECONDS: f64 = 0.05;

pub struct Tracker<'a> {
    program: &'a Program,
    board: &'a Board,
    /// By process, then by slot.
    visits: Vec<Vec<Visit>>,
}

#[derive(Clone, Copy, Default)]
struct Visit {
    is_running: bool,
    stopped: Option<Stopped>,
    position: Option<Position>,
    /// From the first look that found it here, so never more than the truth.
    time: Duration,
}

/// A live or killed thread, as it was at the last look.
pub struct Sighting {
    pub process: u32,
    pub slot: u32,
    pub role: Role,
    pub site: Option<u32>,
    pub state: ThreadState,
}

impl Sighting {
    /// Whether it has been inside one runtime call for this long.
    pub fn is_in_call_for(&self, seconds: f64) -> bool {
        self.state.call.is_some() && self.state.seconds >= seconds
    }

    pub fn awaits_others(&self) -> bool {
        matches!(self.state.op.as_deref(), Some("join" | "start" | "barrier" | "fork" | "spawn"))
    }
}

impl<'a> Tracker<'a> {
    pub fn new(program: &'a Program, board: &'a Board) -> Self {
        Self { program, board, visits: Vec::new() }
    }

    /// `tick` is how long the process has run since the last look.
    pub fn look(&mut self, process: u32, tick: Duration) {
        let slots = self.board.process(process).threads;
        self.visits.resize(self.visits.len().max(process as usize + 1), Vec::new());
        let visits = &mut self.visits[process as usize];
        visits.resize(slots.len(), Visit::default());
        for (visit, slot) in visits.iter_mut().zip(slots) {
            let is_running = slot.state() == board::ThreadState::Running;
            // The board is in the memory of a process that may scribble anywhere.
            let position =
                slot.position().filter(|position| (position.site as usize) < self.program.sites.len());
            let has_stayed = visit.is_running && visit.position == position;
            let stopped = slot.mark.get();
            let tick = if stopped.is_some() { Duration::ZERO } else { tick };
            *visit = Visit {
                is_running: is_running || stopped.is_some(),
                stopped,
                position,
                time: if has_stayed { visit.time + tick } else { Duration::ZERO },
            };
        }
    }

    /// The process's first thread that has been inside one runtime call for longer than its `stall`, and that limit.
    pub fn stalled(&self, process: u32) -> Option<(u32, Duration)> {
        self.running(process).filter(|(_, visit)| !visit.time.is_zero()).find_map(|(slot, visit)| {
            let site = &self.program.sites[visit.position?.site as usize];
            let limit = self.board.role(slot).stall(self.program, site)?;
            (visit.time > limit).then_some((slot, limit))
        })
    }

    pub fn snapshot(&self, case: &Case, process: u32) -> Vec<Sighting> {
        let (program, area) = (self.program, self.board.process(process));
        let sighting = |(slot, visit): (u32, &Visit)| {
            let role = self.board.role(slot);
            let (group, index) = match role {
                Role::Member { group, index } => {
                    let group = &program.groups[group as usize];
                    (group.name.clone(), (group.count > 1).then_some(index))
                }
                Role::Main | Role::Callback | Role::ExitHandler => (role.name(program), None),
            };
            let site = visit.position.map(|position| &program.sites[position.site as usize]);
            let is_exiting = role == Role::Main && site.is_none() && area.phase() == Some(Phase::Exit);
            let call = site.and_then(|site| site.callee(program));
            let state = ThreadState {
                process: (self.board.process_count() > 1).then(|| area.name(program)),
                group,
                index,
                location: site.map(|site| case.sources.location(site.span)),
                op: site.map(|site| program.texts[site.op as usize].clone()),
                call: call.or(is_exiting.then(|| "exit".to_owned())),
                pass: site.and(area.threads[slot as usize].pass()),
                seconds: visit.time.as_secs_f64(),
                stopped: visit.stopped,
                at_fault: false,
            };
            Sighting { process, slot, role, site: visit.position.map(|position| position.site), state }
        };
        self.running(process).map(sighting).collect()
    }

    fn running(&self, process: u32) -> impl Iterator<Item = (u32, &Visit)> {
        (0..)
            .zip(self.visits.get(process as usize).into_iter().flatten())
            .filter(|(_, visit)| visit.is_running)
    }
}
