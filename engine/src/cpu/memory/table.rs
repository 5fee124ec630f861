//! The table that says what an address is.
//!
//! An address that the table does not know counts as pageable, unless the system has set it aside for the device. So one
//! that has been freed gives a status, and so does the spare page after each allocation's end.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, RwLock};

use super::allocation::{Allocation, Extent, PAGE};
use super::reservation::Access;
use crate::api::Status;
use crate::cpu::result::{Result, require};
use crate::os;

/// The latest that were freed stay mapped, so that a kernel which uses one too late does not crash.
const MAPPED_FREES: usize = 64;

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
    /// Refuses bytes that are at null, freed, past the end of their allocation, or that no device may read.
    pub fn extent(&self, address: usize, size: usize) -> Result<Extent> {
        require(address >= PAGE && address.checked_add(size).is_some(), Status::INVALID_VALUE)?;
        let allocation = match self.0.read()?.by_address.range(..=address).next_back() {
            Some((start, Entry { allocation, live })) if allocation.owns(address) => {
                require(*live && address - start + size <= allocation.size, Status::INVALID_VALUE)?;
                Some(Arc::clone(allocation))
            }
            _ if os::is_set_aside(address) => return Err(Status::INVALID_VALUE),
            _ => None,
        };
        let extent = Extent { address, size, allocation };
        extent.require_access(Access::Read).map(|()| extent)
    }

    /// The same, for bytes that the device must be able to reach.
    pub fn known_extent(&self, address: usize, size: usize) -> Result<Extent> {
        Some(self.extent(address, size)?)
            .filter(|extent| extent.allocation.is_some())
            .ok_or(Status::INVALID_VALUE)
    }

    pub fn holding(&self, address: usize) -> Result<Option<Arc<Allocation>>> {
        let table = self.0.read()?;
        let entry = table.by_address.range(..=address).next_back().map(|(_, entry)| entry);
        let entry = entry.filter(|entry| entry.live && entry.allocation.range().contains(&address));
        Ok(entry.map(|entry| Arc::clone(&entry.allocation)))
    }

    pub fn starting_at(&self, address: usize) -> Result<Arc<Allocation>> {
        let table = self.0.read()?;
        let entry = table.by_address.get(&address).filter(|entry| entry.live);
        Ok(Arc::clone(&entry.ok_or(Status::INVALID_VALUE)?.allocation))
    }

    pub fn live(&self, wanted: impl Fn(&Allocation) -> bool) -> Result<Vec<Arc<Allocation>>> {
        let table = self.0.read()?;
        let entries = table.by_address.values().filter(|entry| entry.live && wanted(&entry.allocation));
        Ok(entries.map(|entry| Arc::clone(&entry.allocation)).collect())
    }

    /// A variable that is looked up again stays the allocation that it was.
    pub fn insert(&self, allocation: Allocation) -> Result<usize> {
        let address = allocation.address;
        self.0
            .write()?
            .by_address
            .entry(address)
            .or_insert(Entry { allocation: Arc::new(allocation), live: true });
        Ok(address)
    }

    /// Fails for all but the first of those who free one allocation.
    pub fn retire(&self, allocation: &Allocation) -> Result {
        let mut table = self.0.write()?;
        let entry = table.by_address.get_mut(&allocation.address).filter(|entry| entry.live);
        entry.ok_or(Status::INVALID_VALUE)?.live = false;
        let forgotten = match allocation.pages() {
            Some(_) => {
                table.freed.push_back(allocation.address);
                (table.freed.len() > MAPPED_FREES).then(|| table.freed.pop_front()).flatten()
            }
            None => Some(allocation.address),
        };
        if let Some(address) = forgotten {
            table.by_address.remove(&address);
        }
        Ok(())
    }
}
