//! Windows cannot fork.

use std::fs::File;
use std::io;

use memmap2::MmapRaw;

use super::win32::unsupported;

const WHY_NOT: &str = "Windows has no fork; `spawn` starts a process on every system";

pub fn fork(_prepare: impl FnOnce(), _in_child: impl FnOnce()) -> io::Result<Option<u32>> {
    Err(unsupported(WHY_NOT))
}

pub fn remap(_mapping: &MmapRaw, _file: &File, _offset: usize) -> io::Result<()> {
    Err(unsupported(WHY_NOT))
}
