//! Stream-ordered allocation. A pool keeps the accounts that CUDA's would, and never reuses a block.

use std::ffi::c_void;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::allocations::Memory;
use super::boundary::{Result, provide, require};
use super::command::Command;
use super::runtime::Runtime;
use crate::api::constants::pool_attribute;
use crate::api::types::{In, Location, Out, Pool, PoolProperties, Stream};
use crate::api::{Backend, Status};

provide! {
    MallocAsync => allocate(pointer: Out<*mut c_void>, size: usize, stream: Stream);
    MallocFromPoolAsync => allocate_from(pointer: Out<*mut c_void>, size: usize, pool: Pool, stream: Stream);
    FreeAsync => free(pointer: *mut c_void, stream: Stream);
    MemPoolCreate => create(pool: Out<Pool>, properties: In<PoolProperties>);
    MemPoolDestroy => destroy(pool: Pool);
    DeviceGetDefaultMemPool => default_pool(pool: Out<Pool>, device: i32);
    DeviceGetMemPool => current_pool(pool: Out<Pool>, device: i32);
    DeviceSetMemPool => set_pool(device: i32, pool: Pool);
    MemPoolGetAttribute => get_attribute(pool: Pool, attribute: i32, value: Out<usize>);
    MemPoolSetAttribute => set_attribute(pool: Pool, attribute: i32, value: In<usize>);
    MemPoolTrimTo => trim(pool: Pool, keep: usize);
}

/// What a pool reserves at a time.
const CHUNK: usize = 32 << 20;
const THRESHOLD: usize = pool_attribute::RELEASE_THRESHOLD.value(Backend::Cpu) as usize;
const RESERVED: usize = pool_attribute::RESERVED.value(Backend::Cpu) as usize;
const RESERVED_HIGH: usize = pool_attribute::RESERVED_HIGH.value(Backend::Cpu) as usize;
const USED: usize = pool_attribute::USED.value(Backend::Cpu) as usize;
const USED_HIGH: usize = pool_attribute::USED_HIGH.value(Backend::Cpu) as usize;

/// It has no lock, because a stream's thread gives blocks back.
pub struct PoolState {
    device: usize,
    /// By their numbers. Those below the threshold's are switches.
    attributes: [AtomicUsize; USED_HIGH + 1],
    /// In use, or freed at a point that its stream has not reached.
    busy: AtomicUsize,
}

impl PoolState {
    pub fn new(device: usize) -> Self {
        let attributes = std::array::from_fn(|number| usize::from(number < THRESHOLD).into());
        Self { device, attributes, busy: 0.into() }
    }

    fn note_allocated(&self, size: usize) {
        let used = self.attributes[USED].fetch_add(size, Relaxed) + size;
        let needed = (self.busy.fetch_add(size, Relaxed) + size).next_multiple_of(CHUNK);
        for (number, bytes) in [(USED_HIGH, used), (RESERVED, needed), (RESERVED_HIGH, needed)] {
            self.attributes[number].fetch_max(bytes, Relaxed);
        }
    }

    pub fn note_freed(&self, size: usize) {
        self.attributes[USED].fetch_sub(size, Relaxed);
    }

    pub fn take_back(&self, size: usize) {
        self.busy.fetch_sub(size, Relaxed);
        self.trim(self.attributes[THRESHOLD].load(Relaxed));
    }

    fn trim(&self, keep: usize) {
        let kept = keep.max(self.busy.load(Relaxed)).checked_next_multiple_of(CHUNK);
        self.attributes[RESERVED].fetch_min(kept.unwrap_or(usize::MAX), Relaxed);
    }
}

fn find(runtime: &Runtime, pool: Pool) -> Result<Arc<PoolState>> {
    runtime.pools.get(pool.0).or(Err(Status::INVALID_VALUE))
}

fn allocate(runtime: &Runtime, pointer: &mut *mut c_void, size: usize, stream: Stream) -> Result {
    let pool = runtime.devices[runtime.queue(stream)?.device].current_pool.load(Relaxed);
    allocate_from(runtime, pointer, size, Pool(pool), stream)
}

fn allocate_from(
    runtime: &Runtime,
    pointer: &mut *mut c_void,
    size: usize,
    pool: Pool,
    stream: Stream,
) -> Result {
    let pool = find(runtime, pool)?;
    runtime.queue(stream)?;
    *pointer =
        runtime.allocate(&runtime.devices[pool.device], size, Memory::Device, Some(Arc::clone(&pool)))?;
    pool.note_allocated(size);
    Ok(())
}

fn free(runtime: &Runtime, pointer: *mut c_void, stream: Stream) -> Result {
    let queue = runtime.queue(stream)?;
    let Some(allocation) = runtime.freeable(pointer, &[Memory::Device])? else { return Ok(()) };
    runtime.enqueue(&queue, Command::Free { _memory: Arc::new(runtime.retire(allocation)?) }).map(drop)
}

fn create(runtime: &Runtime, pool: &mut Pool, properties: &PoolProperties) -> Result {
    let Location { kind, device } = properties.location;
    require(
        properties.allocation_kind == PoolProperties::PINNED && kind == Location::DEVICE,
        Status::INVALID_VALUE,
    )?;
    let device = runtime.device(device).or(Err(Status::INVALID_VALUE))?;
    *pool = Pool(runtime.pools.insert(PoolState::new(device.ordinal))?);
    Ok(())
}

fn destroy(runtime: &Runtime, pool: Pool) -> Result {
    let device = &runtime.devices[find(runtime, pool)?.device];
    require(pool != device.default_pool, Status::INVALID_VALUE)?;
    _ = device.current_pool.compare_exchange(pool.0, device.default_pool.0, Relaxed, Relaxed);
    runtime.pools.remove(pool.0).map(drop)
}

fn default_pool(runtime: &Runtime, pool: &mut Pool, device: i32) -> Result {
    *pool = runtime.device(device)?.default_pool;
    Ok(())
}

fn current_pool(runtime: &Runtime, pool: &mut Pool, device: i32) -> Result {
    *pool = Pool(runtime.device(device).or(Err(Status::INVALID_VALUE))?.current_pool.load(Relaxed));
    Ok(())
}

fn set_pool(runtime: &Runtime, device: i32, pool: Pool) -> Result {
    let device = runtime.device(device)?;
    require(find(runtime, pool)?.device == device.ordinal, Status::INVALID_VALUE)?;
    device.current_pool.store(pool.0, Relaxed);
    Ok(())
}

fn get_attribute(runtime: &Runtime, pool: Pool, attribute: i32, value: &mut usize) -> Result {
    require((1..=USED_HIGH).contains(&(attribute as usize)), Status::INVALID_VALUE)?;
    *value = find(runtime, pool)?.attributes[attribute as usize].load(Relaxed);
    Ok(())
}

/// A high-water mark can only be reset, which brings it down to the current figure.
fn set_attribute(runtime: &Runtime, pool: Pool, attribute: i32, &value: &usize) -> Result {
    let attributes = &find(runtime, pool)?.attributes;
    let value = match (attribute as usize, value) {
        (1..=THRESHOLD, _) => value,
        (RESERVED_HIGH, 0) => attributes[RESERVED].load(Relaxed),
        (USED_HIGH, 0) => attributes[USED].load(Relaxed),
        _ => return Err(Status::INVALID_VALUE),
    };
    attributes[attribute as usize].store(value, Relaxed);
    Ok(())
}

fn trim(runtime: &Runtime, pool: Pool, keep: usize) -> Result {
    find(runtime, pool).map(|pool| pool.trim(keep))
}
