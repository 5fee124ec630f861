//! Runs the threads of a block in turn.
//!
//! One fiber runs threads in a loop, and block after block. When a thread stops to meet others it keeps that fiber,
//! and a new one takes the block's threads after it. So a kernel without barriers or warp functions never has a second.

use std::cell::Cell;
use std::ops::Range;

use crossbeam::queue::SegQueue;

use super::fiber::{Answer, Fiber, Meeting, Party, Place, Stop};
use super::grid::Launch;
use super::grid_barrier::GridBarrier;
use super::warp::{self, MOST_LANES};
use crate::api::Status;
use crate::api::structs::Dim3;
use crate::cpu::result::Result;
use crate::os::fiber::{self, Stack};

/// CUDA's limit on a thread's local memory, and room for `printf` and signal handlers.
const STACK_BYTES: usize = (512 + 64) << 10;

/// Stacks for barriers are shared between streams, since a block may need a thousand.
static SPARE_STACKS: SegQueue<Stack> = SegQueue::new();

thread_local! {
    static FIRST_STACK: Cell<Option<Stack>> = const { Cell::new(None) };
}

type Context = fiber::Fiber<Answer, Stop>;

pub struct BlockRunner<'a> {
    launch: &'a Launch,
    grid_barrier: Option<&'a GridBarrier>,
    /// The stack that was freed last, which is all that most kernels need.
    warm_stack: Option<Stack>,
    stacks: Vec<Stack>,
    /// By thread, once any has stopped. One that has returned has neither, and holds up nobody.
    contexts: Vec<Option<Context>>,
    meetings: Vec<Option<Meeting>>,
    stopped: usize,
}

impl<'a> BlockRunner<'a> {
    pub fn new(launch: &'a Launch, grid_barrier: Option<&'a GridBarrier>) -> Self {
        let (stacks, contexts, meetings) = Default::default();
        Self { launch, grid_barrier, warm_stack: FIRST_STACK.take(), stacks, contexts, meetings, stopped: 0 }
    }

    /// Runs a cooperative launch's one block. In any other launch it goes on to the later blocks, and returns the first
    /// whose threads had to meet, once that has ended.
    pub fn run_from(&mut self, first_block: Dim3) -> Result<Option<Dim3>> {
        let Some(Meeting { block, mut thread, .. }) = self.start(first_block, 0)? else { return Ok(None) };
        let threads = self.threads();
        while (thread as usize) + 1 < threads
            && let Some(next) = self.start(block, thread + 1)?
        {
            thread = next.thread;
        }
        let warp_size = self.launch.code.entry().warp_size;
        while self.stopped > 0 {
            for first in (0..threads).step_by(warp_size) {
                self.run_warp(first..threads.min(first + warp_size))?;
            }
            self.open_barrier()?;
        }
        Ok(Some(block))
    }

    fn threads(&self) -> usize {
        let Dim3 { x, y, z } = self.launch.block;
        (x * y * z) as usize
    }

    /// Until each of its threads is at a barrier or has returned.
    fn run_warp(&mut self, threads: Range<usize>) -> Result {
        loop {
            let meetings = &self.meetings[threads.clone()];
            let members = match warp::next_group(meetings) {
                Ok(Some(members)) => members,
                Ok(None) => return Ok(()),
                Err(stuck) => {
                    let kernel = self.launch.code.entry().name.to_string_lossy();
                    eprintln!("{kernel}: {stuck}");
                    return Err(Status::LAUNCH_FAILURE);
                }
            };
            let mut values = [0; MOST_LANES];
            for lane in warp::lanes(members) {
                values[lane] = meetings[lane].map_or(0, |meeting| meeting.value);
            }
            for lane in warp::lanes(members) {
                self.release(threads.start + lane, Answer { tally: members, values: values.as_ptr() })?;
            }
        }
    }

    fn open_barrier(&mut self) -> Result {
        let meetings = || self.meetings.iter().flatten();
        let answer = Answer::of_votes(meetings().filter(|meeting| meeting.value != 0).count());
        if let Some(grid_barrier) = self.grid_barrier
            && meetings().any(|meeting| meeting.party == Party::Grid)
        {
            grid_barrier.wait()?;
        }
        (0..self.contexts.len()).try_for_each(|thread| self.release(thread, answer))
    }

    fn start(&mut self, block_index: Dim3, first_thread: u32) -> Result<Option<Meeting>> {
        let spare = self.warm_stack.take().or_else(|| self.stacks.pop()).or_else(|| SPARE_STACKS.pop());
        let stack = spare.or_else(|| Stack::new(STACK_BYTES).ok()).ok_or(Status::LAUNCH_OUT_OF_RESOURCES)?;
        let (run, place) = (
            self.launch.code.entry().run.expect("a stand-in has no blocks"),
            Place::new(self.launch, block_index, first_thread),
        );
        // SAFETY: the launch, which outlives its fibers, keeps the code and arguments of the right sizes.
        let context = Context::new(stack, move |scheduler| unsafe { run(&Fiber::new(place, scheduler)) });
        self.resume(context, Answer::of_votes(0))
    }

    fn release(&mut self, thread: usize, answer: Answer) -> Result {
        let Some(context) = self.contexts[thread].take() else { return Ok(()) };
        self.meetings[thread] = None;
        self.stopped -= 1;
        self.resume(context, answer).map(drop)
    }

    /// Returns where a thread has stopped, if one has.
    fn resume(&mut self, mut context: Context, answer: Answer) -> Result<Option<Meeting>> {
        match context.resume(answer) {
            None => {
                self.stacks.extend(self.warm_stack.replace(context.into_stack()));
                Ok(None)
            }
            Some(Stop::Meeting(meeting)) => {
                if self.contexts.is_empty() {
                    self.contexts.resize_with(self.threads(), || None);
                    self.meetings.resize(self.threads(), None);
                }
                let thread = meeting.thread as usize;
                (self.contexts[thread], self.meetings[thread]) = (Some(context), Some(meeting));
                self.stopped += 1;
                Ok(Some(meeting))
            }
            Some(Stop::Fault(status)) => {
                abandon(context);
                Err(status)
            }
        }
    }
}

impl Drop for BlockRunner<'_> {
    fn drop(&mut self) {
        self.contexts.drain(..).flatten().for_each(abandon);
        FIRST_STACK.set(self.warm_stack.take());
        self.stacks.drain(..).for_each(|stack| SPARE_STACKS.push(stack));
    }
}

fn abandon(context: Context) {
    // SAFETY: only a fault leaves fibers stopped, and a GPU runs no destructors then either.
    unsafe { context.abandon() };
}
