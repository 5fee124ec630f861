//! Which steps may run more or less often, or with other values, from one run to the next on one runtime.
//!
//! A name is *unsteady* if any step may give it such a value: a poll's answer, a latch, free memory, or whatever
//! follows from those. The steps are read until no more names turn out to be.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::{
    Action, Argument, Body, Call, Callee, Holds, ProcessAction, Program, Region, Step, SymbolSource, WordType,
};
use crate::api::{Library, Reports, Type};
use crate::effects::{self, Effect};
use crate::expr::{Expr, Input, Place, Slot};

/// What is unsteady about one step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unsteady {
    /// How often it runs.
    pub count: bool,
    /// A value that it takes. An address is one where it serves as a number.
    pub inputs: bool,
}

impl Program {
    /// By site.
    pub fn unsteady_steps(&self) -> Vec<Unsteady> {
        let mut search = Search {
            program: self,
            frames: [&self.main; 2],
            steps: vec![Unsteady::default(); self.sites.len()],
            names: HashSet::new(),
            addresses: HashSet::new(),
            bodies: HashSet::new(),
        };
        loop {
            let found = |search: &Search| search.names.len() + search.addresses.len() + search.bodies.len();
            let before = found(&search);
            for (main, body) in self.bodies() {
                search.frames = [body, main];
                let is_unsteady = [main, body].iter().any(|&body| search.bodies.contains(&(body as _)));
                search.read(&body.steps, is_unsteady);
            }
            if found(&search) == before {
                return search.steps;
            }
        }
    }
}

impl Call {
    /// The library of a `call` step whose function has no description.
    pub fn undescribed_library<'p>(&self, program: &'p Program) -> Option<&'p SymbolSource> {
        match &self.callee {
            Callee::Stated(stated) if stated.described.is_none() => {
                Some(&program.symbols[stated.symbol as usize].library)
            }
            _ => None,
        }
    }

    /// Such a function may give the time, or a process's id.
    pub fn is_of_the_c_library(&self, program: &Program) -> bool {
        self.undescribed_library(program) == Some(&SymbolSource::Known(Library::C))
    }

    /// The gate that it queues a wait at, and the number of releases that end the wait.
    pub fn hold(&self) -> Option<(u32, &Expr)> {
        let by_callback = self.every_argument().find_map(|argument| match argument {
            Argument::Callback(steps)
                if let [Step { action: Action::WaitAtGate { gate, ticket }, .. }] = &steps[..] =>
            {
                Some((*gate, ticket))
            }
            _ => None,
        });
        by_callback.or(self.kernel_words().into_iter().find_map(|(_, value)| match value {
            Expr::Input(Input::GateTicket(gate)) => Some((*gate, value)),
            _ => None,
        }))
    }

    /// Whether it asks for an attribute that the description calls unsteady. `value` gives an argument's.
    pub fn asks_for_unsteady(&self, program: &Program, value: impl Fn(&Expr) -> Option<u64>) -> bool {
        let parameters = self.function().into_iter().flat_map(|function| function.description().parameters);
        parameters.zip(&self.arguments).any(|(parameter, argument)| {
            let Type::Enum(attributes) = parameter.kind.inner().unwrap_or(parameter.kind) else {
                return false;
            };
            let mut values = argument.with_inner().into_iter().filter_map(Argument::as_expr);
            values.any(|given| match value(&given) {
                Some(word) => {
                    attributes.member_with(word, program.release()).is_some_and(|it| it.is_unsteady)
                }
                None => attributes.members.iter().any(|member| member.is_unsteady),
            })
        })
    }
}

/// A variable: its frame, and its first word there.
type Name = (*const Body, u32);

struct Search<'a> {
    program: &'a Program,
    /// Of the steps being read: their thread's, and their main thread's.
    frames: [&'a Body; 2],
    steps: Vec<Unsteady>,
    names: HashSet<Name>,
    /// The integers that a call has put an address in.
    addresses: HashSet<Name>,
    /// Those that may be started any number of times, or be stopped anywhere.
    bodies: HashSet<*const Body>,
}

impl<'a> Search<'a> {
    /// `count` says whether it is unsteady how often these run.
    fn read(&mut self, steps: &[Step], count: bool) {
        for step in steps {
            let inputs = self.has_unsteady_inputs(&step.action);
            self.steps[step.site as usize] = Unsteady { count, inputs };
            let is_racy = self.program.sites[step.site as usize].is_racy;
            self.follow(&step.action, count, count || inputs || is_racy);
        }
    }

    fn has_unsteady_inputs(&self, action: &Action) -> bool {
        let is_in_doubt = |Region { address, offset, count, .. }: &Region| {
            [address, offset].into_iter().chain(count).any(|value| self.is_unsteady(value))
        };
        match action {
            Action::Call(call) => self.has_unsteady_arguments(call),
            Action::Set(place, value) if self.is_address(first_slot(place)) => self.is_unsteady(value),
            Action::Set(_, value) => self.is_unsteady_number(value),
            Action::Fill { region, value } => {
                is_in_doubt(region) || value.formula().is_some_and(|it| self.is_unsteady_number(it))
            }
            Action::Check(check) => {
                is_in_doubt(&check.region)
                    || check.equals.formula().is_some_and(|it| self.is_unsteady_number(it))
            }
            Action::Read { region, .. } | Action::Hash { region, .. } => is_in_doubt(region),
            _ => false,
        }
    }

    fn has_unsteady_arguments(&self, call: &Call) -> bool {
        let parameters = call.function().into_iter().flat_map(|function| function.description().parameters);
        let mut numbers = (parameters.zip(&call.arguments))
            .filter(|(parameter, _)| parameter.kind.scalar().is_some())
            .filter_map(|(_, argument)| argument.unwrapped().as_expr());
        numbers.any(|value| self.is_unsteady_number(&value))
            || call.every_argument().filter_map(Argument::as_expr).any(|value| self.is_unsteady(&value))
            || call.kernel_words().into_iter().any(|(kind, value)| match kind {
                WordType::Pointer { .. } => self.is_unsteady(value),
                _ => self.is_unsteady_number(value),
            })
    }

    /// `results` says whether all that the step stores is unsteady.
    fn follow(&mut self, action: &Action, count: bool, results: bool) {
        let program = self.program;
        match action {
            Action::Call(call) => self.follow_call(call, count, results),
            // Threads may write the main thread's names in any order.
            Action::Set(place, _) => {
                let is_shared =
                    first_slot(place).in_main_frame && !std::ptr::eq(self.frames[0], self.frames[1]);
                self.store(place, results || is_shared)
            }
            Action::Read { into, .. }
            | Action::Hash { into, .. }
            | Action::HashFile { into, .. }
            | Action::ProcessInfo { into, .. } => self.store(into, true),
            Action::If { condition, steps } => self.read(steps, count || self.is_unsteady(condition)),
            Action::Repeat(repeat) => {
                let mut limits = repeat.times.iter().chain(&repeat.until).peekable();
                let is_open = repeat.duration.is_some()
                    || limits.peek().is_none()
                    || limits.any(|limit| self.is_unsteady(limit));
                self.store(&Place::Slot(repeat.index), count || is_open);
                self.read(&repeat.steps, count || is_open);
            }
            Action::Timed { steps, .. } | Action::AtExit(steps) => self.read(steps, count),
            Action::NewThreads(new) => {
                self.store(&Place::Slot(new.into.count), true);
                self.read(&new.steps, count);
            }
            Action::Start(groups) => {
                let started = groups.iter().map(|&group| &program.groups[group as usize]);
                self.unsettle(started.filter(|group| count || group.detached).map(|group| &group.body));
            }
            Action::ThreadFault(_) => self.unsettle_groups(),
            Action::Process(action) => self.follow_process(action, count),
            _ => {}
        }
    }

    fn follow_call(&mut self, call: &Call, count: bool, results: bool) {
        let description = call.function().map(|function| function.description());
        let is_unsteady = results
            || call.is_of_the_c_library(self.program)
            || call.asks_for_unsteady(self.program, Expr::as_constant);
        for (position, argument) in call.arguments.iter().enumerate() {
            let parameter = description.and_then(|it| it.parameters.get(position));
            let written = parameter.and_then(|it| it.kind.output());
            let is_address = written.is_some_and(|kind| {
                matches!(call.resolved(kind, self.program.release()), Type::Address | Type::Descriptor)
            });
            let varies = is_unsteady || parameter.is_some_and(|it| it.is_unsteady);
            for place in argument.places_written() {
                let slot = first_slot(&place);
                if is_address {
                    self.addresses.insert(self.name(slot));
                }
                // A new handle is as good as any other.
                let is_late = matches!(argument, Argument::LateOutput(_));
                self.store(&place, (varies || is_late) && !self.is_address(slot));
            }
        }
        let result = match &call.callee {
            Callee::Stated(stated) => stated.result.iter().flat_map(|it| it.places_written()).collect(),
            Callee::Described(_) => Vec::new(),
        };
        result.iter().chain(&call.returned).for_each(|place| self.store(place, is_unsteady));
        let is_a_poll = call.function().is_none_or(|function| {
            function.description().reports != Reports::Itself
                || matches!(effects::kind_of(function), Effect::Query { .. })
        });
        call.succeeded.iter().chain(&call.status).for_each(|place| self.store(place, results || is_a_poll));
        self.read(&call.then, count);
        for argument in call.every_argument() {
            // Its stream may not get to it before the case ends.
            if let Argument::Callback(steps) = argument {
                self.read(steps, true);
            }
        }
    }

    fn follow_process(&mut self, action: &ProcessAction, count: bool) {
        let program = self.program;
        let every_body = program.bodies().map(|(_, body)| body);
        match action {
            ProcessAction::Spawn { child, arguments, .. } => {
                let child = &program.children[*child as usize];
                let Some(body) = &child.body else { return };
                self.unsettle(count.then_some(body));
                for (&parameter, value) in child.parameters.iter().zip(arguments) {
                    if self.is_unsteady_number(value) {
                        self.names.insert((body, body.variable(parameter).first.index));
                    }
                }
            }
            ProcessAction::Fork(_) if count => self.unsettle(every_body),
            ProcessAction::Exit { .. } => {
                self.unsettle_groups();
                if count || !std::ptr::eq(self.frames[0], self.frames[1]) {
                    self.unsettle([self.frames[1]]);
                }
            }
            // One that has no handler stops or ends a process wherever that is.
            ProcessAction::Signal { signal, .. } | ProcessAction::Timer { signal, .. }
                if program.signals.iter().all(|handler| handler.signal != *signal) =>
            {
                self.unsettle(every_body)
            }
            _ => {}
        }
    }

    fn unsettle(&mut self, bodies: impl IntoIterator<Item = &'a Body>) {
        self.bodies.extend(bodies.into_iter().map(std::ptr::from_ref));
    }

    fn unsettle_groups(&mut self) {
        self.unsettle(self.program.groups.iter().map(|group| &group.body));
    }

    fn store(&mut self, place: &Place, is_unsteady: bool) {
        if is_unsteady || matches!(place, Place::Element(element) if self.is_unsteady(&element.index)) {
            self.names.insert(self.name(first_slot(place)));
        }
    }

    fn frame(&self, slot: Slot) -> &'a Body {
        self.frames[usize::from(slot.in_main_frame)]
    }

    fn name(&self, slot: Slot) -> Name {
        (self.frame(slot), self.frame(slot).variable(slot).first.index)
    }

    fn is_address(&self, slot: Slot) -> bool {
        matches!(self.frame(slot).variable(slot).holds, Holds::Pointer | Holds::Handle(_))
            || self.addresses.contains(&self.name(slot))
    }

    fn is_unsteady(&self, value: &Expr) -> bool {
        value.any(&|part| {
            matches!(part, Expr::Input(Input::Pid | Input::Latch(_) | Input::Counter(_)))
                || slot_read_by(part).is_some_and(|slot| self.names.contains(&self.name(slot)))
        })
    }

    fn is_unsteady_number(&self, value: &Expr) -> bool {
        self.is_unsteady(value)
            || value.any(&|part| slot_read_by(part).is_some_and(|slot| self.is_address(slot)))
    }
}

fn first_slot(place: &Place) -> Slot {
    match place {
        Place::Slot(slot) => *slot,
        Place::Element(element) => element.first,
    }
}

fn slot_read_by(value: &Expr) -> Option<Slot> {
    match value {
        Expr::Slot(slot) | Expr::Input(Input::TextIn { first: slot, .. }) => Some(*slot),
        Expr::Element(element) => Some(element.first),
        _ => None,
    }
}
