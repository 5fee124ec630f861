//! The memory that a call's arguments point at, laid out as C has it on a little-endian machine.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use super::callbacks::{CallbackStep, Ticket};
use super::images::Unreadable;
use super::thread::{Outcome, Thread};
use super::{files, foreign};
use crate::api::MAX_ARGUMENTS;
use crate::api::types::PoolProperties;
use crate::expr::{Expr, Place, Scalar, Slot, Template};
use crate::limits::KERNEL_ARGUMENTS;
use crate::program::ParameterType;

/// Of the largest struct that a row takes.
pub const STRUCT_WORDS: usize = size_of::<PoolProperties>() / size_of::<u64>();

/// An argument that takes work at each call.
pub enum Staged {
    Value(&'static Expr),
    /// With the value that its word starts as.
    Output(Expr),
    Text(&'static Template),
    Path(&'static Template),
    Lasting(&'static Expr),
    LateOutput(&'static Place),
    Array(Slot),
    Struct(&'static [(Scalar, Expr)]),
    KernelArguments(&'static [(ParameterType, Expr)]),
    Callback(&'static CallbackStep),
    /// Fails the step, which may never be reached.
    Unreadable(Unreadable),
}

/// What a thread's current call points at.
pub struct Staging {
    /// An output or a struct, for each position.
    words: [[Cell<u64>; STRUCT_WORDS]; MAX_ARGUMENTS],
    texts: RefCell<[String; MAX_ARGUMENTS]>,
    kernel_arguments: [Cell<u64>; kernel_argument_words(KERNEL_ARGUMENTS)],
    callback: Cell<Option<Ticket>>,
    /// The address of a word that is never changed or freed, for each value that has needed one.
    lasting: RefCell<BTreeMap<u64, u64>>,
}

impl Staging {
    pub fn new() -> Self {
        Self {
            words: Default::default(),
            texts: RefCell::default(),
            kernel_arguments: [const { Cell::new(0) }; _],
            callback: Cell::default(),
            lasting: RefCell::default(),
        }
    }

    /// Without its NUL.
    pub fn text(&self, position: usize) -> String {
        self.texts.borrow()[position].trim_end_matches('\0').to_owned()
    }

    /// What the call wrote there.
    pub fn output(&self, position: usize) -> u64 {
        self.words[position][0].get()
    }

    /// Of the callback that the call was given, if any.
    pub fn take_ticket(&self) -> Option<Ticket> {
        self.callback.take()
    }

    /// Gives the argument's word, and puts what that points at in place.
    #[inline(always)]
    pub fn stage(
        &self,
        thread: &Thread,
        position: usize,
        argument: &Staged,
        issue: impl FnOnce(&'static CallbackStep) -> Ticket,
    ) -> Outcome<u64> {
        match argument {
            Staged::Value(value) => thread.evaluate(value),
            Staged::Output(first) => {
                let word = &self.words[position][0];
                word.set(thread.evaluate(first)?);
                Ok(word.as_ptr() as u64)
            }
            Staged::Text(template) | Staged::Path(template) => {
                let text = &mut self.texts.borrow_mut()[position];
                thread.render_for_c(template, text)?;
                if let Staged::Path(_) = argument {
                    files::check_path(thread, text)?;
                }
                text.push('\0');
                Ok(text.as_ptr() as u64)
            }
            Staged::Lasting(value) => {
                let leak = |value: &u64| Box::into_raw(Box::new(*value)) as u64;
                Ok(*self.lasting.borrow_mut().entry(thread.evaluate(value)?).or_insert_with_key(leak))
            }
            Staged::LateOutput(place) => {
                thread.store(place, 0)?;
                thread.lend(place)
            }
            Staged::Array(first) => Ok(thread.address_of_array(*first)),
            Staged::Struct(fields) => {
                lay_out_struct(&self.words[position], fields, |value| thread.evaluate(value))
            }
            Staged::KernelArguments(values) => {
                lay_out_kernel_arguments(&self.kernel_arguments, values, |value| thread.evaluate(value))
            }
            Staged::Callback(step) => {
                let ticket = issue(step);
                self.callback.set(Some(ticket));
                Ok(foreign::data_of(ticket))
            }
            Staged::Unreadable(reason) => Err(thread.stop(reason.kind, reason.message.clone())),
        }
    }
}

/// Gives the struct's address. Each field is aligned to its size, so none straddles a word.
#[inline]
pub fn lay_out_struct<E>(
    words: &[Cell<u64>],
    fields: &[(Scalar, Expr)],
    evaluate: impl Fn(&Expr) -> Result<u64, E>,
) -> Result<u64, E> {
    words.iter().for_each(|word| word.set(0));
    let mut end = 0;
    for (scalar, value) in fields {
        let bits = 8 * scalar.bytes();
        let start = (end + bits - 1) & !(bits - 1);
        let field = evaluate(value)? & u64::MAX >> (64 - bits);
        words[start / 64].update(|word| word | field << (start % 64));
        end = start + bits;
    }
    Ok(words.as_ptr() as u64)
}

pub const fn kernel_argument_words(count: usize) -> usize {
    2 * count + 1
}

/// Gives the address of a pointer to each value. A null follows the pointers, and the values follow that.
#[inline]
pub fn lay_out_kernel_arguments<E>(
    words: &[Cell<u64>],
    values: &[(ParameterType, Expr)],
    evaluate: impl Fn(&Expr) -> Result<u64, E>,
) -> Result<u64, E> {
    let (pointers, cells) = words[..kernel_argument_words(values.len())].split_at(values.len() + 1);
    for ((pointer, cell), (_, value)) in pointers.iter().zip(cells).zip(values) {
        cell.set(evaluate(value)?);
        pointer.set(cell.as_ptr() as u64);
    }
    pointers[values.len()].set(0);
    Ok(pointers.as_ptr() as u64)
}
