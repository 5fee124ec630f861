//! Opening a pool to other devices, and to other processes.

use super::arguments::items;
use super::descriptors::{self, Shared};
use super::locations::{self, Place};
use super::{ipc, pools};
use crate::api::Status;
use crate::api::structs::{AccessDescription, ExportedPointer, Location};
use crate::api::types::{List, Pool};
use crate::cpu::memory::{Access, Origin, PoolState, Sharing};
use crate::cpu::result::{Result, require};
use crate::cpu::state::Runtime;
use std::sync::atomic::Ordering::Relaxed;

/// All devices share the host's memory, so access is only kept account of.
///
/// # Safety
/// The list must be null, or have that many items.
pub unsafe fn set_access(
    runtime: &Runtime,
    pool: Pool,
    descriptions: List<AccessDescription>,
    count: usize,
) -> Result {
    let pool = pools::find(runtime, pool)?;
    runtime.captures.permit_unsafe_call()?;
    // SAFETY: the caller promises it.
    for AccessDescription { location, flags } in unsafe { items(descriptions, count) }? {
        let access = locations::access(flags);
        let Ok(Place::Device(device)) = locations::place(location) else { return Err(Status::NOT_SUPPORTED) };
        require(access != Ok(Access::Read), Status::NOT_SUPPORTED)?;
        let device = runtime.device(device)?.ordinal;
        if access? == Access::None {
            require(device != pool.device, Status::INVALID_DEVICE)?;
            pool.users.lock()?.remove(&device);
        } else {
            pool.users.lock()?.insert(device);
        }
    }
    Ok(())
}

pub fn access(runtime: &Runtime, flags: &mut i32, pool: Pool, location: &Location) -> Result {
    let pool = pools::find(runtime, pool)?;
    runtime.captures.permit_unsafe_call()?;
    let is_user = match locations::place(*location)? {
        Place::Device(device) => {
            pool.users.lock()?.contains(&runtime.device(device).or(Err(Status::INVALID_VALUE))?.ordinal)
        }
        Place::Host => false,
    };
    *flags = locations::flags(if is_user { Access::ReadWrite } else { Access::None }) as i32;
    Ok(())
}

pub fn export(runtime: &Runtime, descriptor: &mut i32, pool: Pool, kind: i32, flags: u32) -> Result {
    let Sharing::Exportable { file, is_exported } = &pools::find(runtime, pool)?.sharing else {
        return Err(Status::INVALID_VALUE);
    };
    descriptors::export(descriptor, Some(file), kind, flags.into())?;
    is_exported.store(true, Relaxed);
    Ok(())
}

pub fn import(runtime: &Runtime, pool: &mut Pool, descriptor: usize, kind: i32, flags: u32) -> Result {
    require(flags == 0, Status::INVALID_VALUE)?;
    let (_, device) = descriptors::import(Shared::Pool, descriptor, kind)?;
    let mut state = PoolState::new(runtime.device(device)?.ordinal);
    state.sharing = Sharing::Imported;
    *pool = Pool(runtime.pools.insert(state)?);
    Ok(())
}

pub fn export_pointer(runtime: &Runtime, name: &mut ExportedPointer, address: usize) -> Result {
    let allocation = runtime.allocations.starting_at(address)?;
    let Origin::Pooled(_, pool) = &allocation.origin else { return Err(Status::INVALID_VALUE) };
    let is_exported =
        matches!(&pool.sharing, Sharing::Exportable { is_exported, .. } if is_exported.load(Relaxed));
    require(is_exported, Status::INVALID_VALUE)?;
    name.reserved = ipc::export(ipc::POOLED, &allocation)?;
    Ok(())
}

pub fn import_pointer(runtime: &Runtime, address: &mut usize, pool: Pool, name: &ExportedPointer) -> Result {
    let pool = pools::find(runtime, pool)?;
    require(matches!(pool.sharing, Sharing::Imported), Status::INVALID_VALUE)?;
    let allocation = ipc::import(ipc::POOLED, name.reserved, pool.device, |storage| {
        Origin::Pooled(storage, pool.clone())
    })?;
    runtime.devices[pool.device].reserve(allocation.size)?;
    pool.note_allocated(allocation.size);
    *address = runtime.allocations.insert(allocation)?;
    Ok(())
}
