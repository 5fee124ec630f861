//! A pool keeps the accounts that CUDA's would, and never reuses a block.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use crate::api::constants::{handle_type, pool_attribute};
use crate::api::{Backend, Status};
use crate::cpu::result::{Result, require};
use crate::os::LabelledFile;

/// What a pool reserves at a time.
const CHUNK: usize = 32 << 20;
const THRESHOLD: usize = pool_attribute::RELEASE_THRESHOLD.value(Backend::Cpu) as usize;
const RESERVED: usize = pool_attribute::RESERVED.value(Backend::Cpu) as usize;
const RESERVED_HIGH: usize = pool_attribute::RESERVED_HIGH.value(Backend::Cpu) as usize;
const USED: usize = pool_attribute::USED.value(Backend::Cpu) as usize;
const USED_HIGH: usize = pool_attribute::USED_HIGH.value(Backend::Cpu) as usize;

/// What other processes have to do with a pool.
pub enum Sharing {
    Private,
    Exportable {
        file: LabelledFile,
        is_exported: AtomicBool,
    },
    /// It only holds blocks of the pool that it was exported from.
    Imported,
}

impl Sharing {
    pub fn handle_types(&self) -> u32 {
        let kinds = if matches!(self, Self::Exportable { .. }) {
            handle_type::FILE_DESCRIPTOR
        } else {
            handle_type::NONE
        };
        kinds.value(Backend::Cpu)
    }
}

/// Its accounts have no lock, because a stream's thread gives blocks back.
pub struct PoolState {
    pub device: usize,
    pub sharing: Sharing,
    /// The devices that may use its memory.
    pub users: Mutex<BTreeSet<usize>>,
    /// By their numbers. Those below the threshold's are switches.
    attributes: [AtomicUsize; USED_HIGH + 1],
    /// In use, or freed at a point that its stream has not reached.
    busy: AtomicUsize,
}

impl PoolState {
    pub fn new(device: usize) -> Self {
        let attributes = std::array::from_fn(|number| usize::from(number < THRESHOLD).into());
        Self {
            device,
            sharing: Sharing::Private,
            users: Mutex::new([device].into()),
            attributes,
            busy: 0.into(),
        }
    }

    pub fn note_allocated(&self, size: usize) {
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

    pub fn trim(&self, keep: usize) {
        let kept = keep.max(self.busy.load(Relaxed)).checked_next_multiple_of(CHUNK);
        self.attributes[RESERVED].fetch_min(kept.unwrap_or(usize::MAX), Relaxed);
    }

    pub fn attribute(&self, attribute: i32) -> Result<usize> {
        require((1..=USED_HIGH).contains(&(attribute as usize)), Status::INVALID_VALUE)?;
        Ok(self.attributes[attribute as usize].load(Relaxed))
    }

    /// A high-water mark can only be reset, which brings it down to the current figure.
    pub fn set_attribute(&self, attribute: i32, value: usize) -> Result {
        let value = match (attribute as usize, value) {
            (1..=THRESHOLD, _) => value,
            (RESERVED_HIGH, 0) => self.attributes[RESERVED].load(Relaxed),
            (USED_HIGH, 0) => self.attributes[USED].load(Relaxed),
            _ => return Err(Status::INVALID_VALUE),
        };
        self.attributes[attribute as usize].store(value, Relaxed);
        Ok(())
    }
}
