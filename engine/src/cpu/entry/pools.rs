//! Pools, and allocation in a stream's order.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::attribute_values;
use super::descriptors::{self, Shared};
use super::graphs;
use super::memory::size_of_new;
use crate::api::constants::{allocation_type, location_type, pool_attribute};
use crate::api::structs::PoolProperties;
use crate::api::types::{In, Out, Pool, Stream};
use crate::api::{Backend, Status};
use crate::cpu::memory::{PoolState, Sharing};
use crate::cpu::result::{Result, refusal_of, require};
use crate::cpu::state::Runtime;
use crate::effects::NewBuffer;

pub fn find(runtime: &Runtime, pool: Pool) -> Result<Arc<PoolState>> {
    runtime.pools.get(pool.0).or(Err(Status::INVALID_VALUE))
}

pub fn allocate(
    runtime: &Runtime,
    pointer: &mut usize,
    buffer: NewBuffer,
    pool: Option<Pool>,
    stream: Stream,
) -> Result {
    let named = pool.map(|pool| find(runtime, pool)).transpose()?;
    let queue = runtime.queue(stream)?;
    let device = &runtime.devices[queue.facts.device];
    let pool = match named {
        Some(pool) => pool,
        None => find(runtime, Pool(device.current_pool.load(Relaxed)))?,
    };
    require(!matches!(pool.sharing, Sharing::Imported), Status::INVALID_VALUE)?;
    let size = size_of_new(buffer)?;
    if let Some(address) = graphs::node_memory::capture_allocation(runtime, &queue, pool.device, size)? {
        *pointer = address;
        return Ok(());
    }
    runtime.captures.permit_unsafe_call()?;
    *pointer =
        runtime.allocate(&runtime.devices[pool.device], size, buffer.memory, Some(Arc::clone(&pool)))?;
    pool.note_allocated(size);
    Ok(())
}

pub fn create(runtime: &Runtime, pool: &mut Pool, properties: &PoolProperties) -> Result {
    let is_pinned = properties.allocType as u32 == allocation_type::PINNED.value(Backend::Cpu);
    let is_on_device = properties.location.r#type as u32 == location_type::DEVICE.value(Backend::Cpu);
    if properties.allocType > allocation_type::PINNED.value(Backend::Cpu) as i32 {
        return Err(refusal_of(&allocation_type::TYPE, properties.allocType, Status::INVALID_VALUE));
    }
    if properties.location.r#type > location_type::DEVICE.value(Backend::Cpu) as i32 {
        return Err(refusal_of(&location_type::TYPE, properties.location.r#type, Status::INVALID_VALUE));
    }
    require(is_pinned && is_on_device, Status::INVALID_VALUE)?;
    let device = runtime.device(properties.location.id).or(Err(Status::INVALID_VALUE))?;
    runtime.captures.permit_unsafe_call()?;
    let mut state = PoolState::new(device.ordinal);
    if let Some(file) = descriptors::create(Shared::Pool, device.ordinal, 0, properties.handleTypes)? {
        state.sharing = Sharing::Exportable { file, is_exported: false.into() };
    }
    *pool = Pool(runtime.pools.insert(state)?);
    Ok(())
}

pub fn destroy(runtime: &Runtime, handle: usize) -> Result {
    let pool = Pool(handle);
    let device = &runtime.devices[find(runtime, pool)?.device];
    require(pool != device.default_pool, Status::INVALID_VALUE)?;
    runtime.captures.permit_unsafe_call()?;
    _ = device.current_pool.compare_exchange(pool.0, device.default_pool.0, Relaxed, Relaxed);
    runtime.pools.remove(pool.0).map(drop)
}

pub fn default_pool(runtime: &Runtime, pool: &mut Pool, device: i32) -> Result {
    *pool = runtime.device(device)?.default_pool;
    Ok(())
}

pub fn current_pool(runtime: &Runtime, pool: &mut Pool, device: i32) -> Result {
    *pool = Pool(runtime.device(device).or(Err(Status::INVALID_VALUE))?.current_pool.load(Relaxed));
    Ok(())
}

pub fn set_pool(runtime: &Runtime, device: i32, pool: Pool) -> Result {
    let device = runtime.device(device)?;
    require(find(runtime, pool)?.device == device.ordinal, Status::INVALID_VALUE)?;
    device.current_pool.store(pool.0, Relaxed);
    Ok(())
}

/// # Safety
/// `value` must be null, or the address of the attribute's type.
pub unsafe fn attribute(runtime: &Runtime, pool: Pool, attribute: i32, value: Out<usize>) -> Result {
    let found = find(runtime, pool)?.attribute(attribute)?;
    runtime.captures.permit_unsafe_call()?;
    // SAFETY: the caller's promise is the same.
    unsafe { attribute_values::write(&pool_attribute::TYPE, attribute, value.0, found) }
}

/// # Safety
/// As for [`attribute`].
pub unsafe fn set_attribute(runtime: &Runtime, pool: Pool, attribute: i32, value: In<usize>) -> Result {
    // SAFETY: the caller's promise is the same.
    let value = unsafe { attribute_values::read(&pool_attribute::TYPE, attribute, value.0) }?;
    runtime.captures.permit_unsafe_call()?;
    find(runtime, pool)?.set_attribute(attribute, value)
}

pub fn trim(runtime: &Runtime, pool: Pool, keep: usize) -> Result {
    let pool = find(runtime, pool)?;
    runtime.captures.permit_unsafe_call().map(|()| pool.trim(keep))
}
