//! What the marker functions are where there is no marker library.

use crate::api::{Function, Implementation, Returned, Status, Table, Words};

struct Silent;

impl Implementation for Silent {
    unsafe fn call(_: usize, _: &Words) -> Returned {
        Status::SUCCESS.into()
    }
}

/// Markers only annotate, so their absence skips nothing. The table keeps the reason, for the report.
pub(super) fn stand_in(table: &mut Table, function: Function, reason: &str) {
    table.implement::<Silent>(function);
    table.withhold(function, reason.to_owned());
}
