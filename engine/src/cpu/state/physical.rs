//! The handles of physical memory. A mapping can give one out again after it has been released.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use crate::api::Status;
use crate::api::types::PhysicalMemory;
use crate::cpu::memory::Physical;
use crate::cpu::result::Result;

/// Each comes with how often it has yet to be released.
#[derive(Default)]
pub struct PhysicalHandles(Mutex<BTreeMap<usize, (Arc<Physical>, usize)>>);

impl PhysicalHandles {
    pub fn retain(&self, memory: Arc<Physical>) -> Result<PhysicalMemory> {
        let handle = memory.handle;
        self.0.lock()?.entry(handle).or_insert((memory, 0)).1 += 1;
        Ok(PhysicalMemory(handle))
    }

    pub fn get(&self, handle: PhysicalMemory) -> Result<Arc<Physical>> {
        Ok(Arc::clone(&self.0.lock()?.get(&handle.0).ok_or(Status::INVALID_VALUE)?.0))
    }

    pub fn release(&self, handle: PhysicalMemory) -> Result {
        let mut handles = self.0.lock()?;
        let (_, count) = handles.get_mut(&handle.0).ok_or(Status::INVALID_VALUE)?;
        *count -= 1;
        if *count == 0 {
            handles.remove(&handle.0);
        }
        Ok(())
    }
}
