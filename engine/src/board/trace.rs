//! One thread's traced steps: its first few, and a ring of its latest. Only that thread writes them.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU32, AtomicU64};

/// How much of a marker's text is kept. It makes a record two cache lines.
const LABEL_BYTES: usize = 107;

#[repr(C, align(128))]
pub struct TracedStep {
    pub start: AtomicU64,
    /// Zero until the step has ended.
    pub end: AtomicU64,
    pub site: AtomicU32,
    label_length: AtomicU8,
    label: [AtomicU8; LABEL_BYTES],
}

impl TracedStep {
    pub fn set_label(&self, text: &str) {
        let kept = &text.as_bytes()[..text.floor_char_boundary(LABEL_BYTES)];
        self.label.iter().zip(kept).for_each(|(cell, &byte)| cell.store(byte, Relaxed));
        self.label_length.store(kept.len() as u8, Relaxed);
    }

    pub fn label(&self) -> String {
        let cells = self.label.iter().take(self.label_length.load(Relaxed).into());
        String::from_utf8_lossy(&cells.map(|cell| cell.load(Relaxed)).collect::<Vec<_>>()).into_owned()
    }
}

/// How many steps a thread has traced.
#[repr(C, align(128))]
pub struct TraceCount(AtomicU64);

pub struct ThreadTrace<'a> {
    pub(super) count: &'a TraceCount,
    pub(super) steps: &'a [TracedStep],
}

impl<'a> ThreadTrace<'a> {
    /// How many of the first steps are never overwritten, so that a long run still shows its set-up.
    fn fixed(&self) -> u64 {
        self.steps.len() as u64 / 4
    }

    fn record(&self, number: u64) -> &'a TracedStep {
        let (fixed, all) = (self.fixed(), self.steps.len() as u64);
        &self.steps[if number < all { number } else { fixed + (number - fixed) % (all - fixed) } as usize]
    }

    /// The record for the next step.
    pub fn next(&self) -> &'a TracedStep {
        let number = self.count.0.load(Relaxed);
        self.count.0.store(number + 1, Relaxed);
        self.record(number)
    }

    /// The first steps, how many were overwritten after them, and the last steps.
    pub fn kept(&self) -> (Vec<&'a TracedStep>, u64, Vec<&'a TracedStep>) {
        let count = self.count.0.load(Relaxed);
        let lost = count.saturating_sub(self.steps.len() as u64);
        let first = if lost == 0 { count } else { self.fixed() };
        let records = |numbers: std::ops::Range<u64>| numbers.map(|number| self.record(number)).collect();
        (records(0..first), lost, records(first + lost..count))
    }
}
