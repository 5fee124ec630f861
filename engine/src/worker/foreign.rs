//! The crossings into the runtime and back out of it.
//!
//! They are sound only for a program that the planner made, which is the only kind that a worker is given.
#![allow(unsafe_code)]

use std::ffi::c_void;

use super::callbacks::Ticket;
use crate::api::types::Stream;
use crate::api::{Entry, MAX_ARGUMENTS, Returned, Status};

#[inline(always)]
pub fn call(entry: Entry, words: &[u64; MAX_ARGUMENTS]) -> Returned {
    // SAFETY: the planner gives a call one argument of the right kind for each parameter of its description.
    // That a `call` step states the true signature is its word, as it would be a C declaration's. What the runtime makes of a wrong value is the scenario's test.
    unsafe { entry.call(words) }
}

/// A user-space address leaves the top 16 bits of a word free.
const SERIAL_SHIFT: u32 = 48;

/// A ticket as a callback's data.
pub fn data_of(ticket: Ticket) -> u64 {
    std::ptr::from_ref(ticket.locker).expose_provenance() as u64 | u64::from(ticket.serial) << SERIAL_SHIFT
}

unsafe extern "C" fn redeem(data: *mut c_void) {
    let (address, serial) = (data.addr() & ((1 << SERIAL_SHIFT) - 1), (data.addr() >> SERIAL_SHIFT) as u16);
    // SAFETY: the data is from `data_of`, and a locker is never freed.
    Ticket { locker: unsafe { &*std::ptr::with_exposed_provenance(address) }, serial }.redeem();
}

/// The address of a host function that takes a ticket.
pub fn host_function() -> u64 {
    redeem as *const () as u64
}

/// The same, as the older callback API takes it.
pub fn stream_callback() -> u64 {
    unsafe extern "C" fn run(_: Stream, _: Status, data: *mut c_void) {
        // SAFETY: the data is the same.
        unsafe { redeem(data) }
    }

    run as *const () as u64
}
