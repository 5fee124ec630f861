//! One process's area of the board.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicI64, AtomicU32, AtomicU64};

use super::family::Lineage;
use super::histogram::Sharding;
use super::record::Record;
use super::trace::{ThreadTrace, TraceCount, TracedStep};
use super::{
    BarrierState, Failure, FailureKind, HistogramShard, StoppedThread, ThreadSlot, ThreadState, Word,
};
use crate::os::{self, Signal, Termination};
use crate::outcome::{Gist, NotedStray, Phase};

/// How long a crashing thread waits for another that is noting a stray, and may have been stopped.
const PATIENCE_NANOSECONDS: u64 = 1_000_000_000;

#[derive(Clone, Copy)]
pub struct ProcessArea<'a> {
    pub(super) lineage: &'a Lineage,
    pub(super) status: &'a ProcessStatus,
    /// By slot. [`Board::role`](super::Board::role) says whose each is.
    pub threads: &'a [ThreadSlot],
    pub counters: &'a [Counter],
    pub latches: &'a [Word],
    /// Each counts its releases.
    pub gates: &'a [Word],
    pub barriers: &'a [BarrierState],
    pub groups: &'a [GroupState],
    pub stopped_threads: &'a [StoppedThread],
    pub(super) histogram_shards: &'a [HistogramShard],
    pub(super) sharding: Sharding,
    /// By slot. Both are empty without `--trace`.
    pub(super) trace_counts: &'a [TraceCount],
    pub(super) traced_steps: &'a [TracedStep],
    pub(super) stray: &'a Record<NotedStray>,
}

#[repr(C)]
pub(super) struct ProcessStatus {
    pid: AtomicU32,
    phase: AtomicU32,
    /// The signal in the high half. The low half is the thread slot plus one, or zero.
    crash: AtomicU64,
    /// The OS id of the thread that took that signal.
    crashed_thread: AtomicU32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Crash {
    pub signal: Signal,
    /// The slot of the thread that took the signal. None if it is one of the runtime's own.
    pub thread: Option<u32>,
}

#[repr(C, align(128))]
pub struct Counter(AtomicI64);

impl Counter {
    #[inline]
    pub fn value(&self) -> i64 {
        self.0.load(SeqCst)
    }

    /// Gives the new value, unless it overflowed.
    #[inline]
    pub fn add(&self, amount: i64) -> Option<i64> {
        self.0.fetch_add(amount, SeqCst).checked_add(amount)
    }
}

#[repr(C)]
pub struct GroupState {
    /// Threads that do not have their resources yet.
    pub unready: Word,
    /// Threads that have not finished their steps.
    pub running: Word,
}

impl<'a> ProcessArea<'a> {
    /// None until the process has opened the board.
    pub fn pid(&self) -> Option<u32> {
        Some(self.status.pid.load(Relaxed)).filter(|&pid| pid != 0)
    }

    pub fn set_pid(&self, pid: u32) {
        self.status.pid.store(pid, Relaxed);
    }

    /// None before the first step. A process that ends in any phase but `Exit` did not reach its end.
    pub fn phase(&self) -> Option<Phase> {
        let phase = self.status.phase.load(SeqCst);
        [Phase::Steps, Phase::Exit].into_iter().find(|&known| known as u32 + 1 == phase)
    }

    pub fn set_phase(&self, phase: Phase) {
        self.status.phase.store(phase as u32 + 1, SeqCst);
    }

    /// Whether it had come far enough to end this way. A signal that is expected may come at any step.
    pub fn has_finished(&self, termination: Termination) -> bool {
        matches!((self.phase(), termination), (Some(Phase::Exit), _) | (Some(_), Termination::Signal(_)))
    }

    pub fn crash(&self) -> Option<Crash> {
        let word = self.status.crash.load(SeqCst);
        let thread = (word as u32).checked_sub(1).filter(|&slot| (slot as usize) < self.threads.len());
        (word != 0).then_some(Crash { signal: Signal((word >> 32) as i32), thread })
    }

    /// Keeps the first crash. A signal handler may call it.
    pub fn note_crash(&self, signal: Signal, os_id: u32) {
        let thread = self.slot_of(os_id).map_or(0, |slot| u64::from(slot) + 1);
        if self.status.crash.compare_exchange(0, (signal.0 as u64) << 32 | thread, SeqCst, SeqCst).is_ok() {
            self.status.crashed_thread.store(os_id, SeqCst);
        }
    }

    /// Its OS id, which a thread of the runtime's own has too.
    pub fn crashed_thread(&self) -> Option<u32> {
        Some(self.status.crashed_thread.load(SeqCst)).filter(|&os_id| os_id != 0)
    }

    pub fn stray(&self) -> Option<NotedStray> {
        self.stray.read()
    }

    /// Keeps the first, and returns once that is whole, since the caller is about to end the process. A signal
    /// handler may call it.
    pub fn note_stray(&self, stray: &NotedStray<&str>) {
        self.stray.write_borrowed(stray);
        let deadline = os::now() + PATIENCE_NANOSECONDS;
        while !self.stray.is_written() && os::now() < deadline {
            std::thread::yield_now();
        }
    }

    /// The slot that an OS thread is running in.
    pub fn slot_of(&self, os_id: u32) -> Option<u32> {
        // From the back, since a callback or an exit handler may be running on top of a scenario thread.
        let is_its = |slot: &ThreadSlot| slot.state() == ThreadState::Running && slot.os_id() == os_id;
        self.threads.iter().rposition(is_its).map(|slot| slot as u32)
    }

    /// A failure at the step where the thread in a slot is now.
    pub fn failure_of(&self, thread: u32, kind: FailureKind, message: String) -> Failure {
        let slot = &self.threads[thread as usize];
        Failure {
            kind,
            site: slot.position().map(|position| position.site),
            process: self.index(),
            phase: self.phase(),
            thread,
            pass: slot.pass(),
            status: None,
            gist: Gist::of([&message]),
            message,
        }
    }

    /// Adds a sample from the thread in a slot.
    #[inline(always)]
    pub fn record(&self, histogram: u32, slot: u32, nanoseconds: u64) {
        self.sharding.record(self.shards_of(histogram), slot, nanoseconds);
    }

    #[inline(always)]
    pub(super) fn shards_of(&self, histogram: u32) -> &'a [HistogramShard] {
        let shards = self.sharding.shards();
        &self.histogram_shards[histogram as usize * shards..][..shards]
    }

    pub fn trace(&self, slot: u32) -> ThreadTrace<'a> {
        let (slot, each) = (slot as usize, self.traced_steps.len() / self.trace_counts.len());
        ThreadTrace { count: &self.trace_counts[slot], steps: &self.traced_steps[slot * each..][..each] }
    }

    pub(super) fn words(self) -> impl Iterator<Item = &'a Word> {
        let of_barriers = self.barriers.iter().map(|barrier| &barrier.changes);
        let of_groups = self.groups.iter().flat_map(|group| [&group.unready, &group.running]);
        self.latches.iter().chain(self.gates).chain(of_barriers).chain(of_groups)
    }
}
