//! A known pattern in the slack around a buffer, which shows a write that no guard page can.
//!
//! It is written when a kernel is first given the buffer, so that a buffer which nothing touches takes no page. Until
//! then the slack is zeros. Whoever calls a method that looks at it must hold a lease, or the buffer's life.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::storage::PAGE;
use crate::outcome::Rivals;

const PATTERN: u8 = 0xa5;
static FULL_OF_PATTERN: [u8; 2 * PAGE] = [PATTERN; _];
static FULL_OF_ZEROS: [u8; 2 * PAGE] = [0; _];

/// How much of each side a launch looks at. A free looks at all of it.
const NEAR_BYTES: usize = 512;

/// Counts the canaries that have been made.
static MADE: AtomicU64 = AtomicU64::new(0);
/// What that count was when a kernel last ran.
static MADE_AT_LAST_LAUNCH: AtomicU64 = AtomicU64::new(0);

/// Each running launch adds this and its site to `running`, so that one of two can tell the other's site.
const ONE_LAUNCH: u64 = 1 << 44;

pub struct Canary {
    before: Range<usize>,
    after: Range<usize>,
    /// Its owner may clear it at any time, by freeing the buffer.
    pub(super) belongs_to_another_process: bool,
    is_written: AtomicBool,
    serial: u64,
    running: AtomicU64,
}

/// It writes nothing in a steady loop, so that streams do not contend for it.
pub fn note_launch() {
    let made = MADE.load(Relaxed);
    if MADE_AT_LAST_LAUNCH.load(Relaxed) < made {
        MADE_AT_LAST_LAUNCH.fetch_max(made, Relaxed);
    }
}

impl Canary {
    pub(super) fn new(buffer: Range<usize>, pages: Range<usize>) -> Self {
        // Where a spare page stands in for the guard, the start of that counts as slack.
        let end = pages.end.min(buffer.end.next_multiple_of(PAGE).max(buffer.end + NEAR_BYTES));
        Self {
            before: pages.start..buffer.start,
            after: buffer.end..end,
            belongs_to_another_process: false,
            is_written: false.into(),
            serial: MADE.fetch_add(1, Relaxed),
            running: 0.into(),
        }
    }

    /// For a launch that is about to run. Gives the address of any damage that is there already.
    pub fn prepare(&self) -> Option<usize> {
        if self.is_written.load(Acquire) && !self.belongs_to_another_process {
            return self.damage_nearby();
        }
        let damage = self.damage_while_unwritten();
        if damage.is_none() {
            for side in [&self.before, &self.after] {
                // SAFETY: the caller keeps the pages open, and the slack is nobody's.
                unsafe { (side.start as *mut u8).write_bytes(PATTERN, side.len()) };
            }
            self.is_written.store(true, Release);
        }
        damage
    }

    /// It must have been prepared.
    pub fn damage_nearby(&self) -> Option<usize> {
        let before = self.before.start.max(self.before.end - NEAR_BYTES)..self.before.end;
        let after = self.after.start..self.after.end.min(self.after.start + NEAR_BYTES);
        nearest_damage([before, after], &[&FULL_OF_PATTERN])
    }

    /// For a buffer that is being freed. It touches no page unless a kernel has run in the buffer's life.
    pub fn damage_anywhere(&self) -> Option<usize> {
        if self.belongs_to_another_process || self.serial >= MADE_AT_LAST_LAUNCH.load(Relaxed) {
            None
        } else if self.is_written.load(Acquire) {
            nearest_damage([self.before.clone(), self.after.clone()], &[&FULL_OF_PATTERN])
        } else {
            self.damage_while_unwritten()
        }
    }

    /// Another stream or process may be writing the pattern, or have written it.
    fn damage_while_unwritten(&self) -> Option<usize> {
        nearest_damage([self.before.clone(), self.after.clone()], &[&FULL_OF_ZEROS, &FULL_OF_PATTERN])
    }

    /// Counts a launch as running with the buffer, until it leaves.
    pub fn enter(&self, site: u32) {
        self.running.fetch_add(ONE_LAUNCH + u64::from(site), SeqCst);
    }

    pub fn leave(&self, site: u32) {
        self.running.fetch_sub(ONE_LAUNCH + u64::from(site), SeqCst);
    }

    /// The launches that have entered besides this one.
    pub fn rivals_of(&self, site: u32) -> Rivals {
        let others = self.running.load(SeqCst) - ONE_LAUNCH - u64::from(site);
        match others / ONE_LAUNCH {
            0 => Rivals::None,
            1 => Rivals::One { site: others as u32 },
            _ => Rivals::Several,
        }
    }
}

/// The first damaged byte after the buffer, or else the last one before it. Each byte may be that of any of `sound`.
fn nearest_damage([before, after]: [Range<usize>; 2], sound: &[&[u8]]) -> Option<usize> {
    let is_whole = |side: &Range<usize>| {
        // SAFETY: the caller keeps the pages open. A write meanwhile can only change the answer.
        let bytes = unsafe { std::slice::from_raw_parts(side.start as *const u8, side.len()) };
        // Comparing no bytes at a guard page makes the processor suppress a fault, which is slow.
        bytes.is_empty() || sound.iter().any(|sound| *bytes == sound[..bytes.len()])
    };
    let is_damaged = |&address: &usize| {
        // SAFETY: the same.
        let byte = unsafe { (address as *const u8).read_volatile() };
        sound.iter().all(|sound| byte != sound[0])
    };
    if is_whole(&after) && is_whole(&before) {
        return None;
    }
    after.chain(before.rev()).find(is_damaged)
}
