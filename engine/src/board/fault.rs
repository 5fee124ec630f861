//! Which threads are suspended or killed, and what it takes to stop one without harm to the engine.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicU32, AtomicU64, compiler_fence};

use crate::os;
use crate::outcome::Stopped;

/// How many of the runtime's own threads a report can show as stopped.
pub(super) const STOPPED_THREADS: usize = 256;

#[derive(Default)]
#[repr(C)]
pub struct StopMark(AtomicU32);

impl StopMark {
    pub fn get(&self) -> Option<Stopped> {
        let word = self.0.load(SeqCst);
        [Stopped::Suspended, Stopped::Killed].into_iter().find(|&known| known as u32 + 1 == word)
    }

    pub fn set(&self, stopped: Option<Stopped>) {
        self.0.store(stopped.map_or(0, |stopped| stopped as u32 + 1), SeqCst);
    }
}

/// Whether a `suspend` or `kill` step has taken effect.
#[repr(C)]
pub struct PlannedFault(AtomicU32);

impl PlannedFault {
    pub fn has_fired(&self) -> bool {
        self.0.load(SeqCst) != 0
    }

    pub fn fire(&self) {
        self.0.store(1, SeqCst);
    }
}

/// One of the runtime's own threads. The record is free while its mark is clear.
#[repr(C)]
pub struct StoppedThread {
    pub mark: StopMark,
    name: AtomicU32,
    /// The index plus one, or zero for a set's only thread.
    index: AtomicU32,
    since: AtomicU64,
}

impl StoppedThread {
    /// `name` is its set's, as an index into the texts.
    pub fn record(&self, name: u32, index: Option<u32>, stopped: Stopped) {
        self.name.store(name, Relaxed);
        self.index.store(index.map_or(0, |index| index + 1), Relaxed);
        self.since.store(os::now(), Relaxed);
        self.mark.set(Some(stopped));
    }

    pub fn name(&self) -> (u32, Option<u32>) {
        (self.name.load(Relaxed), self.index.load(Relaxed).checked_sub(1))
    }

    /// On [`os::now`]'s clock.
    pub fn since(&self) -> u64 {
        self.since.load(Relaxed)
    }
}

/// What others count on a thread for. It writes this itself, and another reads it only while it stands still.
#[derive(Default)]
#[repr(C)]
pub struct Duties {
    /// Its last arrival: the generation in the high half, and the barrier plus one in the low.
    arrival: AtomicU64,
    shields: AtomicU32,
    is_ready: AtomicU32,
    barriers_left: AtomicU32,
}

impl Duties {
    pub(super) fn reset(&self) {
        self.arrival.store(0, Relaxed);
        for word in [&self.shields, &self.is_ready, &self.barriers_left] {
            word.store(0, Relaxed);
        }
    }

    /// Runs bookkeeping that would leave other threads stuck if it stopped halfway. A fault waits until it is done.
    #[inline]
    pub fn shielded<T>(&self, work: impl FnOnce() -> T) -> T {
        let outer = self.shields.load(Relaxed);
        self.shields.store(outer + 1, Relaxed);
        compiler_fence(SeqCst);
        let result = work();
        compiler_fence(SeqCst);
        self.shields.store(outer, Relaxed);
        result
    }

    /// For a thread that is ending, whose slot may be claimed again before it could lower a shield.
    pub fn shield_for_good(&self) {
        self.shields.store(1, SeqCst);
    }

    pub fn is_shielded(&self) -> bool {
        self.shields.load(SeqCst) != 0
    }

    /// Says whether this is the first time.
    pub fn become_ready(&self) -> bool {
        self.is_ready.swap(1, Relaxed) == 0
    }

    pub fn note_arrival(&self, barrier: u32, generation: u32) {
        self.arrival.store(u64::from(generation) << 32 | u64::from(barrier + 1), Relaxed);
    }

    /// The barrier and its generation.
    pub fn last_arrival(&self) -> Option<(u32, u32)> {
        let word = self.arrival.load(Relaxed);
        Some(((word as u32).checked_sub(1)?, (word >> 32) as u32))
    }

    pub fn note_departure(&self) {
        self.barriers_left.fetch_add(1, Relaxed);
    }

    pub fn barriers_left(&self) -> usize {
        self.barriers_left.load(Relaxed) as usize
    }
}
