//! One runtime call: its arguments, its status and its results.

use super::operand::Staged;
use super::staging::Staging;
use super::thread::{Outcome, Thread};
use super::{files, host_memory};
use crate::api::{Backend, Entry, Function, MAX_ARGUMENTS, Missing, Returned, Returns, Status, Words};
use crate::board::{Aborted, Failure, FailureKind};
use crate::cpu;
use crate::expr::{Environment, Place, Scalar, Slot};
use crate::outcome::Gist;
use crate::program::{Argument, Call, Callee};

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
    /// The position of each output that has a name, its type, and that name's place.
    pub outputs: Vec<(usize, Scalar, &'static Place)>,
    /// Whether a success is expected, and leaves nothing to store or run.
    pub ends_at_success: bool,
}

impl PreparedCall {
    /// `stage` gives the word of each argument that takes work. `cross` is `foreign::call`, or goes around that.
    #[inline(always)]
    pub fn make(
        &self,
        thread: &Thread,
        stage: impl Fn(usize, &Staged) -> Outcome<u64>,
        cross: impl FnOnce(Entry, &Words) -> Returned,
    ) -> Outcome<Returned> {
        let Some(entry) = self.entry else { return Err(stop_for_absent(thread, self.call)) };
        let mut words = self.words;
        for &(position, slot) in &self.loads {
            words[position] = self.words[position].wrapping_add(thread.load(slot));
        }
        for (position, argument) in &self.staged {
            words[*position] = stage(*position, argument)?;
        }
        Ok(cross(entry, &words))
    }

    /// The one value that the call has written through an argument, if that is an output.
    pub fn written(&self, staging: &Staging, position: usize) -> Option<u64> {
        match &self.call.arguments[position] {
            Argument::Output(_) => Some(staging.output(position)),
            argument => {
                let wanted = argument.saved_at()?;
                self.saved(staging).find(|(place, _)| std::ptr::eq(*place, wanted)).map(|(_, value)| value)
            }
        }
    }

    /// What the call has left in its blocks, each with the place that takes it.
    fn saved(&self, staging: &Staging) -> impl Iterator<Item = (&'static Place, u64)> {
        let blocks = self.staged.iter().filter_map(|(position, argument)| match argument {
            Staged::Block(block) => Some(staging.saved(*position, block)),
            _ => None,
        });
        blocks.flatten()
    }
}

/// Judges the status and stores the results. Says whether the call succeeded.
#[inline(always)]
pub fn conclude(
    thread: &Thread,
    staging: &Staging,
    prepared: &PreparedCall,
    returned: Returned,
) -> Outcome<bool> {
    let (call, Returned { status, value }) = (prepared.call, returned);
    let succeeded = status == Status::SUCCESS;
    if let Some(ticket) = staging.take_ticket() {
        ticket.settle(thread, succeeded);
    }
    if !succeeded && let Some(what) = cpu::what_is_unmodelled(status) {
        let name =
            call.function().map_or(String::new(), |function| format!(" in {}", as_written(thread, function)));
        return Err(thread.stop(FailureKind::Skip, format!("the cpu back end does not model {what}{name}")));
    }
    if !call.expect.allows(status) {
        return Err(fail_status(thread, staging, call, returned));
    }
    if let Some(place) = &call.status {
        thread.store(place, i64::from(status.0) as u64)?;
    }
    if let Some(place) = &call.succeeded {
        thread.store(place, succeeded.into())?;
    }
    match (&call.returned, call.returns()) {
        (Some(Place::Slot(first)), Returns::Struct(kind)) => {
            for index in 0..kind.words(thread.program().release()) {
                thread.store(&Place::Slot(first.after(index)), host_memory::word_at(value, index.into()))?;
            }
        }
        (Some(place), _) => thread.store(place, value)?,
        (None, _) => {}
    }
    if !succeeded && !call.saves_after_failure {
        return Ok(false);
    }
    for &(position, scalar, place) in &prepared.outputs {
        thread.store(place, scalar.decode(staging.output(position)))?;
    }
    for (place, value) in prepared.saved(staging) {
        thread.store(place, value)?;
    }
    Ok(succeeded)
}

#[cold]
fn fail_status(thread: &Thread, staging: &Staging, call: &Call, returned: Returned) -> Aborted {
    let (status, backend) = (returned.status, thread.program().backend);
    if call.function() == Some(Function::PageableAlloc) && status != Status::SUCCESS {
        // The C library's, so the number is an `errno` and the runtime is not to blame.
        return thread.stop(
            FailureKind::Error,
            format!("cannot allocate pageable memory: {}", Status(-status.0).name(backend)),
        );
    }
    let name = match &call.callee {
        Callee::Described(function) => function.label(backend),
        Callee::Stated(stated) => thread.program().symbols[stated.symbol as usize].name.clone(),
    };
    let hint = files::hint(backend, call, returned, &staging.first_text());
    let expected = call.expect.describe(backend);
    let message = format!("{name} returned {}, expected {expected}{hint}", status.describe(backend));
    let gist = Gist::of([name, expected]);
    thread.report(Failure { status: Some(status), gist, ..thread.failure(FailureKind::Fail, message) })
}

#[cold]
fn stop_for_absent(thread: &Thread, call: &Call) -> Aborted {
    let (backend, table) = (thread.program().backend, &thread.case().table);
    match &call.callee {
        Callee::Described(function)
            if backend == Backend::Cpu && table.reason_absent(*function).is_none() =>
        {
            thread.stop(
                FailureKind::Skip,
                format!("the cpu back end does not model {}", as_written(thread, *function)),
            )
        }
        Callee::Described(function) => {
            let reason = table.reason_absent(*function).map_or(String::new(), |reason| format!(": {reason}"));
            thread.stop(
                FailureKind::Skip,
                format!("the {backend} back end has no {}{reason}", function.label(backend)),
            )
        }
        Callee::Stated(stated) => {
            match table.symbols[stated.symbol as usize].clone().expect_err("it is absent") {
                Missing::Unsupported(reason) => thread.stop(FailureKind::Skip, reason),
                Missing::Library(reason) => thread.stop(FailureKind::Error, reason),
                Missing::Symbol(reason) => thread.fail(reason),
            }
        }
    }
}

/// The name that the current step calls a function by, or else a vendor's.
fn as_written(thread: &Thread, function: Function) -> &'static str {
    let program = thread.program();
    let op = thread
        .slot()
        .position()
        .map(|position| &*program.texts[program.sites[position.site as usize].op as usize]);
    let is_a_function = |op: &&str| Function::called(op).next().is_some();
    op.filter(is_a_function).or(function.description().names().next()).unwrap_or_default()
}
