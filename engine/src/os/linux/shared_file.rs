//! A file in memory that another process can open.

use std::ffi::CStr;
use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::path::PathBuf;

use rustix::fs::{MemfdFlags, memfd_create};

/// Makes an empty file, and gives a path that opens it for as long as this process keeps it open.
///
/// A path survives a wrapper that closes descriptors, and this one leaves nothing to clean up.
pub fn shared_file(label: &CStr) -> io::Result<(File, PathBuf)> {
    let file = File::from(memfd_create(label, MemfdFlags::CLOEXEC)?);
    let path = format!("/proc/{}/fd/{}", std::process::id(), file.as_raw_fd());
    Ok((file, path.into()))
}
