//! One runtime call: its arguments, its status and its results.

use super::foreign;
use super::thread::{Outcome, Thread};
use super::translate::{Instructions, PreparedCall};
use crate::api::types::Kind;
use crate::api::{Function, Returned, Status};
use crate::board::{Aborted, Failure, FailureKind};
use crate::expr::{Environment, Scalar};
use crate::program::{Argument, Call};

impl Thread<'_> {
    /// `then` runs after a success.
    #[inline(always)]
    pub fn call(&self, prepared: &PreparedCall, then: Instructions) -> Outcome {
        let Some(entry) = prepared.entry else { return Err(self.skip_absent(prepared.call.function)) };
        let mut words = prepared.words;
        for &(position, slot) in &prepared.loads {
            words[position] = prepared.words[position].wrapping_add(self.load(slot));
        }
        for (position, argument) in &prepared.staged {
            words[*position] = self.stage(*position, argument)?;
        }
        let returned = foreign::call(entry, &words);
        if returned.status == Status::SUCCESS && prepared.ends_at_success {
            return Ok(());
        }
        self.conclude(prepared.call, returned, then)
    }

    #[inline(never)]
    fn conclude(&self, call: &Call, returned: Returned, then: Instructions) -> Outcome {
        let Returned { status, value } = returned;
        let succeeded = status == Status::SUCCESS;
        if self.process.recorder.is_some() {
            self.record_return(call, status)?;
        }
        if let Some(ticket) = self.staging.callback.take() {
            ticket.settle(self, succeeded);
        }
        if !call.expect.allows(status) {
            return Err(self.fail_status(call, returned));
        }
        if let Some(place) = &call.succeeded {
            self.store(place, succeeded.into())?;
        }
        if let Some(place) = &call.returned {
            self.store(place, value)?;
        }
        if !succeeded {
            return Ok(());
        }
        for (position, argument) in call.arguments.iter().enumerate() {
            if let Argument::Output(Some(place)) | Argument::Exchanged(_, Some(place)) = argument {
                let (_, kind) = call.function.row().parameters[position];
                self.store(place, decode_output(kind, self.staging.output(position).get()))?;
            }
        }
        self.run(then)
    }

    #[cold]
    fn fail_status(&self, call: &Call, returned: Returned) -> Aborted {
        if call.function == Function::PageableAlloc && returned.status != Status::SUCCESS {
            // The C library's, so the number is an `errno` and the runtime is not to blame.
            let cause = Status(-returned.status.0);
            return self.stop(FailureKind::Error, format!("cannot allocate pageable memory: {cause}"));
        }
        let (status, hint) = (returned.status, self.file_hint(call, returned));
        let (function, returned) =
            (self.name_of(call.function), status.describe(self.process.program.backend));
        let message = format!("{function} returned {returned}, expected {}{hint}", call.expect);
        self.report(Failure { status: Some(status), ..self.failure(FailureKind::Fail, message) })
    }

    #[cold]
    fn skip_absent(&self, function: Function) -> Aborted {
        let mut message =
            format!("the {} back end has no {}", self.process.program.backend, self.name_of(function));
        if let Some(reason) = self.process.table.reason_absent(function) {
            message += &format!(": {reason}");
        }
        self.stop(FailureKind::Skip, message)
    }

    fn name_of(&self, function: Function) -> String {
        function.row().symbol(self.process.program.backend).unwrap_or_else(|| format!("{function:?}"))
    }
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
