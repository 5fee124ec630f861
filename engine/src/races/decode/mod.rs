//! Turns a recording into a [`Script`]. This file has the engine's own steps, and [`calls`] the runtime's.

mod belongings;
mod calls;
mod cast;
mod conditions;
mod contexts;
mod dispatcher;
mod graphs;
mod launches;
mod made;
mod mappings;
mod objects;
mod registry;
mod touches;
mod unmade;

use std::collections::{BTreeMap, HashMap, HashSet};

use super::script::{
    Actor, Awaited, Condition, Deed, Line, Manner, NullUse, Script, Source, Ticket, WorkKind,
};
use crate::api::{Pointees, Status};
use crate::board::{Moment, Performer, Recorded, Role};
use crate::effects;
use crate::explain::Notation;
use crate::expr::Slot;
use crate::os::Signal;
use crate::program::{Action, Case, ProcessAction, Program, Recipient, Step, Threads};
use calls::{Calls, Sequel};
use cast::Cast;
use made::Made;
use unmade::Unmade;

pub fn script<'a>(case: &'a Case, entries: &'a [Recorded]) -> Script<'a> {
    let program = &case.program;
    let steps = program.bodies().flat_map(|(main, body)| {
        let notation = Notation { program, main, body };
        body.every_step().into_iter().map(move |step| (step.site, (step, notation)))
    });
    let steps: HashMap<_, _> = steps.collect();
    let mut decoder = Decoder {
        program,
        consulted: conditions::consulted(steps.values().copied()),
        cast: Cast::of(entries),
        calls: Calls::default(),
        entered: HashMap::new(),
        unmade: Unmade::of(program),
        lines: Vec::new(),
        null_uses: BTreeMap::new(),
    };
    for (entry, next) in entries.iter().zip(next_moments(entries)) {
        decoder.take(entry, next, steps.get(&entry.site).copied());
    }
    Script {
        case,
        actions: steps.into_iter().map(|(site, (step, _))| (site, &step.action)).collect(),
        objects: decoder.calls.registry.objects.facts,
        actors: decoder.cast.actors,
        lines: decoder.lines,
        null_uses: decoder.null_uses,
    }
}

/// For each entry, what the same thread or callback recorded next.
fn next_moments(entries: &[Recorded]) -> Vec<Option<&Moment>> {
    let mut later = HashMap::new();
    let mut moments: Vec<_> =
        entries.iter().rev().map(|entry| later.insert(entry.by, &entry.moment)).collect();
    moments.reverse();
    moments
}

struct Decoder<'a> {
    program: &'a Program,
    /// See [`conditions::consulted`].
    consulted: HashSet<Slot>,
    cast: Cast,
    calls: Calls,
    /// The call that each actor is in.
    entered: HashMap<Actor, (Made<'a>, Sequel)>,
    unmade: Unmade,
    lines: Vec<Line>,
    null_uses: BTreeMap<u32, NullUse<'a>>,
}

impl<'a> Decoder<'a> {
    fn take(&mut self, entry: &'a Recorded, next: Option<&Moment>, step: Option<(&'a Step, Notation<'a>)>) {
        let (who, site) = (entry.by, entry.site);
        let (actor, callback) = match (who.role, &entry.moment) {
            (Role::Callback, moment) => {
                if let Moment::Begin = moment {
                    self.cast.begin_callback(who);
                }
                let Some((actor, number)) = self.cast.running_callback(who) else { return };
                (actor, Some(number))
            }
            _ => (self.cast.thread(who), None),
        };
        let mut deeds = match (&entry.moment, step) {
            (Moment::Begin, _) => Vec::from_iter(callback.map(Deed::BeginCallback)),
            (Moment::Full, _) | (_, None) => Vec::new(),
            (&Moment::Enter { serial, ref words, ref pointees }, Some((step, notation))) => {
                if let Role::Member { .. } = who.role
                    && let Some((variable, made_at)) = self.unmade.used_by(&step.action, notation)
                {
                    self.null_uses.entry(site).or_insert(NullUse { actor, variable, made_at });
                }
                let deeds = match &step.action {
                    Action::Call(call) if let Some(function) = call.function() => {
                        let mut answers = call.succeeded.iter().chain(&call.status);
                        let is_answer_used =
                            answers.any(|place| self.consulted.contains(&notation.variable_of(place).first));
                        let made = Made {
                            call,
                            notation,
                            site,
                            serial,
                            given: effects::Call { function, words, pointees: Pointees::copied(pointees) },
                            process: who.process,
                            actor,
                            is_answer_used,
                        };
                        self.enter_call(made, next)
                    }
                    action => self.enter(who, action, words),
                };
                [Deed::Enter].into_iter().chain(deeds).collect()
            }
            (
                Moment::Leave { status, words, pointees },
                Some((Step { action: Action::Call(call), .. }, notation)),
            ) => {
                self.unmade.note_return(call, notation);
                // Nothing is known of most functions that a `call` names.
                let entered = self.entered.remove(&actor);
                let outputs = (*status == Status::SUCCESS).then_some(&words[..]);
                let deeds = entered.map(|(made, sequel)| {
                    self.calls.leave(made, outputs, Pointees::copied(pointees), &sequel)
                });
                [Deed::Leave].into_iter().chain(deeds.unwrap_or_default()).collect()
            }
            (Moment::Leave { .. }, Some((step @ Step { action: Action::If { .. }, .. }, _))) => {
                vec![Deed::LeaveBranch { has_noted: sets_a_name(step) }]
            }
            (Moment::Leave { words, .. }, Some((step, _))) => {
                let awaited = self.awaited(who, &step.action, words);
                awaited.map(Deed::Await).into_iter().chain([Deed::Leave]).collect()
            }
            (Moment::Observe { words }, Some((step, _))) => {
                let awaited = self.awaited(who, &step.action, words);
                awaited.map(Deed::Await).into_iter().chain([Deed::EnterBranch]).collect()
            }
        };
        if let None | Some(Moment::Begin) = next {
            deeds.extend(callback.map(Deed::EndCallback));
        }
        self.lines.extend(deeds.into_iter().map(|deed| Line { actor, site, deed }));
    }

    fn enter_call(&mut self, made: Made<'a>, next: Option<&Moment>) -> Vec<Deed> {
        let status = match next {
            Some(&Moment::Leave { status, .. }) => Some(status),
            _ => None,
        };
        let (mut deeds, sequel) = self.calls.enter(made, status);
        self.entered.insert(made.actor, (made, sequel));
        // A call knows a callback by the serial of the step that made it, which a graph repeats.
        for deed in &mut deeds {
            if let Deed::Queue(work) = deed
                && let WorkKind::Callback(number) = &mut work.kind
            {
                *number = self.cast.queue_callback(made.actor, work.stream, *number as u64);
            }
        }
        deeds
    }

    fn enter(&mut self, who: Performer, action: &Action, words: &[u64]) -> Vec<Deed> {
        let process = who.process;
        match action {
            Action::Fill { region, .. } => {
                let mut touches =
                    self.calls.registry.objects.touches(process, words[0], words[1], Manner::Write);
                if let Some(&value) = words.get(2) {
                    touches = touches
                        .into_iter()
                        .map(|it| it.storing(value, region.scalar.bytes() as u64))
                        .collect();
                }
                self.calls.dispatcher.note(&touches);
                touches.into_iter().map(Deed::Touch).collect()
            }
            Action::Check(_) | Action::Read { .. } | Action::Hash { .. } => {
                let reads = self.calls.registry.objects.touches(process, words[0], words[1], Manner::Read);
                reads.into_iter().map(Deed::Touch).collect()
            }
            Action::Start(groups) => {
                let members = self.members(who, groups);
                members.iter().for_each(|&member| self.calls.registry.contexts.start_thread(member));
                vec![Deed::Start(members)]
            }
            Action::Ready => vec![Deed::Ready],
            Action::Barrier(barrier) => vec![Deed::Post(self.arrivals(process, *barrier), 1)],
            Action::Raise(latch) => vec![Deed::Post(Source::Latch(process, *latch), 1)],
            Action::Increment { counter, .. } => {
                vec![Deed::Post(Source::Counter(process, *counter), words[0] as i64)]
            }
            Action::Release(gate) => vec![Deed::Post(Source::Gate(process, *gate), 1)],
            &Action::WaitAtGate { gate, .. } => {
                vec![Deed::Await(Awaited::Gate(Ticket { process, gate, release: words[0] }))]
            }
            Action::Process(action) => self.enter_process_step(who, action, words),
            _ => Vec::new(),
        }
    }

    fn enter_process_step(&mut self, who: Performer, action: &ProcessAction, words: &[u64]) -> Vec<Deed> {
        match action {
            &ProcessAction::Fork(child) | &ProcessAction::Spawn { child, .. } => {
                let count = self.program.children[child as usize].count;
                vec![Deed::Start(self.cast.bear(who.process, child, count))]
            }
            ProcessAction::Publish { to, .. } => vec![Deed::Post(Source::Ipc(to.name, words[0]), 1)],
            ProcessAction::Signal { signal, process, threads } => {
                let recipients = match *process {
                    Recipient::Itself => vec![who.process],
                    Recipient::Parent => Vec::from_iter(who.origin.map(|origin| origin.parent)),
                    Recipient::Child(child) => self.cast.children(who.process, child).to_vec(),
                };
                let count = match *threads {
                    Some(Threads::Group(group)) => self.program.groups[group as usize].count,
                    _ => 1,
                };
                recipients
                    .into_iter()
                    .flat_map(|process| self.signalled(process, *signal, count.into()))
                    .collect()
            }
            // It may go off any number of times.
            ProcessAction::Timer { signal, .. } => self.signalled(who.process, *signal, i64::MAX),
            ProcessAction::Receive { .. } | ProcessAction::Join(_) | ProcessAction::Exit { .. } => Vec::new(),
        }
    }

    /// What a process's handlers post for a signal that comes some number of times.
    fn signalled(&self, process: u32, signal: Signal, times: i64) -> Vec<Deed> {
        let handlers = self.program.signals.iter().filter(|handler| handler.signal == signal);
        let sources = handlers.flat_map(|handler| {
            let latch = handler.latch.map(|latch| Source::Latch(process, latch));
            [latch, handler.counter.map(|counter| Source::Counter(process, counter))]
        });
        sources.flatten().map(|source| Deed::Post(source, times)).collect()
    }

    /// What must have happened for one of the engine's steps to end.
    fn awaited(&mut self, who: Performer, action: &Action, words: &[u64]) -> Option<Awaited> {
        let process = who.process;
        let holds = |condition| Awaited::Condition(conditions::implied_by(condition, process, words));
        let is_posted = |source| Awaited::Condition(Condition::reaches(source, 1));
        Some(match action {
            Action::Start(groups) => Awaited::Ready(self.members(who, groups)),
            Action::Join { group, .. } => Awaited::Ended(self.members(who, &[*group])),
            Action::WaitInside(inside) => {
                let watched = match inside.members {
                    Some((group, Some(_))) => self.cast.members(who, group, [words[0] as u32].into_iter()),
                    Some((group, None)) => self.members(who, &[group]),
                    None => vec![self.cast.thread(Performer { role: Role::Main, ..who })],
                };
                Awaited::Inside(watched, inside.calls.clone())
            }
            &Action::Barrier(barrier) => {
                let parties = self.program.barriers[barrier as usize].parties;
                Awaited::Barrier { arrivals: self.arrivals(process, barrier), parties }
            }
            Action::WaitForLatch(latch) => is_posted(Source::Latch(process, *latch)),
            Action::WaitUntil(condition) | Action::If { condition, .. } => holds(condition),
            // With a second limit, the loop may end before its condition holds.
            Action::Repeat(repeat) if repeat.times.is_none() && repeat.duration.is_none() => {
                holds(repeat.until.as_ref()?)
            }
            Action::Process(action) => match &**action {
                &ProcessAction::Join(child) => {
                    Awaited::Ended(self.cast.threads_of(self.cast.children(process, child)))
                }
                ProcessAction::Receive { from, .. } => is_posted(Source::Ipc(from.name, words[0])),
                _ => return None,
            },
            _ => return None,
        })
    }

    fn members(&mut self, who: Performer, groups: &[u32]) -> Vec<Actor> {
        let of_group =
            |&group: &u32| self.cast.members(who, group, 0..self.program.groups[group as usize].count);
        groups.iter().flat_map(of_group).collect()
    }

    fn arrivals(&self, process: u32, barrier: u32) -> Source {
        let spans_processes = self.program.barriers[barrier as usize].spans_processes;
        Source::Barrier(if spans_processes { 0 } else { process }, barrier)
    }
}

fn sets_a_name(step: &Step) -> bool {
    matches!(step.action, Action::Set(..)) || step.inner().any(sets_a_name)
}
