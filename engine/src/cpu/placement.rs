//! What kind of memory an address is. Prefetches and advice are checked, and move nothing.

use std::ffi::c_void;
use std::ptr::null;

use super::allocations::Memory;
use super::boundary::{Result, provide, require};
use super::command::Command;
use super::runtime::Runtime;
use crate::api::constants::advice;
use crate::api::types::{Location, Out, PointerAttributes, Stream};
use crate::api::{Backend, Status};

provide! {
    PointerGetAttributes => describe(attributes: Out<PointerAttributes>, pointer: *const c_void);
    MemPrefetchAsync => prefetch(pointer: *const c_void, size: usize, device: i32, stream: Stream);
    MemPrefetchToLocation =>
        prefetch_to(pointer: *const c_void, size: usize, location: Location, flags: u32, stream: Stream);
    MemAdvise => advise(pointer: *const c_void, size: usize, advice: i32, device: i32);
    MemAdviseOnLocation => advise_on(pointer: *const c_void, size: usize, advice: i32, location: Location);
}

/// `cudaInvalidDeviceId`.
const NO_DEVICE: i32 = -2;

fn describe(runtime: &Runtime, attributes: &mut PointerAttributes, pointer: *const c_void) -> Result {
    let allocation = runtime.allocations.extent(pointer, 1).ok().and_then(|extent| extent.allocation);
    attributes.device = allocation.as_ref().map_or(NO_DEVICE, |allocation| allocation.device as i32);
    (attributes.kind, attributes.on_device, attributes.on_host) = match allocation.map(|known| known.memory) {
        None | Some(Memory::Pageable) => (0, null(), pointer),
        Some(Memory::Pinned) => (1, pointer, pointer),
        Some(Memory::Device) => (2, pointer, null()),
        Some(Memory::Managed) => (3, pointer, pointer),
    };
    Ok(())
}

fn check_managed(runtime: &Runtime, pointer: *const c_void, size: usize, device: i32) -> Result {
    if device != Location::HOST_INDEX {
        runtime.device(device)?;
    }
    let is_managed = runtime.allocations.extent(pointer, size)?.memory() == Memory::Managed;
    require(is_managed && size > 0, Status::INVALID_VALUE)
}

fn index_of(location: Location) -> Result<i32> {
    match location.kind {
        Location::DEVICE => Ok(location.device),
        Location::HOST => Ok(Location::HOST_INDEX),
        _ => Err(Status::INVALID_VALUE),
    }
}

fn prefetch(runtime: &Runtime, pointer: *const c_void, size: usize, device: i32, stream: Stream) -> Result {
    check_managed(runtime, pointer, size, device)?;
    runtime.enqueue(&*runtime.queue(stream)?, Command::Mark(None)).map(drop)
}

fn prefetch_to(
    runtime: &Runtime,
    pointer: *const c_void,
    size: usize,
    location: Location,
    flags: u32,
    stream: Stream,
) -> Result {
    require(flags == 0, Status::INVALID_VALUE)?;
    prefetch(runtime, pointer, size, index_of(location)?, stream)
}

fn advise(runtime: &Runtime, pointer: *const c_void, size: usize, wanted: i32, device: i32) -> Result {
    require(
        advice::ALL.iter().any(|known| known.value(Backend::Cpu) == wanted as u32),
        Status::INVALID_VALUE,
    )?;
    check_managed(runtime, pointer, size, device)
}

fn advise_on(
    runtime: &Runtime,
    pointer: *const c_void,
    size: usize,
    advice: i32,
    location: Location,
) -> Result {
    advise(runtime, pointer, size, advice, index_of(location)?)
}
