//! Memory that has no address, and addresses that it can be mapped at.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::sync::Arc;

use rustix::fs::{FallocateFlags, fallocate};

use super::address_space::Addresses;
use super::labelled_file::LabelledFile;
use super::pages::{READ_WRITE, extend_arena};

/// Zeroed pages, which any number of mappings can show.
pub struct Backing {
    file: Arc<File>,
    offset: u64,
    length: usize,
    /// A file of its own goes when the last process lets go of it.
    is_in_arena: bool,
}

impl Backing {
    pub fn new(length: usize) -> io::Result<Self> {
        let (file, offset) = extend_arena(length)?;
        Ok(Self { file, offset, length, is_in_arena: true })
    }

    /// All of a file, which other processes may have too.
    pub fn of(file: &LabelledFile) -> io::Result<Self> {
        let length = file.0.metadata()?.len() as usize;
        Ok(Self { file: Arc::clone(&file.0), offset: 0, length, is_in_arena: false })
    }

    pub fn length(&self) -> usize {
        self.length
    }
}

impl Drop for Backing {
    fn drop(&mut self) {
        if self.is_in_arena {
            let hole = FallocateFlags::PUNCH_HOLE | FallocateFlags::KEEP_SIZE;
            _ = fallocate(&self.file, hole, self.offset, self.length as u64);
        }
    }
}

pub struct Reserved(Addresses);

impl Reserved {
    pub fn new(length: usize, alignment: usize) -> io::Result<Self> {
        Addresses::take(length, alignment).map(Self)
    }

    pub fn address(&self) -> usize {
        self.0.range().start
    }

    /// Shows all of the backing from that address on. Touching it in a way that is not allowed is a crash.
    pub fn map(&self, address: usize, backing: &Backing, [reads, writes]: [bool; 2]) -> io::Result<()> {
        let protection = (i32::from(reads) * libc::PROT_READ) | (i32::from(writes) * libc::PROT_WRITE);
        self.0.map(address..address + backing.length, protection, Some((&backing.file, backing.offset)))
    }

    /// Touching the range is then a crash, unless it `stays_harmless` and so gets pages of no use.
    pub fn unmap(&self, range: Range<usize>, stays_harmless: bool) -> io::Result<()> {
        self.0.map(range, if stays_harmless { READ_WRITE } else { libc::PROT_NONE }, None)
    }
}
