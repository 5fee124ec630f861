//! Tables from handles to objects. No handle is ever reused, so a stale one gives a status.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, RwLock};

use crate::api::Status;
use crate::cpu::result::Result;

/// Shared by all tables, so that one kind of handle never passes for another. Small numbers are special streams.
static NEXT_HANDLE: AtomicUsize = AtomicUsize::new(0x1000);

pub fn new_handle() -> usize {
    NEXT_HANDLE.fetch_add(1, Relaxed)
}

pub struct Handles<T>(RwLock<BTreeMap<usize, Arc<T>>>);

impl<T> Handles<T> {
    pub const fn new() -> Self {
        Self(RwLock::new(BTreeMap::new()))
    }

    pub fn insert(&self, object: impl Into<Arc<T>>) -> Result<usize> {
        let handle = new_handle();
        self.0.write()?.insert(handle, object.into());
        Ok(handle)
    }

    pub fn get(&self, handle: usize) -> Result<Arc<T>> {
        self.0.read()?.get(&handle).cloned().ok_or(Status::INVALID_HANDLE)
    }

    pub fn handle_of(&self, object: &Arc<T>) -> Result<Option<usize>> {
        Ok(self.0.read()?.iter().find(|(_, held)| Arc::ptr_eq(held, object)).map(|(&handle, _)| handle))
    }

    pub fn remove_all(&self, unwanted: impl Fn(&T) -> bool) -> Result<Vec<Arc<T>>> {
        Ok(self.0.write()?.extract_if(.., |_, object| unwanted(object)).map(|(_, object)| object).collect())
    }

    pub fn remove(&self, handle: usize) -> Result<Arc<T>> {
        self.0.write()?.remove(&handle).ok_or(Status::INVALID_HANDLE)
    }
}
