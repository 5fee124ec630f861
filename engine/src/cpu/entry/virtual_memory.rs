//! Reserving addresses, and mapping memory at them.

use std::sync::Arc;

use super::arguments::Accept;
use super::descriptors::{self, Shared};
use super::locations::{self, Place};
use super::memory::size_of_new;
use crate::api::constants::{allocation_type, granularity, handle_type, location_type};
use crate::api::structs::{AccessDescription, AllocationFlags, AllocationProperties, Location};
use crate::api::types::PhysicalMemory;
use crate::api::{Backend, Memory, Status};
use crate::cpu::memory::{Access, Allocation, Mapping, Origin, PAGE, Physical, Reservation};
use crate::cpu::result::{Result, out_of_memory, require, require_one_of, unmodelled};
use crate::cpu::state::{Runtime, new_handle};
use crate::effects::{Bytes, Call, VirtualMemory};
use crate::os::{Backing, Reserved};

/// Every size and address is a multiple of it.
const GRANULARITY: usize = 2 << 20;
const PINNED: i32 = allocation_type::PINNED.value(Backend::Cpu) as i32;

/// # Safety
/// Each address in the effect must be null, or what the function's description says.
pub unsafe fn carry_out(runtime: &Runtime, call: Call, effect: VirtualMemory) -> Result {
    // SAFETY: that is all that accepting an output assumes.
    unsafe {
        match effect {
            VirtualMemory::Reserve { range, alignment, wanted, flags } => {
                require(flags == 0 && wanted.is_multiple_of(GRANULARITY), Status::INVALID_VALUE)?;
                reserve(runtime, Accept::accept(range.output)?, size_of_new(range)?, alignment)
            }
            VirtualMemory::FreeAddresses { range } => free_addresses(runtime, range),
            VirtualMemory::Create { handle, size, properties, flags } => {
                let properties = call.read(properties).filter(|_| flags == 0).ok_or(Status::INVALID_VALUE)?;
                create(runtime, Accept::accept(handle)?, size, properties)
            }
            VirtualMemory::Retain { handle, address } => retain(runtime, Accept::accept(handle)?, address),
            VirtualMemory::Release { handle } => runtime.physical.release(handle),
            VirtualMemory::Map { range, handle, offset, flags } => map(runtime, range, handle, offset, flags),
            VirtualMemory::Unmap { range } => {
                within(runtime, range, |reservation| reservation.unmap(range.addresses()))
            }
            VirtualMemory::SetAccess { range, descriptions } => {
                set_access(runtime, range, &call.read_items(descriptions).unwrap_or_default())
            }
            VirtualMemory::Export { descriptor, handle, kind, flags } => {
                let memory = runtime.physical.get(handle)?;
                descriptors::export(Accept::accept(descriptor)?, memory.file.as_ref(), kind, flags)
            }
            VirtualMemory::Import { handle, descriptor, kind } => {
                import(runtime, Accept::accept(handle)?, descriptor, kind)
            }
        }
    }
}

/// The memory that is mapped at an address, whether any device may touch it or not.
pub fn mapping_at(runtime: &Runtime, address: usize) -> Result<Option<Mapping>> {
    match runtime.allocations.holding(address)?.as_deref().and_then(Allocation::reservation) {
        Some(reservation) => reservation.mapping_at(address),
        None => Ok(None),
    }
}

fn is_whole(size: usize) -> bool {
    size > 0 && size.is_multiple_of(GRANULARITY)
}

/// Acts on the reservation that holds all of a range.
fn within(runtime: &Runtime, range: Bytes, action: impl FnOnce(&Reservation) -> Result) -> Result {
    require(is_whole(range.address) && is_whole(range.width), Status::INVALID_VALUE)?;
    let allocation = runtime.allocations.holding(range.address)?.ok_or(Status::INVALID_VALUE)?;
    require(range.addresses().end <= allocation.address + allocation.size, Status::INVALID_VALUE)?;
    action(allocation.reservation().ok_or(Status::INVALID_VALUE)?)
}

/// A wish for an address is never granted, so no two reservations are adjacent.
fn reserve(runtime: &Runtime, pointer: &mut usize, size: usize, alignment: usize) -> Result {
    require(is_whole(size) && (alignment == 0 || alignment.is_power_of_two()), Status::INVALID_VALUE)?;
    let with_gap = size.checked_add(PAGE).ok_or(Status::OUT_OF_MEMORY)?;
    let addresses = Reserved::new(with_gap, alignment.max(GRANULARITY)).map_err(out_of_memory)?;
    let (address, device) = (addresses.address(), runtime.current_device().ordinal);
    let origin = Origin::Reserved(Reservation::new(addresses));
    *pointer = runtime.allocations.insert(Allocation::new(address, size, Memory::Device, device, origin))?;
    Ok(())
}

fn free_addresses(runtime: &Runtime, range: Bytes) -> Result {
    let allocation = runtime.allocations.starting_at(range.address)?;
    let reservation = allocation.reservation().ok_or(Status::INVALID_VALUE)?;
    require(allocation.size == range.width && reservation.is_empty()?, Status::INVALID_VALUE)?;
    runtime.allocations.retire(&allocation)
}

fn create(
    runtime: &Runtime,
    handle: &mut PhysicalMemory,
    size: usize,
    properties: AllocationProperties,
) -> Result {
    let is_plain = properties.r#type == PINNED && properties.win32HandleMetaData == 0;
    require(is_whole(size) && is_plain, Status::INVALID_VALUE)?;
    let Place::Device(ordinal) = locations::place(properties.location)? else {
        return Err(unmodelled("physical memory on the host"));
    };
    let device = runtime.device(ordinal)?;
    let file = descriptors::create(Shared::Memory, device.ordinal, size, properties.requestedHandleType)?;
    let _charge = Some(device.charge(size)?);
    let backing = file.as_ref().map_or_else(|| Backing::new(size), Backing::of).map_err(out_of_memory)?;
    *handle = runtime.physical.retain(Arc::new(Physical {
        handle: new_handle(),
        properties,
        backing,
        file,
        _charge,
    }))?;
    Ok(())
}

fn import(runtime: &Runtime, handle: &mut PhysicalMemory, descriptor: usize, kind: i32) -> Result {
    let (file, device) = descriptors::import(Shared::Memory, descriptor, kind)?;
    let properties = AllocationProperties {
        r#type: PINNED,
        requestedHandleType: handle_type::NONE.value(Backend::Cpu) as i32,
        location: Location {
            r#type: location_type::DEVICE.value(Backend::Cpu) as i32,
            id: runtime.device(device)?.ordinal as i32,
        },
        win32HandleMetaData: 0,
        allocFlags: AllocationFlags {
            compressionType: 0,
            gpuDirectRDMACapable: 0,
            usage: 0,
            reserved: [0; 4],
        },
    };
    let backing = Backing::of(&file).map_err(out_of_memory)?;
    let memory = Physical { handle: new_handle(), properties, backing, file: None, _charge: None };
    *handle = runtime.physical.retain(Arc::new(memory))?;
    Ok(())
}

fn retain(runtime: &Runtime, handle: &mut PhysicalMemory, address: usize) -> Result {
    *handle = runtime.physical.retain(mapping_at(runtime, address)?.ok_or(Status::INVALID_VALUE)?.memory)?;
    Ok(())
}

fn map(runtime: &Runtime, range: Bytes, handle: PhysicalMemory, offset: usize, flags: u64) -> Result {
    let memory = runtime.physical.get(handle)?;
    require(flags == 0 && is_whole(range.address) && range.width > 0, Status::INVALID_VALUE)?;
    require(offset == 0 && range.width == memory.backing.length(), Status::NOT_SUPPORTED)?;
    within(runtime, range, |reservation| reservation.map(range.address, memory))
}

fn set_access(runtime: &Runtime, range: Bytes, descriptions: &[AccessDescription]) -> Result {
    require(!descriptions.is_empty(), Status::INVALID_VALUE)?;
    let read = |description: &AccessDescription| -> Result<(usize, Access)> {
        let Place::Device(device) = locations::place(description.location)? else {
            return Err(Status::NOT_SUPPORTED);
        };
        let device = runtime.device(device).or(Err(Status::INVALID_VALUE))?;
        Ok((device.ordinal, locations::access(description.flags)?))
    };
    let accesses: Vec<_> = descriptions.iter().map(read).collect::<Result<_>>()?;
    within(runtime, range, |reservation| reservation.grant(range.addresses(), &accesses))
}

pub fn access(runtime: &Runtime, flags: &mut u64, location: &Location, address: usize) -> Result {
    let Place::Device(device) = locations::place(*location).or(Err(Status::INVALID_DEVICE))? else {
        return Err(unmodelled("the host's access to a mapping"));
    };
    let device = runtime.device(device)?.ordinal;
    if runtime.allocations.holding(address)?.is_some_and(|it| it.reservation().is_none()) {
        return Err(unmodelled("the access to memory that is no mapping"));
    }
    let mapping = mapping_at(runtime, address)?.ok_or(Status::INVALID_VALUE)?;
    *flags = locations::flags(mapping.access_of(device)).into();
    Ok(())
}

pub fn granularity(_: &Runtime, size: &mut usize, _properties: &AllocationProperties, option: i32) -> Result {
    require_one_of(option as u32, granularity::ALL, Status::INVALID_VALUE)?;
    *size = GRANULARITY;
    Ok(())
}

pub fn properties(
    runtime: &Runtime,
    properties: &mut AllocationProperties,
    handle: PhysicalMemory,
) -> Result {
    *properties = runtime.physical.get(handle)?.properties;
    Ok(())
}
