//! Advice and prefetches for managed memory. They are checked and remembered, and move nothing.

use std::ops::Range;
use std::sync::Arc;

use super::arguments::items;
use super::attribute_values;
use super::locations::{self, Place};
use crate::api::constants::{advice, device_id, location_type, range_attribute};
use crate::api::structs::Location;
use crate::api::types::{List, Out, Stream};
use crate::api::{Backend, Memory, Status};
use crate::cpu::execution::Command;
use crate::cpu::memory::{Advice, Allocation, PAGE};
use crate::cpu::result::{Result, require, unmodelled};
use crate::cpu::state::Runtime;

const HOST: i32 = device_id::HOST.value(Backend::Cpu) as i32;
const NO_DEVICE: i32 = device_id::INVALID.value(Backend::Cpu) as i32;

/// The allocation that holds some managed bytes, and the pages that they lie in, counted from its start.
fn managed(runtime: &Runtime, address: usize, size: usize) -> Result<(Arc<Allocation>, Range<usize>)> {
    let allocation = runtime.allocations.extent(address, size)?.allocation;
    let allocation = allocation.filter(|it| it.memory == Memory::Managed && size > 0);
    let allocation = allocation.ok_or(Status::INVALID_VALUE)?;
    let offset = address - allocation.address;
    Ok((allocation, offset / PAGE..(offset + size).div_ceil(PAGE)))
}

fn check_place(runtime: &Runtime, place: i32) -> Result {
    if place == HOST { Ok(()) } else { runtime.device(place).map(drop) }
}

fn index_of(location: Location) -> Result<i32> {
    match locations::place(location)? {
        Place::Device(index) => Ok(index),
        Place::Host if location.r#type as u32 == location_type::HOST.value(Backend::Cpu) => Ok(HOST),
        Place::Host => Err(unmodelled("a NUMA node of the host")),
    }
}

pub fn prefetch(runtime: &Runtime, address: usize, size: usize, place: i32, stream: Stream) -> Result {
    check_place(runtime, place)?;
    let (allocation, pages) = managed(runtime, address, size)?;
    runtime.enqueue(&*runtime.uncaptured_queue(stream)?, Command::Mark(None))?;
    allocation.notes.advice.lock()?.change(pages, |advice| advice.last_prefetch = Some(place));
    Ok(())
}

pub fn prefetch_to(
    runtime: &Runtime,
    address: usize,
    size: usize,
    location: Location,
    _reserved: u32,
    stream: Stream,
) -> Result {
    prefetch(runtime, address, size, index_of(location)?, stream)
}

pub fn advise(runtime: &Runtime, address: usize, size: usize, wanted: i32, place: i32) -> Result {
    let checked = || check_place(runtime, place).or(Err(Status::INVALID_VALUE));
    let change: fn(&mut Advice, i32) = match attribute_values::name(&advice::TYPE, wanted)? {
        "cudaMemAdviseSetReadMostly" => |advice, _| advice.is_read_mostly = true,
        "cudaMemAdviseUnsetReadMostly" => |advice, _| advice.is_read_mostly = false,
        "cudaMemAdviseUnsetPreferredLocation" => |advice, _| advice.preferred = None,
        "cudaMemAdviseSetPreferredLocation" => {
            checked()?;
            |advice, place| advice.preferred = Some(place)
        }
        "cudaMemAdviseSetAccessedBy" => {
            checked()?;
            |advice, place| _ = advice.accessed_by.insert(place)
        }
        "cudaMemAdviseUnsetAccessedBy" => {
            checked()?;
            |advice, place| _ = advice.accessed_by.remove(&place)
        }
        other => return Err(unmodelled(other)),
    };
    let (allocation, pages) = managed(runtime, address, size)?;
    runtime.captures.permit_unsafe_call()?;
    allocation.notes.advice.lock()?.change(pages, |advice| change(advice, place));
    Ok(())
}

pub fn advise_on(runtime: &Runtime, address: usize, size: usize, advice: i32, location: Location) -> Result {
    advise(runtime, address, size, advice, index_of(location)?)
}

/// # Safety
/// `value` must be null, or the address of `value_size` bytes.
pub unsafe fn attribute(
    runtime: &Runtime,
    value: Out<usize>,
    value_size: usize,
    attribute: i32,
    address: usize,
    size: usize,
) -> Result {
    let (allocation, pages) = managed(runtime, address, size)?;
    let advice = allocation.notes.advice.lock()?.common(pages);
    let type_of = |place: Option<i32>| match place {
        None => 0,
        Some(HOST) => location_type::HOST.value(Backend::Cpu) as i32,
        Some(_) => location_type::DEVICE.value(Backend::Cpu) as i32,
    };
    let name = attribute_values::name(&range_attribute::TYPE, attribute)?
        .trim_start_matches("cudaMemRangeAttribute");
    let (count, is_list) = (value_size / size_of::<i32>(), name == "AccessedBy");
    let has_right_size = value_size.is_multiple_of(size_of::<i32>()) && (count == 1 || is_list && count > 0);
    require(value.0 != 0 && has_right_size, Status::INVALID_VALUE)?;
    let numbers = match name {
        "ReadMostly" => vec![advice.is_read_mostly.into()],
        "PreferredLocation" | "PreferredLocationId" => Vec::from_iter(advice.preferred),
        "PreferredLocationType" => vec![type_of(advice.preferred)],
        "LastPrefetchLocation" | "LastPrefetchLocationId" => Vec::from_iter(advice.last_prefetch),
        "LastPrefetchLocationType" => vec![type_of(advice.last_prefetch)],
        // The host comes after the devices.
        "AccessedBy" => advice.accessed_by.range(0..).chain(advice.accessed_by.get(&HOST)).copied().collect(),
        other => return Err(unmodelled(other)),
    };
    for index in 0..count {
        // SAFETY: the caller promises that many bytes.
        unsafe {
            (value.0 as *mut i32).add(index).write_unaligned(*numbers.get(index).unwrap_or(&NO_DEVICE))
        };
    }
    Ok(())
}

/// # Safety
/// Each list must be null or have that many items, and each value must be as for [`attribute`].
pub unsafe fn attributes(
    runtime: &Runtime,
    values: List<Out<usize>>,
    sizes: List<usize>,
    attributes: List<i32>,
    count: usize,
    address: usize,
    size: usize,
) -> Result {
    require(count > 0, Status::INVALID_VALUE)?;
    // SAFETY: the caller promises all of it.
    unsafe {
        let outputs = items(values, count)?.into_iter().zip(items(sizes, count)?);
        for ((value, value_size), wanted) in outputs.zip(items(attributes, count)?) {
            attribute(runtime, value, value_size, wanted, address, size)?;
        }
    }
    Ok(())
}
