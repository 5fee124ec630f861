//! Peer access and copies. All devices share the host's memory, so access is only kept account of.

use std::ffi::c_void;

use super::boundary::{Result, provide, require};
use super::runtime::Runtime;
use super::transfers::{copy, copy_async};
use crate::api::constants::direction;
use crate::api::types::{Out, Stream};
use crate::api::{Backend, Status};

provide! {
    DeviceCanAccessPeer => can_access(can: Out<i32>, device: i32, peer: i32);
    DeviceEnablePeerAccess => enable(peer: i32, flags: u32);
    DeviceDisablePeerAccess => disable(peer: i32);
    MemcpyPeer => copy_peer(to: *mut c_void, to_device: i32, from: *const c_void, from_device: i32, size: usize);
    MemcpyPeerAsync => copy_peer_async(
        to: *mut c_void, to_device: i32, from: *const c_void, from_device: i32, size: usize, stream: Stream);
}

const ON_DEVICES: i32 = direction::DEVICE_TO_DEVICE.value(Backend::Cpu) as i32;

fn can_access(runtime: &Runtime, can: &mut i32, device: i32, peer: i32) -> Result {
    *can = (runtime.device(device)?.ordinal != runtime.device(peer)?.ordinal).into();
    Ok(())
}

fn enable(runtime: &Runtime, peer: i32, flags: u32) -> Result {
    let (device, peer) = (runtime.current_device(), runtime.device(peer)?.ordinal);
    require(peer != device.ordinal, Status::PEER_ACCESS_UNSUPPORTED)?;
    require(flags == 0, Status::INVALID_VALUE)?;
    require(device.peers.lock()?.insert(peer), Status::PEER_ACCESS_ALREADY_ENABLED)
}

fn disable(runtime: &Runtime, peer: i32) -> Result {
    let peer = runtime.device(peer)?.ordinal;
    require(runtime.current_device().peers.lock()?.remove(&peer), Status::PEER_ACCESS_NOT_ENABLED)
}

/// CUDA orders this copy against all work on both devices. Here the host waits, to the same effect.
fn copy_peer(
    runtime: &Runtime,
    to: *mut c_void,
    to_device: i32,
    from: *const c_void,
    from_device: i32,
    size: usize,
) -> Result {
    let devices = [runtime.device(to_device)?, runtime.device(from_device)?];
    let is_local = devices.iter().all(|device| device.ordinal == runtime.current_device().ordinal);
    devices.iter().filter(|_| !is_local).try_for_each(|device| device.synchronize_blocking())?;
    // SAFETY: that direction refuses pageable memory.
    unsafe { copy(runtime, to, from, size, ON_DEVICES) }?;
    if is_local { Ok(()) } else { runtime.current_device().synchronize_blocking() }
}

fn copy_peer_async(
    runtime: &Runtime,
    to: *mut c_void,
    to_device: i32,
    from: *const c_void,
    from_device: i32,
    size: usize,
    stream: Stream,
) -> Result {
    runtime.device(to_device).and(runtime.device(from_device))?;
    // SAFETY: that direction refuses pageable memory.
    unsafe { copy_async(runtime, to, from, size, ON_DEVICES, stream) }
}
