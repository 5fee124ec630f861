//! Lists steps for `races`. In any other run, no step comes this way.

use std::cell::Cell;
use std::fs::File;

use std::io;
use std::path::Path;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::call::PreparedCall;
use super::copies::Copies;
use super::staging::Staging;
use super::thread::{Outcome, Thread};
use crate::api::Status;

use crate::board::{FailureKind, Moment, Performer, Recorded, is_shared, private_parts};
use crate::expr::Expr;
use crate::program::{Action, ProcessAction, Region};

pub struct Recorder {
    file: File,
    steps: AtomicU64,
    most_steps: u64,
}

impl Recorder {
    pub fn open(path: &Path, most_steps: u64) -> io::Result<Self> {
        Ok(Self { file: File::options().write(true).open(path)?, steps: 0.into(), most_steps })
    }
}

pub fn is_worth_recording(action: &Action) -> bool {
    match action {
        Action::Repeat(repeat) => repeat.until.as_ref().is_some_and(is_shared),
        Action::Increment { .. } | Action::Ready | Action::Assert(_) => true,
        _ => super::trace::is_worth_tracing(action),
    }
}

/// One thread's part in a recording. Without a recorder it notes nothing.
pub struct ThreadRecorder {
    recorder: Option<&'static Recorder>,
    latest_serial: Cell<u64>,
    /// The serial of the step that queued the thread's steps, or zero.
    queued_by: u64,
}

impl ThreadRecorder {
    pub fn new(recorder: Option<&'static Recorder>, queued_by: u64) -> Self {
        Self { recorder, latest_serial: Cell::new(0), queued_by }
    }

    #[inline]
    pub fn is_on(&self) -> bool {
        self.recorder.is_some()
    }

    /// Of the thread's latest step.
    pub fn latest_serial(&self) -> u64 {
        self.latest_serial.get()
    }

    /// A check or an assertion is not judged, since losing a race would end the case before the other side came.
    #[inline(never)]
    pub fn record(
        &self,
        thread: &Thread,
        site: u32,
        action: &'static Action,
        run: impl FnOnce() -> Outcome,
    ) -> Outcome {
        let Some(recorder) = self.recorder else { return run() };
        if let Action::Assert(_) = action {
            return Ok(());
        }
        let serial = recorder.steps.fetch_add(1, Relaxed) + 1;
        if serial > recorder.most_steps {
            self.note(thread, site, Moment::Full)?;
            return Err(thread.stop(FailureKind::Skip, "the recording is full".to_owned()));
        }
        self.latest_serial.set(serial);
        let mut copies = Copies::default();
        let words = match action {
            Action::Call(call) => copies.arguments(thread, call)?,
            _ => operands(thread, action)?,
        };
        self.note(thread, site, Moment::Enter { serial, words, pointees: copies.into_bytes() })?;
        if !matches!(action, Action::Check(_)) {
            run()?;
        }
        match action {
            // It has been noted by now, ahead of the steps that follow from it.
            Action::Call(_) => Ok(()),
            _ => self.note(
                thread,
                site,
                Moment::Leave {
                    status: Status::SUCCESS,
                    words: awaited(thread, action)?,
                    pointees: Vec::new(),
                },
            ),
        }
    }

    /// Runs the steps under a `when` that another thread has made true.
    #[inline(never)]
    pub fn record_branch(
        &self,
        thread: &Thread,
        site: u32,
        action: &Action,
        run: impl FnOnce() -> Outcome,
    ) -> Outcome {
        self.note(thread, site, Moment::Observe { words: awaited(thread, action)? })?;
        run()?;
        self.note(
            thread,
            site,
            Moment::Leave { status: Status::SUCCESS, words: Vec::new(), pointees: Vec::new() },
        )
    }

    #[cold]
    pub fn record_return(
        &self,
        thread: &Thread,
        staging: &Staging,
        prepared: &PreparedCall,
        status: Status,
    ) -> Outcome {
        let mut copies = Copies::default();
        let words = copies.outputs(thread, staging, prepared);
        let site = thread.slot().position().map_or(0, |position| position.site);
        self.note(thread, site, Moment::Leave { status, words, pointees: copies.into_bytes() })
    }

    pub fn note(&self, thread: &Thread, site: u32, moment: Moment) -> Outcome {
        let Some(recorder) = self.recorder else { return Ok(()) };
        let (area, role) = (thread.area(), thread.role());
        let by = Performer { process: area.index(), origin: area.origin(), role, queued_by: self.queued_by };
        let written = Recorded { by, site, moment }.append_to(&recorder.file, thread.board());
        written.map_err(|error| thread.stop(FailureKind::Error, format!("cannot record a step: {error}")))
    }
}

fn operands(thread: &Thread, action: &Action) -> Outcome<Vec<u64>> {
    match action {
        Action::Fill { region, value } => {
            let constant =
                value.formula().filter(|it| !it.depends_on_element()).and_then(|it| it.evaluate(thread).ok());
            let stored = constant.and_then(|value| region.scalar.encode(value).ok());
            Ok(bytes_of(thread, region)?.into_iter().chain(stored).collect())
        }
        Action::Read { region, .. } | Action::Hash { region, .. } => bytes_of(thread, region),
        Action::Check(check) => bytes_of(thread, &check.region),
        Action::WaitAtGate { ticket: value, .. } | Action::Increment { by: value, .. } => {
            Ok(vec![thread.evaluate(value)?])
        }
        Action::Process(action)
            if let ProcessAction::Publish { to: place, .. } | ProcessAction::Receive { from: place, .. } =
                &**action =>
        {
            Ok(vec![place.index.as_ref().map_or(Ok(0), |index| thread.evaluate(index))?])
        }
        _ => Ok(Vec::new()),
    }
}

/// What a wait that has ended was for.
fn awaited(thread: &Thread, action: &Action) -> Outcome<Vec<u64>> {
    // A part that has no value is in a branch that was not taken.
    let values = |condition: &Expr| {
        private_parts(condition).into_iter().map(|part| part.evaluate(thread).unwrap_or_default()).collect()
    };
    match action {
        Action::WaitUntil(condition) | Action::If { condition, .. } => Ok(values(condition)),
        Action::Repeat(repeat) => Ok(repeat.until.as_ref().map(values).unwrap_or_default()),
        Action::WaitInside(inside) if let Some((_, Some(index))) = &inside.members => {
            Ok(vec![thread.evaluate(index)?])
        }
        Action::Process(_) => operands(thread, action),
        _ => Ok(Vec::new()),
    }
}

/// Its address and length, even if its buffer has been freed.
fn bytes_of(thread: &Thread, region: &Region) -> Outcome<Vec<u64>> {
    let (offset, width) = (thread.evaluate(&region.offset)?, region.scalar.bytes() as u64);
    let room = thread.evaluate(&region.size)?.saturating_sub(offset) / width;
    let count = region.count.as_ref().map_or(Ok(room), |count| thread.evaluate(count))?;
    Ok(vec![thread.evaluate(&region.address)?.wrapping_add(offset), count.min(room) * width])
}
