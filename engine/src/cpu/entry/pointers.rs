//! What the runtime knows of an address.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::arguments::items;
use super::{attribute_values, locations, virtual_memory};
use crate::api::constants::{device_id, driver_memory_type, host_flag, memory_type, pointer_attribute};
use crate::api::structs::PointerAttributes;
use crate::api::types::{In, List, Out};
use crate::api::{Backend, Memory, Status};
use crate::cpu::memory::{Access, Allocation, Mapping, Origin};
use crate::cpu::result::{Result, require, unmodelled};
use crate::cpu::state::Runtime;

const NO_DEVICE: i32 = device_id::INVALID.value(Backend::Cpu) as i32;

/// An address that has memory behind it.
struct Known {
    address: usize,
    allocation: Arc<Allocation>,
    /// If the allocation is a reservation.
    mapping: Option<Mapping>,
}

impl Known {
    fn find(runtime: &Runtime, address: usize) -> Result<Option<Self>> {
        let mapping = virtual_memory::mapping_at(runtime, address)?;
        let allocation = runtime.allocations.holding(address)?;
        let allocation = allocation.filter(|it| it.reservation().is_some() == mapping.is_some());
        Ok(allocation.map(|allocation| Self { address, allocation, mapping }))
    }

    fn device(&self) -> usize {
        self.mapping.as_ref().map_or(self.allocation.device, |mapping| mapping.memory.device())
    }

    fn access(&self) -> Access {
        self.mapping.as_ref().map_or(Access::ReadWrite, Mapping::access)
    }

    fn on_device(&self) -> Option<usize> {
        (self.access() != Access::None).then_some(self.address)
    }

    fn on_host(&self) -> Option<usize> {
        (self.allocation.memory != Memory::Device).then_some(self.address)
    }

    /// Of its mapping, or else of its allocation.
    fn range(&self) -> Range<usize> {
        self.mapping.as_ref().map_or(self.allocation.range(), |mapping| mapping.range.clone())
    }

    /// Nothing for a pointer that the address does not have.
    fn attribute(&self, runtime: &Runtime, name: &str) -> Result<Option<usize>> {
        let Allocation { memory, origin, notes, .. } = &*self.allocation;
        let is_pinned = *memory == Memory::Pinned;
        let kind = if is_pinned { driver_memory_type::HOST } else { driver_memory_type::DEVICE };
        let mapping = self.mapping.as_ref();
        Ok(Some(match name {
            "CONTEXT" if self.allocation.outlasts_reset() => 0,
            "CONTEXT" if matches!(origin, Origin::Allocated(_)) => {
                notes.context.get().copied().unwrap_or(runtime.contexts.primary_handle(self.device())).0
            }
            "MEMORY_TYPE" => kind.value(Backend::Cpu) as usize,
            "DEVICE_POINTER" => return Ok(self.on_device()),
            "HOST_POINTER" => return Ok(self.on_host()),
            // Until it is set, CUDA reports it for the device's memory, though nothing blocks.
            "SYNC_MEMOPS" => notes.is_synchronous.lock()?.unwrap_or(!is_pinned).into(),
            "BUFFER_ID" => mapping.map_or(notes.serial, |it| it.serial).0 as usize,
            "IS_MANAGED" => (*memory == Memory::Managed).into(),
            "DEVICE_ORDINAL" => self.device(),
            "IS_LEGACY_CUDA_IPC_CAPABLE" => self.allocation.can_be_exported().into(),
            "RANGE_START_ADDR" => self.allocation.address,
            "RANGE_SIZE" => self.allocation.size,
            "MAPPED" => 1,
            "ALLOWED_HANDLE_TYPES" => match (origin, mapping) {
                (Origin::Pooled(_, pool), _) => pool.sharing.handle_types() as usize,
                (_, Some(mapping)) => mapping.memory.properties.requestedHandleType as usize,
                _ => 0,
            },
            "ACCESS_FLAGS" => locations::flags(self.access()) as usize,
            "MEMPOOL_HANDLE" => match origin {
                Origin::Pooled(_, pool) => runtime.pools.handle_of(pool)?.unwrap_or_default(),
                _ => 0,
            },
            "MAPPING_SIZE" if mapping.is_some() => self.range().len(),
            "MAPPING_BASE_ADDR" if mapping.is_some() => self.range().start,
            _ => return Err(unmodelled(format!("{PREFIX}{name}"))),
        }))
    }
}

const PREFIX: &str = "CU_POINTER_ATTRIBUTE_";

fn name_of(attribute: i32) -> Result<&'static str> {
    Ok(attribute_values::name(&pointer_attribute::TYPE, attribute)?.trim_start_matches(PREFIX))
}

pub fn describe(runtime: &Runtime, attributes: &mut PointerAttributes, address: usize) -> Result {
    let known = Known::find(runtime, address)?;
    let kind = match known.as_ref().map(|known| known.allocation.memory) {
        None | Some(Memory::Pageable) => memory_type::UNREGISTERED,
        Some(Memory::Pinned | Memory::Mapped) => memory_type::HOST,
        Some(Memory::Device) => memory_type::DEVICE,
        Some(Memory::Managed) => memory_type::MANAGED,
    };
    attributes.r#type = kind.value(Backend::Cpu) as i32;
    attributes.device = known.as_ref().map_or(NO_DEVICE, |known| known.device() as i32);
    attributes.devicePointer = known.as_ref().and_then(Known::on_device).unwrap_or_default();
    attributes.hostPointer = known.map_or(address, |known| known.on_host().unwrap_or_default());
    Ok(())
}

/// # Safety
/// `value` must be null, or the address of the attribute's type.
pub unsafe fn attribute(runtime: &Runtime, value: Out<usize>, attribute: i32, address: usize) -> Result {
    let known = Known::find(runtime, address)?.ok_or(Status::INVALID_VALUE)?;
    let found = known.attribute(runtime, name_of(attribute)?)?.ok_or(Status::INVALID_VALUE)?;
    // SAFETY: the caller's promise is the same.
    unsafe { attribute_values::write(&pointer_attribute::TYPE, attribute, value.0, found) }
}

/// Unlike [`attribute`], this has an answer for any address.
///
/// # Safety
/// Each list must be null or have that many items, and each value must be as for [`attribute`].
pub unsafe fn attributes(
    runtime: &Runtime,
    count: u32,
    attributes: List<i32>,
    values: List<Out<usize>>,
    address: usize,
) -> Result {
    // SAFETY: the caller promises both.
    let (attributes, values) =
        unsafe { (items(attributes, count as usize)?, items(values, count as usize)?) };
    require(count > 0, Status::INVALID_VALUE)?;
    let (known, reserved) = (Known::find(runtime, address)?, runtime.allocations.holding(address)?);
    for (attribute, value) in attributes.into_iter().zip(values) {
        let found = match (&known, name_of(attribute)?, &reserved) {
            (_, "P2P_TOKENS", _) => return Err(Status::INVALID_VALUE),
            (Some(known), name, _) => known.attribute(runtime, name)?.unwrap_or_default(),
            (None, "HOST_POINTER", _) => address,
            (None, "DEVICE_ORDINAL", _) => NO_DEVICE as usize,
            (None, "RANGE_START_ADDR", Some(reserved)) => reserved.address,
            (None, "RANGE_SIZE", Some(reserved)) => reserved.size,
            (None, "RANGE_START_ADDR" | "RANGE_SIZE", None) => continue,
            (None, ..) => 0,
        };
        // SAFETY: the caller's promise is the same.
        unsafe { attribute_values::write(&pointer_attribute::TYPE, attribute, value.0, found) }?;
    }
    Ok(())
}

/// # Safety
/// As for [`attribute`].
pub unsafe fn set_attribute(runtime: &Runtime, value: In<usize>, attribute: i32, address: usize) -> Result {
    require(name_of(attribute)? == "SYNC_MEMOPS", Status::INVALID_VALUE)?;
    // SAFETY: the caller's promise is the same.
    let value = unsafe { attribute_values::read(&pointer_attribute::TYPE, attribute, value.0) }?;
    let known = Known::find(runtime, address)?.ok_or(Status::INVALID_VALUE)?;
    require(known.mapping.is_none(), Status::NOT_SUPPORTED)?;
    *known.allocation.notes.is_synchronous.lock()? = Some(value != 0);
    Ok(())
}

pub fn address_range(
    runtime: &Runtime,
    start: Option<&mut usize>,
    size: Option<&mut usize>,
    address: usize,
) -> Result {
    let known = Known::find(runtime, address)?.filter(|known| known.on_device().is_some());
    let range = known.ok_or(Status::NOT_FOUND)?.range();
    if let Some(start) = start {
        *start = range.start;
    }
    if let Some(size) = size {
        *size = range.len();
    }
    Ok(())
}

pub fn size(runtime: &Runtime, address: usize, size: &mut usize) -> Result {
    *size = Known::find(runtime, address)?.ok_or(Status::INVALID_VALUE)?.range().len();
    Ok(())
}

/// With unified addressing all that the host can reach is mapped, and CUDA forgets that an allocation is portable.
pub fn host_flags(runtime: &Runtime, flags: &mut u32, address: usize) -> Result {
    let known = Known::find(runtime, address)?.ok_or(Status::INVALID_VALUE)?;
    let kept = match (&known.allocation.origin, known.allocation.memory) {
        (Origin::Reserved(_), _) => return Err(unmodelled("the host flags of a mapping")),
        (_, Memory::Device) => return Err(Status::INVALID_VALUE),
        (Origin::Registered, _) => host_flag::PORTABLE,
        (_, Memory::Managed) => host_flag::DEFAULT,
        _ => host_flag::WRITE_COMBINED,
    };
    *flags = known.allocation.notes.flags.load(Relaxed) & kept.value(Backend::Cpu)
        | host_flag::MAPPED.value(Backend::Cpu);
    Ok(())
}
