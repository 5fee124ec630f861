//! The runtime's process-wide state, which the first call creates, and the reasons to refuse any call.

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{LazyLock, OnceLock};

use super::allocations::Allocations;
use super::boundary::{Result, require};
use super::capture::Captures;
use super::command::Command;
use super::devices::Device;
use super::events::EventState;
use super::handles::Handles;
use super::modules::{KernelState, ModuleState};
use super::pools::PoolState;
use super::queue::Queue;
use crate::api::Status;
use crate::api::types::Pool;
use crate::os;

pub struct Runtime {
    pub devices: Vec<Device>,
    pub streams: Handles<Queue>,
    pub events: Handles<EventState>,
    pub modules: Handles<ModuleState>,
    pub kernels: Handles<KernelState>,
    pub pools: Handles<PoolState>,
    pub graphs: Handles<Vec<Command>>,
    pub executables: Handles<Vec<Command>>,
    pub allocations: Allocations,
    pub captures: Captures,
}

static DEVICE_COUNT: AtomicU32 = AtomicU32::new(1);
/// The child of a fork has the runtime's state but none of its threads.
static FORKED_AFTER_INIT: AtomicBool = AtomicBool::new(false);
static FAULT: OnceLock<Status> = OnceLock::new();

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    extern "C" fn forked() {
        FORKED_AFTER_INIT.store(true, Relaxed);
    }
    os::in_forked_child(forked);
    os::flush_c_output_by_line();
    let pools = Handles::new();
    let with_pool =
        |ordinal| Device::new(ordinal, Pool(pools.insert(PoolState::new(ordinal)).unwrap_or_default()));
    Runtime {
        devices: (0..device_count()).map(with_pool).collect(),
        pools,
        graphs: Handles::new(),
        executables: Handles::new(),
        captures: Captures::default(),
        streams: Handles::new(),
        events: Handles::new(),
        modules: Handles::new(),
        kernels: Handles::new(),
        allocations: Allocations::default(),
    }
});

thread_local! {
    /// All that a stream's thread can call the runtime from is a host function.
    static ON_STREAM_THREAD: Cell<bool> = const { Cell::new(false) };
}

/// The runtime, if this thread may call it now.
pub fn admit() -> Result<&'static Runtime> {
    require(!forked_after_init(), Status::NOT_INITIALIZED)?;
    require(!ON_STREAM_THREAD.get(), Status::NOT_PERMITTED)?;
    check_fault()?;
    Ok(&RUNTIME)
}

pub fn set_device_count(count: u32) {
    DEVICE_COUNT.store(count, Relaxed);
}

pub fn device_count() -> usize {
    DEVICE_COUNT.load(Relaxed) as usize
}

pub fn forked_after_init() -> bool {
    FORKED_AFTER_INIT.load(Relaxed)
}

pub fn become_stream_thread() {
    ON_STREAM_THREAD.set(true);
}

/// Records that a kernel failed. As on CUDA, nothing runs after that, and every call gives the first fault.
pub fn raise_fault(status: Status) {
    FAULT.get_or_init(|| status);
}

pub fn check_fault() -> Result {
    FAULT.get().copied().map_or(Ok(()), Err)
}
