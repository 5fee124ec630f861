//! The table of function pointers that a back end fills.

use super::row::Thunk;
use super::{Function, Returned};

/// The most arguments that any function takes.
pub const MAX_ARGUMENTS: usize = 12;

/// A function that a back end has.
#[derive(Clone, Copy)]
pub struct Entry {
    thunk: Thunk,
    address: usize,
}

impl Entry {
    pub fn address(self) -> usize {
        self.address
    }

    /// # Safety
    /// The words must be what the row's parameters describe. The runtime is then free to do anything with them:
    /// that is what a scenario tests, and why it runs in a process of its own.
    #[inline]
    pub unsafe fn call(self, words: &[u64; MAX_ARGUMENTS]) -> Returned {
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

pub struct Table {
    /// The address of each of the program's symbols.
    pub symbols: Vec<Result<usize, Missing>>,
    entries: [Option<Entry>; Function::ALL.len()],
    /// Why a function is absent, where the back end knows more than that it is.
    reasons: Vec<(Function, String)>,
}

impl Default for Table {
    fn default() -> Self {
        Self { symbols: Vec::new(), entries: [None; _], reasons: Vec::new() }
    }
}

impl Table {
    /// # Safety
    /// `address` must be a function with the row's signature that stays loaded.
    pub unsafe fn provide(&mut self, function: Function, address: usize) {
        self.entries[function as usize] = Some(Entry { thunk: function.row().thunk, address });
    }

    /// Records why a function is absent, such as the library that could not be opened.
    pub fn withhold(&mut self, function: Function, reason: String) {
        self.reasons.push((function, reason));
    }

    #[inline]
    pub fn entry(&self, function: Function) -> Option<Entry> {
        self.entries[function as usize]
    }

    pub fn reason_absent(&self, function: Function) -> Option<&str> {
        let (_, reason) = self.reasons.iter().find(|(absent, _)| *absent == function)?;
        Some(reason)
    }
}
