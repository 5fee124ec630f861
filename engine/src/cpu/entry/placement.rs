//! What kind of memory an address is. Prefetches and advice are checked, and move nothing.

use crate::api::constants::{advice, device_id, location_type, memory_type};
use crate::api::structs::{Location, PointerAttributes};
use crate::api::types::Stream;
use crate::api::{Backend, Memory, Status};
use crate::cpu::execution::Command;
use crate::cpu::result::{Result, require, require_one_of};
use crate::cpu::state::Runtime;

const HOST: i32 = device_id::HOST.value(Backend::Cpu) as i32;
const NO_DEVICE: i32 = device_id::INVALID.value(Backend::Cpu) as i32;

pub fn describe(runtime: &Runtime, attributes: &mut PointerAttributes, pointer: usize) -> Result {
    let allocation = runtime.allocations.extent(pointer, 1).ok().and_then(|extent| extent.allocation);
    attributes.device = allocation.as_ref().map_or(NO_DEVICE, |allocation| allocation.device as i32);
    let kind;
    (kind, attributes.devicePointer, attributes.hostPointer) = match allocation.map(|known| known.memory) {
        None | Some(Memory::Pageable) => (memory_type::UNREGISTERED, 0, pointer),
        Some(Memory::Pinned | Memory::Mapped) => (memory_type::HOST, pointer, pointer),
        Some(Memory::Device) => (memory_type::DEVICE, pointer, 0),
        Some(Memory::Managed) => (memory_type::MANAGED, pointer, pointer),
    };
    attributes.r#type = kind.value(Backend::Cpu) as i32;
    Ok(())
}

fn check_managed(runtime: &Runtime, pointer: usize, size: usize, device: i32) -> Result {
    if device != HOST {
        runtime.device(device)?;
    }
    let is_managed = runtime.allocations.extent(pointer, size)?.memory() == Memory::Managed;
    require(is_managed && size > 0, Status::INVALID_VALUE)
}

fn index_of(location: Location) -> Result<i32> {
    match location.r#type as u32 {
        kind if kind == location_type::DEVICE.value(Backend::Cpu) => Ok(location.id),
        kind if kind == location_type::HOST.value(Backend::Cpu) => Ok(HOST),
        _ => Err(Status::INVALID_VALUE),
    }
}

pub fn prefetch(runtime: &Runtime, pointer: usize, size: usize, device: i32, stream: Stream) -> Result {
    check_managed(runtime, pointer, size, device)?;
    runtime.give(stream, Command::Mark(None))
}

pub fn prefetch_to(
    runtime: &Runtime,
    pointer: usize,
    size: usize,
    location: Location,
    _reserved: u32,
    stream: Stream,
) -> Result {
    prefetch(runtime, pointer, size, index_of(location)?, stream)
}

pub fn advise(runtime: &Runtime, pointer: usize, size: usize, wanted: i32, device: i32) -> Result {
    require_one_of(wanted as u32, advice::ALL, Status::INVALID_VALUE)?;
    check_managed(runtime, pointer, size, device)
}

pub fn advise_on(runtime: &Runtime, pointer: usize, size: usize, advice: i32, location: Location) -> Result {
    advise(runtime, pointer, size, advice, index_of(location)?)
}
