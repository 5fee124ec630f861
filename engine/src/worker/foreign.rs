//! The crossings into the runtime and back out of it.
//!
//! They are sound only for a program that the planner made, which is the only kind that a worker is given.
#![allow(unsafe_code)]

use std::ffi::c_void;

use super::deferred::Deferred;
use crate::api::{Entry, MAX_ARGUMENTS, Returned};

#[inline(always)]
pub fn call(entry: Entry, words: &[u64; MAX_ARGUMENTS]) -> Returned {
    // SAFETY: the planner gives a call one argument of the right kind for each parameter of its row.
    // What the runtime makes of a wrong value is the scenario's test.
    unsafe { entry.call(words) }
}

/// The address of the function that runs a [`QueuedCallback`].
pub fn host_function() -> u64 {
    unsafe extern "C" fn run(data: *mut c_void) {
        // SAFETY: the data is a `QueuedCallback`'s, and the runtime calls a host function once.
        unsafe { Box::from_raw(data.cast::<Deferred>()) }.run();
    }

    run as unsafe extern "C" fn(*mut c_void) as usize as u64
}

/// A callback that belongs to the runtime, and frees itself when it has run.
pub struct QueuedCallback(*mut Deferred);

impl QueuedCallback {
    pub fn new(callback: Deferred) -> Self {
        Self(Box::into_raw(Box::new(callback)))
    }

    pub fn data(&self) -> u64 {
        self.0 as u64
    }

    /// Frees one that the runtime refused.
    pub fn take_back(self) {
        // SAFETY: the call that would have queued it failed, so nothing else has the pointer.
        drop(unsafe { Box::from_raw(self.0) });
    }
}
