//! An allocation, which keeps its addresses for as long as anything holds it.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use super::graph_memory::GraphLife;
use super::lease::Lease;
use super::notes::Notes;
use super::pool::PoolState;
use super::reservation::{Access, Reservation};
use super::storage::Storage;
use crate::api::{Memory, Status};
use crate::cpu::kernels::Image;
use crate::cpu::observer;
use crate::cpu::result::{Result, require};
use crate::outcome::{NotedBuffer, NotedStray, Occasion, StrayAccess, StrayKind};

/// Where an allocation's bytes come from, which decides what may free it.
pub enum Origin {
    Allocated(Storage),
    Pooled(Storage, Arc<PoolState>),
    /// An allocation node's. It stays in the table between its lives, since other nodes may name it then.
    Graph(Storage, GraphLife),
    Imported(Storage),
    Registered,
    Global(Arc<Image>),
    Reserved(Reservation),
}

pub struct Allocation {
    pub address: usize,
    pub size: usize,
    pub memory: Memory,
    pub device: usize,
    pub origin: Origin,
    pub notes: Notes,
    /// Whether its free has taken effect. One in a stream does so some time after its call.
    pub(super) is_gone: AtomicBool,
}

impl Allocation {
    pub fn new(address: usize, size: usize, memory: Memory, device: usize, origin: Origin) -> Self {
        Self { address, size, memory, device, origin, notes: Notes::default(), is_gone: false.into() }
    }

    pub fn range(&self) -> Range<usize> {
        self.address..self.address + self.size
    }

    /// With the slack and the guards around it.
    pub fn reach(&self) -> Range<usize> {
        self.storage().map_or(self.range(), Storage::reach)
    }

    pub fn storage(&self) -> Option<&Storage> {
        match &self.origin {
            Origin::Allocated(storage)
            | Origin::Pooled(storage, _)
            | Origin::Graph(storage, _)
            | Origin::Imported(storage) => Some(storage),
            Origin::Registered | Origin::Global(_) | Origin::Reserved(_) => None,
        }
    }

    pub fn reservation(&self) -> Option<&Reservation> {
        if let Origin::Reserved(reservation) = &self.origin { Some(reservation) } else { None }
    }

    pub fn graph_life(&self) -> Option<&GraphLife> {
        if let Origin::Graph(_, life) = &self.origin { Some(life) } else { None }
    }

    pub fn is_between_lives(&self) -> bool {
        self.graph_life().is_some_and(|life| !life.is_live())
    }

    /// Whether it can have an IPC handle.
    pub fn can_be_exported(&self) -> bool {
        self.memory == Memory::Device && matches!(self.origin, Origin::Allocated(_))
    }

    pub fn outlasts_reset(&self) -> bool {
        matches!(self.origin, Origin::Pooled(..) | Origin::Graph(..) | Origin::Reserved(_))
    }

    /// What a report says of it, once its free has taken effect.
    pub(super) fn as_freed(&self) -> NotedBuffer {
        let (allocated, freed) = (self.notes.history.allocated, self.notes.history.freed());
        NotedBuffer { address: self.address, size: self.size, allocated, freed }
    }

    /// What it means that an address in or near it could not be touched.
    pub(super) fn stray_at<Name>(&self, address: usize) -> NotedStray<Name> {
        let buffer = self.as_freed();
        match buffer.freed.is_some() && !self.storage().is_some_and(Storage::is_open) {
            true => NotedStray::near(buffer, address, StrayKind::Freed),
            false => NotedStray::near(NotedBuffer { freed: None, ..buffer }, address, StrayKind::Unmapped),
        }
    }

    /// What it means that its canary has changed at an address.
    pub fn damaged_at<Name>(&self, address: usize) -> NotedStray<Name> {
        NotedStray { access: Some(StrayAccess::Write), ..self.stray_at(address) }
    }

    /// Ends a life on the device, and crashes if some kernel has damaged the canary unnoticed.
    pub(super) fn end_life(&self) {
        let Some(storage) = self.storage() else { return };
        if observer::is_present()
            && let Some(address) = storage.canary.damage_anywhere()
        {
            let step = self.notes.history.freed().map(|site| Occasion { site, pass: None });
            observer::crash(&NotedStray { step, ..self.damaged_at(address) });
        }
        storage.release();
    }

    pub fn part(self: &Arc<Self>, offset: usize, size: usize) -> Extent {
        Extent { address: self.address + offset, size, allocation: Some(Arc::clone(self)) }
    }
}

/// Bytes that a command may touch. It keeps their addresses, and a lease keeps their pages.
#[derive(Clone)]
pub struct Extent {
    pub address: usize,
    pub size: usize,
    pub allocation: Option<Arc<Allocation>>,
}

impl Extent {
    pub fn pointer(&self) -> *mut u8 {
        self.address as *mut u8
    }

    /// Nothing if it has been freed or unmapped, which work in another stream does not hold up.
    pub fn lease(&self) -> Option<Lease<'_>> {
        let Some(allocation) = &self.allocation else { return Some(Lease::Needless) };
        match (allocation.storage(), allocation.reservation()) {
            (Some(storage), _) => storage.lease(),
            (_, Some(reservation)) => reservation.lease(self.address..self.address + self.size),
            (None, None) => Some(Lease::Needless),
        }
    }

    /// Refuses a mapping that may only be read.
    pub fn writable(self) -> Result<Self> {
        self.require_access(Access::ReadWrite).map(|()| self)
    }

    pub fn require_access(&self, needed: Access) -> Result {
        let Some(reservation) = self.allocation.as_deref().and_then(Allocation::reservation) else {
            return Ok(());
        };
        require(reservation.allows(self.address..self.address + self.size, needed)?, Status::INVALID_VALUE)
    }

    pub fn memory(&self) -> Memory {
        self.allocation.as_ref().map_or(Memory::Pageable, |allocation| allocation.memory)
    }
}

/// An allocation that has been freed. Its bytes stay until this is dropped.
pub struct Retired(pub Arc<Allocation>);

impl Drop for Retired {
    fn drop(&mut self) {
        self.0.is_gone.store(true, SeqCst);
        self.0.end_life();
        if let Origin::Pooled(_, pool) = &self.0.origin {
            pool.take_back(self.0.size);
        }
    }
}
