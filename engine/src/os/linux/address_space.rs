//! The addresses that the `cpu` device sets aside for its memory.
//!
//! They never go back to the system, so one that has been freed cannot pass for the host's own memory. Each is used
//! once, until so many have been set aside that the oldest free ones must serve again.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::fd::AsRawFd;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{PoisonError, RwLock};

use rustix::process::{Resource, getrlimit};

/// An eighth of what a process can address.
const MOST_BYTES: usize = 16 << 40;
const FIRST_REGION_BYTES: usize = 256 << 20;
/// What one page table covers.
const TABLE_BYTES: usize = 2 << 20;
const ANONYMOUS: i32 = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;

static SPACE: RwLock<Space> =
    RwLock::new(Space { regions: Vec::new(), current: 0..0, free: BTreeMap::new() });

struct Space {
    regions: Vec<Range<usize>>,
    /// New addresses come from its start.
    current: Range<usize>,
    /// The end of each other free range, by its start. No two are adjacent.
    free: BTreeMap<usize, usize>,
}

/// Whether the address is one of the device's, in use or not.
pub fn is_set_aside(address: usize) -> bool {
    SPACE.read().unwrap_or_else(PoisonError::into_inner).regions.iter().any(|it| it.contains(&address))
}

/// Whether the address is one of the device's that is no longer in use.
pub fn was_given_back(address: usize) -> bool {
    let space = SPACE.read().unwrap_or_else(PoisonError::into_inner);
    space.free.range(..=address).next_back().is_some_and(|(_, &end)| address < end)
}

/// Whole pages, which nothing can touch until something is mapped there.
pub struct Addresses {
    range: Range<usize>,
    is_clear: AtomicBool,
}

impl Addresses {
    pub fn take(length: usize, alignment: usize) -> io::Result<Self> {
        let mut space = SPACE.write().unwrap_or_else(PoisonError::into_inner);
        let needed = length.checked_add(alignment).ok_or(io::ErrorKind::OutOfMemory)?;
        if space.current.len() < needed {
            space.move_on(needed)?;
        }
        let start = space.current.start.next_multiple_of(alignment);
        let skipped = std::mem::replace(&mut space.current.start, start + length)..start;
        space.give_back(skipped, true);
        Ok(Self { range: start..start + length, is_clear: true.into() })
    }

    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// Makes some of them show a file from an offset on, or else zeroed pages of their own.
    pub fn map(&self, part: Range<usize>, protection: i32, file: Option<(&File, u64)>) -> io::Result<()> {
        assert!(self.range.start <= part.start && part.end <= self.range.end, "the part lies within them");
        self.is_clear.store(false, Relaxed);
        // SAFETY: this owns the addresses, and lends no reference to their bytes.
        unsafe { replace(part, protection, file) }
    }

    /// Makes all of them as they were at first. Failing only keeps them as they are.
    pub fn clear(&self) {
        self.is_clear.store(self.map(self.range(), libc::PROT_NONE, None).is_ok(), Relaxed);
    }
}

impl Drop for Addresses {
    fn drop(&mut self) {
        SPACE
            .write()
            .unwrap_or_else(PoisonError::into_inner)
            .give_back(self.range(), *self.is_clear.get_mut());
    }
}

impl Space {
    /// Makes a range of at least that many bytes the current one.
    fn move_on(&mut self, needed: usize) -> io::Result<()> {
        let rest = self.current.clone();
        self.current.start = rest.end;
        self.give_back(rest.clone(), true);

        let allowed =
            getrlimit(Resource::As).current.map_or(MOST_BYTES, |limit| MOST_BYTES.min(limit as usize / 4));
        let total: usize = self.regions.iter().map(Range::len).sum();
        let room = allowed.saturating_sub(total);
        let mut in_turn = self.free.range(rest.end..).chain(self.free.range(..rest.end));
        if needed > room
            && let Some((&start, &end)) = in_turn.find(|&(start, end)| end - start >= needed)
        {
            self.free.remove(&start);
            self.current = start..end;
            return Ok(());
        }
        let length = total.max(FIRST_REGION_BYTES).min(room).max(needed);
        let length = length.checked_next_multiple_of(1 << 20).ok_or(io::ErrorKind::OutOfMemory)?;
        // SAFETY: the system chooses addresses that nothing uses.
        let start =
            match unsafe { libc::mmap(std::ptr::null_mut(), length, libc::PROT_NONE, ANONYMOUS, -1, 0) } {
                libc::MAP_FAILED => return Err(io::Error::last_os_error()),
                start => start as usize,
            };
        self.current = start..start + length;
        self.regions.push(self.current.clone());
        Ok(())
    }

    /// Clears it together with its free neighbours, since only that frees the page tables that they share.
    fn give_back(&mut self, given: Range<usize>, is_clear: bool) {
        if given.is_empty() {
            return;
        }
        let mut range = given.clone();
        if let Some((&start, _)) =
            self.free.range(..range.start).next_back().filter(|(_, end)| **end == range.start)
        {
            range.start = start;
        }
        range.end = self.free.remove(&range.end).unwrap_or(range.end);
        self.free.insert(range.start, range.end);
        let first_table =
            range.start.next_multiple_of(TABLE_BYTES).max(given.start / TABLE_BYTES * TABLE_BYTES);
        let frees_a_table = first_table < given.end && first_table + TABLE_BYTES <= range.end;
        if is_clear && !frees_a_table {
            return;
        }
        // SAFETY: nothing owns the addresses. Failing only keeps their pages until they are mapped anew.
        _ = unsafe { replace(range, libc::PROT_NONE, None) };
    }
}

/// # Safety
/// Nothing may rely on what the addresses hold now.
unsafe fn replace(range: Range<usize>, protection: i32, file: Option<(&File, u64)>) -> io::Result<()> {
    let (flags, descriptor, offset) = match file {
        Some((file, offset)) => (libc::MAP_SHARED, file.as_raw_fd(), offset as libc::off_t),
        None => (ANONYMOUS, -1, 0),
    };
    // SAFETY: the caller promises it.
    match unsafe {
        libc::mmap(range.start as _, range.len(), protection, flags | libc::MAP_FIXED, descriptor, offset)
    } {
        libc::MAP_FAILED => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}
