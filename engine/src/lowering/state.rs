//! All that is kept while one case is lowered, and what of it a block, a thread and a process have to themselves.

use std::mem::{replace, take};
use std::path::PathBuf;

use super::emitter::{Emit, Emitter, Thread};
use super::features::barriers::{NamedBarriers, SpanningBarriers};
use super::features::budget::Budget;
use super::features::children::Children;
use super::features::context::Context;
use super::features::gates::Gates;
use super::features::groups::Starts;
use super::features::histograms::Histograms;
use super::features::images::{Images, Registrations};
use super::features::ipc::IpcHandles;
use super::features::paths::Paths;
use super::features::resources::{Declared, Destroyed, Resources};
use super::features::routines::{RoutineUses, Routines};
use super::features::symbols::Symbols;
use super::features::thread_faults::ThreadFaults;
use super::op::Catalog;
use super::reader::Reader;
use crate::program::{Compiler, Steps};
use crate::scope::{Frame, Owner};
use crate::span::Checked;

/// Each feature's state has a type of its own, which keeps its fields private and is never handed the whole.
pub struct Lowering<'a> {
    pub emitter: Emitter<'a>,
    pub ops: Catalog,

    // The case's.
    pub budget: Budget,
    pub children: Children,
    pub histograms: Histograms,
    pub images: Images<'a>,
    pub ipc_handles: IpcHandles,
    pub paths: Paths,
    pub routines: RoutineUses<'a>,
    pub spanning_barriers: SpanningBarriers,
    pub starts: Starts,
    pub symbols: Symbols,
    pub thread_faults: ThreadFaults,
    destroyed: Destroyed,
    blocks: u32,
    has_discarded: bool,

    // The current process's.
    pub gates: Gates,
    pub registrations: Registrations,

    // The current thread's.
    pub barriers: NamedBarriers,
    pub context: Context,
    declared: Declared,
    in_callback: bool,
}

impl<'a> Emit<'a> for Lowering<'a> {
    fn emitter(&self) -> &Emitter<'a> {
        &self.emitter
    }

    fn emitter_mut(&mut self) -> &mut Emitter<'a> {
        &mut self.emitter
    }
}

impl<'a> Lowering<'a> {
    pub fn new(
        reader: Reader<'a>,
        ops: Catalog,
        compiler: &'a dyn Compiler,
        routines: &'a Routines,
        allowed_paths: Vec<PathBuf>,
    ) -> Self {
        Self {
            emitter: Emitter::new(reader),
            ops,
            budget: Budget::default(),
            children: Children::default(),
            histograms: Histograms::default(),
            images: Images::new(compiler),
            ipc_handles: IpcHandles::default(),
            paths: Paths::new(allowed_paths),
            routines: RoutineUses::new(routines),
            spanning_barriers: SpanningBarriers::default(),
            starts: Starts::default(),
            symbols: Symbols::default(),
            thread_faults: ThreadFaults::default(),
            destroyed: Destroyed::default(),
            blocks: 0,
            has_discarded: false,
            gates: Gates::default(),
            registrations: Registrations::default(),
            barriers: NamedBarriers::default(),
            context: Context::default(),
            declared: Declared::default(),
            in_callback: false,
        }
    }

    pub fn resources(&mut self) -> Resources<'_, 'a> {
        Resources::new(&mut self.emitter, &mut self.declared, &mut self.destroyed, &self.context)
    }

    /// For a step that calls a function of CUDA's driver.
    pub fn bind_context(&mut self) -> Checked<()> {
        self.context.bind(&mut self.emitter)
    }

    /// As [`Emit::collect`], for steps that may run other than once.
    pub fn collect_block(&mut self, action: impl FnOnce(&mut Self) -> Checked<()>) -> Steps {
        self.blocks += 1;
        let outer_block = replace(&mut self.emitter.scope().block, self.blocks);
        let context_before = self.context;
        let steps = self.collect(action);
        self.scope().block = outer_block;
        self.context.merge(context_before);
        steps
    }

    /// Checks steps that never run, and drops them.
    pub fn discard(&mut self, action: impl FnOnce(&mut Self) -> Checked<()>) {
        let was_dead = replace(&mut self.scope().is_dead, true);
        self.collect_block(action);
        self.scope().is_dead = was_dead;
        self.has_discarded = true;
    }

    /// Whether a `when` that is false for the whole case has left a step out.
    pub fn has_discarded(&self) -> bool {
        self.has_discarded
    }

    /// Collects steps that another thread runs later, on a copy of this one's frame.
    pub fn collect_callback(&mut self, action: impl FnOnce(&mut Self) -> Checked<()>) -> Steps {
        let was_in_callback = replace(&mut self.in_callback, true);
        self.scope().enter(Owner::Inner);
        let steps = self.collect_block(action);
        self.scope().leave();
        self.in_callback = was_in_callback;
        steps
    }

    pub fn is_in_callback(&self) -> bool {
        self.in_callback
    }

    /// Has `action` lower the steps of a group's threads. It also gives their frame.
    pub fn in_group<T>(&mut self, group: u32, action: impl FnOnce(&mut Self) -> T) -> (T, Frame) {
        self.scope().group_frame = Some(Frame::new(false));
        self.scope().enter(Owner::Thread);
        let result = self.in_thread(Thread::Group(group), action);
        self.scope().leave();
        (result, self.scope().group_frame.take().expect("it was set above"))
    }

    /// Has `action` lower the steps of a spawned process. It also gives their frame.
    pub fn in_fresh_process<T>(&mut self, action: impl FnOnce(&mut Self) -> T) -> (T, Frame) {
        let parents_names = self.emitter.scope().enter_process(self.gates.common_slots());
        let fresh_gates = self.gates.for_fresh_process();
        let parents = (replace(&mut self.gates, fresh_gates), take(&mut self.registrations));
        let result = self.in_thread(Thread::Spawned, action);
        (self.gates, self.registrations) = parents;
        (result, self.scope().leave_process(parents_names))
    }

    fn in_thread<T>(&mut self, thread: Thread, action: impl FnOnce(&mut Self) -> T) -> T {
        let outer_thread = self.emitter.switch_to(thread);
        let outer = (
            take(&mut self.barriers),
            take(&mut self.context),
            take(&mut self.declared),
            take(&mut self.in_callback),
        );
        let result = action(self);
        (self.barriers, self.context, self.declared, self.in_callback) = outer;
        self.emitter.switch_to(outer_thread);
        result
    }
}
