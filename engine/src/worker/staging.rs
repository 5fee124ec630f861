//! The memory that a call's arguments point at, laid out as C has it on a little-endian machine.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use super::callbacks::Ticket;
use super::foreign;
use super::native::NativeScratch;
use super::thread::{Outcome, Thread};
use super::translate::Staged;
use crate::api::MAX_ARGUMENTS;
use crate::api::types::PoolProperties;
use crate::expr::{Expr, Scalar, Template};
use crate::limits::KERNEL_ARGUMENTS;
use crate::program::ParameterType;

/// Of the largest struct that a row takes.
pub const STRUCT_WORDS: usize = size_of::<PoolProperties>() / size_of::<u64>();

/// What a thread's current call points at.
pub struct Staging {
    /// An output or a struct, for each position.
    words: [[Cell<u64>; STRUCT_WORDS]; MAX_ARGUMENTS],
    texts: RefCell<[String; MAX_ARGUMENTS]>,
    kernel_arguments: [Cell<u64>; kernel_argument_words(KERNEL_ARGUMENTS)],
    pub native: RefCell<NativeScratch>,
    pub callback: Cell<Option<Ticket>>,
    /// The address of a word that is never changed or freed, for each value that has needed one.
    lasting: RefCell<BTreeMap<u64, u64>>,
    /// Whether the runtime may yet write to the thread's frame, which must then outlive the thread.
    pub has_lent_frame: Cell<bool>,
}

impl Staging {
    pub fn new() -> Self {
        Self {
            words: Default::default(),
            texts: RefCell::default(),
            kernel_arguments: [const { Cell::new(0) }; _],
            native: RefCell::default(),
            callback: Cell::default(),
            lasting: RefCell::default(),
            has_lent_frame: Cell::new(false),
        }
    }

    /// Without its NUL.
    pub fn text(&self, position: usize) -> String {
        self.texts.borrow()[position].trim_end_matches('\0').to_owned()
    }

    pub fn output(&self, position: usize) -> &Cell<u64> {
        &self.words[position][0]
    }
}

impl Thread<'_> {
    pub fn render_for_c(&self, template: &Template, text: &mut String) -> Outcome {
        self.render(template, text)?;
        if text.contains('\0') {
            return Err(self.fail(format!("C would cut the text {text:?} short at its NUL")));
        }
        Ok(())
    }

    /// Gives the argument's word, and puts what that points at in place.
    #[inline(never)]
    pub fn stage(&self, position: usize, argument: &Staged) -> Outcome<u64> {
        let staging = &self.staging;
        match argument {
            Staged::Value(value) => self.evaluate(value),
            Staged::Output(first) => {
                staging.output(position).set(self.evaluate(first)?);
                Ok(staging.output(position).as_ptr() as u64)
            }
            Staged::Text(template) | Staged::Path(template) => {
                let text = &mut staging.texts.borrow_mut()[position];
                self.render_for_c(template, text)?;
                if let Staged::Path(_) = argument {
                    self.check_path(text)?;
                }
                text.push('\0');
                Ok(text.as_ptr() as u64)
            }
            Staged::Lasting(value) => {
                let leak = |value: &u64| Box::into_raw(Box::new(*value)) as u64;
                Ok(*staging.lasting.borrow_mut().entry(self.evaluate(value)?).or_insert_with_key(leak))
            }
            Staged::LateOutput(place) => {
                self.store(place, 0)?;
                staging.has_lent_frame.set(true);
                Ok(self.word(place.slot(self).map_err(|fault| self.fault(fault))?).as_ptr() as u64)
            }
            Staged::Array(first) => Ok(self.address_of_array(*first)),
            Staged::Struct(fields) => {
                lay_out_struct(&staging.words[position], fields, |value| self.evaluate(value))
            }
            Staged::KernelArguments(values) => {
                lay_out_kernel_arguments(&staging.kernel_arguments, values, |value| self.evaluate(value))
            }
            Staged::Callback(step) => {
                let ticket = step.issue(self);
                staging.callback.set(Some(ticket));
                Ok(foreign::data_of(ticket))
            }
            Staged::Unreadable(reason) => Err(self.stop(reason.kind, reason.message.clone())),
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
