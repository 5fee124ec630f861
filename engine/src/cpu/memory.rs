//! Allocating, freeing and registering memory.

use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::Arc;

use super::allocations::{Allocation, Memory, Origin};
use super::boundary::{Result, provide, require, require_flags};
use super::devices::Device;
use super::pools::PoolState;
use super::runtime::Runtime;
use crate::api::constants::{attach_flag, host_flag, register_flag};
use crate::api::types::Out;
use crate::api::{Backend, Status};
use crate::os::Pages;

provide! {
    Malloc => allocate_device(pointer: Out<*mut c_void>, size: usize);
    MallocManaged => allocate_managed(pointer: Out<*mut c_void>, size: usize, flags: u32);
    Free => free_device(pointer: *mut c_void);
    HostAlloc => allocate_pinned(pointer: Out<*mut c_void>, size: usize, flags: u32);
    HostFree => free_pinned(pointer: *mut c_void);
    HostGetDevicePointer => device_pointer(pointer: Out<*mut c_void>, host: *mut c_void, flags: u32);
    HostRegister => register(host: *mut c_void, size: usize, flags: u32);
    HostUnregister => unregister(host: *mut c_void);
}

impl Runtime {
    pub fn allocate(
        &self,
        device: &Device,
        size: usize,
        memory: Memory,
        pool: Option<Arc<PoolState>>,
    ) -> Result<*mut c_void> {
        if size == 0 {
            return Ok(null_mut());
        }
        if pool.is_none() {
            self.captures.permit_unsafe_call()?;
        }
        let length = Allocation::mapped_length(size)?;
        let counted = if memory == Memory::Device { size } else { 0 };
        device.reserve(counted)?;
        let may_be_exported = memory == Memory::Device && pool.is_none();
        let pages = if may_be_exported { Pages::shareable(length) } else { Pages::private(length) };
        let pages = pages.inspect_err(|_| device.release(counted)).or(Err(Status::OUT_OF_MEMORY))?;
        let address = pages.address();
        let origin = match pool {
            Some(pool) => Origin::Pooled(pages, pool),
            None => Origin::Allocated(pages),
        };
        self.allocations.insert(Allocation { address, size, memory, device: device.ordinal, origin })
    }

    /// Ends an allocation's life for the host. Its bytes stay until the result is dropped.
    pub fn retire(&self, allocation: Arc<Allocation>) -> Result<Retired> {
        self.allocations.retire(&allocation)?;
        if allocation.memory == Memory::Device && allocation.pages().is_some() {
            self.devices[allocation.device].release(allocation.size);
        }
        if let Origin::Pooled(_, pool) = &allocation.origin {
            pool.note_freed(allocation.size);
        }
        Ok(Retired(allocation))
    }

    /// Waits for the device first, as CUDA does.
    pub fn free(&self, allocation: Arc<Allocation>) -> Result {
        self.captures.permit_unsafe_call()?;
        self.devices[allocation.device].synchronize()?;
        self.retire(allocation).map(drop)
    }

    /// What a function that frees one of these kinds may be given.
    pub fn freeable(&self, pointer: *mut c_void, accepted: &[Memory]) -> Result<Option<Arc<Allocation>>> {
        if pointer.is_null() {
            return Ok(None);
        }
        let allocation = self.allocations.starting_at(pointer)?;
        let is_own = matches!(allocation.origin, Origin::Allocated(_) | Origin::Pooled(..));
        require(is_own && accepted.contains(&allocation.memory), Status::INVALID_VALUE)?;
        Ok(Some(allocation))
    }
}

pub struct Retired(Arc<Allocation>);

impl Drop for Retired {
    fn drop(&mut self) {
        self.0.pages().inspect(|pages| pages.discard());
        if let Origin::Pooled(_, pool) = &self.0.origin {
            pool.take_back(self.0.size);
        }
    }
}

fn allocate_device(runtime: &Runtime, pointer: &mut *mut c_void, size: usize) -> Result {
    *pointer = runtime.allocate(runtime.current_device(), size, Memory::Device, None)?;
    Ok(())
}

fn allocate_managed(runtime: &Runtime, pointer: &mut *mut c_void, size: usize, flags: u32) -> Result {
    require(attach_flag::ALL.iter().any(|flag| flag.value(Backend::Cpu) == flags), Status::INVALID_VALUE)?;
    *pointer = runtime.allocate(runtime.current_device(), size, Memory::Managed, None)?;
    Ok(())
}

fn allocate_pinned(runtime: &Runtime, pointer: &mut *mut c_void, size: usize, flags: u32) -> Result {
    require_flags(flags, host_flag::ALL)?;
    *pointer = runtime.allocate(runtime.current_device(), size, Memory::Pinned, None)?;
    Ok(())
}

fn free_device(runtime: &Runtime, pointer: *mut c_void) -> Result {
    let allocation = runtime.freeable(pointer, &[Memory::Device, Memory::Managed])?;
    allocation.map_or(Ok(()), |allocation| runtime.free(allocation))
}

fn free_pinned(runtime: &Runtime, pointer: *mut c_void) -> Result {
    runtime.freeable(pointer, &[Memory::Pinned])?.map_or(Ok(()), |allocation| runtime.free(allocation))
}

/// With unified addressing all pinned memory is mapped, at the same address.
fn device_pointer(runtime: &Runtime, pointer: &mut *mut c_void, host: *mut c_void, flags: u32) -> Result {
    let memory = runtime.allocations.extent(host, 1)?.memory();
    require(flags == 0 && memory == Memory::Pinned, Status::INVALID_VALUE)?;
    *pointer = host;
    Ok(())
}

fn register(runtime: &Runtime, host: *mut c_void, size: usize, flags: u32) -> Result {
    require_flags(flags, register_flag::ALL)?;
    let address = host as usize;
    let end = address.checked_add(size).filter(|_| address != 0 && size != 0).ok_or(Status::INVALID_VALUE)?;
    let overlapping =
        runtime.allocations.live(|known| known.address < end && address < known.address + known.size)?;
    match overlapping.first().map(|known| &known.origin) {
        Some(Origin::Registered) => Err(Status::HOST_MEMORY_ALREADY_REGISTERED),
        Some(_) => Err(Status::INVALID_VALUE),
        None => {
            let (memory, device) = (Memory::Pinned, runtime.current_device().ordinal);
            let allocation = Allocation { address, size, memory, device, origin: Origin::Registered };
            runtime.allocations.insert(allocation).map(drop)
        }
    }
}

fn unregister(runtime: &Runtime, host: *mut c_void) -> Result {
    require(!host.is_null(), Status::INVALID_VALUE)?;
    let known = runtime.allocations.starting_at(host).ok();
    let registered = known.filter(|allocation| matches!(allocation.origin, Origin::Registered));
    runtime.free(registered.ok_or(Status::HOST_MEMORY_NOT_REGISTERED)?)
}
