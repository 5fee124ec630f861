//! Devices: their limits and attributes, and each thread's current one.

use std::cell::Cell;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::boundary::{self, Result, provide, require};
use super::runtime::Runtime;
use super::streams::{Streams, finish};
use crate::api::constants::{attribute, device_flag};
use crate::api::types::{Dim3, Out};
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
    GetLastError => last_error();
}

/// The host backs only the pages that are touched.
pub const MEMORY_BYTES: usize = 16 << 30;
pub const MAX_THREADS_PER_BLOCK: u32 = 1024;
pub const MAX_BLOCK: Dim3 = Dim3 { x: 1024, y: 1024, z: 64 };
pub const MAX_GRID: Dim3 = Dim3 { x: i32::MAX as u32, y: 65_535, z: 65_535 };
pub const MAX_SHARED_BYTES: usize = 48 << 10;

pub struct Device {
    pub ordinal: usize,
    pub streams: Streams,
    allocated: AtomicUsize,
}

thread_local! {
    static CURRENT: Cell<usize> = const { Cell::new(0) };
}

impl Device {
    pub fn new(ordinal: usize) -> Self {
        Self { ordinal, streams: Streams::default(), allocated: 0.into() }
    }

    /// Waits for what has been queued so far, destroyed streams included.
    pub fn synchronize(&self) -> Result {
        finish(&self.streams.unfinished(|_| true)?)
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

    fn device(&self, ordinal: i32) -> Result<&Device> {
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
    runtime.current_device().synchronize()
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
        (attribute::MEMORY_POOLS_SUPPORTED, 0),
        (attribute::COMPUTE_CAPABILITY_MAJOR, 1),
        (attribute::COMPUTE_CAPABILITY_MINOR, 0),
        (attribute::PCI_BUS_ID, runtime.device(device)?.ordinal as u32),
    ];
    let found = attributes.iter().find(|(attribute, _)| attribute.value(Backend::Cpu) == wanted as u32);
    *value = found.ok_or(Status::INVALID_VALUE)?.1 as i32;
    Ok(())
}

fn memory_info(runtime: &Runtime, free: &mut usize, total: &mut usize) -> Result {
    *free = MEMORY_BYTES - runtime.current_device().allocated.load(Relaxed);
    *total = MEMORY_BYTES;
    Ok(())
}

fn last_error(_: &Runtime) -> Result {
    let status = boundary::take_last_error();
    require(status == Status::SUCCESS, status)
}
