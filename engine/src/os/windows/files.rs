//! Data files. Their ops are POSIX's calls and a vendor's library, so a case that reaches one here is skipped.

use std::ffi::OsString;
use std::io;

use super::win32::unsupported;

pub(super) const WHY_NOT: &str = "file ops need POSIX and hipFile or cuFile, which Windows lacks";

/// Such a case is still planned and explained, with Linux's numbers.
pub type OpenFlag = (i32, &'static str);

pub const DIRECT: OpenFlag = (0o40_000, "O_DIRECT");
pub const CREATE: OpenFlag = (0o100, "O_CREAT");
pub const EXCLUSIVE: OpenFlag = (0o200, "O_EXCL");
pub const TRUNCATE: OpenFlag = (0o1_000, "O_TRUNC");
pub const APPEND: OpenFlag = (0o2_000, "O_APPEND");
pub const SYNC: OpenFlag = (0o4_010_000, "O_SYNC");

pub fn why_unsupported() -> Option<&'static str> {
    Some(WHY_NOT)
}

pub struct AnyAlignment {
    pub descriptor: i32,
}

impl AnyAlignment {
    pub fn new(_descriptor: i32) -> io::Result<Option<Self>> {
        Err(unsupported(WHY_NOT))
    }

    /// # Safety
    /// It touches nothing.
    pub unsafe fn transfer(
        &self,
        _writes: bool,
        _memory: *mut u8,
        _size: usize,
        _offset: i64,
    ) -> io::Result<usize> {
        Err(unsupported(WHY_NOT))
    }
}

pub fn anchored_loader_variables(_env: &[(String, String)]) -> Vec<(&'static str, OsString)> {
    Vec::new()
}

pub fn missing_device_database() -> Option<&'static str> {
    None
}

pub fn write_at(file: &std::fs::File, bytes: &[u8], offset: u64) -> io::Result<()> {
    let written = std::os::windows::fs::FileExt::seek_write(file, bytes, offset)?;
    if written == bytes.len() { Ok(()) } else { Err(io::ErrorKind::WriteZero.into()) }
}
