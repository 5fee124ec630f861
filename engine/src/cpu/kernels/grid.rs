//! Runs a launch: one block after another on the calling thread, or a cooperative launch's blocks all at once.

use std::thread;

use super::block::BlockRunner;
use super::grid_barrier::GridBarrier;
use super::image::Code;
use crate::api::Status;
use crate::api::structs::Dim3;
use crate::cpu::result::Result;

/// A block's thread only switches between fibers, which have stacks of their own.
const BLOCK_STACK_BYTES: usize = 256 << 10;

#[derive(Clone)]
pub struct Launch {
    pub code: Code,
    /// The handle or the host stub that its call gave.
    pub named: usize,
    pub shared: usize,
    pub grid: Dim3,
    pub block: Dim3,
    pub is_cooperative: bool,
    /// Their values, where [`Entry::parameters`](super::image::Entry::parameters) places them.
    pub arguments: Box<[u8]>,
}

impl Launch {
    /// Each thread that is going to run blocks calls `prepare_thread` first.
    pub fn run(&self, prepare_thread: impl Fn() + Sync) -> Result {
        if self.is_cooperative {
            return self.run_blocks_at_once(prepare_thread);
        }
        prepare_thread();
        let mut runner = BlockRunner::new(self, None);
        self.blocks().try_for_each(|block| runner.run(block))
    }

    /// Each block gets a thread, and with it its own shared memory.
    fn run_blocks_at_once(&self, prepare_thread: impl Fn() + Sync) -> Result {
        let barrier = GridBarrier::new(self.blocks().count());
        let run = |block| {
            prepare_thread();
            barrier.leave(BlockRunner::new(self, Some(&barrier)).run(block));
        };
        thread::scope(|scope| {
            let mut blocks = self.blocks();
            let first = blocks.next();
            for block in blocks {
                let builder = thread::Builder::new().stack_size(BLOCK_STACK_BYTES);
                if builder.spawn_scoped(scope, move || run(block)).is_err() {
                    return barrier.leave(Err(Status::LAUNCH_OUT_OF_RESOURCES));
                }
            }
            first.into_iter().for_each(run);
        });
        barrier.outcome()
    }

    fn blocks(&self) -> impl Iterator<Item = Dim3> {
        let Dim3 { x, y, z } = self.grid;
        (0..z).flat_map(move |z| (0..y).flat_map(move |y| (0..x).map(move |x| Dim3 { x, y, z })))
    }
}
