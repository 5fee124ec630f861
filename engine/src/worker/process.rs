//! What the threads of a worker share.

use std::path::PathBuf;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::Job;
use super::census::Census;
use super::groups::GroupThreads;
use super::host_memory::raise_mapped_word;
use super::record::Recorder;
use super::signals::Timers;
use super::thread::{Frame, Thread};
use super::translate::{Instructions, Translator};
use crate::api::Table;
use crate::board::{Aborted, BarrierState, Board, MetricClock, ProcessArea, SiteVisit, Slots};
use crate::os;
use crate::outcome::Phase;
use crate::program::{Gate, Instrument, Program};

pub struct Process {
    pub(super) program: &'static Program,
    pub(super) table: Table,
    pub(super) scratch: Option<&'static std::path::Path>,
    pub(super) board: &'static Board,
    pub(super) area: ProcessArea<'static>,
    pub(super) clock: &'static MetricClock,
    pub(super) visits: &'static [SiteVisit],
    /// In nanoseconds.
    pub(super) warmup: u64,
    main_steps: Instructions,
    pub(super) groups: Vec<GroupThreads>,
    pub(super) census: Census,
    pub(super) main_frame: Frame,
    pub(super) timers: Timers,
    /// How many callbacks must keep their values for good.
    pub(super) lasting_callbacks: AtomicU64,
    pub(super) recorder: Option<Recorder>,
    pub(super) runner_pid: u32,
    /// Where a spawned process starts, so that it finds libraries by the same relative paths.
    pub(super) first_folder: PathBuf,
}

impl Process {
    /// Reads the job's images. It makes no runtime call, and is never freed.
    pub fn new(
        job: &'static Job,
        board: &'static Board,
        table: Table,
        first_folder: PathBuf,
    ) -> &'static Self {
        let program = &job.program;
        let mut translator = Translator::new(job, &table);
        let main = board.own().child(program).and_then(|child| child.body.as_ref()).unwrap_or(&program.main);
        let main_steps = translator.steps(&main.steps, false);
        let bodies: Vec<_> =
            program.groups.iter().map(|group| translator.steps(&group.body.steps, true)).collect();
        let groups = bodies.into_iter().enumerate();
        let groups =
            groups.map(|(group, steps)| GroupThreads::new(steps, translator.may_restart(group))).collect();
        let recorder = match &program.instrument {
            Instrument::Record(path) => Recorder::open(path)
                .map_err(|error| super::report_error(board, format!("cannot open the recording: {error}")))
                .ok(),
            _ => None,
        };
        Box::leak(Box::new(Self {
            program,
            table,
            scratch: job.scratch.as_deref(),
            board,
            area: board.own(),
            clock: board.clock(),
            visits: board.visits(),
            warmup: program.warmup.as_nanos().try_into().unwrap_or(u64::MAX),
            main_steps,
            groups,
            census: Census::default(),
            main_frame: Frame::zeroed(main.frame_size),
            timers: Timers::default(),
            lasting_callbacks: AtomicU64::new(0),
            recorder,
            runner_pid: job.runner_pid,
            first_folder,
        }))
    }

    /// Stores the values that were passed to a spawned process.
    pub(super) fn with_parameters(&self, values: &[u64]) -> &Self {
        let slots = self.area.child(self.program).into_iter().flat_map(|child| &child.parameters);
        for (slot, &value) in slots.zip(values) {
            self.main_frame.words()[slot.index as usize].store(value, Relaxed);
        }
        self
    }

    /// Runs the main thread's steps on the calling thread. It does not exit, so a benchmark can call it.
    pub fn run(&'static self) -> Result<(), Aborted> {
        let slot = &self.area.threads[Slots::MAIN as usize];
        slot.claim(os::thread_id());
        self.area.set_phase(Phase::Steps);
        let index = self.area.origin().map_or(0, |origin| origin.index);
        Thread::new(self, Slots::MAIN, slot, index, [self.main_frame.words(); 2]).run_to_end(self.main_steps)
    }

    #[inline]
    pub(super) fn barrier(&self, barrier: u32) -> &'static BarrierState {
        let spans_processes = self.program.barriers[barrier as usize].spans_processes;
        let barriers = if spans_processes { self.board.process(0).barriers } else { self.area.barriers };
        &barriers[barrier as usize]
    }

    /// Lets the gate's kernels see that it has had this many releases.
    pub(super) fn publish_releases(&self, gate: &Gate, releases: u32) {
        // Not a callback's copy of the frame: the memory may have been freed since.
        match self.main_frame.words()[gate.mapped_releases.index as usize].load(Relaxed) {
            0 => {}
            address => raise_mapped_word(address, releases),
        }
    }

    /// Ends every hold for good, even one that is being queued now. The abort has ended those on the board.
    pub(super) fn open_gates(&self) {
        self.program.gates.iter().for_each(|gate| self.publish_releases(gate, u32::MAX));
    }
}
