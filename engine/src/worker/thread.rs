//! What every step is given: the values that its thread sees, its place on the board, and the ways to fail.
//!
//! It holds no feature's state, and cannot run steps.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::case::Case;
use super::frame::Frame;
use super::{debugger, host_memory};
use crate::board::{Aborted, Board, Failure, FailureKind, ProcessArea, Role, SiteVisit, ThreadSlot, Word};
use crate::expr::{Environment, Expr, Fault, Input, Place, Slot, Template, found_texts};
use crate::outcome::Gist;
use crate::program::Program;

/// A failure goes to the board where it happens, so the error that travels up the steps is empty.
pub type Outcome<T = ()> = Result<T, Aborted>;

#[derive(Clone, Copy)]
pub struct Thread<'a> {
    case: &'static Case,
    /// Its own, then the main thread's. They are the same for the main thread.
    frames: [&'a Frame; 2],
    /// Those of the frames, so that a step reaches a value in one hop.
    words: [&'a [AtomicU64]; 2],
    slot: &'a ThreadSlot,
    slot_number: u32,
    index: u32,
    abort: &'static Word,
}

impl<'a> Thread<'a> {
    pub fn new(
        case: &'static Case,
        slot_number: u32,
        slot: &'a ThreadSlot,
        index: u32,
        frames: [&'a Frame; 2],
    ) -> Self {
        let (words, abort) = (frames.map(Frame::words), case.board.abort_word());
        Self { case, frames, words, slot, slot_number, index, abort }
    }

    #[inline(always)]
    pub fn case(&self) -> &'static Case {
        self.case
    }

    #[inline(always)]
    pub fn program(&self) -> &'static Program {
        self.case.program
    }

    #[inline(always)]
    pub fn board(&self) -> &'static Board {
        self.case.board
    }

    #[inline(always)]
    pub fn area(&self) -> &'static ProcessArea<'static> {
        &self.case.area
    }

    #[inline(always)]
    pub fn visit(&self, site: u32) -> &'static SiteVisit {
        &self.case.visits[site as usize]
    }

    #[inline(always)]
    pub fn slot(&self) -> &'a ThreadSlot {
        self.slot
    }

    #[inline(always)]
    pub fn slot_number(&self) -> u32 {
        self.slot_number
    }

    pub fn role(&self) -> Role {
        self.case.board.role(self.slot_number)
    }

    /// In its group.
    pub fn index(&self) -> u32 {
        self.index
    }

    /// Its own, then the main thread's.
    pub fn frames(&self) -> [&'a Frame; 2] {
        self.frames
    }

    /// Tells the board which step the thread is at.
    #[inline(always)]
    pub fn enter(&self, site: u32) -> Outcome {
        self.unless_aborted()?;
        self.slot.enter(site);
        Ok(())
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
        template.write(self, &self.case.program.texts, text).map_err(|fault| self.fault(fault))
    }

    pub fn render_for_c(&self, template: &Template, text: &mut String) -> Outcome {
        self.render(template, text)?;
        if text.contains('\0') {
            return Err(self.fail(format!("C would cut the text {text:?} short at its NUL")));
        }
        Ok(())
    }

    #[inline(always)]
    pub fn word(&self, slot: Slot) -> &AtomicU64 {
        &self.words[usize::from(slot.in_main_frame)][slot.index as usize]
    }

    pub fn address_of_array(&self, first: Slot) -> u64 {
        self.words[usize::from(first.in_main_frame)][first.index as usize..].as_ptr() as u64
    }

    /// Gives the address of a word that the runtime may write even after the thread has ended.
    pub fn lend(&self, place: &Place) -> Outcome<u64> {
        let slot = place.slot(self).map_err(|fault| self.fault(fault))?;
        self.frames[usize::from(slot.in_main_frame)].lend();
        Ok(self.word(slot).as_ptr() as u64)
    }

    #[cold]
    fn text_in(&self, first: Slot, offset: u32, length: u32) -> Result<u64, Fault> {
        let bytes = (0..).flat_map(|index| self.load(first.after(index)).to_le_bytes());
        let text: Vec<u8> =
            bytes.skip(offset as usize).take(length as usize).take_while(|&byte| byte != 0).collect();
        self.number_of(&String::from_utf8_lossy(&text))
    }

    #[cold]
    fn number_of(&self, text: &str) -> Result<u64, Fault> {
        self.slot.duties.shielded(|| found_texts::number_of(text, &self.case.program.texts))
    }

    #[cold]
    pub fn fault(&self, fault: Fault) -> Aborted {
        self.fail(fault.to_string())
    }

    #[cold]
    pub fn fail(&self, message: String) -> Aborted {
        self.stop(FailureKind::Fail, message)
    }

    /// The same, where the message also has details that the same failure need not repeat.
    #[cold]
    pub fn fail_with(&self, (message, gist): (String, Gist)) -> Aborted {
        self.report(Failure { gist, ..self.failure(FailureKind::Fail, message) })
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
        Failure { site, pass: self.slot.pass(), ..self.case.area.failure_of(self.slot_number, kind, message) }
    }

    pub fn report(&self, failure: Failure) -> Aborted {
        let stop = |failure: &Failure| {
            if let Some(debugging) = self.case.debugging {
                debugger::stop_at_failure(debugging, failure);
            }
        };
        self.slot.duties.shielded(|| self.case.board.fail_after(failure, stop));
        // If another thread failed first, its abort follows its record. Nothing may exit before that is whole.
        self.case.board.wait_for_abort()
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
        let area = &self.case.area;
        Ok(match input {
            Input::Thread => self.index.into(),
            Input::Pid => std::process::id().into(),
            Input::Process => area.child(self.case.program).map_or(MAIN, |child| child.name.into()),
            Input::Latch(latch) => area.latches[latch as usize].value().into(),
            Input::Counter(counter) => area.counters[counter as usize].value() as u64,
            Input::GateTicket(gate) => u64::from(area.gates[gate as usize].value()) + 1,
            Input::HostStub(image, entry) => self.case.kernel_symbols.of_kernel(image, entry),
            Input::TextIn { first, offset, length } => self.text_in(first, offset, length)?,
            Input::TextBehind(address) => self.number_of(&host_memory::text_at(self.load(address)))?,
            Input::WordBehind { address, index } => {
                host_memory::word_at(self.load(address), self.load(index))
            }
            Input::Element | Input::Rate(_) | Input::Histogram(..) => {
                unreachable!("the checker let {input:?} into a step")
            }
        })
    }
}
