//! Works out, before the first step, all of a call that does not depend on the run.
//!
//! What it makes lasts as long as the process.

use std::cell::Cell;

use super::call::PreparedCall;
use super::callbacks::CallbackStep;
use super::foreign;
use super::images::{ImageForms, Unreadable};
use super::instruction::{Instruction, Instructions, Wrapper};
use super::job::Job;
use super::native_layout::PreparedNative;
use super::record::is_worth_recording;
use super::staging::{STRUCT_WORDS, Staged, kernel_argument_words, lay_out_kernel_arguments, lay_out_struct};
use super::trace::is_worth_tracing;
use crate::api::{Backend, Function, MAX_ARGUMENTS, Status, Table};
use crate::board::is_shared;
use crate::expr::{Domain, Expr, Operator, Slot};
use crate::program::{Action, Argument, Call, Instrument, Step};

enum Operand {
    Known(u64),
    Loaded { slot: Slot, offset: u64 },
    Staged(Staged),
}

pub struct Translator<'a> {
    backend: Backend,
    is_traced: bool,
    is_recorded: bool,
    /// False under `within`, which a pause would fail.
    may_pause: bool,
    /// Whether a host function may end up in a graph, and so run any number of times.
    may_capture: bool,
    table: &'a Table,
    images: Vec<ImageForms<'a>>,
    callback_steps: Vec<Instructions>,
}

impl<'a> Translator<'a> {
    pub fn new(job: &'a Job, table: &'a Table) -> Self {
        let images = job.program.images.iter().zip(&job.images);
        Self {
            backend: job.program.backend,
            is_traced: job.program.traced_steps > 0,
            is_recorded: matches!(job.program.instrument, Instrument::Record(_)),
            may_pause: matches!(job.program.instrument, Instrument::Pauses(_)),
            may_capture: job.program.may_capture(),
            table,
            images: images.map(|(image, built)| ImageForms::new(image, built)).collect(),
            callback_steps: Vec::new(),
        }
    }

    /// By the number of the step that queues them.
    pub fn into_callback_steps(self) -> Vec<Instructions> {
        self.callback_steps
    }

    pub fn steps(&mut self, steps: &'static [Step]) -> Instructions {
        steps.iter().map(|step| self.step(step)).collect::<Vec<_>>().leak()
    }

    fn step(&mut self, Step { site, action }: &'static Step) -> Instruction {
        let (mut prepared, mut inner): (_, Instructions) = (None, &[]);
        let (mut native, may_pause) = (None, self.may_pause);
        self.may_pause &= !matches!(action, Action::Timed { within: Some(_), .. });
        let wrap = |inner, wrapper| Instruction {
            site: *site,
            action,
            call: None,
            native: None,
            inner,
            wrapper: Some(wrapper),
        };
        match action {
            Action::Native(call) => {
                native = Some(Box::new(PreparedNative::new(
                    call,
                    self.table.symbols[call.symbol as usize].clone(),
                )));
                inner = self.steps(&call.then);
            }
            Action::Call(call) => {
                prepared = Some(Box::new(self.call(*site, call)));
                inner = self.steps(&call.then);
            }
            Action::If { condition, steps } if self.is_recorded && is_shared(condition) => {
                inner = vec![wrap(self.steps(steps), Wrapper::Observe)].leak();
            }
            Action::If { steps, .. } | Action::Timed { steps, .. } | Action::AtExit(steps) => {
                inner = self.steps(steps);
            }
            Action::NewThreads(new) => inner = self.steps(&new.steps),
            Action::Repeat(repeat) => inner = self.steps(&repeat.steps),
            _ => {}
        }
        self.may_pause = may_pause;
        let wrappers = [
            (Wrapper::Trace, self.is_traced && is_worth_tracing(action)),
            (Wrapper::Pause, may_pause && is_worth_tracing(action)),
            (Wrapper::Record, self.is_recorded && is_worth_recording(action)),
        ];
        let plain = Instruction { site: *site, action, call: prepared, native, inner, wrapper: None };
        let wanted = wrappers.into_iter().filter(|(_, is_wanted)| *is_wanted);
        wanted.fold(plain, |instruction, (wrapper, _)| wrap(vec![instruction].leak(), wrapper))
    }

    fn call(&mut self, site: u32, call: &'static Call) -> PreparedCall {
        let (mut words, mut loads, mut staged) = ([0; MAX_ARGUMENTS], Vec::new(), Vec::new());
        for (position, argument) in call.arguments.iter().enumerate() {
            match self.argument(site, call.function, argument) {
                Operand::Known(word) => words[position] = word,
                Operand::Loaded { slot, offset } => {
                    words[position] = offset;
                    loads.push((position, slot));
                }
                Operand::Staged(argument) => staged.push((position, argument)),
            }
        }
        let has_results = call.succeeded.is_some()
            || call.returned.is_some()
            || !call.then.is_empty()
            || staged.iter().any(|(_, argument)| matches!(argument, Staged::Output(_) | Staged::Callback(_)));
        let ends_at_success = call.expect.allows(Status::SUCCESS) && !has_results && !self.is_recorded;
        PreparedCall { call, entry: self.table.entry(call.function), words, loads, staged, ends_at_success }
    }

    fn argument(&mut self, site: u32, function: Function, argument: &'static Argument) -> Operand {
        let constant = |value: &Expr| value.as_constant().ok_or(());
        let known_or = |word: Result<u64, ()>, staged| word.map_or(Operand::Staged(staged), Operand::Known);
        let readable = |address: Result<u64, Unreadable>| {
            address.map_or_else(|reason| Operand::Staged(Staged::Unreadable(reason)), Operand::Known)
        };
        match argument {
            Argument::Constant(word) | Argument::Named(word, _) => Operand::Known(*word),
            Argument::Slot(slot) => Operand::Loaded { slot: *slot, offset: 0 },
            Argument::Value(Expr::Binary(Operator::Add, Domain::Address, operands))
                if let [Expr::Slot(slot), Expr::Constant(offset)] = **operands =>
            {
                Operand::Loaded { slot, offset }
            }
            Argument::Value(value) => Operand::Staged(Staged::Value(value)),
            Argument::Output(_) => Operand::Staged(Staged::Output(Expr::Constant(0))),
            Argument::Exchanged(value, _) => Operand::Staged(Staged::Output(match &**value {
                Argument::Constant(word) | Argument::Named(word, _) => Expr::Constant(*word),
                Argument::Slot(slot) => Expr::Slot(*slot),
                Argument::Value(value) => value.clone(),
                other => unreachable!("{other:?} is no number"),
            })),
            Argument::Text(template) => Operand::Staged(Staged::Text(template)),
            Argument::Path(template) => Operand::Staged(Staged::Path(template)),
            Argument::Lasting(value) => Operand::Staged(Staged::Lasting(value)),
            Argument::LateOutput(place) => Operand::Staged(Staged::LateOutput(place)),
            Argument::Array(first) => Operand::Staged(Staged::Array(*first)),
            Argument::Struct(fields) => {
                let words = vec![Cell::new(0); STRUCT_WORDS].leak();
                known_or(lay_out_struct(words, fields, constant), Staged::Struct(fields))
            }
            Argument::KernelArguments(values) => {
                let words = vec![Cell::new(0); kernel_argument_words(values.len())].leak();
                known_or(lay_out_kernel_arguments(words, values, constant), Staged::KernelArguments(values))
            }
            Argument::ImageBytes(image) => readable(self.images[*image as usize].bytes()),
            Argument::FatBinary(image) => readable(self.images[*image as usize].fat_binary(self.backend)),
            Argument::ImagePath(image) => Operand::Known(self.images[*image as usize].path()),
            Argument::Symbol(point) => Operand::Known(self.images[point.image as usize].symbol(point.entry)),
            Argument::HostFunction => Operand::Known(match function {
                Function::StreamAddCallback => foreign::stream_callback(),
                _ => foreign::host_function(),
            }),
            Argument::Callback(steps) => {
                let steps = self.steps(steps);
                let step = CallbackStep::new(site, self.callback_steps.len(), self.may_capture);
                self.callback_steps.push(steps);
                Operand::Staged(Staged::Callback(Box::leak(Box::new(step))))
            }
        }
    }
}
