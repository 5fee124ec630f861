//! Allocations, and the table that says what an address is.
//!
//! An address that the table does not know counts as pageable. So that a wrong one gives a status instead, each
//! allocation owns a spare page after its end, and the latest freed ones keep their addresses for a while.

use std::collections::{BTreeMap, VecDeque};
use std::ffi::c_void;
use std::sync::{Arc, RwLock};

use super::boundary::{Result, require};
use super::image::Image;
use super::pools::PoolState;
use crate::api::Status;
use crate::os::Pages;

const PAGE: usize = 4096;
const REMEMBERED_FREES: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Memory {
    Device,
    Managed,
    Pinned,
    Pageable,
}

/// Where an allocation's bytes come from, which decides what may free it.
pub enum Origin {
    Allocated(Pages),
    Pooled(Pages, Arc<PoolState>),
    Imported(Pages),
    Registered,
    Global(Arc<Image>),
}

pub struct Allocation {
    pub address: usize,
    pub size: usize,
    pub memory: Memory,
    pub device: usize,
    pub origin: Origin,
}

impl Allocation {
    /// The bytes to map for an allocation, with its spare page.
    pub fn mapped_length(size: usize) -> Result<usize> {
        let whole = size.checked_next_multiple_of(PAGE);
        whole.and_then(|whole| whole.checked_add(PAGE)).ok_or(Status::OUT_OF_MEMORY)
    }

    pub fn pages(&self) -> Option<&Pages> {
        match &self.origin {
            Origin::Allocated(pages) | Origin::Pooled(pages, _) | Origin::Imported(pages) => Some(pages),
            Origin::Registered | Origin::Global(_) => None,
        }
    }

    fn owns(&self, address: usize) -> bool {
        let spare = self.pages().and_then(|_| Self::mapped_length(self.size).ok());
        address - self.address < spare.unwrap_or(self.size)
    }

    pub fn part(self: &Arc<Self>, offset: usize, size: usize) -> Extent {
        Extent { address: self.address + offset, size, allocation: Some(Arc::clone(self)) }
    }
}

/// Bytes that a command may touch. It keeps their pages mapped.
#[derive(Clone)]
pub struct Extent {
    address: usize,
    pub size: usize,
    pub allocation: Option<Arc<Allocation>>,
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
            Some((start, Entry { allocation, live })) if allocation.owns(address) => {
                require(*live && address - start + size <= allocation.size, Status::INVALID_VALUE)?;
                Some(Arc::clone(allocation))
            }
            _ => None,
        };
        Ok(Extent { address, size, allocation })
    }

    /// The same, for bytes that the device must be able to reach.
    pub fn known_extent(&self, pointer: *const c_void, size: usize) -> Result<Extent> {
        Some(self.extent(pointer, size)?)
            .filter(|extent| extent.allocation.is_some())
            .ok_or(Status::INVALID_VALUE)
    }

    pub fn starting_at(&self, pointer: *const c_void) -> Result<Arc<Allocation>> {
        let table = self.0.read()?;
        let entry = table.by_address.get(&(pointer as usize)).filter(|entry| entry.live);
        Ok(Arc::clone(&entry.ok_or(Status::INVALID_VALUE)?.allocation))
    }

    pub fn live(&self, wanted: impl Fn(&Allocation) -> bool) -> Result<Vec<Arc<Allocation>>> {
        let table = self.0.read()?;
        let entries = table.by_address.values().filter(|entry| entry.live && wanted(&entry.allocation));
        Ok(entries.map(|entry| Arc::clone(&entry.allocation)).collect())
    }

    pub fn insert(&self, allocation: Allocation) -> Result<*mut c_void> {
        let address = allocation.address;
        self.0.write()?.by_address.insert(address, Entry { allocation: Arc::new(allocation), live: true });
        Ok(address as *mut c_void)
    }

    /// Fails for all but the first of those who free one allocation.
    pub fn retire(&self, allocation: &Allocation) -> Result {
        let mut table = self.0.write()?;
        let entry = table.by_address.get_mut(&allocation.address).filter(|entry| entry.live);
        entry.ok_or(Status::INVALID_VALUE)?.live = false;
        let forgotten = match allocation.pages() {
            Some(_) => {
                table.freed.push_back(allocation.address);
                (table.freed.len() > REMEMBERED_FREES).then(|| table.freed.pop_front()).flatten()
            }
            None => Some(allocation.address),
        };
        forgotten.map(|address| table.by_address.remove(&address));
        Ok(())
    }
}
