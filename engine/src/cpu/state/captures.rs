//! The captures of all threads, behind one lock.

use std::cell::Cell;
use std::sync::Mutex;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use crate::cpu::result::Result;
use crate::effects::capture::{Captures, GLOBAL};

thread_local! {
    static OWN_MODE: Cell<i32> = const { Cell::new(GLOBAL) };
    static THREAD: usize = THREADS.fetch_add(1, SeqCst);
}

static THREADS: AtomicUsize = AtomicUsize::new(0);

pub fn this_thread() -> usize {
    THREAD.with(|number| *number)
}

#[derive(Default)]
pub struct SharedCaptures {
    /// Spares every call the lock while there is none.
    is_any_open: AtomicBool,
    captures: Mutex<Captures>,
}

impl SharedCaptures {
    pub fn with<T>(&self, action: impl FnOnce(&mut Captures) -> Result<T>) -> Result<T> {
        let mut captures = self.captures.lock()?;
        let outcome = action(&mut captures);
        self.is_any_open.store(!captures.are_none(), SeqCst);
        outcome
    }

    /// The same, for an action that has nothing to do while there is no capture.
    pub fn if_any<T: Default>(&self, action: impl FnOnce(&mut Captures) -> Result<T>) -> Result<T> {
        if self.is_any_open.load(SeqCst) { self.with(action) } else { Ok(T::default()) }
    }

    pub fn permit_unsafe_call(&self) -> Result {
        self.if_any(|captures| captures.permit_unsafe_call(this_thread(), OWN_MODE.get()))
    }

    /// Sets this thread's mode, and gives the one that it had.
    pub fn exchange_mode(&self, mode: i32) -> i32 {
        OWN_MODE.replace(mode)
    }
}
