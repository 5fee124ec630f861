//! One launch of a graph.
//!
//! A chain runs on its stream's thread. In any other graph a node may wait for one in another branch, so the stream's
//! thread only watches, and starts another helper whenever nodes are ready and nobody comes for them.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;

use crossbeam::queue::SegQueue;

use super::timeline::{Point, spin_until};
use super::watch;
use crate::api::Status;
use crate::cpu::admission;
use crate::cpu::result::{Result, contain};
use crate::effects::graph::Order;
use crate::os::{self, Futex};
use crate::outcome::Occasion;

/// How long a node that is ready waits for a helper that is busy.
const PATIENCE_NANOSECONDS: u64 = 1_000_000;
/// Twice as many as the kernels that a GPU runs at once.
const MOST_HELPERS: usize = 256;

/// What a step does. An error is a fault of the device.
pub trait Run: Send + Sync {
    fn run(&self) -> Result;
}

pub struct GraphRun {
    pub step: Option<Occasion>,
    /// The end of the launch before it, which may be in another stream.
    pub previous: Option<Point>,
    pub order: Arc<Order>,
    /// One for each step.
    pub work: Vec<Option<Arc<dyn Run>>>,
    /// The user objects that must outlast it.
    pub _owned: Vec<Arc<dyn Send + Sync>>,
}

/// How far a launch with branches has got. It has no lock, since a scenario may stop any thread that uses it.
struct Progress {
    step: Option<Occasion>,
    order: Arc<Order>,
    work: Vec<Option<Arc<dyn Run>>>,
    /// For each step, its dependencies that have not finished.
    missing: Vec<AtomicUsize>,
    ready: SegQueue<usize>,
    taken: AtomicUsize,
    unfinished: AtomicUsize,
    helpers: AtomicUsize,
    /// One once every step has finished.
    end: Futex,
}

impl GraphRun {
    pub fn run(&self) -> Result {
        if let Some(previous) = &self.previous {
            previous.wait();
        }
        if self.order.is_a_chain() {
            return watch::in_graph(self.step, || self.work.iter().flatten().try_for_each(|work| work.run()));
        }
        let progress = Arc::new(Progress {
            step: self.step,
            order: Arc::clone(&self.order),
            work: self.work.clone(),
            missing: self.order.steps.iter().map(|step| step.dependencies.len().into()).collect(),
            ready: SegQueue::new(),
            taken: 0.into(),
            unfinished: self.work.len().into(),
            helpers: 0.into(),
            end: Futex::default(),
        });
        progress.ready.push(0);
        progress.watch()
    }
}

impl Progress {
    fn watch(self: Arc<Self>) -> Result {
        let (is_over, mut taken_before) = (|| self.end.word.load(SeqCst) == 1, 0);
        while !is_over() {
            let (taken, helpers) = (self.taken.load(SeqCst), self.helpers.load(SeqCst));
            if taken == taken_before && !self.ready.is_empty() && helpers < MOST_HELPERS {
                self.helpers.fetch_add(1, SeqCst);
                let shared = Arc::clone(&self);
                os::spawn_runtime_thread("cpu graph", move || watch::in_graph(shared.step, || shared.help()))
                    .or(Err(Status::OUT_OF_MEMORY))?;
            }
            taken_before = taken;
            if !spin_until(is_over) {
                self.end.wait(0, Some(os::now() + PATIENCE_NANOSECONDS));
            }
        }
        admission::check_fault()
    }

    fn help(&self) {
        admission::become_stream_thread();
        while let Some(step) = self.ready.pop() {
            self.taken.fetch_add(1, SeqCst);
            if let Some(work) = &self.work[step]
                && let Err(fault) = admission::check_fault().and_then(|()| contain(|| work.run()))
            {
                admission::raise_fault(fault);
            }
            for &dependent in &self.order.steps[step].dependents {
                if self.missing[dependent].fetch_sub(1, SeqCst) == 1 {
                    self.ready.push(dependent);
                }
            }
            if self.unfinished.fetch_sub(1, SeqCst) == 1 {
                self.end.word.store(1, SeqCst);
                self.end.wake();
            }
        }
        self.helpers.fetch_sub(1, SeqCst);
    }
}
