//! The crossings into the runtime and back out of it.
//!
//! They are sound only for a program that the planner made, which is the only kind that a worker is given.
#![allow(unsafe_code)]

use std::ffi::c_void;

use super::deferred::Deferred;
use crate::api::types::Stream;
use crate::api::{DynamicFunction, Entry, MAX_ARGUMENTS, Returned, Status};

#[inline(always)]
pub fn call(entry: Entry, words: &[u64; MAX_ARGUMENTS]) -> Returned {
    // SAFETY: the planner gives a call one argument of the right kind for each parameter of its row.
    // What the runtime makes of a wrong value is the scenario's test.
    unsafe { entry.call(words) }
}

pub fn call_dynamic(function: &DynamicFunction, arguments: u64, result: u64) {
    // SAFETY: the values are laid out for the signature that the scenario states. That it is the function's own
    // is the scenario's word, as it would be a C declaration's.
    unsafe { function.call(arguments, result) }
}

unsafe extern "C" fn run_once(data: *mut c_void) {
    // SAFETY: the data is a `QueuedCallback`'s, and outside a graph the runtime calls a function once.
    unsafe { Box::from_raw(data.cast::<Deferred>()) }.run();
}

/// The address of a host function that runs a [`QueuedCallback`] and frees it.
pub fn host_function() -> u64 {
    run_once as *const () as u64
}

/// The same, as the older callback API takes it. No graph can hold one.
pub fn stream_callback() -> u64 {
    unsafe extern "C" fn run(_: Stream, _: Status, data: *mut c_void) {
        // SAFETY: the data is the same.
        unsafe { run_once(data) }
    }

    run as *const () as u64
}

/// The address of a host function that runs a copy. Nothing says when a graph is done with one, so it is never freed.
pub fn replayable_host_function() -> u64 {
    unsafe extern "C" fn run(data: *mut c_void) {
        // SAFETY: the data is a `QueuedCallback`'s.
        unsafe { &*data.cast::<Deferred>() }.copy().run();
    }

    run as *const () as u64
}

/// A callback that belongs to the runtime.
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
