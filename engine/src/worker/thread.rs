//! One thread of the interpreter: the values that it sees, and how it fails.

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::Process;
use super::staging::Staging;
use super::translate::Instructions;
use crate::board::{Aborted, Failure, FailureKind, ThreadSlot, Word};
use crate::expr::{Environment, Expr, Fault, Input, Place, Slot, Template};

/// A failure goes to the board where it happens, so the error that travels up the steps is empty.
pub type Outcome<T = ()> = Result<T, Aborted>;

/// A thread's words, with spare ones on each side so that no cache line has two threads' frames in it.
pub struct Frame(Box<[AtomicU64]>);

impl Frame {
    const MARGIN: usize = 16;

    pub fn zeroed(size: u32) -> Self {
        Self((0..size as usize + 2 * Self::MARGIN).map(|_| AtomicU64::new(0)).collect())
    }

    pub fn words(&self) -> &[AtomicU64] {
        &self.0[Self::MARGIN..self.0.len() - Self::MARGIN]
    }
}

pub struct Thread<'a> {
    pub process: &'static Process,
    /// Its own, then the main thread's. They are the same for the main thread.
    pub frames: [&'a [AtomicU64]; 2],
    pub slot: &'a ThreadSlot,
    pub slot_number: u32,
    /// In its group.
    pub index: u32,
    pub staging: Staging,
    /// Reused by `print`.
    pub line: RefCell<String>,
    /// How many steps could have paused, and the nanoseconds that they did.
    pub pauses: Cell<(u64, u64)>,
    /// In a recording: of its latest step, and of the one that queued it.
    pub latest_serial: Cell<u64>,
    pub queued_by: u64,
    abort: &'static Word,
}

impl<'a> Thread<'a> {
    pub fn new(
        process: &'static Process,
        slot_number: u32,
        slot: &'a ThreadSlot,
        index: u32,
        frames: [&'a [AtomicU64]; 2],
    ) -> Self {
        Self {
            process,
            frames,
            slot,
            slot_number,
            index,
            staging: Staging::new(),
            line: RefCell::default(),
            pauses: Cell::default(),
            latest_serial: Cell::default(),
            queued_by: 0,
            abort: process.board.abort_word(),
        }
    }

    /// Runs all that the thread has to do. It never unwinds, since its caller may be C.
    pub fn run_to_end(&self, steps: Instructions) -> Outcome {
        let outcome = catch_unwind(AssertUnwindSafe(|| self.run(steps).and_then(|()| self.unless_aborted())))
            .unwrap_or_else(|_| Err(self.stop(FailureKind::Error, "the engine panicked".to_owned())));
        if outcome.is_err() {
            self.process.open_gates();
            self.process.resume_all();
        }
        outcome
    }

    #[inline(always)]
    pub fn unless_aborted(&self) -> Outcome {
        if self.abort.is_aborted() { Err(Aborted) } else { Ok(()) }
    }

    #[inline(always)]
    pub fn evaluate(&self, value: &Expr) -> Outcome<u64> {
        value.evaluate(self).map_err(|fault| self.fault(fault))
    }

    #[inline(always)]
    pub fn evaluate_signed(&self, value: &Expr) -> Outcome<i64> {
        self.evaluate(value).map(|word| word as i64)
    }

    #[inline]
    pub fn store(&self, place: &Place, word: u64) -> Outcome {
        self.word(place.slot(self).map_err(|fault| self.fault(fault))?).store(word, Relaxed);
        Ok(())
    }

    /// Replaces `text` with the template's.
    pub fn render(&self, template: &Template, text: &mut String) -> Outcome {
        text.clear();
        template.write(self, &self.process.program.texts, text).map_err(|fault| self.fault(fault))
    }

    #[inline(always)]
    pub fn word(&self, slot: Slot) -> &AtomicU64 {
        &self.frames[usize::from(slot.in_main_frame)][slot.index as usize]
    }

    pub fn address_of_array(&self, first: Slot) -> u64 {
        self.frames[usize::from(first.in_main_frame)][first.index as usize..].as_ptr() as u64
    }

    #[cold]
    pub fn fault(&self, fault: Fault) -> Aborted {
        self.fail(fault.to_string())
    }

    #[cold]
    pub fn fail(&self, message: String) -> Aborted {
        self.stop(FailureKind::Fail, message)
    }

    /// Ends the case at the step that the thread last entered.
    #[cold]
    pub fn stop(&self, kind: FailureKind, message: String) -> Aborted {
        self.report(self.failure(kind, message))
    }

    /// What this system cannot do at all skips the case. Any other refusal is an `error` with the message.
    pub fn refused_by_system(&self, error: &std::io::Error, message: String) -> Aborted {
        match (error.kind(), error.raw_os_error()) {
            (std::io::ErrorKind::Unsupported, None) => self.stop(FailureKind::Skip, error.to_string()),
            _ => self.stop(FailureKind::Error, message),
        }
    }

    pub fn failure(&self, kind: FailureKind, message: String) -> Failure {
        // A callback that found no free slot has its position only in a private one.
        let site = self.slot.position().map(|position| position.site);
        Failure {
            site,
            pass: self.slot.pass(),
            ..self.process.area.failure_of(self.slot_number, kind, message)
        }
    }

    pub fn report(&self, failure: Failure) -> Aborted {
        self.slot.duties.shielded(|| self.process.board.fail(failure));
        // If another thread failed first, its abort follows its record. Nothing may exit before that is whole.
        self.process.board.wait_for_abort()
    }
}

impl Environment for Thread<'_> {
    #[inline(always)]
    fn load(&self, slot: Slot) -> u64 {
        self.word(slot).load(Relaxed)
    }

    #[inline]
    fn input(&self, input: Input) -> Result<u64, Fault> {
        /// The program's first text.
        const MAIN: u64 = 0;
        let area = &self.process.area;
        Ok(match input {
            Input::Thread => self.index.into(),
            Input::Pid => std::process::id().into(),
            Input::Process => area.child(self.process.program).map_or(MAIN, |child| child.name.into()),
            Input::Latch(latch) => area.latches[latch as usize].value().into(),
            Input::Counter(counter) => area.counters[counter as usize].value() as u64,
            Input::GateTicket(gate) => u64::from(area.gates[gate as usize].value()) + 1,
            Input::Element | Input::Rate(_) | Input::Histogram(..) => {
                unreachable!("the checker let {input:?} into a step")
            }
        })
    }
}
