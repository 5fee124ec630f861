//! Works out, before the first step, all of a call that does not depend on the run.
//!
//! What it makes lasts as long as the process.

use std::cell::Cell;

use super::call::PreparedCall;
use super::callbacks::CallbackStep;
use super::case::Case;
use super::images::{ImageForms, KernelSymbols, Unreadable};
use super::instruction::{Instruction, Instructions, Wrapper};
use super::job::Job;
use super::layout::{self, Layout, ffi_type};
use super::operand::{Operand, Staged};
use super::record::is_worth_recording;
use super::staging::{kernel_argument_words, lay_out_kernel_arguments};
use super::trace::is_worth_tracing;
use super::{debugger, foreign};
use crate::api::{Direction, DynamicFunction, Entry, MAX_ARGUMENTS, Release, Status, Table, Type};
use crate::board::is_shared;
use crate::expr::{Domain, Expr, Operator, Scalar};
use crate::program::{Action, Argument, Call, Callee, Instrument, KernelArgument, Stated, Step};
use crate::span::Location;

/// What the arguments of one call share while they are prepared.
struct Preparing {
    site: u32,

    texts: usize,
}

impl Preparing {
    fn next_text(&mut self) -> usize {
        self.texts += 1;
        self.texts - 1
    }
}

pub struct Translator<'a> {
    release: Release,
    is_traced: bool,
    is_recorded: bool,
    is_observed: bool,
    /// False under `within`, which a pause would fail.
    may_pause: bool,
    /// Whether a host function may end up in a graph, and so run any number of times.
    may_capture: bool,
    job: &'a Job,
    /// That of the step before. A line stops once, however many steps it stands for.
    latest_break: Option<&'a Location>,
    table: &'a Table,
    symbols: &'a KernelSymbols,
    images: Vec<ImageForms<'a>>,
    callback_steps: Vec<Instructions>,
}

impl<'a> Translator<'a> {
    pub fn new(job: &'a Job, case: &'a Case) -> Self {
        let images = job.program.images.iter().zip(&job.images);
        Self {
            release: job.program.release(),
            is_traced: job.program.traced_steps > 0,
            is_recorded: matches!(job.program.instrument, Instrument::Record { .. }),
            is_observed: job.program.observed.is_some(),
            may_pause: matches!(job.program.instrument, Instrument::Pauses(_)),
            may_capture: job.program.may_capture(),
            job,
            latest_break: None,
            table: &case.table,
            symbols: &case.kernel_symbols,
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

    fn breaks_before(&mut self, site: u32, action: &Action) -> bool {
        let Some(debugging) = &self.job.debugging else { return false };
        let break_at = |site| debugger::break_at(debugging, &self.job.program, site);
        let line = break_at(site);
        // A step with a `when` stops only if it is going to run.
        if let Action::If { steps, .. } = action
            && steps.first().is_some_and(|first| break_at(first.site) == line)
        {
            return false;
        }
        std::mem::replace(&mut self.latest_break, line) != line && line.is_some()
    }

    fn step(&mut self, Step { site, action }: &'static Step) -> Instruction {
        let (may_pause, breaks) = (self.may_pause, self.breaks_before(*site, action));
        self.may_pause &= !matches!(action, Action::Timed { within: Some(_), .. });
        let wrap =
            |inner, wrapper| Instruction { site: *site, action, call: None, inner, wrapper: Some(wrapper) };
        let prepared =
            if let Action::Call(call) = action { Some(Box::new(self.call(*site, call))) } else { None };
        let mut inner = self.steps(action.own_steps());
        if self.is_recorded && matches!(action, Action::If { condition, .. } if is_shared(condition)) {
            inner = vec![wrap(inner, Wrapper::RecordBranch)].leak();
        }
        self.may_pause = may_pause;
        let wrappers = [
            (Wrapper::ObserveCall, self.is_observed && prepared.is_some()),
            (Wrapper::ObserveMemory, self.is_observed && action.region().is_some()),
            (Wrapper::Trace, self.is_traced && is_worth_tracing(action)),
            (Wrapper::Pause, may_pause && is_worth_tracing(action)),
            (Wrapper::Record, self.is_recorded && is_worth_recording(action)),
            (Wrapper::Break, breaks),
        ];
        let plain = Instruction { site: *site, action, call: prepared, inner, wrapper: None };
        let wanted = wrappers.into_iter().filter(|(_, is_wanted)| *is_wanted);
        wanted.fold(plain, |instruction, (wrapper, _)| wrap(vec![instruction].leak(), wrapper))
    }

    fn call(&mut self, site: u32, call: &'static Call) -> PreparedCall {
        let (mut preparing, mut outputs) = (Preparing { site, texts: 0 }, Vec::new());
        let (entry, operands) = match &call.callee {
            Callee::Stated(stated) => self.stated_call(&mut preparing, stated, &call.arguments),
            Callee::Described(function) => {
                let mut operands = Vec::new();
                for (argument, parameter) in call.arguments.iter().zip(function.description().parameters) {
                    if let Argument::Output(Some(place)) | Argument::Exchanged(_, Some(place)) = argument {
                        let written = parameter.kind.output().map(|it| call.resolved(it, self.release));
                        let scalar = written.and_then(Type::scalar).unwrap_or(Scalar::U64);
                        outputs.push((operands.len(), scalar, place));
                    }
                    operands.push(self.argument(&mut preparing, parameter.kind, argument));
                }
                (self.table.entry(*function), operands)
            }
        };
        let (mut words, mut loads, mut staged) = ([0; MAX_ARGUMENTS], Vec::new(), Vec::new());
        for (position, operand) in operands.into_iter().enumerate() {
            match operand {
                Operand::Known(word) => words[position] = word,
                Operand::Loaded { slot, offset } => {
                    words[position] = offset;
                    loads.push((position, slot));
                }
                Operand::Staged(argument) => staged.push((position, argument)),
            }
        }
        let is_settled_later = |argument: &Staged| match argument {
            Staged::Block(block) => !block.saves.is_empty(),
            _ => matches!(argument, Staged::Callback(_)),
        };
        let has_results = call.status.is_some()
            || call.succeeded.is_some()
            || call.returned.is_some()
            || !call.then.is_empty()
            || !outputs.is_empty()
            || staged.iter().any(|(_, argument)| is_settled_later(argument));
        let ends_at_success = call.expect.allows(Status::SUCCESS) && !has_results && !self.is_recorded;
        PreparedCall { call, entry, words, loads, staged, outputs, ends_at_success }
    }

    /// All its arguments lie in one block, so there may be any number of them.
    fn stated_call(
        &mut self,
        preparing: &mut Preparing,
        stated: &'static Stated,
        arguments: &'static [Argument],
    ) -> (Option<Entry>, Vec<Operand>) {
        let values = arguments.iter().map(|argument| match argument {
            Argument::Copy(value) => &**value,
            other => unreachable!("{other:?} does not state its type"),
        });
        let (values, result) = (Vec::from_iter(values), stated.result.as_ref());
        let entry = self.table.symbols[stated.symbol as usize].as_ref().ok().map(|&address| {
            let parameters = values.iter().map(|value| ffi_type(value)).collect();
            Entry::dynamic(DynamicFunction::new(address, parameters, stated.returns, result.map(ffi_type)))
        });
        let (block, to_result) = self.lay_out(preparing, |layout| layout.of_stated_call(&values, result));
        (entry, vec![Operand::Staged(Staged::Block(block)), Operand::Known(to_result as u64)])
    }

    fn lay_out<T>(&mut self, preparing: &mut Preparing, action: impl FnOnce(Layout) -> T) -> T {
        let vendor = self.release.vendor();
        action(Layout::new(vendor, &mut |argument| self.argument(preparing, Type::Address, argument)))
    }

    fn argument(&mut self, preparing: &mut Preparing, kind: Type, argument: &'static Argument) -> Operand {
        if let Argument::KernelArguments(arguments) = argument
            && let Some(operand) = plain_kernel_arguments(arguments)
        {
            return operand;
        }
        if let Some(block) = self.lay_out(preparing, |layout| layout.of_argument(argument)) {
            let may_be_written = matches!(kind, Type::Pointer { direction, .. } | Type::List { direction, .. } if direction != Direction::In);
            return match layout::as_constant(&block).filter(|_| !may_be_written) {
                Some(address) => Operand::Known(address),
                None => Operand::Staged(Staged::Block(block)),
            };
        }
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
            Argument::Exchanged(value, _) => {
                Operand::Staged(Staged::Output(value.as_expr().expect("it is a number")))
            }
            Argument::Text(template) => Operand::Staged(Staged::Text(preparing.next_text(), template)),
            Argument::Path(template) => Operand::Staged(Staged::Path(preparing.next_text(), template)),
            Argument::Lasting(value) => Operand::Staged(Staged::Lasting(value)),
            Argument::LateOutput(place) => Operand::Staged(Staged::LateOutput(place)),
            Argument::Held(first) => {
                let zeroed = match kind {
                    Type::Pointer { direction: Direction::Out, to, .. } => to.as_struct(),
                    _ => None,
                };
                Operand::Staged(Staged::Held(*first, zeroed.map_or(0, |it| it.words(self.release))))
            }
            Argument::Elements(it) => {
                Operand::Staged(Staged::Held(it.first, if it.is_output { it.length } else { 0 }))
            }
            Argument::Copy(_)
            | Argument::Reference(_)
            | Argument::KernelArguments(_)
            | Argument::PackedArguments(_) => {
                unreachable!("it is a block")
            }
            Argument::ImageBytes(image) => readable(self.images[*image as usize].bytes()),
            Argument::FatBinary(image) => {
                readable(self.images[*image as usize].fat_binary(self.release.backend))
            }
            Argument::ImagePath(image) => Operand::Known(self.images[*image as usize].path()),
            Argument::Symbol(point) => Operand::Known(self.symbols.of_kernel(point.image, point.entry)),
            Argument::DeviceVariable(image, name) => {
                Operand::Known(self.images[*image as usize].variable(name))
            }
            Argument::HostFunction => Operand::Known(match kind {
                Type::StreamCallback => foreign::stream_callback(),
                _ => foreign::host_function(),
            }),
            Argument::Callback(steps) => {
                let steps = self.steps(steps);
                let step = CallbackStep::new(preparing.site, self.callback_steps.len(), self.may_capture);
                self.callback_steps.push(steps);
                Operand::Staged(Staged::Callback(Box::leak(Box::new(step))))
            }
        }
    }
}

/// A quicker way than a block, for a launch that has no struct.
fn plain_kernel_arguments(arguments: &[KernelArgument]) -> Option<Operand> {
    let values = arguments.iter().map(|argument| match argument {
        KernelArgument::Word(_, value) => Some(value.clone()),
        KernelArgument::Struct(_) => None,
    });
    let values: Vec<Expr> = values.collect::<Option<_>>()?;
    let words = vec![Cell::new(0); kernel_argument_words(values.len())].leak();
    Some(match lay_out_kernel_arguments(words, &values, |value| value.as_constant().ok_or(())) {
        Ok(address) => Operand::Known(address),
        Err(()) => Operand::Staged(Staged::KernelArguments(values)),
    })
}
