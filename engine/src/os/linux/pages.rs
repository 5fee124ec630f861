//! Zeroed pages for the `cpu` device's memory, private or open to other processes.

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::sync::{Arc, Mutex};

use super::address_space::Addresses;
use super::shared_file::shared_file;

pub(super) const READ_WRITE: i32 = libc::PROT_READ | libc::PROT_WRITE;
const PAGE: usize = 4096;

/// One sparse file holds all shareable pages, so that they cost no descriptor each. It comes with its length.
static ARENA: Mutex<Option<(Arc<File>, u64)>> = Mutex::new(None);

/// That file, and the offset of some new pages in it.
pub(super) fn extend_arena(length: usize) -> io::Result<(Arc<File>, u64)> {
    let mut arena = ARENA.lock().map_err(|_| io::ErrorKind::Other)?;
    let (file, end) = match &mut *arena {
        Some(arena) => arena,
        empty => empty.insert((shared_file(c"cpu device")?.0.into(), 0)),
    };
    let offset = *end;
    file.set_len(offset + length as u64)?;
    *end += length as u64;
    Ok((Arc::clone(file), offset))
}

/// What another process needs to open some pages.
pub type PagesName = [u64; 3];

/// Each function takes a length that is whole pages.
pub struct Pages {
    addresses: Addresses,
    /// Only in the process that made them shareable.
    name: Option<PagesName>,
}

impl Pages {
    pub fn private(length: usize) -> io::Result<Self> {
        Self::map(length, None, None)
    }

    pub fn shareable(length: usize) -> io::Result<Self> {
        let (file, offset) = extend_arena(length)?;
        let name = [std::process::id().into(), file.as_raw_fd() as u64, offset];
        Self::map(length, Some((&file, offset)), Some(name))
    }

    /// Their maker must still be running.
    pub fn open([process, descriptor, offset]: PagesName, length: usize) -> io::Result<Self> {
        let file = File::options().read(true).write(true).open(format!("/proc/{process}/fd/{descriptor}"))?;
        Self::map(length, Some((&file, offset)), None)
    }

    fn map(length: usize, file: Option<(&File, u64)>, name: Option<PagesName>) -> io::Result<Self> {
        let addresses = Addresses::take(length, PAGE)?;
        addresses.map(addresses.range(), READ_WRITE, file)?;
        Ok(Self { addresses, name })
    }

    pub fn name(&self) -> Option<PagesName> {
        self.name
    }

    pub fn address(&self) -> usize {
        self.addresses.range().start
    }

    /// Gives them back to the system, and keeps their addresses. Another process's are only let go of.
    pub fn discard(&self) {
        let advice = if self.name.is_some() { libc::MADV_REMOVE } else { libc::MADV_DONTNEED };
        // SAFETY: no reference to them has been lent, so nothing relies on their contents. Failing only keeps them.
        unsafe { libc::madvise(self.address() as _, self.addresses.range().len(), advice) };
    }
}
