//! Zeroed pages for the `cpu` device's memory, private or open to other processes.

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::sync::Mutex;

use memmap2::{MmapOptions, MmapRaw, UncheckedAdvice};

use super::shared_file::shared_file;

/// One sparse file holds all shareable pages, so that they cost no descriptor each. It comes with its length.
static ARENA: Mutex<Option<(File, u64)>> = Mutex::new(None);

/// What another process needs to open some pages.
pub type PagesName = [u64; 3];

pub struct Pages {
    map: MmapRaw,
    /// Only in the process that made them shareable.
    name: Option<PagesName>,
}

impl Pages {
    pub fn private(length: usize) -> io::Result<Self> {
        Ok(Self { map: MmapOptions::new().len(length).no_reserve_swap().map_anon()?.into(), name: None })
    }

    /// `length` must be whole pages.
    pub fn shareable(length: usize) -> io::Result<Self> {
        let mut arena = ARENA.lock().map_err(|_| io::ErrorKind::Other)?;
        let (file, end) = match &mut *arena {
            Some(arena) => arena,
            empty => empty.insert((shared_file(c"cpu device")?.0, 0)),
        };
        let offset = *end;
        file.set_len(offset + length as u64)?;
        *end += length as u64;
        let name = [std::process::id().into(), file.as_raw_fd() as u64, offset];
        Ok(Self { map: MmapOptions::new().offset(offset).len(length).map_raw(&*file)?, name: Some(name) })
    }

    /// Their maker must still be running.
    pub fn open([process, descriptor, offset]: PagesName, length: usize) -> io::Result<Self> {
        let file = File::options().read(true).write(true).open(format!("/proc/{process}/fd/{descriptor}"))?;
        Ok(Self { map: MmapOptions::new().offset(offset).len(length).map_raw(&file)?, name: None })
    }

    pub fn name(&self) -> Option<PagesName> {
        self.name
    }

    pub fn address(&self) -> usize {
        self.map.as_ptr() as usize
    }

    /// Gives them back to the system, and keeps their addresses. Another process's are only let go of.
    pub fn discard(&self) {
        let advice = if self.name.is_some() { UncheckedAdvice::Remove } else { UncheckedAdvice::DontNeed };
        // SAFETY: a raw map lends no references, so nothing relies on its contents. Failing only keeps the pages.
        _ = unsafe { self.map.unchecked_advise(advice) };
    }
}
