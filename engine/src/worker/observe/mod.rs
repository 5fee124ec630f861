//! Keeps what each step gives, for `--observe`. In any other run, no step comes this way.

mod calls;
mod memory;
mod outputs;
mod watched;

use std::collections::HashMap;
use std::sync::{Mutex, OnceLock};

use super::data;
use super::host_memory::HostMemory;
use super::lock::lock;
use super::thread::{Outcome, Thread};
use crate::board::{Digest, Observed, Role, Tally};
use crate::effects::Progress;
use crate::expr::{Scalar, Type};
use crate::limits;
use crate::outcome::{Given, Timing};
use crate::program::{Action, Code, Program, Region, Step, Unsteady};
use memory::{Buffers, Due, Touches};
use outputs::LIKELY_ADDRESSES;
use watched::WatchedCall;

/// A kernel whose source has one of these may write what differs from run to run.
const UNSTEADY_IN_KERNELS: [&str; 5] = ["clock", "globaltimer", "realtime", "smid", "malloc("];

/// Whether a poll comes at the same side of each `release` in every run.
#[derive(Clone, Copy)]
enum Gates {
    None,
    /// It does if the main thread makes it too.
    OfTheMainThread,
    Unsteady,
}

pub struct Observer {
    /// By site.
    unsteady: &'static [Unsteady],
    /// The same.
    calls: HashMap<u32, WatchedCall>,
    has_unsteady_kernels: bool,
    gates: Gates,
    /// By process. The child of a fork starts afresh, since a thread that it lacks may hold its parent's lock.
    knowledge: Vec<OnceLock<Box<Mutex<Knowledge>>>>,
}

/// What a process's threads have found out together. No runtime call is made under its lock.
#[derive(Default)]
struct Knowledge {
    progress: Progress,
    buffers: Buffers,
    /// By site and thread.
    tallies: HashMap<(u32, u32), &'static Tally>,
}

impl Observer {
    /// Nothing unless the program is observed.
    pub fn new(program: &'static Program) -> Option<Self> {
        let unsteady = program.observed.as_deref()?;
        let has_unsteady_kernels = program.images.iter().any(|image| {
            matches!(&image.code, Code::Source { text, .. } if UNSTEADY_IN_KERNELS.iter().any(|it| text.contains(it)))
        });
        let steps = Vec::from_iter(program.bodies().flat_map(|(_, body)| body.every_step()));
        let calls = HashMap::from_iter(steps.iter().filter_map(|step| match &step.action {
            Action::Call(call) => Some((step.site, WatchedCall::new(step.site, call, program))),
            _ => None,
        }));
        let uses_a_gate = |step: &&Step| {
            calls.get(&step.site).is_some_and(|call| call.hold.is_some())
                || matches!(step.action, Action::Release(_))
        };
        let mut in_groups = program.groups.iter().flat_map(|group| group.body.every_step());
        let gates =
            if steps.iter().copied().filter(uses_a_gate).any(|step| unsteady[step.site as usize].count)
                || in_groups.any(|step| uses_a_gate(&step))
            {
                Gates::Unsteady
            } else if steps.iter().any(uses_a_gate) {
                Gates::OfTheMainThread
            } else {
                Gates::None
            };
        let knowledge = (0..limits::PROCESSES).map(|_| OnceLock::new()).collect();
        Some(Self { unsteady, calls, has_unsteady_kernels, gates, knowledge })
    }

    /// Runs a step that fills, checks, reads or hashes host memory.
    #[inline(never)]
    pub fn observe_memory(
        &self,
        thread: &Thread,
        site: u32,
        action: &Action,
        run: impl FnOnce() -> Outcome,
    ) -> Outcome {
        let region = action.region().expect("only such a step is wrapped");
        let (memory, unsteady) = (data::locate(thread, region)?, self.unsteady[site as usize]);
        let bytes = memory.address..memory.address + memory.bytes;
        if let Action::Fill { .. } = action {
            let is_unsteady =
                unsteady.count || unsteady.inputs || thread.program().sites[site as usize].is_racy;
            let touches = Touches { written: vec![bytes], ..Touches::default() };
            self.with_knowledge(thread, |it| it.buffers.note(&touches, is_unsteady, &Due::Now, &it.progress));
            return run();
        }
        // A callback comes after the earlier work in its stream, which no call has said is over.
        let is_in_doubt = self.with_knowledge(thread, |Knowledge { buffers, progress, .. }| {
            buffers.is_unsteady(&bytes)
                || (thread.role() != Role::Callback && buffers.is_being_written(bytes.start, progress))
        });
        let outcome = run();
        if outcome.is_err() && thread.board().failure().is_none_or(|failure| failure.site != Some(site)) {
            return outcome;
        }
        let is_exact = matches!(action, Action::Check(check) if check.tolerance.is_none() && outcome.is_ok());
        let timing = Timing { outputs: is_in_doubt && !is_exact, ..Timing::default() };
        thread.slot().duties.shielded(|| {
            let (name, value) = match action {
                Action::Read { into, .. } => (
                    "value",
                    self.show_value(thread, region.scalar, into.load().evaluate(thread).unwrap_or_default()),
                ),
                _ => ("hash", self.hash(thread, region, &memory).to_string()),
            };
            let given = Given { outputs: [(name.to_owned(), value)].into(), ..Given::default() };
            self.with_knowledge(thread, |knowledge| self.keep(knowledge, thread, site, &given, timing));
        });
        outcome
    }

    fn show_value(&self, thread: &Thread, scalar: Scalar, value: u64) -> String {
        match self.offset_in_buffer(thread, scalar, value) {
            Some(offset) => format!("the address of byte {offset} of a buffer"),
            None => scalar.show(value),
        }
    }

    /// An element that is the address of a byte in a buffer counts as its offset there.
    fn hash(&self, thread: &Thread, region: &Region, memory: &HostMemory) -> Digest {
        const CHUNK: usize = 4096;
        let (mut hash, mut chunk) = (Digest::default().word(memory.bytes), [0; CHUNK]);
        for offset in (0..memory.bytes).step_by(CHUNK) {
            let length = CHUNK.min((memory.bytes - offset) as usize);
            let padded = &mut chunk[..length.next_multiple_of(size_of::<u64>())];
            padded[length..].fill(0);
            memory.read(offset, &mut padded[..length]);
            for word in padded.as_chunks().0.iter().map(|&bytes| u64::from_le_bytes(bytes)) {
                hash = hash
                    .word(self.offset_in_buffer(thread, region.scalar, word).map_or(word, |offset| !offset));
            }
        }
        hash
    }

    #[inline]
    fn offset_in_buffer(&self, thread: &Thread, scalar: Scalar, word: u64) -> Option<u64> {
        let may_be_one = LIKELY_ADDRESSES.contains(&word)
            && scalar.bytes() == size_of::<u64>()
            && scalar.value_type() != Type::Float;
        may_be_one.then(|| self.with_knowledge(thread, |knowledge| knowledge.buffers.offset_of(word)))?
    }

    fn keep(&self, knowledge: &mut Knowledge, thread: &Thread, site: u32, given: &Given, timing: Timing) {
        let (board, key) = (thread.board(), (site, thread.index()));
        let tally = knowledge.tallies.get(&key).copied().or_else(|| {
            let tally =
                board.new_tally(Observed { process: thread.area().index(), site, thread: thread.index() })?;
            Some(*knowledge.tallies.entry(key).or_insert(tally))
        });
        let Unsteady { count, inputs } = self.unsteady[site as usize];
        let racy = thread.program().sites[site as usize].is_racy;
        let timing = timing.or(Timing { count, outputs: inputs, racy, readiness: false });
        if let Some(tally) = tally {
            board.add_to_tally(
                tally,
                given,
                Timing { outputs: timing.outputs && !given.outputs.is_empty(), ..timing },
            );
        }
    }

    fn with_knowledge<T>(&self, thread: &Thread, action: impl FnOnce(&mut Knowledge) -> T) -> T {
        let own = &self.knowledge[thread.area().index() as usize];
        thread.slot().duties.shielded(|| action(&mut lock(own.get_or_init(Box::default))))
    }
}
