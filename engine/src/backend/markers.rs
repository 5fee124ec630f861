//! What the marker functions are where there is no marker library.

use std::ffi::c_char;

use crate::api::types::RangeDepth;
use crate::api::{Function, Table, signature};

extern "C" fn mark(_: *const c_char) {}

extern "C" fn push(_: *const c_char) -> RangeDepth {
    RangeDepth(0)
}

extern "C" fn pop() -> RangeDepth {
    RangeDepth(0)
}

/// Markers only annotate, so their absence skips nothing. The table keeps the reason, for the report.
pub(super) fn stand_in(table: &mut Table, reason: &str) {
    let functions = [
        (Function::Mark, mark as signature::Mark as usize),
        (Function::RangePush, push as signature::RangePush as usize),
        (Function::RangePop, pop as signature::RangePop as usize),
    ];
    for (function, address) in functions {
        // SAFETY: each has just been cast to its row's signature.
        unsafe { table.provide(function, address) };
        table.withhold(function, reason.to_owned());
    }
}
