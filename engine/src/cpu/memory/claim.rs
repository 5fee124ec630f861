//! Memory that a launched node is going to touch, and that may be gone by the time it runs.

use std::sync::Weak;
use std::sync::atomic::Ordering::SeqCst;

use super::allocation::{Allocation, Extent};
use super::graph_memory::GraphLife;
use super::reservation::Access;
use crate::cpu::result::Result;

pub struct Claim {
    extent: Extent,
    access: Access,
    /// Of an allocation node's memory, the life that the claim was made in.
    life: Option<Weak<dyn Send + Sync>>,
}

impl Claim {
    pub fn new(extent: Extent, access: Access) -> Result<Self> {
        let life = extent.allocation.as_deref().and_then(Allocation::graph_life);
        Ok(Self { life: life.map(GraphLife::watch).transpose()?, extent, access })
    }

    pub fn holds(&self) -> bool {
        self.life.as_ref().is_none_or(|life| life.strong_count() > 0)
            && self.extent.allocation.as_ref().is_none_or(|allocation| !allocation.is_gone.load(SeqCst))
            && self.extent.require_access(self.access).is_ok()
    }
}
