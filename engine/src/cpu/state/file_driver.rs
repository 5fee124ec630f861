//! The file library's driver, and what has been registered with it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use crate::api::Status;
use crate::api::types::FileHandle;
use crate::cpu::result::{Result, require};
use crate::os::files::AnyAlignment;

pub struct Driver {
    /// How many closes it would take. Registering something opens a closed driver.
    opens: u32,
    last_handle: usize,
    files: BTreeMap<usize, Arc<AnyAlignment>>,
    buffers: BTreeSet<usize>,
}

pub static DRIVER: Mutex<Driver> =
    Mutex::new(Driver { opens: 0, last_handle: 0, files: BTreeMap::new(), buffers: BTreeSet::new() });

impl Driver {
    pub fn open(&mut self) {
        self.opens += 1;
    }

    pub fn close(&mut self) -> Result {
        self.opens = self.opens.checked_sub(1).ok_or(Status::FILE_DRIVER_NOT_INITIALIZED)?;
        if self.opens == 0 {
            self.files.clear();
            self.buffers.clear();
        }
        Ok(())
    }

    pub fn register_file(&mut self, file: AnyAlignment) -> Result<FileHandle> {
        let is_new = self.files.values().all(|known| known.descriptor != file.descriptor);
        require(is_new, Status::FILE_HANDLE_ALREADY_REGISTERED)?;
        self.opens = self.opens.max(1);
        self.last_handle += 1;
        self.files.insert(self.last_handle, Arc::new(file));
        Ok(FileHandle(self.last_handle))
    }

    pub fn deregister_file(&mut self, file: FileHandle) {
        self.files.remove(&file.0);
    }

    pub fn file(&self, file: FileHandle) -> Result<Arc<AnyAlignment>> {
        self.files.get(&file.0).cloned().ok_or(Status::FILE_HANDLE_NOT_REGISTERED)
    }

    pub fn register_buffer(&mut self, address: usize) -> Result {
        self.opens = self.opens.max(1);
        require(self.buffers.insert(address), Status::FILE_MEMORY_ALREADY_REGISTERED)
    }

    pub fn deregister_buffer(&mut self, address: usize) -> Result {
        require(self.buffers.remove(&address), Status::FILE_MEMORY_NOT_REGISTERED)
    }
}
