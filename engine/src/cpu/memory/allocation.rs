//! An allocation, which keeps its pages mapped for as long as anything holds it.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use super::graph_memory::GraphLife;
use super::notes::Notes;
use super::pool::PoolState;
use super::reservation::{Access, Reservation};
use crate::api::{Memory, Status};
use crate::cpu::kernels::Image;
use crate::cpu::result::{Result, require};
use crate::os::Pages;

pub const PAGE: usize = 4096;

/// Where an allocation's bytes come from, which decides what may free it.
pub enum Origin {
    Allocated(Pages),
    Pooled(Pages, Arc<PoolState>),
    /// An allocation node's. It stays in the table between its lives, since other nodes may name it then.
    Graph(Pages, GraphLife),
    Imported(Pages),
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

    /// The bytes to map for an allocation, with its spare page.
    pub fn mapped_length(size: usize) -> Result<usize> {
        let whole = size.checked_next_multiple_of(PAGE);
        whole.and_then(|whole| whole.checked_add(PAGE)).ok_or(Status::OUT_OF_MEMORY)
    }

    pub fn pages(&self) -> Option<&Pages> {
        match &self.origin {
            Origin::Allocated(pages)
            | Origin::Pooled(pages, _)
            | Origin::Graph(pages, _)
            | Origin::Imported(pages) => Some(pages),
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

    pub fn owns(&self, address: usize) -> bool {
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
    pub address: usize,
    pub size: usize,
    pub allocation: Option<Arc<Allocation>>,
}

impl Extent {
    pub fn pointer(&self) -> *mut u8 {
        self.address as *mut u8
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
        if let Some(pages) = self.0.pages() {
            pages.discard();
        }
        if let Origin::Pooled(_, pool) = &self.0.origin {
            pool.take_back(self.0.size);
        }
    }
}
