//! The table of function pointers that a back end fills.

use std::collections::HashMap;

use super::abi::{Implementation, Words};
use super::dynamic::DynamicFunction;
use super::functions::{Function, Thunk};
use super::results::Returned;

/// A function that a back end has.
#[derive(Clone, Copy)]
pub struct Entry {
    thunk: Thunk,
    address: usize,
}

impl Entry {
    /// It lasts as long as the process, and takes the words that [`DynamicFunction::call`] describes.
    pub fn dynamic(function: DynamicFunction) -> Self {
        Self { thunk: DynamicFunction::call, address: Box::into_raw(Box::new(function)) as usize }
    }

    /// # Safety
    /// The words must be what the function's description says. The runtime is then free to do anything with them:
    /// that is what a scenario tests, and why it runs in a process of its own.
    #[inline]
    pub unsafe fn call(self, words: &Words) -> Returned {
        // SAFETY: `Table::provide` was promised the signature, and our caller promises the arguments.
        unsafe { (self.thunk)(self.address, words) }
    }
}

/// Why a symbol that a scenario names was not found.
#[derive(Clone)]
pub enum Missing {
    /// The back end is without it, as it may be without an op.
    Unsupported(String),
    /// Its library does not open.
    Library(String),
    /// Its library is without it. That may be a typo, which must not pass for a skip.
    Symbol(String),
}

#[derive(Default)]
pub struct Table {
    /// The address of each of the program's symbols.
    pub symbols: Vec<Result<usize, Missing>>,
    entries: HashMap<Function, Entry>,
    /// Why a function is absent, where the back end knows more than that it is.
    reasons: Vec<(Function, String)>,
}

impl Table {
    /// # Safety
    /// `address` must be a function with the described signature that stays loaded.
    pub unsafe fn provide(&mut self, function: Function, address: usize) {
        self.entries.insert(function, Entry { thunk: function.thunk(), address });
    }

    /// Provides a function that is part of this binary.
    pub fn implement<I: Implementation>(&mut self, function: Function) {
        // SAFETY: an entry point has its function's signature.
        unsafe { self.provide(function, function.entry_point::<I>()) }
    }

    /// Records why a function is absent, such as the library that could not be opened.
    pub fn withhold(&mut self, function: Function, reason: String) {
        self.reasons.push((function, reason));
    }

    /// A worker asks before the run, and keeps the answer in its step.
    pub fn entry(&self, function: Function) -> Option<Entry> {
        self.entries.get(&function).copied()
    }

    pub fn reason_absent(&self, function: Function) -> Option<&str> {
        let (_, reason) = self.reasons.iter().find(|(absent, _)| *absent == function)?;
        Some(reason)
    }
}
