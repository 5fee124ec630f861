//! How long each thread has been at its step. The worker reads no clock for this.

use std::time::Duration;

use crate::board::{self, Board, Position, Role};
use crate::outcome::{Phase, Stopped, ThreadState};
use crate::program::{Case, Program};

pub struct Tracker<'a> {
    program: &'a Program,
    board: &'a Board,
    /// By slot.
    visits: Vec<Visit>,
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
    pub slot: u32,
    pub role: Role,
    pub site: Option<u32>,
    pub state: ThreadState,
}

impl<'a> Tracker<'a> {
    pub fn new(program: &'a Program, board: &'a Board) -> Self {
        Self { program, board, visits: vec![Visit::default(); board.process(0).threads.len()] }
    }

    /// `tick` is how long the process has run since the last look.
    pub fn look(&mut self, tick: Duration) {
        for (visit, slot) in self.visits.iter_mut().zip(self.board.process(0).threads) {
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

    /// The first thread that has been inside one runtime call for longer than its `stall`, and that limit.
    pub fn stalled(&self) -> Option<(u32, Duration)> {
        self.running().filter(|(_, visit)| !visit.time.is_zero()).find_map(|(slot, visit)| {
            let site = &self.program.sites[visit.position?.site as usize];
            site.function.filter(|_| !site.is_declaration)?;
            let limit = self.board.role(slot).body(self.program)?.stall?;
            (visit.time > limit).then_some((slot, limit))
        })
    }

    pub fn snapshot(&self, case: &Case) -> Vec<Sighting> {
        let program = self.program;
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
            let is_exiting = role == Role::Main && self.board.process(0).phase() == Some(Phase::Exit);
            let call = site.and_then(|site| site.function?.row().symbol(program.backend));
            let state = ThreadState {
                group,
                index,
                location: site.map(|site| case.sources.location(site.span)),
                op: site.map(|site| program.texts[site.op as usize].clone()),
                call: call.or(is_exiting.then(|| "exit".to_owned())),
                pass: site.and(self.board.process(0).threads[slot as usize].pass()),
                seconds: visit.time.as_secs_f64(),
                stopped: visit.stopped,
                at_fault: false,
            };
            Sighting { slot, role, site: visit.position.map(|position| position.site), state }
        };
        self.running().map(sighting).collect()
    }

    fn running(&self) -> impl Iterator<Item = (u32, &Visit)> {
        (0..).zip(&self.visits).filter(|(_, visit)| visit.is_running)
    }
}
