//! Devices: their attributes and limits, and access between them.

use std::cell::Cell;

use crate::api::constants::{attribute, device_flag};
use crate::api::{Backend, Function, Release, Status};
use crate::cpu::limits::{MAX_BLOCK, MAX_GRID, MAX_SHARED_BYTES, MAX_THREADS_PER_BLOCK, MEMORY_BYTES};
use crate::cpu::result::{Result, require, require_one_of, unmodelled};
use crate::cpu::state::Runtime;

thread_local! {
    static LAST_ERROR: Cell<Status> = const { Cell::new(Status::SUCCESS) };
}

pub fn note_error(status: Status) {
    LAST_ERROR.set(status);
}

pub fn last_error(_: &Runtime) -> Result {
    let status = LAST_ERROR.replace(Status::SUCCESS);
    require(status == Status::SUCCESS, status)
}

/// Admitting the call has done it all.
pub fn init(_: &Runtime, _reserved: u32) -> Result {
    Ok(())
}

pub fn current(runtime: &Runtime, device: &mut i32) -> Result {
    *device = runtime.current_device().ordinal as i32;
    Ok(())
}

/// The flags are checked and have no effect: a wait always spins briefly and then sleeps.
pub fn set_flags(_: &Runtime, flags: u32) -> Result {
    const RESIZE_LOCAL_MEMORY: u32 = 0x10;
    let schedule = flags & !(device_flag::MAP_HOST.value(Backend::Cpu) | RESIZE_LOCAL_MEMORY);
    require_one_of(schedule, device_flag::ALL, Status::INVALID_VALUE)
}

pub fn synchronize(runtime: &Runtime) -> Result {
    let device = runtime.current_device();
    runtime
        .captures
        .if_any(|all| all.refuse(|it| it.device == device.ordinal, Status::STREAM_CAPTURE_UNSUPPORTED))?;
    device.synchronize()
}

pub fn count(runtime: &Runtime, count: &mut i32) -> Result {
    *count = runtime.devices.len() as i32;
    Ok(())
}

pub fn attribute(runtime: &Runtime, value: &mut i32, wanted: i32, device: i32) -> Result {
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
    let is_cudas = attribute::TYPE.member_with(wanted as u64, Release::CPU).is_some();
    *value = found
        .ok_or_else(|| if is_cudas { unmodelled("this attribute") } else { Status::INVALID_VALUE })?
        .1 as i32;
    Ok(())
}

pub fn memory_info(runtime: &Runtime, free: Option<&mut usize>, total: Option<&mut usize>) -> Result {
    if let Some(free) = free {
        *free = runtime.current_device().free_bytes();
    }
    if let Some(total) = total {
        *total = MEMORY_BYTES;
    }
    Ok(())
}

pub fn limit(runtime: &Runtime, value: &mut usize, limit: i32) -> Result {
    *value = runtime.current_device().limit(limit)?;
    Ok(())
}

pub fn set_limit(runtime: &Runtime, limit: i32, value: usize) -> Result {
    runtime.current_device().set_limit(limit, value)
}

pub fn reset(runtime: &Runtime, function: Function) -> Result {
    let device = runtime.current_device();
    let ordinal = device.ordinal;
    runtime.wait_as_described(function, ordinal)?;
    runtime.streams.remove_all(|queue| queue.facts.device == ordinal)?.iter().for_each(|queue| queue.close());
    runtime.events.remove_all(|event| event.device == ordinal)?;
    runtime.kernels.remove_all(|kernel| kernel.device == ordinal)?;
    runtime.modules.remove_all(|module| module.device == ordinal)?;
    for allocation in runtime.allocations.live(|held| held.device == ordinal && !held.outlasts_reset())? {
        runtime.retire(allocation)?;
    }
    device.reset_settings()
}

/// All devices share the host's memory, so access is only kept account of.
pub fn can_access_peer(runtime: &Runtime, can: &mut i32, device: i32, peer: i32) -> Result {
    *can = (runtime.device(device)?.ordinal != runtime.device(peer)?.ordinal).into();
    Ok(())
}

pub fn enable_peer(runtime: &Runtime, peer: i32, flags: u32) -> Result {
    let (device, peer) = (runtime.current_device(), runtime.device(peer)?.ordinal);
    require(peer != device.ordinal, Status::PEER_ACCESS_UNSUPPORTED)?;
    require(flags == 0, Status::INVALID_VALUE)?;
    require(device.peers.lock()?.insert(peer), Status::PEER_ACCESS_ALREADY_ENABLED)
}

pub fn disable_peer(runtime: &Runtime, peer: i32) -> Result {
    let peer = runtime.device(peer)?.ordinal;
    require(runtime.current_device().peers.lock()?.remove(&peer), Status::PEER_ACCESS_NOT_ENABLED)
}
