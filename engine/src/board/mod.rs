//! The shared memory that a case's workers write and its supervisor reads.
//!
//! It is all atomics, so it can be read at any time, and a crash loses nothing. It judges nothing.
#![allow(unsafe_code)]

mod barrier;
mod failure;
mod family;
mod fault;
mod histogram;
mod ipc;
mod layout;
mod process;
mod record;
mod recording;
mod tally;
mod thread;
mod trace;
mod visit;
mod word;

use std::fs::File;
use std::io;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};

use memmap2::{MmapOptions, MmapRaw};

pub use barrier::{Arrival, BarrierState};
pub use failure::{Failure, FailureKind};
pub use family::Origin;
pub use fault::{Duties, PlannedFault, StopMark, StoppedThread};
pub use histogram::{HistogramShard, HistogramSnapshot};
pub use ipc::IpcCell;
pub use layout::Slots;
pub use process::{Counter, GroupState, ProcessArea};
pub use recording::{Moment, Performer, Recorded, is_shared, private_parts};
pub use tally::{Digest, Observed, Tallied, Tally};
pub use thread::{Position, Role, ThreadSlot, ThreadState};
pub use trace::{ThreadTrace, TracedStep};
pub use visit::SiteVisit;
pub use word::{Aborted, Word};

use crate::os;
use crate::program::Program;
use layout::Layout;
use record::Record;

pub struct Board {
    memory: MmapRaw,
    /// A second view of the calling process's area. The child of a fork points it at its own, so that
    /// every reference that the child inherits follows, and no step pays for the possibility.
    own: MmapRaw,
    layout: Layout,
}

#[repr(C)]
struct Header {
    /// Only an abort changes it. Steps test it, and sleeps wait on it.
    abort: Word,
    clock: MetricClock,
    /// How many areas after the first have been asked for.
    children: AtomicU32,
    failure: Record<Failure>,
    note: Record<String>,
    warning: Record<String>,
    has_exited: AtomicBool,
    /// How much of the recording for `races` has been given out.
    recorded_bytes: AtomicU64,
    tally_counts: tally::TallyCounts,
}

impl Board {
    /// Maps a file as the program's board. An empty file becomes a fresh one.
    pub fn map(file: &File, program: &Program, own_process: u32) -> io::Result<Self> {
        let layout = Layout::new(program);
        if file.metadata()?.len() == 0 {
            file.set_len(layout.bytes() as u64)?;
        }
        let own = MmapOptions::new()
            .offset(layout.area_start(own_process) as u64)
            .len(layout.area_bytes)
            .map_raw(file)?;
        Ok(Self { memory: MmapRaw::map_raw(file)?, own, layout })
    }

    /// The calling worker's area.
    pub fn own(&self) -> ProcessArea<'_> {
        self.layout.area(&self.own, 0)
    }

    /// For the child of a fork. `file` is the board's.
    pub fn move_to_area(&self, file: &File, process: u32) -> io::Result<()> {
        os::remap(&self.own, file, self.layout.area_start(process))
    }

    /// The worker that the supervisor starts is process 0.
    pub fn process(&self, process: u32) -> ProcessArea<'_> {
        self.layout.area(&self.memory, self.layout.area_start(process))
    }

    pub fn processes(&self) -> impl Iterator<Item = ProcessArea<'_>> {
        (0..self.process_count()).map(|process| self.process(process))
    }

    pub fn slots(&self) -> &Slots {
        &self.layout.slots
    }

    pub fn role(&self, slot: u32) -> Role {
        self.slots().role(slot)
    }

    /// As the program's plan lists them.
    pub fn planned_faults(&self) -> &[PlannedFault] {
        self.layout.planned_faults(&self.memory)
    }

    pub fn ipc_cells(&self) -> &[IpcCell] {
        self.layout.ipc_cells(&self.memory)
    }

    /// By site.
    pub fn visits(&self) -> &[SiteVisit] {
        self.layout.visits(&self.memory)
    }

    pub fn failure(&self) -> Option<Failure> {
        self.header().failure.read()
    }

    /// Records the failure and aborts the case, unless another came first.
    pub fn fail(&self, failure: Failure) {
        self.fail_after(failure, |_| {});
    }

    /// The same, with something to do while the other threads are still where they were.
    pub fn fail_after(&self, mut failure: Failure, before_the_abort: impl FnOnce(&Failure)) {
        record::shorten(&mut failure.message);
        // A later one leaves the abort to the first, so that the process cannot exit on half a record.
        if self.header().failure.write(&failure) {
            before_the_abort(&failure);
            self.abort();
        }
    }

    /// What a worker has to say that is no failure. The first is kept.
    pub fn add_note(&self, mut note: String) {
        record::shorten(&mut note);
        self.header().note.write(&note);
    }

    pub fn note(&self) -> Option<String> {
        self.header().note.read()
    }

    /// A sign that less was tested than it seems. The first is kept.
    pub fn add_warning(&self, mut warning: String) {
        record::shorten(&mut warning);
        self.header().warning.write(&warning);
    }

    pub fn warning(&self) -> Option<String> {
        self.header().warning.read()
    }

    /// Set once the first process is through its exit handlers, which a wrapper's exit does not show.
    pub fn has_exited(&self) -> &AtomicBool {
        &self.header().has_exited
    }

    /// Ends every wait on the board, now and from now on, and makes every thread skip its remaining steps.
    pub fn abort(&self) {
        self.abort_word().abort();
        self.processes().flat_map(ProcessArea::words).for_each(Word::abort);
    }

    /// The first word that an abort marks.
    pub fn abort_word(&self) -> &Word {
        &self.header().abort
    }

    pub fn wait_for_abort(&self) -> Aborted {
        self.abort_word().wait_until(|_| false).expect_err("nothing else ends the wait")
    }

    /// Sleeps until a time on [`os::now`]'s clock, through any signals.
    pub fn sleep_until(&self, deadline: u64) -> Result<(), Aborted> {
        self.abort_word().wait_with_deadline(Some(deadline), |_| os::now() >= deadline)
    }

    /// Summed over processes.
    pub fn counter(&self, counter: u32) -> i64 {
        self.processes()
            .map(|process| process.counters[counter as usize].value())
            .fold(0, i64::saturating_add)
    }

    /// Merged over threads and processes.
    pub fn histogram(&self, histogram: u32) -> HistogramSnapshot {
        HistogramSnapshot::merge(self.processes().flat_map(|process| process.shards_of(histogram)))
    }

    #[inline]
    pub fn clock(&self) -> &MetricClock {
        &self.header().clock
    }

    #[inline]
    fn header(&self) -> &Header {
        self.layout.header(&self.memory)
    }
}

/// The moments that bound a case's metrics.
#[repr(C)]
pub struct MetricClock {
    /// The first thread got past `Ready`, or the main thread reached `BeginMetrics`. Nothing was counted earlier
    /// except in `setup`.
    pub first_ready: Stamp,
    /// `BeginMetrics`, from which the warm-up runs.
    pub begin: Stamp,
    /// `EndMetrics`.
    pub end: Stamp,
}

/// A time on [`os::now`]'s clock.
#[repr(C)]
pub struct Stamp(AtomicU64);

impl Stamp {
    #[inline]
    pub fn get(&self) -> Option<u64> {
        Some(self.0.load(Relaxed)).filter(|&time| time != 0)
    }

    /// Keeps the first time that it is given.
    pub fn set_once(&self, time: u64) {
        let _ = self.0.compare_exchange(0, time, Relaxed, Relaxed);
    }

    /// Keeps the latest time that it is given.
    pub fn extend(&self, time: u64) {
        self.0.fetch_max(time, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;
    use std::time::Duration;

    use super::*;
    use crate::api::Backend;
    use crate::expr::Slot;
    use crate::program::{Barrier, Body, Gate, Group};

    fn program_with_every_wait() -> Program {
        let barrier =
            |spin| Barrier { name: String::new(), parties: 2, members: 2, spin, spans_processes: false };
        Program {
            data_paths: Default::default(),
            backend: Backend::Cpu,
            runtime_version: 100,
            main: Body::default(),
            groups: vec![Group { name: String::new(), count: 1, detached: false, body: Body::default() }],
            children: Vec::new(),
            signals: Vec::new(),
            sites: Vec::new(),
            texts: Vec::new(),
            has_found_texts: false,
            latches: vec![String::new()],
            counters: Vec::new(),
            histograms: Vec::new(),
            barriers: vec![barrier(false), barrier(true)],
            gates: vec![Gate {
                name: String::new(),
                mapped_releases: Slot { in_main_frame: true, index: 0 },
            }],
            fault_plan: Default::default(),
            ipc_handles: Vec::new(),
            images: Vec::new(),
            functions: Vec::new(),
            symbols: Vec::new(),
            warmup: Duration::ZERO,
            traced_steps: 0,
            observed: None,
            instrument: Default::default(),
        }
    }

    /// A scenario cannot show this, since the supervisor kills a worker that lingers and the verdict is the same.
    #[test]
    fn an_abort_through_another_mapping_ends_every_wait() {
        let program: &Program = Box::leak(Box::new(program_with_every_wait()));
        let (file, _) = os::shared_file(c"board").unwrap();
        let board: &Board = Box::leak(Box::new(Board::map(&file, program, 0).unwrap()));
        let area = board.process(0);
        let (sender, ended) = mpsc::channel();
        let spawn = |wait: Box<dyn FnOnce() -> Result<(), Aborted> + Send>| {
            let sender = sender.clone();
            std::thread::spawn(move || sender.send(wait()))
        };
        let mut waiters = vec![spawn(Box::new(|| board.sleep_until(i64::MAX as u64)))];
        for word in [&area.latches[0], &area.gates[0], &area.groups[0].unready, &area.groups[0].running] {
            waiters.push(spawn(Box::new(|| word.wait_until(|value| value != 0))));
        }
        for (state, barrier) in area.barriers.iter().zip(&program.barriers) {
            waiters.push(spawn(Box::new(|| state.wait(barrier, state.arrive(barrier).unwrap()).map(drop))));
        }
        assert!(ended.recv_timeout(Duration::from_millis(20)).is_err(), "a wait ended by itself");

        Board::map(&file, program, 0).unwrap().abort();
        for _ in waiters {
            assert_eq!(ended.recv_timeout(Duration::from_secs(30)), Ok(Err(Aborted)));
        }
    }
}
