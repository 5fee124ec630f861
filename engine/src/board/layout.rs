//! Where each part of a board lies. Both sides work it out from the program.

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::atomic::AtomicU8;

use memmap2::MmapRaw;

use super::family::Lineage;
use super::fault::{PlannedFault, STOPPED_THREADS, StoppedThread};
use super::histogram::Sharding;
use super::ipc::IpcCell;
use super::process::ProcessStatus;
use super::record::Record;
use super::trace::{TraceCount, TracedStep};
use super::{
    BarrierState, Counter, GroupState, Header, HistogramShard, ProcessArea, Role, SiteVisit, Tally,
    ThreadSlot, Word,
};
use crate::limits;
use crate::outcome::NotedStray;
use crate::program::{IpcName, Program};

/// How many callbacks can show their positions at once.
const CALLBACK_SLOTS: u32 = 64;
/// Each area is also mapped alone, and a mapping starts on a page, which may be this large.
const AREA_ALIGNMENT: usize = 64 << 10;

/// A type that can lie in memory that other processes write.
///
/// # Safety
/// It must be made of atomic integers alone, so that any bytes are valid and may change at any time.
unsafe trait Shared {}

macro_rules! shared {
    ($($type:ty),*) => {$(
        // SAFETY: its fields are atomic integers, or structs and arrays of them.
        unsafe impl Shared for $type {}
    )*};
}

shared!(Header, ProcessStatus, ThreadSlot, Counter, Word, BarrierState, GroupState, HistogramShard);
shared!(SiteVisit, IpcCell, Lineage, PlannedFault, StoppedThread, TraceCount, TracedStep, Record<NotedStray>);
shared!(Tally, AtomicU8);

/// An array at an offset from the start of an area.
struct Part<T> {
    offset: usize,
    length: usize,
    element: PhantomData<T>,
}

impl<T: Shared> Part<T> {
    /// Places it at the end of an area, which grows.
    fn append(area_bytes: &mut usize, length: usize) -> Self {
        let offset = area_bytes.next_multiple_of(align_of::<T>());
        *area_bytes = offset + length * size_of::<T>();
        Self { offset, length, element: PhantomData }
    }

    #[inline]
    fn view<'a>(&self, memory: &'a MmapRaw, area: usize) -> &'a [T] {
        let start = area + self.offset;
        assert!(start + self.length * size_of::<T>() <= memory.len());
        // SAFETY: it is inside the mapping, aligned because its area and offset are, and `T` is `Shared`.
        unsafe { std::slice::from_raw_parts(memory.as_ptr().add(start).cast(), self.length) }
    }
}

/// The header, then an area for each process.
pub(super) struct Layout {
    header: Part<Header>,
    planned_faults: Part<PlannedFault>,
    ipc_cells: Part<IpcCell>,
    visits: Part<SiteVisit>,
    tallies: Part<Tally>,
    answer_bytes: Part<AtomicU8>,
    header_bytes: usize,
    pub processes: u32,
    pub area_bytes: usize,
    lineage: Part<Lineage>,
    status: Part<ProcessStatus>,
    threads: Part<ThreadSlot>,
    counters: Part<Counter>,
    latches: Part<Word>,
    gates: Part<Word>,
    barriers: Part<BarrierState>,
    groups: Part<GroupState>,
    stopped_threads: Part<StoppedThread>,
    histogram_shards: Part<HistogramShard>,
    sharding: Sharding,
    trace_counts: Part<TraceCount>,
    traced_steps: Part<TracedStep>,
    stray: Part<Record<NotedStray>>,
    pub slots: Slots,
}

impl Layout {
    pub fn new(program: &Program) -> Self {
        let slots = Slots::new(program);
        let sharding = Sharding::for_threads(slots.callbacks().start);
        let threads = slots.exit_handler() as usize + 1;
        let traced_threads = if program.traced_steps == 0 { 0 } else { threads };
        let if_observed = |length| if program.observed.is_some() { length } else { 0 };
        let (mut header_bytes, mut area_bytes) = (0, 0);
        Self {
            header: Part::append(&mut header_bytes, 1),
            planned_faults: Part::append(&mut header_bytes, program.fault_plan.sites.len()),
            ipc_cells: Part::append(&mut header_bytes, IpcName::places_of(&program.ipc_handles) as usize),
            visits: Part::append(&mut header_bytes, program.sites.len()),
            tallies: Part::append(&mut header_bytes, if_observed(limits::OBSERVED_STEPS)),
            answer_bytes: Part::append(&mut header_bytes, if_observed(limits::OBSERVED_BYTES)),
            header_bytes: header_bytes.next_multiple_of(AREA_ALIGNMENT),
            processes: if program.children.iter().any(|child| child.count > 0) {
                limits::PROCESSES
            } else {
                1
            },
            lineage: Part::append(&mut area_bytes, 1),
            status: Part::append(&mut area_bytes, 1),
            threads: Part::append(&mut area_bytes, threads),
            counters: Part::append(&mut area_bytes, program.counters.len()),
            latches: Part::append(&mut area_bytes, program.latches.len()),
            gates: Part::append(&mut area_bytes, program.gates.len()),
            barriers: Part::append(&mut area_bytes, program.barriers.len()),
            groups: Part::append(&mut area_bytes, program.groups.len()),
            stopped_threads: Part::append(
                &mut area_bytes,
                if program.fault_plan.sites.is_empty() { 0 } else { STOPPED_THREADS },
            ),
            histogram_shards: Part::append(&mut area_bytes, program.histograms.len() * sharding.shards()),
            trace_counts: Part::append(&mut area_bytes, traced_threads),
            traced_steps: Part::append(&mut area_bytes, traced_threads * program.traced_steps as usize),
            stray: Part::append(&mut area_bytes, 1),
            area_bytes: area_bytes.next_multiple_of(AREA_ALIGNMENT),
            sharding,
            slots,
        }
    }

    pub fn bytes(&self) -> usize {
        self.area_start(self.processes)
    }

    #[inline]
    pub fn header<'a>(&self, memory: &'a MmapRaw) -> &'a Header {
        &self.header.view(memory, 0)[0]
    }

    pub fn planned_faults<'a>(&self, memory: &'a MmapRaw) -> &'a [PlannedFault] {
        self.planned_faults.view(memory, 0)
    }

    pub fn ipc_cells<'a>(&self, memory: &'a MmapRaw) -> &'a [IpcCell] {
        self.ipc_cells.view(memory, 0)
    }

    pub fn visits<'a>(&self, memory: &'a MmapRaw) -> &'a [SiteVisit] {
        self.visits.view(memory, 0)
    }

    pub fn tallies<'a>(&self, memory: &'a MmapRaw) -> &'a [Tally] {
        self.tallies.view(memory, 0)
    }

    pub fn answer_bytes<'a>(&self, memory: &'a MmapRaw) -> &'a [AtomicU8] {
        self.answer_bytes.view(memory, 0)
    }

    /// The area that starts at an offset in a mapping.
    pub fn area<'a>(&self, memory: &'a MmapRaw, area: usize) -> ProcessArea<'a> {
        ProcessArea {
            lineage: &self.lineage.view(memory, area)[0],
            status: &self.status.view(memory, area)[0],
            threads: self.threads.view(memory, area),
            counters: self.counters.view(memory, area),
            latches: self.latches.view(memory, area),
            gates: self.gates.view(memory, area),
            barriers: self.barriers.view(memory, area),
            groups: self.groups.view(memory, area),
            stopped_threads: self.stopped_threads.view(memory, area),
            histogram_shards: self.histogram_shards.view(memory, area),
            sharding: self.sharding,
            trace_counts: self.trace_counts.view(memory, area),
            traced_steps: self.traced_steps.view(memory, area),
            stray: &self.stray.view(memory, area)[0],
        }
    }

    pub fn area_start(&self, process: u32) -> usize {
        self.header_bytes + process as usize * self.area_bytes
    }
}

/// The numbering of a process's thread slots: main, each group's threads, callbacks, then exit handlers.
pub struct Slots {
    /// The first slot of each group, and then of the callbacks.
    starts: Vec<u32>,
}

impl Slots {
    pub const MAIN: u32 = 0;

    fn new(program: &Program) -> Self {
        let mut starts = vec![Self::MAIN + 1];
        for (index, group) in program.groups.iter().enumerate() {
            starts.push(starts[index] + group.count);
        }
        Self { starts }
    }

    pub fn member(&self, group: u32, index: u32) -> u32 {
        self.starts[group as usize] + index
    }

    pub fn callbacks(&self) -> Range<u32> {
        let first = self.starts[self.starts.len() - 1];
        first..first + CALLBACK_SLOTS
    }

    pub fn exit_handler(&self) -> u32 {
        self.callbacks().end
    }

    pub(super) fn role(&self, slot: u32) -> Role {
        match self.starts.partition_point(|&start| start <= slot).checked_sub(1) {
            None => Role::Main,
            Some(_) if slot >= self.exit_handler() => Role::ExitHandler,
            Some(_) if self.callbacks().contains(&slot) => Role::Callback,
            Some(group) => Role::Member { group: group as u32, index: slot - self.starts[group] },
        }
    }
}
