//! Zeroed pages for the `cpu` device's memory, private or open to other processes.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::fd::AsRawFd;
use std::sync::{Arc, Mutex};

use super::address_space::Addresses;
use super::shared_file::shared_file;
use crate::os::Margin;

pub(super) const READ_WRITE: i32 = libc::PROT_READ | libc::PROT_WRITE;
const PAGE: usize = 4096;
/// On each side. A kernel that is one row out still lands in it, if the row has up to 4,096 floats.
const GUARD_BYTES: usize = 4 * PAGE;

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
    usable: Range<usize>,
    /// Only in the process that made them shareable.
    name: Option<PagesName>,
}

impl Pages {
    pub fn private(length: usize, margin: Margin) -> io::Result<Self> {
        Self::map(length, margin, None, None)
    }

    pub fn shareable(length: usize, margin: Margin) -> io::Result<Self> {
        // Whoever opens them may want the spare page.
        let (file, offset) = extend_arena(length + PAGE)?;
        let name = [std::process::id().into(), file.as_raw_fd() as u64, offset];
        Self::map(length, margin, Some((&file, offset)), Some(name))
    }

    /// Their maker must still be running.
    pub fn open([process, descriptor, offset]: PagesName, length: usize, margin: Margin) -> io::Result<Self> {
        let file = File::options().read(true).write(true).open(format!("/proc/{process}/fd/{descriptor}"))?;
        Self::map(length, margin, Some((&file, offset)), None)
    }

    /// With spare pages nothing lies between neighbours, so the system can join them in one mapping.
    fn map(
        length: usize,
        margin: Margin,
        file: Option<(&File, u64)>,
        name: Option<PagesName>,
    ) -> io::Result<Self> {
        let (guard, length) = match margin {
            Margin::Guard => (GUARD_BYTES, length),
            Margin::SparePage => (0, length + PAGE),
        };
        let addresses = Addresses::take(guard + length + guard, PAGE)?;
        let usable = addresses.range().start + guard..addresses.range().end - guard;
        addresses.map(usable.clone(), READ_WRITE, file)?;
        Ok(Self { addresses, usable, name })
    }

    pub fn name(&self) -> Option<PagesName> {
        self.name
    }

    /// With the spare page, if they have one.
    pub fn usable(&self) -> Range<usize> {
        self.usable.clone()
    }

    /// With their guards too.
    pub fn reach(&self) -> Range<usize> {
        self.addresses.range()
    }

    /// They keep their bytes either way.
    pub fn allow_access(&self, is_allowed: bool) -> io::Result<()> {
        let protection = if is_allowed { READ_WRITE } else { libc::PROT_NONE };
        // SAFETY: no reference to them has been lent.
        match unsafe { libc::mprotect(self.usable.start as _, self.usable.len(), protection) } {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        }
    }

    /// Gives them back to the system, and keeps their addresses. Another process's are only let go of.
    pub fn discard(&self) {
        let advice = if self.name.is_some() { libc::MADV_REMOVE } else { libc::MADV_DONTNEED };
        // SAFETY: no reference to them has been lent, so nothing relies on their contents. Failing only keeps them.
        unsafe { libc::madvise(self.usable.start as _, self.usable.len(), advice) };
    }

    /// The same, and from now on touching them is a crash.
    pub fn seal(&self) {
        // Pages of the arena would outlast their mapping.
        if self.name.is_some() {
            self.discard();
        }
        self.addresses.clear();
    }
}
