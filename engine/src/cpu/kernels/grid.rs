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

const FIRST_BLOCK: Dim3 = Dim3 { x: 0, y: 0, z: 0 };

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
        let is_empty = [self.grid, self.block].iter().any(|size| size.x == 0 || size.y == 0 || size.z == 0);
        if is_empty || self.code.entry().is_a_stand_in() {
            return Ok(());
        }
        if self.is_cooperative {
            return self.run_blocks_at_once(prepare_thread);
        }
        prepare_thread();
        let mut runner = BlockRunner::new(self, None);
        let mut next = Some(FIRST_BLOCK);
        while let Some(block) = next {
            next = runner.run_from(block)?.and_then(|ended| self.block_after(ended));
        }
        Ok(())
    }

    /// Each block gets a thread, and with it its own shared memory.
    fn run_blocks_at_once(&self, prepare_thread: impl Fn() + Sync) -> Result {
        let blocks = || std::iter::successors(Some(FIRST_BLOCK), |&block| self.block_after(block));
        let barrier = GridBarrier::new(blocks().count());
        let run = |block| {
            prepare_thread();
            barrier.leave(BlockRunner::new(self, Some(&barrier)).run_from(block).map(drop));
        };
        thread::scope(|scope| {
            for block in blocks().skip(1) {
                let builder = thread::Builder::new().stack_size(BLOCK_STACK_BYTES);
                if builder.spawn_scoped(scope, move || run(block)).is_err() {
                    return barrier.leave(Err(Status::LAUNCH_OUT_OF_RESOURCES));
                }
            }
            run(FIRST_BLOCK);
        });
        barrier.outcome()
    }

    fn block_after(&self, Dim3 { x, y, z }: Dim3) -> Option<Dim3> {
        if x + 1 < self.grid.x {
            Some(Dim3 { x: x + 1, y, z })
        } else if y + 1 < self.grid.y {
            Some(Dim3 { x: 0, y: y + 1, z })
        } else {
            (z + 1 < self.grid.z).then_some(Dim3 { x: 0, y: 0, z: z + 1 })
        }
    }
}
