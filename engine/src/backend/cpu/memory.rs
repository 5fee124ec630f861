//! Allocations, and the table that says what an address is.
//!
//! An address that the table does not know counts as pageable. So that a wrong one gives a status instead, each
//! allocation owns a spare page after its end, and the latest freed ones keep their addresses for a while.

use std::collections::{BTreeMap, VecDeque};
use std::ffi::c_void;
use std::sync::{Arc, RwLock};

use memmap2::{MmapOptions, MmapRaw};

use super::boundary::{Result, provide, require};
use super::runtime::Runtime;
use crate::api::constants::{attach_flag, host_flag};
use crate::api::types::Out;
use crate::api::{Backend, Status};
use crate::os;

provide! {
    Malloc => allocate_device(pointer: Out<*mut c_void>, size: usize);
    MallocManaged => allocate_managed(pointer: Out<*mut c_void>, size: usize, flags: u32);
    Free => free_device(pointer: *mut c_void);
    HostAlloc => allocate_pinned(pointer: Out<*mut c_void>, size: usize, flags: u32);
    HostFree => free_pinned(pointer: *mut c_void);
    HostGetDevicePointer => device_pointer(pointer: Out<*mut c_void>, host: *mut c_void, flags: u32);
}

const PAGE: usize = 4096;
const REMEMBERED_FREES: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Memory {
    Device,
    Managed,
    Pinned,
    Pageable,
}

struct Allocation {
    pages: MmapRaw,
    size: usize,
    memory: Memory,
    device: usize,
}

/// Bytes that a command may touch. It keeps their pages mapped.
#[derive(Clone)]
pub struct Extent {
    address: usize,
    pub size: usize,
    allocation: Option<Arc<Allocation>>,
}

impl Extent {
    pub fn pointer(&self) -> *mut u8 {
        self.address as *mut u8
    }

    pub fn memory(&self) -> Memory {
        self.allocation.as_ref().map_or(Memory::Pageable, |allocation| allocation.memory)
    }
}

#[derive(Default)]
pub struct Allocations(RwLock<Table>);

#[derive(Default)]
struct Table {
    by_address: BTreeMap<usize, Entry>,
    /// Oldest first.
    freed: VecDeque<usize>,
}

struct Entry {
    allocation: Arc<Allocation>,
    live: bool,
}

impl Allocations {
    /// Refuses bytes that are at null, freed, or past the end of their allocation.
    pub fn extent(&self, pointer: *const c_void, size: usize) -> Result<Extent> {
        let address = pointer as usize;
        require(address >= PAGE && address.checked_add(size).is_some(), Status::INVALID_VALUE)?;
        let allocation = match self.0.read()?.by_address.range(..=address).next_back() {
            Some((start, Entry { allocation, live })) if address - start < allocation.pages.len() => {
                require(*live && address - start + size <= allocation.size, Status::INVALID_VALUE)?;
                Some(Arc::clone(allocation))
            }
            _ => None,
        };
        Ok(Extent { address, size, allocation })
    }

    fn starting_at(&self, address: usize) -> Result<Arc<Allocation>> {
        let table = self.0.read()?;
        let entry = table.by_address.get(&address).filter(|entry| entry.live).ok_or(Status::INVALID_VALUE)?;
        Ok(Arc::clone(&entry.allocation))
    }

    fn retire(&self, address: usize) -> Result {
        let mut table = self.0.write()?;
        table.by_address.get_mut(&address).filter(|entry| entry.live).ok_or(Status::INVALID_VALUE)?.live =
            false;
        table.freed.push_back(address);
        if table.freed.len() > REMEMBERED_FREES
            && let Some(oldest) = table.freed.pop_front()
        {
            table.by_address.remove(&oldest);
        }
        Ok(())
    }
}

fn allocate(runtime: &Runtime, size: usize, memory: Memory) -> Result<*mut c_void> {
    if size == 0 {
        return Ok(std::ptr::null_mut());
    }
    let length = size.checked_next_multiple_of(PAGE).and_then(|whole| whole.checked_add(PAGE));
    let pages = length.and_then(|length| MmapOptions::new().len(length).no_reserve_swap().map_anon().ok());
    let pages = MmapRaw::from(pages.ok_or(Status::OUT_OF_MEMORY)?);
    let device = runtime.current_device();
    if memory == Memory::Device {
        device.reserve(size)?;
    }
    let pointer = pages.as_mut_ptr();
    let allocation = Arc::new(Allocation { pages, size, memory, device: device.ordinal });
    runtime.allocations.0.write()?.by_address.insert(pointer as usize, Entry { allocation, live: true });
    Ok(pointer.cast())
}

/// Waits for the device first, as CUDA does.
fn free(runtime: &Runtime, pointer: *mut c_void, accepted: &[Memory]) -> Result {
    if pointer.is_null() {
        return Ok(());
    }
    let allocation = runtime.allocations.starting_at(pointer as usize)?;
    require(accepted.contains(&allocation.memory), Status::INVALID_VALUE)?;
    let device = &runtime.devices[allocation.device];
    device.synchronize()?;
    runtime.allocations.retire(pointer as usize)?;
    os::discard_pages(&allocation.pages);
    if allocation.memory == Memory::Device {
        device.release(allocation.size);
    }
    Ok(())
}

fn allocate_device(runtime: &Runtime, pointer: &mut *mut c_void, size: usize) -> Result {
    *pointer = allocate(runtime, size, Memory::Device)?;
    Ok(())
}

fn allocate_managed(runtime: &Runtime, pointer: &mut *mut c_void, size: usize, flags: u32) -> Result {
    require(attach_flag::ALL.iter().any(|flag| flag.value(Backend::Cpu) == flags), Status::INVALID_VALUE)?;
    *pointer = allocate(runtime, size, Memory::Managed)?;
    Ok(())
}

fn allocate_pinned(runtime: &Runtime, pointer: &mut *mut c_void, size: usize, flags: u32) -> Result {
    let unknown = host_flag::ALL.iter().fold(flags, |rest, flag| rest & !flag.value(Backend::Cpu));
    require(unknown == 0, Status::INVALID_VALUE)?;
    *pointer = allocate(runtime, size, Memory::Pinned)?;
    Ok(())
}

fn free_device(runtime: &Runtime, pointer: *mut c_void) -> Result {
    free(runtime, pointer, &[Memory::Device, Memory::Managed])
}

fn free_pinned(runtime: &Runtime, pointer: *mut c_void) -> Result {
    free(runtime, pointer, &[Memory::Pinned])
}

/// With unified addressing all pinned memory is mapped, at the same address.
fn device_pointer(runtime: &Runtime, pointer: &mut *mut c_void, host: *mut c_void, flags: u32) -> Result {
    let memory = runtime.allocations.extent(host, 1)?.memory();
    require(flags == 0 && memory == Memory::Pinned, Status::INVALID_VALUE)?;
    *pointer = host;
    Ok(())
}
