//! What a running kernel is told, and what it may ask of the host.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use super::grid::Launch;
use crate::api::Status;
use crate::api::structs::Dim3;
use crate::os::fiber::Yielder;

/// `Fiber` in `launch.h`.
#[repr(C)]
pub struct Fiber<'a> {
    place: Place,
    scheduler: &'a Scheduler,
    meet: extern "C" fn(&Scheduler, &Meeting) -> Answer,
    fault: extern "C" fn(&Scheduler, Status),
    nanoseconds: extern "C" fn() -> i64,
    sleep: extern "C" fn(nanoseconds: u32),
}

/// The first fields of `Fiber` in `launch.h`: which threads a fiber runs.
#[repr(C)]
pub struct Place {
    grid_size: Dim3,
    block_size: Dim3,
    block_index: Dim3,
    first_thread: u32,
    is_cooperative: bool,
    arguments: *const u8,
}

/// `Party` in `launch.h`: whom a thread waits for.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
#[expect(dead_code, reason = "kernels make these")]
pub enum Party {
    Block,
    Grid,
    /// The lanes of its warp that the meeting's key names, as a mask.
    NamedLanes,
    /// The lanes of its warp that come to the same line, which is the meeting's key.
    ActiveLanes,
    /// The same, for a call that is meant for the whole warp but has no mask that says so.
    WholeWarp,
}

/// `Meeting` in `launch.h`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Meeting {
    pub party: Party,
    pub block: Dim3,
    /// Its position in the block.
    pub thread: u32,
    pub key: u64,
    /// A vote at a barrier, or what a lane shows the others.
    pub value: u64,
    /// The lanes among which a shuffle moves values up, down or across, as a mask.
    pub partners: u64,
}

/// `Answer` in `launch.h`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Answer {
    /// At a barrier, how many voted true. In a warp, the mask of the lanes that met.
    pub tally: u64,
    /// In a warp, each lane's value. They last until the thread next stops.
    pub values: *const u64,
}

impl Answer {
    pub fn of_votes(votes: usize) -> Self {
        Self { tally: votes as u64, values: std::ptr::null() }
    }
}

/// Why a fiber stopped before the end of its threads.
pub enum Stop {
    Meeting(Meeting),
    Fault(Status),
}

type Scheduler = Yielder<Answer, Stop>;

impl Place {
    pub fn new(launch: &Launch, block_index: Dim3, first_thread: u32) -> Self {
        Self {
            grid_size: launch.grid,
            block_size: launch.block,
            block_index,
            first_thread,
            is_cooperative: launch.is_cooperative,
            arguments: launch.arguments.as_ptr(),
        }
    }
}

impl<'a> Fiber<'a> {
    pub fn new(place: Place, scheduler: &'a Scheduler) -> Self {
        Self { place, scheduler, meet, fault, nanoseconds, sleep }
    }
}

extern "C" fn meet(scheduler: &Scheduler, meeting: &Meeting) -> Answer {
    scheduler.suspend(Stop::Meeting(*meeting))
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
