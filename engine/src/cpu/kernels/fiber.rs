//! What a running kernel is told, and what it may ask of the host.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use crate::api::Status;
use crate::api::structs::Dim3;
use crate::os::fiber::Yielder;

/// `Fiber` in `launch.h`.
#[repr(C)]
pub struct Fiber<'a> {
    grid_size: Dim3,
    block_size: Dim3,
    block_index: Dim3,
    first_thread: u32,
    arguments: *const u8,
    scheduler: &'a Scheduler,
    barrier: extern "C" fn(&Scheduler, thread: u32, vote: bool) -> u32,
    fault: extern "C" fn(&Scheduler, Status),
    nanoseconds: extern "C" fn() -> i64,
    sleep: extern "C" fn(nanoseconds: u32),
}

/// Why a fiber stopped before the end of its threads.
pub enum Stop {
    Barrier { thread: u32, vote: bool },
    Fault(Status),
}

/// A fiber is resumed with the number of true votes at its barrier.
type Scheduler = Yielder<u32, Stop>;

impl<'a> Fiber<'a> {
    pub fn new(
        [grid_size, block_size, block_index]: [Dim3; 3],
        first_thread: u32,
        arguments: *const u8,
        scheduler: &'a Scheduler,
    ) -> Self {
        Self {
            grid_size,
            block_size,
            block_index,
            first_thread,
            arguments,
            scheduler,
            barrier,
            fault,
            nanoseconds,
            sleep,
        }
    }
}

extern "C" fn barrier(scheduler: &Scheduler, thread: u32, vote: bool) -> u32 {
    scheduler.suspend(Stop::Barrier { thread, vote })
}

/// The fiber is never resumed.
extern "C" fn fault(scheduler: &Scheduler, status: Status) {
    scheduler.suspend(Stop::Fault(status));
}

extern "C" fn nanoseconds() -> i64 {
    static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);
    EPOCH.elapsed().as_nanos() as i64
}

extern "C" fn sleep(nanoseconds: u32) {
    std::thread::sleep(Duration::from_nanos(nanoseconds.into()));
}
