//! The pages behind a buffer, and where the buffer lies in them.
//!
//! ```text
//! | guard pages | slack | buffer | slack | guard pages |
//! ```
//!
//! The buffer ends as near the guard as its alignment allows, and a [`Canary`] watches the slack.

use std::io;
use std::ops::Range;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, PoisonError};

use super::canary::Canary;
use super::lease::Lease;
use crate::api::{Memory, Status};
use crate::cpu::observer;
use crate::cpu::result::Result;
use crate::os::{Margin, Pages, PagesName};

pub const PAGE: usize = 4096;
const ALIGNMENT: usize = 256;

/// Linux lets a process have 65,530 mappings by default. Any buffer may take one, and its guards take another.
const MOST_GUARDED: usize = 4096;
static GUARDED: AtomicUsize = AtomicUsize::new(0);

/// One of the [`MOST_GUARDED`].
struct GuardPermit;

impl GuardPermit {
    fn take() -> Option<Self> {
        let add_one = |count| (observer::is_present() && count < MOST_GUARDED).then_some(count + 1);
        GUARDED.fetch_update(Relaxed, Relaxed, add_one).ok().map(|_| Self)
    }
}

impl Drop for GuardPermit {
    fn drop(&mut self) {
        GUARDED.fetch_sub(1, Relaxed);
    }
}

pub struct Storage {
    pages: Pages,
    address: usize,
    pub canary: Canary,
    /// Its lives and its leases. While there are none, it is closed.
    holders: AtomicUsize,
    /// Whether touching it is a crash once it has closed. Otherwise that is harmless while this lasts.
    is_strict: AtomicBool,
    /// Only for memory that can live again. It is locked while the pages open or close.
    reopening: Option<Mutex<()>>,
    _permit: Option<GuardPermit>,
}

impl Storage {
    pub fn private(size: usize, memory: Memory) -> Result<Self> {
        Self::new(size, memory, Pages::private).or(Err(Status::OUT_OF_MEMORY))
    }

    /// Device memory that other processes can open.
    pub fn shareable(size: usize) -> Result<Self> {
        Self::new(size, Memory::Device, Pages::shareable).or(Err(Status::OUT_OF_MEMORY))
    }

    pub fn open(name: PagesName, size: usize) -> Result<Self> {
        let opened = Self::new(size, Memory::Device, |length, margin| Pages::open(name, length, margin));
        let mut storage = opened.or(Err(Status::INVALID_HANDLE))?;
        storage.canary.belongs_to_another_process = true;
        Ok(storage)
    }

    /// An allocation node's, whose first life has not begun.
    pub fn recurring(size: usize) -> Result<Self> {
        let storage = Self { reopening: Some(Mutex::default()), ..Self::private(size, Memory::Device)? };
        storage.release();
        Ok(storage)
    }

    fn new(
        size: usize,
        memory: Memory,
        map: impl Fn(usize, Margin) -> io::Result<Pages>,
    ) -> io::Result<Self> {
        // Direct I/O needs the host's buffers on page boundaries, where a real runtime puts those that span pages.
        let alignment = if memory == Memory::Pinned && size > PAGE { PAGE } else { ALIGNMENT };
        let length = size.checked_next_multiple_of(PAGE).filter(|&length| length <= isize::MAX as usize);
        let (length, permit) = (length.ok_or(io::ErrorKind::OutOfMemory)?, GuardPermit::take());
        let pages = map(length, if permit.is_some() { Margin::Guard } else { Margin::SparePage })?;
        let address = pages.usable().start + length - size.next_multiple_of(alignment);
        let canary = Canary::new(address..address + size, pages.usable());
        let is_strict = observer::is_present().into();
        Ok(Self { pages, address, canary, holders: 1.into(), is_strict, reopening: None, _permit: permit })
    }

    pub fn address(&self) -> usize {
        self.address
    }

    /// The buffer, its slack and its guards.
    pub fn reach(&self) -> Range<usize> {
        self.pages.reach()
    }

    pub fn name(&self) -> Option<PagesName> {
        self.pages.name()
    }

    pub fn is_open(&self) -> bool {
        self.holders.load(SeqCst) > 0
    }

    /// Lets kernels touch it for a while after its free.
    pub fn tolerate_late_use(&self) {
        self.is_strict.store(false, SeqCst);
    }

    /// Nothing once it has closed.
    pub fn lease(&self) -> Option<Lease<'_>> {
        let join = |holders: usize| (holders > 0).then_some(holders + 1);
        self.holders.fetch_update(SeqCst, SeqCst, join).ok().map(|_| Lease::OfStorage(self))
    }

    /// Begins another life of recurring memory, with the bytes that the last one left.
    pub(super) fn reopen(&self) -> Result {
        let _reopening = self.reopening.as_ref().ok_or(Status::INVALID_VALUE)?.lock()?;
        if !self.is_open() && self.is_strict.load(SeqCst) {
            self.pages.allow_access(true).or(Err(Status::OUT_OF_MEMORY))?;
        }
        self.holders.fetch_add(1, SeqCst);
        Ok(())
    }

    /// Ends a life or a lease. The last one closes the pages.
    pub(super) fn release(&self) {
        if self.holders.fetch_sub(1, SeqCst) > 1 {
            return;
        }
        match (&self.reopening, self.is_strict.load(SeqCst)) {
            (None, true) => self.pages.seal(),
            (None, false) => self.pages.discard(),
            (Some(reopening), true) => {
                let _reopening = reopening.lock().unwrap_or_else(PoisonError::into_inner);
                if !self.is_open() {
                    // Failing only lets a late kernel go unnoticed.
                    _ = self.pages.allow_access(false);
                }
            }
            (Some(_), false) => {}
        }
    }

    /// For recurring memory that will never live again.
    pub fn discard(&self) {
        self.pages.discard();
    }
}
