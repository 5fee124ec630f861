//! Reserved addresses, and the memory that is mapped at them.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, RwLock};

use super::charge::Charge;
use super::lease::Lease;
use super::notes::Serial;
use crate::api::Status;
use crate::api::structs::AllocationProperties;
use crate::cpu::observer;
use crate::cpu::result::{Result, require};
use crate::os::{Backing, LabelledFile, Reserved};

/// Memory with no address of its own.
pub struct Physical {
    pub handle: usize,
    pub properties: AllocationProperties,
    pub backing: Backing,
    /// If it can be exported.
    pub file: Option<LabelledFile>,
    /// Nothing if it was imported.
    pub _charge: Option<Charge>,
}

impl Physical {
    pub fn device(&self) -> usize {
        self.properties.location.id as usize
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    #[default]
    None,
    Read,
    ReadWrite,
}

#[derive(Clone)]
pub struct Mapping {
    pub range: Range<usize>,
    pub memory: Arc<Physical>,
    pub serial: Serial,
    /// By device.
    granted: BTreeMap<usize, Access>,
}

impl Mapping {
    pub fn access_of(&self, device: usize) -> Access {
        self.granted.get(&device).copied().unwrap_or_default()
    }

    /// All devices share the host's memory, so what one may do, all may.
    pub fn access(&self) -> Access {
        self.granted.values().copied().max().unwrap_or_default()
    }
}

pub struct Reservation {
    addresses: Reserved,
    /// By their starts.
    mappings: RwLock<BTreeMap<usize, Mapping>>,
    leases: AtomicUsize,
}

/// Each function takes addresses that lie within it.
impl Reservation {
    pub fn new(addresses: Reserved) -> Self {
        Self { addresses, mappings: RwLock::default(), leases: 0.into() }
    }

    pub fn is_empty(&self) -> Result<bool> {
        Ok(self.mappings.read()?.is_empty())
    }

    pub fn mapping_at(&self, address: usize) -> Result<Option<Mapping>> {
        Ok(holding(&*self.mappings.read()?, address).cloned())
    }

    /// Whether mappings with no gap between them give that access to all of the range.
    pub fn allows(&self, Range { mut start, end }: Range<usize>, needed: Access) -> Result<bool> {
        let mappings = self.mappings.read()?;
        while start < end {
            match holding(&mappings, start) {
                Some(mapping) if mapping.access() >= needed => start = mapping.range.end,
                _ => return Ok(false),
            }
        }
        Ok(true)
    }

    /// Nothing unless all of the range is mapped.
    pub(super) fn lease(&self, range: Range<usize>) -> Option<Lease<'_>> {
        self.leases.fetch_add(1, SeqCst);
        let lease = Lease::OfMapping(self);
        (self.allows(range, Access::Read) == Ok(true)).then_some(lease)
    }

    pub(super) fn end_lease(&self) {
        self.leases.fetch_sub(1, SeqCst);
    }

    pub fn map(&self, address: usize, memory: Arc<Physical>) -> Result {
        let (mut mappings, range) = (self.mappings.write()?, address..address + memory.backing.length());
        let last_before_its_end = mappings.range(..range.end).next_back();
        require(last_before_its_end.is_none_or(|(_, it)| it.range.end <= address), Status::INVALID_VALUE)?;
        let mapping = Mapping { range, memory, serial: Serial::default(), granted: BTreeMap::new() };
        self.show(&mapping)?;
        mappings.insert(address, mapping);
        Ok(())
    }

    /// The range may have gaps, but must not cut a mapping.
    pub fn unmap(&self, range: Range<usize>) -> Result {
        let mut mappings = self.mappings.write()?;
        let cuts = |edge| holding(&mappings, edge).is_some_and(|mapping| mapping.range.start != edge);
        require(!cuts(range.start) && !cuts(range.end), Status::INVALID_VALUE)?;
        let stays_harmless = self.leases.load(SeqCst) > 0 || !observer::is_present();
        for (_, mapping) in mappings.extract_if(range, |_, _| true) {
            self.addresses.unmap(mapping.range.clone(), stays_harmless).or(Err(Status::OUT_OF_MEMORY))?;
        }
        Ok(())
    }

    /// The range may have gaps, but must start where a mapping starts, and end where one ends.
    pub fn grant(&self, range: Range<usize>, accesses: &[(usize, Access)]) -> Result {
        let mut mappings = self.mappings.write()?;
        let ends_well = holding(&mappings, range.end - 1).is_some_and(|last| last.range.end == range.end);
        require(mappings.contains_key(&range.start) && ends_well, Status::INVALID_VALUE)?;
        for (_, mapping) in mappings.range_mut(range) {
            mapping.granted.extend(accesses.iter().copied());
            self.show(mapping)?;
        }
        Ok(())
    }

    fn show(&self, mapping: &Mapping) -> Result {
        let allowed = [Access::Read, Access::ReadWrite].map(|needed| mapping.access() >= needed);
        self.addresses
            .map(mapping.range.start, &mapping.memory.backing, allowed)
            .or(Err(Status::OUT_OF_MEMORY))
    }
}

fn holding(mappings: &BTreeMap<usize, Mapping>, address: usize) -> Option<&Mapping> {
    let (_, mapping) = mappings.range(..=address).next_back()?;
    mapping.range.contains(&address).then_some(mapping)
}
