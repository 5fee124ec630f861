//! Lists steps for `races`. In any other run, no step comes this way.

use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::Path;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::thread::{Outcome, Thread};
use super::translate::Instruction;
use crate::api::Status;
use crate::api::types::{IpcHandle, Kind};
use crate::board::{FailureKind, Moment, Performer, Recorded};
use crate::expr::{Environment, Expr, Input};
use crate::limits;
use crate::program::{Action, Argument, Call, ProcessAction, Region};

pub struct Recorder {
    file: File,
    steps: AtomicU64,
}

impl Recorder {
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self { file: File::options().write(true).open(path)?, steps: 0.into() })
    }
}

/// Whether another thread can decide it.
pub fn is_shared(condition: &Expr) -> bool {
    condition.any(&|part| matches!(part, Expr::Input(Input::Latch(_) | Input::Counter(_))))
}

pub fn is_worth_recording(action: &Action) -> bool {
    match action {
        Action::Repeat(repeat) => repeat.until.as_ref().is_some_and(is_shared),
        Action::Increment { .. } | Action::Ready | Action::Assert(_) => true,
        _ => super::trace::is_worth_tracing(action),
    }
}

impl Thread<'_> {
    /// A check or an assertion is not judged, since losing a race would end the case before the other side came.
    #[inline(never)]
    pub fn record(&self, step: &Instruction) -> Outcome {
        let Some(recorder) = self.process.recorder.as_ref() else { return self.run(step.inner) };
        if let Action::Assert(_) = step.action {
            return Ok(());
        }
        let serial = recorder.steps.fetch_add(1, Relaxed) + 1;
        if serial > limits::RECORDED_STEPS {
            self.note(step.site, Moment::Full)?;
            return Err(self.stop(FailureKind::Skip, "the recording is full".to_owned()));
        }
        self.latest_serial.set(serial);
        self.note(step.site, Moment::Enter { serial, words: self.operands(step.action)? })?;
        if !matches!(step.action, Action::Check(_)) {
            self.run(step.inner)?;
        }
        match step.action {
            // It has been noted by now, ahead of the steps that follow from it.
            Action::Call(_) => Ok(()),
            _ => self.note(step.site, Moment::Leave { status: Status::SUCCESS, words: Vec::new() }),
        }
    }

    #[cold]
    pub fn record_return(&self, call: &Call, status: Status) -> Outcome {
        let output = |(position, argument): (usize, &Argument)| match argument {
            Argument::Output(_) => self.staging.output(position).get(),
            _ => self.ipc_handle(call, position).unwrap_or_default(),
        };
        let site = self.slot.position().map_or(0, |position| position.site);
        self.note(
            site,
            Moment::Leave { status, words: call.arguments.iter().enumerate().map(output).collect() },
        )
    }

    pub fn note(&self, site: u32, moment: Moment) -> Outcome {
        let Some(recorder) = &self.process.recorder else { return Ok(()) };
        let (area, role) = (self.process.area, self.process.board.role(self.slot_number));
        let by = Performer { process: area.index(), origin: area.origin(), role, queued_by: self.queued_by };
        let written = Recorded { by, site, moment }.append_to(&recorder.file, self.process.board);
        written.map_err(|error| self.stop(FailureKind::Error, format!("cannot record a step: {error}")))
    }

    fn operands(&self, action: &Action) -> Outcome<Vec<u64>> {
        match action {
            Action::Call(call) => self.arguments(call),
            Action::Fill { region, .. } | Action::Read { region, .. } | Action::Hash { region, .. } => {
                self.bytes_of(region)
            }
            Action::Check(check) => self.bytes_of(&check.region),
            Action::WaitAtGate { ticket, .. } => Ok(vec![self.evaluate(ticket)?]),
            Action::Process(action)
                if let ProcessAction::Publish { to: place, .. }
                | ProcessAction::Receive { from: place, .. } = &**action =>
            {
                Ok(vec![place.index.as_ref().map_or(Ok(0), |index| self.evaluate(index))?])
            }
            _ => Ok(Vec::new()),
        }
    }

    fn arguments(&self, call: &Call) -> Outcome<Vec<u64>> {
        let own = call.arguments.iter().enumerate().map(|(position, argument)| match argument {
            Argument::Constant(word) | Argument::Named(word, _) => Ok(*word),
            Argument::Slot(slot) => Ok(self.load(*slot)),
            Argument::Value(value) | Argument::Lasting(value) => self.evaluate(value),
            _ => Ok(self.ipc_handle(call, position).unwrap_or_default()),
        });
        own.chain(call.kernel_arguments().iter().map(|(_, value)| self.evaluate(value))).collect()
    }

    /// A hash of it, if that is what the argument is.
    fn ipc_handle(&self, call: &Call, position: usize) -> Option<u64> {
        const BYTES: usize = size_of::<IpcHandle>();
        let (Argument::Array(first), (_, Kind::Struct(BYTES) | Kind::Output(Kind::Struct(BYTES)))) =
            (&call.arguments[position], call.function.row().parameters[position])
        else {
            return None;
        };
        let mut hasher = DefaultHasher::new();
        (0..IpcHandle::WORDS as u32).for_each(|index| self.load(first.after(index)).hash(&mut hasher));
        Some(hasher.finish())
    }

    /// Its address and length, even if its buffer has been freed.
    fn bytes_of(&self, region: &Region) -> Outcome<Vec<u64>> {
        let (offset, width) = (self.evaluate(&region.offset)?, region.scalar.bytes() as u64);
        let room = self.evaluate(&region.size)?.saturating_sub(offset) / width;
        let count = region.count.as_ref().map_or(Ok(room), |count| self.evaluate(count))?;
        Ok(vec![self.evaluate(&region.address)?.wrapping_add(offset), count.min(room) * width])
    }
}
