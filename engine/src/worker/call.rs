//! One runtime call: its arguments, its status and its results.

use std::cell::{Cell, RefCell};

use super::foreign::{self, QueuedCallback};
use super::thread::{Outcome, Thread};
use crate::api::types::Kind;
use crate::api::{Function, MAX_ARGUMENTS, Status};
use crate::board::{Aborted, Failure, FailureKind};
use crate::expr::{Environment, Expr, Scalar};
use crate::limits::KERNEL_ARGUMENTS;
use crate::program::{Argument, Call, ParameterType};

const STRUCT_WORDS: usize = 4;

/// What a thread's current call points at. Most of it is indexed by the argument's position.
pub struct Staging {
    /// An output, or a struct's bytes.
    words: [[Cell<u64>; STRUCT_WORDS]; MAX_ARGUMENTS],
    texts: RefCell<[String; MAX_ARGUMENTS]>,
    kernel_values: [Cell<u64>; KERNEL_ARGUMENTS],
    /// Ended by a null.
    kernel_pointers: [Cell<u64>; KERNEL_ARGUMENTS + 1],
    callback: Cell<Option<QueuedCallback>>,
}

impl Default for Staging {
    fn default() -> Self {
        Self {
            words: Default::default(),
            texts: RefCell::default(),
            kernel_values: [const { Cell::new(0) }; _],
            kernel_pointers: [const { Cell::new(0) }; _],
            callback: Cell::default(),
        }
    }
}

impl Thread<'_> {
    #[inline(always)]
    pub fn call(&self, call: &'static Call) -> Outcome {
        let Some(entry) = self.process.table.entry(call.function) else {
            return Err(self.skip_absent(call.function));
        };
        let mut words = [0; MAX_ARGUMENTS];
        let mut has_results = call.succeeded.is_some() | call.returned.is_some() | !call.then.is_empty();
        for (position, (word, argument)) in words.iter_mut().zip(&call.arguments).enumerate() {
            *word = match argument {
                Argument::Slot(slot) => self.load(*slot),
                Argument::Constant(word) | Argument::Named(word, _) => *word,
                _ => {
                    has_results |= matches!(argument, Argument::Output(_) | Argument::Callback(_));
                    self.stage(position, argument)?
                }
            };
        }
        let returned = foreign::call(entry, &words);
        if !call.expect.allows(returned.status) {
            return Err(self.fail_status(call, returned.status));
        }
        if has_results { self.keep_results(call, returned.status, returned.value) } else { Ok(()) }
    }

    /// Gives the argument's word, and puts what that points at in place.
    #[inline(never)]
    fn stage(&self, position: usize, argument: &'static Argument) -> Outcome<u64> {
        let staging = &self.staging;
        let image = |image: &u32| &self.process.images[*image as usize];
        match argument {
            Argument::Slot(slot) => Ok(self.load(*slot)),
            Argument::Constant(word) | Argument::Named(word, _) => Ok(*word),
            Argument::Value(value) => self.evaluate(value),
            Argument::Output(_) => {
                staging.words[position][0].set(0);
                Ok(staging.words[position].as_ptr() as u64)
            }
            Argument::Text(template) => {
                let text = &mut staging.texts.borrow_mut()[position];
                self.render(template, text)?;
                if text.contains('\0') {
                    return Err(self.fail(format!("C would cut the text {text:?} short at its NUL")));
                }
                text.push('\0');
                Ok(text.as_ptr() as u64)
            }
            Argument::Struct(fields) => self.stage_struct(fields, &staging.words[position]),
            Argument::KernelArguments(values) => self.stage_kernel_arguments(values),
            Argument::ImageBytes(index) => {
                image(index).bytes().map_err(|reason| self.lack_image(*index, reason))
            }
            Argument::FatBinary(index) => {
                image(index).fat_binary().map_err(|reason| self.lack_image(*index, reason))
            }
            Argument::ImagePath(index) => Ok(image(index).path()),
            Argument::Symbol(point) => Ok(image(&point.image).symbol(point.entry)),
            Argument::HostFunction => Ok(foreign::host_function()),
            Argument::Callback(steps) => {
                let callback = QueuedCallback::new(self.callback(steps));
                let data = callback.data();
                staging.callback.set(Some(callback));
                Ok(data)
            }
        }
    }

    /// Lays the fields out as C does on a little-endian machine, where none straddles a word.
    fn stage_struct(&self, fields: &[(Scalar, Expr)], words: &[Cell<u64>; STRUCT_WORDS]) -> Outcome<u64> {
        words.iter().for_each(|word| word.set(0));
        let mut end = 0;
        for (scalar, value) in fields {
            let bits = 8 * scalar.bytes();
            let start = (end + bits - 1) & !(bits - 1);
            let field = self.evaluate(value)? & u64::MAX >> (64 - bits);
            words[start / 64].update(|word| word | field << (start % 64));
            end = start + bits;
        }
        Ok(words.as_ptr() as u64)
    }

    fn stage_kernel_arguments(&self, values: &[(ParameterType, Expr)]) -> Outcome<u64> {
        let Staging { kernel_values, kernel_pointers, .. } = &self.staging;
        for (index, (_, value)) in values.iter().enumerate() {
            kernel_values[index].set(self.evaluate(value)?);
            kernel_pointers[index].set(kernel_values[index].as_ptr() as u64);
        }
        kernel_pointers[values.len()].set(0);
        Ok(kernel_pointers.as_ptr() as u64)
    }

    #[inline(never)]
    fn keep_results(&self, call: &'static Call, status: Status, value: u64) -> Outcome {
        let succeeded = status == Status::SUCCESS;
        let callback = self.staging.callback.take();
        if let Some(place) = &call.succeeded {
            self.store(place, succeeded.into())?;
        }
        if let Some(place) = &call.returned {
            self.store(place, value)?;
        }
        if !succeeded {
            callback.into_iter().for_each(QueuedCallback::take_back);
            return Ok(());
        }
        for (position, argument) in call.arguments.iter().enumerate() {
            if let Argument::Output(Some(place)) = argument {
                let (_, kind) = call.function.row().parameters[position];
                self.store(place, decode_output(kind, self.staging.words[position][0].get()))?;
            }
        }
        self.run(&call.then)
    }

    #[cold]
    fn fail_status(&self, call: &Call, status: Status) -> Aborted {
        let (function, returned) =
            (self.name_of(call.function), status.describe(self.process.program.backend));
        let message = format!("{function} returned {returned}, expected {}", call.expect);
        self.report(Failure { status: Some(status), ..self.failure(FailureKind::Fail, message) })
    }

    #[cold]
    fn skip_absent(&self, function: Function) -> Aborted {
        let mut message =
            format!("the {} back end has no {}", self.process.program.backend, self.name_of(function));
        if let Some(reason) = self.process.table.reason_absent(function) {
            message += &format!(": {reason}");
        }
        self.stop(FailureKind::Skip, message)
    }

    fn name_of(&self, function: Function) -> String {
        function.row().symbol(self.process.program.backend).unwrap_or_else(|| format!("{function:?}"))
    }
}

fn decode_output(kind: Kind, word: u64) -> u64 {
    const NANOSECONDS_PER_MILLISECOND: f64 = 1e6;
    match kind {
        Kind::Output(Kind::Int) => Scalar::I32.decode(word),
        Kind::Output(Kind::Float) => {
            (f64::from(f32::from_bits(word as u32)) * NANOSECONDS_PER_MILLISECOND).round() as i64 as u64
        }
        _ => word,
    }
}
