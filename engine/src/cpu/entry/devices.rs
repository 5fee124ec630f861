//! Devices: their limits, their reset, and access between them.

use std::cell::Cell;

use crate::api::constants::{limit, peer_attribute};
use crate::api::types::List;
use crate::api::{Backend, Function, Pointees, Status};
use crate::cpu::limits::MEMORY_BYTES;
use crate::cpu::result::{Result, refusal_of, require, require_one_of};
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

pub fn peek_at_last_error(_: &Runtime) -> Result {
    require(LAST_ERROR.get() == Status::SUCCESS, LAST_ERROR.get())
}

pub fn init(runtime: &Runtime, _reserved: u32) -> Result {
    runtime.check()
}

pub fn current(runtime: &Runtime, device: &mut i32) -> Result {
    *device = runtime.current_device().ordinal as i32;
    Ok(())
}

/// A thread that has no context yet works on the first of them.
pub fn set_valid(runtime: &Runtime, devices: List<i32>, count: i32) -> Result {
    // SAFETY: the description says that there are so many.
    let devices: Option<Vec<i32>> = usize::try_from(count)
        .ok()
        .and_then(|count| unsafe { Pointees::of_this_process() }.read_list(devices.0 as u64, count));
    let devices =
        devices.ok_or(Status::INVALID_VALUE)?.into_iter().map(|device| Ok(runtime.device(device)?.ordinal));
    if let Some(&first) = devices.collect::<Result<Vec<_>>>()?.first() {
        runtime.contexts.prefer(first);
    }
    Ok(())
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
    *value =
        runtime.current_device().limit(limit).map_err(|status| refusal_of(&limit::TYPE, limit, status))?;
    Ok(())
}

pub fn set_limit(runtime: &Runtime, limit: i32, value: usize) -> Result {
    runtime.current_device().set_limit(limit, value)
}

/// Ends the device's primary context.
pub fn reset(runtime: &Runtime, ordinal: usize) -> Result {
    let device = &runtime.devices[ordinal];
    runtime.wait_as_described(Function::DeviceReset, ordinal)?;
    runtime.contexts.end_primary(ordinal)?;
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

pub fn peer_attribute(runtime: &Runtime, value: &mut i32, attribute: i32, device: i32, peer: i32) -> Result {
    require(runtime.device(device)?.ordinal != runtime.device(peer)?.ordinal, Status::INVALID_DEVICE)?;
    require_one_of(attribute as u32, peer_attribute::ALL, Status::INVALID_VALUE)?;
    // The one kind of link has the best rank, which is 0, and can do everything.
    *value = (attribute as u32 != peer_attribute::PERFORMANCE_RANK.value(Backend::Cpu)).into();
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
