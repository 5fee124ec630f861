//! One runtime call: its arguments, its status and its results.

use super::staging::{Staged, Staging};
use super::thread::{Outcome, Thread};
use super::{files, foreign};
use crate::api::types::Kind;
use crate::api::{Entry, Function, MAX_ARGUMENTS, Returned, Status};
use crate::board::{Aborted, Failure, FailureKind};
use crate::expr::{Environment, Scalar, Slot};
use crate::program::{Argument, Call};

pub struct PreparedCall {
    pub call: &'static Call,
    /// None if the back end lacks the function.
    pub entry: Option<Entry>,
    /// Each argument that is known, and the offset of each that is loaded.
    pub words: [u64; MAX_ARGUMENTS],
    /// Slots to add to the words at these positions.
    pub loads: Vec<(usize, Slot)>,
    /// The remaining arguments, by position.
    pub staged: Vec<(usize, Staged)>,
    /// Whether a success is expected, and leaves nothing to store or run.
    pub ends_at_success: bool,
}

impl PreparedCall {
    /// `stage` gives the word of each argument that takes work.
    #[inline(always)]
    pub fn make(&self, thread: &Thread, stage: impl Fn(usize, &Staged) -> Outcome<u64>) -> Outcome<Returned> {
        let Some(entry) = self.entry else { return Err(skip_absent(thread, self.call.function)) };
        let mut words = self.words;
        for &(position, slot) in &self.loads {
            words[position] = self.words[position].wrapping_add(thread.load(slot));
        }
        for (position, argument) in &self.staged {
            words[*position] = stage(*position, argument)?;
        }
        Ok(foreign::call(entry, &words))
    }
}

/// Judges the status and stores the results. Says whether the call succeeded.
#[inline(always)]
pub fn conclude(thread: &Thread, staging: &Staging, call: &Call, returned: Returned) -> Outcome<bool> {
    let Returned { status, value } = returned;
    let succeeded = status == Status::SUCCESS;
    if let Some(ticket) = staging.take_ticket() {
        ticket.settle(thread, succeeded);
    }
    if !call.expect.allows(status) {
        return Err(fail_status(thread, staging, call, returned));
    }
    if let Some(place) = &call.succeeded {
        thread.store(place, succeeded.into())?;
    }
    if let Some(place) = &call.returned {
        thread.store(place, value)?;
    }
    if !succeeded {
        return Ok(false);
    }
    for (position, argument) in call.arguments.iter().enumerate() {
        if let Argument::Output(Some(place)) | Argument::Exchanged(_, Some(place)) = argument {
            let (_, kind) = call.function.row().parameters[position];
            thread.store(place, decode_output(kind, staging.output(position)))?;
        }
    }
    Ok(true)
}

#[cold]
fn fail_status(thread: &Thread, staging: &Staging, call: &Call, returned: Returned) -> Aborted {
    if call.function == Function::PageableAlloc && returned.status != Status::SUCCESS {
        // The C library's, so the number is an `errno` and the runtime is not to blame.
        let cause = Status(-returned.status.0);
        return thread.stop(FailureKind::Error, format!("cannot allocate pageable memory: {cause}"));
    }
    let (status, hint) =
        (returned.status, files::hint(thread.program().backend, call, returned, &staging.text(0)));
    let (function, returned) = (name_of(thread, call.function), status.describe(thread.program().backend));
    let message = format!("{function} returned {returned}, expected {}{hint}", call.expect);
    thread.report(Failure { status: Some(status), ..thread.failure(FailureKind::Fail, message) })
}

#[cold]
fn skip_absent(thread: &Thread, function: Function) -> Aborted {
    let mut message =
        format!("the {} back end has no {}", thread.program().backend, name_of(thread, function));
    if let Some(reason) = thread.case().table.reason_absent(function) {
        message += &format!(": {reason}");
    }
    thread.stop(FailureKind::Skip, message)
}

fn name_of(thread: &Thread, function: Function) -> String {
    function.row().symbol(thread.program().backend).unwrap_or_else(|| format!("{function:?}"))
}

fn decode_output(kind: Kind, word: u64) -> u64 {
    const NANOSECONDS_PER_MILLISECOND: f64 = 1e6;
    match kind {
        Kind::Output(Kind::Int) => Scalar::I32.decode(word),
        Kind::Output(Kind::Float) => {
            (f64::from(f32::from_bits(word as u32)) * NANOSECONDS_PER_MILLISECOND).round() as i64 as u64
        }
        _ => word,
    }
}
