//! Devices: their limits and attributes, and each thread's current one.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::allocations::Origin;
use super::boundary::{self, Optional, Result, provide, require};
use super::queue::Role;
use super::runtime::Runtime;
use super::streams::{Streams, finish};
use crate::api::constants::{attribute, device_flag};
use crate::api::types::{Dim3, Out, Pool};
use crate::api::{Backend, Status};

provide! {
    Init => init(flags: u32);
    SetDevice => set_device(device: i32);
    GetDevice => get_device(device: Out<i32>);
    SetDeviceFlags => set_flags(flags: u32);
    DeviceSynchronize => synchronize();
    GetDeviceCount => count(count: Out<i32>);
    DeviceGetAttribute => get_attribute(value: Out<i32>, attribute: i32, device: i32);
    MemGetInfo => memory_info(free: Out<usize>, total: Out<usize>);
    DeviceGetLimit => get_limit(value: Out<usize>, limit: i32);
    DeviceSetLimit => set_limit(limit: i32, value: usize);
    DeviceReset => reset();
    GetLastError => last_error();
}

/// The host backs only the pages that are touched.
pub const MEMORY_BYTES: usize = 16 << 30;
pub const MAX_THREADS_PER_BLOCK: u32 = 1024;
pub const MAX_BLOCK: Dim3 = Dim3 { x: 1024, y: 1024, z: 64 };
pub const MAX_GRID: Dim3 = Dim3 { x: i32::MAX as u32, y: 65_535, z: 65_535 };
pub const MAX_SHARED_BYTES: usize = 48 << 10;
/// The default and the greatest value of each of `constants::limit`. A limit has no effect on a kernel.
const LIMITS: [(usize, usize); 3] = [(1 << 10, 512 << 10), (1 << 20, MEMORY_BYTES), (8 << 20, MEMORY_BYTES)];

pub struct Device {
    pub ordinal: usize,
    pub streams: Streams,
    pub default_pool: Pool,
    pub current_pool: AtomicUsize,
    /// The devices that it has been given access to.
    pub peers: Mutex<BTreeSet<usize>>,
    limits: [AtomicUsize; 3],
    allocated: AtomicUsize,
}

thread_local! {
    static CURRENT: Cell<usize> = const { Cell::new(0) };
}

impl Device {
    pub fn new(ordinal: usize, default_pool: Pool) -> Self {
        Self {
            ordinal,
            streams: Streams::default(),
            default_pool,
            current_pool: default_pool.0.into(),
            peers: Mutex::default(),
            limits: LIMITS.map(|(usual, _)| usual.into()),
            allocated: 0.into(),
        }
    }

    /// Waits for what has been queued so far, destroyed streams included.
    pub fn synchronize(&self) -> Result {
        finish(&self.streams.unfinished(|_| true)?)
    }

    /// The same, for the default stream and those that are ordered against it.
    pub fn synchronize_blocking(&self) -> Result {
        finish(&self.streams.unfinished(|role| role != Role::NonBlocking)?)
    }

    pub fn reserve(&self, bytes: usize) -> Result {
        let add = |allocated: usize| allocated.checked_add(bytes).filter(|&total| total <= MEMORY_BYTES);
        require(self.allocated.fetch_update(Relaxed, Relaxed, add).is_ok(), Status::OUT_OF_MEMORY)
    }

    pub fn release(&self, bytes: usize) {
        self.allocated.fetch_sub(bytes, Relaxed);
    }
}

impl Runtime {
    pub fn current_device(&self) -> &Device {
        &self.devices[CURRENT.get()]
    }

    pub fn device(&self, ordinal: i32) -> Result<&Device> {
        self.devices.get(ordinal as usize).ok_or(Status::INVALID_DEVICE)
    }
}

fn init(_: &Runtime, flags: u32) -> Result {
    require(flags == 0, Status::INVALID_VALUE)
}

fn set_device(runtime: &Runtime, device: i32) -> Result {
    CURRENT.set(runtime.device(device)?.ordinal);
    Ok(())
}

fn get_device(_: &Runtime, device: &mut i32) -> Result {
    *device = CURRENT.get() as i32;
    Ok(())
}

/// The flags are checked and have no effect: a wait always spins briefly and then sleeps.
fn set_flags(_: &Runtime, flags: u32) -> Result {
    const RESIZE_LOCAL_MEMORY: u32 = 0x10;
    let schedule = flags & !(device_flag::MAP_HOST.value(Backend::Cpu) | RESIZE_LOCAL_MEMORY);
    require(device_flag::ALL.iter().any(|flag| flag.value(Backend::Cpu) == schedule), Status::INVALID_VALUE)
}

fn synchronize(runtime: &Runtime) -> Result {
    let device = runtime.current_device();
    runtime.captures.refuse(|queue| queue.device == device.ordinal, Status::STREAM_CAPTURE_UNSUPPORTED)?;
    device.synchronize()
}

fn count(runtime: &Runtime, count: &mut i32) -> Result {
    *count = runtime.devices.len() as i32;
    Ok(())
}

fn get_attribute(runtime: &Runtime, value: &mut i32, wanted: i32, device: i32) -> Result {
    let attributes = [
        (attribute::MAX_THREADS_PER_BLOCK, MAX_THREADS_PER_BLOCK),
        (attribute::MAX_BLOCK_X, MAX_BLOCK.x),
        (attribute::MAX_BLOCK_Y, MAX_BLOCK.y),
        (attribute::MAX_BLOCK_Z, MAX_BLOCK.z),
        (attribute::MAX_GRID_X, MAX_GRID.x),
        (attribute::MAX_GRID_Y, MAX_GRID.y),
        (attribute::MAX_GRID_Z, MAX_GRID.z),
        (attribute::MAX_SHARED_MEMORY_PER_BLOCK, MAX_SHARED_BYTES as u32),
        (attribute::WARP_SIZE, 32),
        // A launch runs one block at a time.
        (attribute::MULTIPROCESSOR_COUNT, 1),
        (attribute::MAX_THREADS_PER_MULTIPROCESSOR, MAX_THREADS_PER_BLOCK),
        (attribute::L2_CACHE_SIZE, 0),
        (attribute::INTEGRATED, 0),
        (attribute::CAN_MAP_HOST_MEMORY, 1),
        (attribute::CONCURRENT_KERNELS, 1),
        (attribute::MANAGED_MEMORY, 1),
        (attribute::CONCURRENT_MANAGED_ACCESS, 1),
        (attribute::MEMORY_POOLS_SUPPORTED, 1),
        (attribute::COMPUTE_CAPABILITY_MAJOR, 1),
        (attribute::COMPUTE_CAPABILITY_MINOR, 0),
        (attribute::PCI_BUS_ID, runtime.device(device)?.ordinal as u32),
    ];
    let found = attributes.iter().find(|(attribute, _)| attribute.value(Backend::Cpu) == wanted as u32);
    *value = found.ok_or(Status::INVALID_VALUE)?.1 as i32;
    Ok(())
}

fn memory_info(runtime: &Runtime, free: Optional<usize>, total: Optional<usize>) -> Result {
    free.set(MEMORY_BYTES - runtime.current_device().allocated.load(Relaxed));
    total.set(MEMORY_BYTES);
    Ok(())
}

fn get_limit(runtime: &Runtime, value: &mut usize, limit: i32) -> Result {
    *value = runtime.current_device().limits.get(limit as usize).ok_or(Status::INVALID_VALUE)?.load(Relaxed);
    Ok(())
}

fn set_limit(runtime: &Runtime, limit: i32, value: usize) -> Result {
    let &(_, greatest) = LIMITS.get(limit as usize).ok_or(Status::INVALID_VALUE)?;
    require(value <= greatest, Status::INVALID_VALUE)?;
    runtime.current_device().limits[limit as usize].store(value, Relaxed);
    Ok(())
}

fn reset(runtime: &Runtime) -> Result {
    let device = runtime.current_device();
    let ordinal = device.ordinal;
    device.synchronize()?;
    runtime.streams.remove_all(|queue| queue.device == ordinal)?.iter().for_each(|queue| queue.close());
    runtime.events.remove_all(|event| event.device == ordinal)?;
    runtime.kernels.remove_all(|kernel| kernel.device == ordinal)?;
    runtime.modules.remove_all(|module| module.device == ordinal)?;
    for allocation in runtime
        .allocations
        .live(|held| held.device == ordinal && !matches!(held.origin, Origin::Pooled(..)))?
    {
        runtime.retire(allocation)?;
    }
    device.peers.lock()?.clear();
    device.limits.iter().zip(LIMITS).for_each(|(limit, (usual, _))| limit.store(usual, Relaxed));
    Ok(())
}

fn last_error(_: &Runtime) -> Result {
    let status = boundary::take_last_error();
    require(status == Status::SUCCESS, status)
}
