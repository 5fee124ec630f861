//! The table that says what an address is.
//!
//! An address that the table does not know counts as pageable, unless the system has set it aside for the device. So one
//! that has been freed gives a status, and so does the slack around each allocation.

use std::collections::{BTreeMap, VecDeque};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, PoisonError, RwLock};

use super::allocation::{Allocation, Extent};
use super::reservation::Access;
use super::storage::PAGE;
use crate::api::Status;
use crate::cpu::result::{Result, require};
use crate::os;
use crate::outcome::{NotedBuffer, NotedStray, StrayKind};

/// The latest that were freed stay in the table, since kernels that were queued before the free may still use them.
const KEPT_FREES: usize = 64;
/// Of this many more, enough is kept to name them.
const REMEMBERED_FREES: usize = 1024;
/// A smaller address is taken for an index into a null pointer.
const NEAR_NULL: usize = 1 << 20;
/// How far a wrong 32-bit index can lead from a buffer of 8-byte elements.
const FARTHEST_STRAY: usize = 32 << 30;

/// It is not part of the runtime's state, since streams' threads and the handler of a crash read it too.
pub static ALLOCATIONS: Allocations = Allocations {
    table: RwLock::new(Table {
        by_address: BTreeMap::new(),
        freed: VecDeque::new(),
        remembered: VecDeque::new(),
    }),
    lowest: AtomicUsize::new(usize::MAX),
    highest: AtomicUsize::new(0),
};

pub struct Allocations {
    table: RwLock<Table>,
    /// Bounds on all that it has ever held, which spare most numbers a look in the table.
    lowest: AtomicUsize,
    highest: AtomicUsize,
}

/// Its queues have the oldest first.
struct Table {
    by_address: BTreeMap<usize, Entry>,
    freed: VecDeque<usize>,
    remembered: VecDeque<Option<NotedBuffer>>,
}

impl Table {
    /// The entry, live or not, in whose reach an address is.
    fn around(&self, address: usize) -> Option<&Entry> {
        let reaches = |(_, entry): &(&usize, &Entry)| entry.allocation.reach().contains(&address);
        let below = self.by_address.range(..=address).next_back().filter(reaches);
        below.or_else(|| self.by_address.range(address..).next().filter(reaches)).map(|(_, entry)| entry)
    }

    fn remember(&mut self, buffer: NotedBuffer) {
        // It takes all of its memory at once, so that a `leak_check` does not see it grow.
        self.remembered.resize(REMEMBERED_FREES, None);
        self.remembered.pop_front();
        self.remembered.push_back(Some(buffer));
    }
}

struct Entry {
    allocation: Arc<Allocation>,
    live: bool,
}

impl Allocations {
    /// Refuses bytes that are at null, freed, past the end of their allocation, or that no device may read.
    pub fn extent(&self, address: usize, size: usize) -> Result<Extent> {
        require(address >= PAGE && address.checked_add(size).is_some(), Status::INVALID_VALUE)?;
        let allocation = match self.table.read()?.around(address) {
            Some(Entry { allocation, live }) => {
                let is_inside = allocation.address <= address && address + size <= allocation.range().end;
                require(*live && is_inside, Status::INVALID_VALUE)?;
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
        let table = self.table.read()?;
        let entry = table.by_address.range(..=address).next_back().map(|(_, entry)| entry);
        let entry = entry.filter(|entry| entry.live && entry.allocation.range().contains(&address));
        Ok(entry.map(|entry| Arc::clone(&entry.allocation)))
    }

    /// The allocation, freed or not, that a word points into or just beside.
    #[inline]
    pub fn around(&self, word: usize) -> Option<Arc<Allocation>> {
        (self.lowest.load(Relaxed)..=self.highest.load(Relaxed))
            .contains(&word)
            .then(|| self.look_around(word))?
    }

    #[inline(never)]
    fn look_around(&self, word: usize) -> Option<Arc<Allocation>> {
        self.table.read().ok()?.around(word).map(|entry| Arc::clone(&entry.allocation))
    }

    /// Why a kernel that was `given` some buffers could not touch an address. It allocates nothing.
    pub fn explain<'a, Name>(
        &self,
        address: usize,
        given: impl Iterator<Item = &'a Allocation>,
    ) -> NotedStray<Name> {
        let distance =
            |buffer: &Allocation| address.abs_diff(address.clamp(buffer.address, buffer.range().end));
        let nearest = given.min_by_key(|buffer| distance(buffer));
        let table = self.table.read().unwrap_or_else(PoisonError::into_inner);
        let known = table.around(address).map(|entry| &*entry.allocation);
        let holds_it =
            |buffer: &&NotedBuffer| (buffer.address..buffer.address + buffer.size).contains(&address);
        let in_no_buffer = |kind| NotedStray { address: Some(address), ..NotedStray::new(kind) };

        if let Some(buffer) = nearest.filter(|it| it.reach().contains(&address)).or(known) {
            buffer.stray_at(address)
        } else if let Some(&buffer) = table.remembered.iter().rev().flatten().find(holds_it) {
            NotedStray::near(buffer, address, StrayKind::Freed)
        } else if os::was_given_back(address) {
            in_no_buffer(StrayKind::Freed)
        } else if let Some(buffer) = nearest.filter(|it| distance(it) <= FARTHEST_STRAY) {
            buffer.stray_at(address)
        } else {
            in_no_buffer(if address < NEAR_NULL { StrayKind::Null } else { StrayKind::Wild })
        }
    }

    pub fn starting_at(&self, address: usize) -> Result<Arc<Allocation>> {
        let table = self.table.read()?;
        let entry = table.by_address.get(&address).filter(|entry| entry.live);
        Ok(Arc::clone(&entry.ok_or(Status::INVALID_VALUE)?.allocation))
    }

    pub fn live(&self, wanted: impl Fn(&Allocation) -> bool) -> Result<Vec<Arc<Allocation>>> {
        let table = self.table.read()?;
        let entries = table.by_address.values().filter(|entry| entry.live && wanted(&entry.allocation));
        Ok(entries.map(|entry| Arc::clone(&entry.allocation)).collect())
    }

    /// A variable that is looked up again stays the allocation that it was.
    pub fn insert(&self, allocation: Allocation) -> Result<usize> {
        let address = allocation.address;
        self.lowest.fetch_min(allocation.reach().start, Relaxed);
        self.highest.fetch_max(allocation.reach().end, Relaxed);
        self.table
            .write()?
            .by_address
            .entry(address)
            .or_insert(Entry { allocation: Arc::new(allocation), live: true });
        Ok(address)
    }

    /// Fails for all but the first of those who free one allocation.
    pub fn retire(&self, allocation: &Allocation) -> Result {
        let mut table = self.table.write()?;
        let entry = table.by_address.get_mut(&allocation.address).filter(|entry| entry.live);
        entry.ok_or(Status::INVALID_VALUE)?.live = false;
        // An allocation node's memory was freed when its last life ended.
        if allocation.graph_life().is_none() {
            allocation.notes.history.note_free();
        }
        let forgotten = match allocation.storage() {
            Some(_) => {
                table.freed.push_back(allocation.address);
                (table.freed.len() > KEPT_FREES).then(|| table.freed.pop_front()).flatten()
            }
            None => Some(allocation.address),
        };
        if let Some(entry) = forgotten.and_then(|address| table.by_address.remove(&address)) {
            table.remember(entry.allocation.as_freed());
        }
        Ok(())
    }
}
