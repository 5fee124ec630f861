//! A stream's queue, and the thread that runs it.
//!
//! The thread takes no lock that submitting needs, so a scenario may suspend or kill it and still queue work. It does
//! briefly lock the device's addresses, to free memory or to follow a pointer that a kernel finds in a buffer.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex};

use crossbeam::queue::SegQueue;

use super::command::Command;
use super::graph_run::Run;
use super::timeline::{Point, Timeline, spin_until};
use crate::api::Status;
use crate::cpu::admission;
use crate::cpu::result::{Result, contain, require};
use crate::effects::Role;
use crate::effects::capture::StreamFacts;
use crate::os::{self, Futex};

/// What CUDA gives for a stream whose policy was never set.
const NO_SYNC_POLICY: i32 = -1;

/// With this many operations unfinished, submitting blocks.
const CAPACITY: u64 = 16_384;
/// How many must then finish, so that a flooded stream does not wake its submitter for each.
const REFILL: u64 = 1024;

pub struct Queue {
    pub facts: StreamFacts,
    pub priority: i32,
    /// It is kept, and has no effect.
    pub sync_policy: AtomicI32,
    shared: Arc<Shared>,
    /// Keeps operations in the order of their numbers.
    submitting: Mutex<()>,
    submitted: AtomicU64,
}

#[derive(Default)]
struct Shared {
    operations: SegQueue<Operation>,
    timeline: Arc<Timeline>,
    closed: AtomicBool,
    /// One while the thread is asleep.
    asleep: Futex,
}

struct Operation {
    after: Vec<Point>,
    command: Command,
}

impl Queue {
    /// The thread is running when this returns.
    pub fn start(device: usize, role: Role, priority: i32) -> Result<Self> {
        let shared = Arc::new(Shared::default());
        let served = Arc::clone(&shared);
        os::spawn_runtime_thread("cpu stream", move || served.serve()).map_err(|_| Status::OUT_OF_MEMORY)?;
        // Starting counts as the first operation.
        shared.timeline.wait_for(1);
        static STARTED: AtomicUsize = AtomicUsize::new(0);
        let facts = StreamFacts { identity: STARTED.fetch_add(1, SeqCst), device, role };
        let sync_policy = NO_SYNC_POLICY.into();
        Ok(Self { facts, priority, sync_policy, shared, submitting: Mutex::new(()), submitted: 1.into() })
    }

    /// Queues a command to run after earlier ones and after those points. Returns the point of its end.
    pub fn submit(&self, after: Vec<Point>, command: Command) -> Result<Point> {
        let timeline = &self.shared.timeline;
        let submitted = self.submitted.load(SeqCst);
        if submitted >= timeline.finished() + CAPACITY {
            timeline.wait_for(submitted - CAPACITY + REFILL);
        }
        let submitting = self.submitting.lock()?;
        require(!self.shared.closed.load(SeqCst), Status::INVALID_HANDLE)?;
        let count = self.submitted.fetch_add(1, SeqCst) + 1;
        self.shared.operations.push(Operation { after, command });
        drop(submitting);
        self.shared.rouse();
        Ok(Point { timeline: Arc::clone(timeline), count })
    }

    /// The end of the work queued so far, unless that has finished.
    pub fn unfinished(&self) -> Option<Point> {
        let (timeline, count) = (&self.shared.timeline, self.submitted.load(SeqCst));
        (timeline.finished() < count).then(|| Point { timeline: Arc::clone(timeline), count })
    }

    /// Lets the thread end once it has run what is queued. Never waits for it.
    pub fn close(&self) {
        let submitting = self.submitting.lock();
        self.shared.closed.store(true, SeqCst);
        drop(submitting);
        self.shared.rouse();
    }

    /// Whether it will never run anything again.
    pub fn is_retired(&self) -> bool {
        self.shared.closed.load(SeqCst) && self.unfinished().is_none()
    }
}

impl Shared {
    fn serve(&self) {
        admission::become_stream_thread();
        self.timeline.advance();
        while let Some(operation) = self.next() {
            // What the operation holds is released before anybody sees it finished.
            if let Err(fault) = contain(move || operation.run()) {
                admission::raise_fault(fault);
            }
            self.timeline.advance();
        }
    }

    fn next(&self) -> Option<Operation> {
        loop {
            let closed = self.closed.load(SeqCst);
            match self.operations.pop() {
                None if !closed => {}
                next => return next,
            }
            if !spin_until(|| !self.operations.is_empty()) {
                self.asleep.word.store(1, SeqCst);
                if self.operations.is_empty() && !self.closed.load(SeqCst) {
                    self.asleep.wait(1, None);
                }
            }
        }
    }

    /// It makes a system call only if the thread is asleep.
    fn rouse(&self) {
        if self.asleep.word.swap(0, SeqCst) == 1 {
            self.asleep.wake();
        }
    }
}

impl Operation {
    fn run(self) -> Result {
        self.after.iter().for_each(Point::wait);
        admission::check_fault()?;
        self.command.run()
    }
}
