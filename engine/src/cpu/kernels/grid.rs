//! Runs a launch on its stream's thread, one block after another.
//!
//! One fiber runs a block's threads in a loop. When a thread stops at a barrier it keeps that fiber, and a new
//! one takes the threads after it. So a kernel without barriers never has a second.

use std::cell::Cell;

use crossbeam::queue::SegQueue;

use super::fiber::{Fiber, Stop};
use super::image::Code;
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

#[derive(Clone)]
pub struct Launch {
    pub code: Code,
    /// The handle or the host stub that its call gave.
    pub named: usize,
    pub shared: usize,
    pub grid: Dim3,
    pub block: Dim3,
    /// Their values, with no padding between them.
    pub arguments: Box<[u8]>,
}

type Context = fiber::Fiber<u32, Stop>;

impl Launch {
    pub fn run(&self) -> Result {
        let mut fibers = Fibers { stacks: Vec::from_iter(FIRST_STACK.take()), waiting: Vec::new(), votes: 0 };
        for z in 0..self.grid.z {
            for y in 0..self.grid.y {
                for x in 0..self.grid.x {
                    fibers.run_block(self, Dim3 { x, y, z })?;
                }
            }
        }
        Ok(())
    }
}

struct Fibers {
    stacks: Vec<Stack>,
    /// At the current barrier, in the order of their threads.
    waiting: Vec<Context>,
    votes: u32,
}

impl Fibers {
    fn run_block(&mut self, launch: &Launch, block_index: Dim3) -> Result {
        let threads = launch.block.x * launch.block.y * launch.block.z;
        let mut next_thread = 0;
        while next_thread < threads {
            let context = self.create(launch, block_index, next_thread)?;
            next_thread = self.resume(context, 0)?.map_or(threads, |stopped| stopped + 1);
        }
        // Every thread is now at the barrier or has returned, and one that has returned holds up nobody.
        while !self.waiting.is_empty() {
            let votes = std::mem::take(&mut self.votes);
            let mut released = std::mem::take(&mut self.waiting).into_iter();
            let outcome = released.try_for_each(|context| self.resume(context, votes).map(drop));
            self.waiting.extend(released);
            outcome?;
        }
        Ok(())
    }

    fn create(&mut self, launch: &Launch, block_index: Dim3, first_thread: u32) -> Result<Context> {
        let spare = self.stacks.pop().or_else(|| SPARE_STACKS.pop());
        let stack = spare.or_else(|| Stack::new(STACK_BYTES).ok()).ok_or(Status::LAUNCH_OUT_OF_RESOURCES)?;
        let (grid_size, block_size) = (launch.grid, launch.block);
        let (run, arguments) = (launch.code.entry().run, launch.arguments.as_ptr());
        Ok(Context::new(stack, move |scheduler| {
            let fiber = Fiber::new([grid_size, block_size, block_index], first_thread, arguments, scheduler);
            // SAFETY: the launch, which outlives its fibers, keeps the code and arguments of the right sizes.
            unsafe { run(&fiber) }
        }))
    }

    /// Returns the thread that stopped at a barrier, if one did.
    fn resume(&mut self, mut context: Context, votes: u32) -> Result<Option<u32>> {
        let Some(stop) = context.resume(votes) else {
            self.stacks.push(context.into_stack());
            return Ok(None);
        };
        self.waiting.push(context);
        match stop {
            Stop::Barrier { thread, vote } => {
                self.votes += u32::from(vote);
                Ok(Some(thread))
            }
            Stop::Fault(status) => Err(status),
        }
    }
}

impl Drop for Fibers {
    fn drop(&mut self) {
        for context in self.waiting.drain(..) {
            // SAFETY: only a fault leaves fibers waiting, and a GPU runs no destructors then either.
            unsafe { context.abandon() };
        }
        FIRST_STACK.set(self.stacks.pop());
        self.stacks.drain(..).for_each(|stack| SPARE_STACKS.push(stack));
    }
}
