//! A file in memory that another process can open.

use std::ffi::CStr;
use std::fs::File;
use std::io;
use std::os::fd::FromRawFd;
use std::path::PathBuf;

/// Makes an empty file, and gives a path that opens it for as long as this process keeps it open.
///
/// A path survives a wrapper that closes descriptors, and this one leaves nothing to clean up.
pub fn shared_file(label: &CStr) -> io::Result<(File, PathBuf)> {
    // SAFETY: the label ends with a NUL.
    let descriptor = unsafe { libc::memfd_create(label.as_ptr(), libc::MFD_CLOEXEC) };
    if descriptor < 0 {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the descriptor is new, and nothing else owns it.
    let file = unsafe { File::from_raw_fd(descriptor) };
    Ok((file, format!("/proc/{}/fd/{descriptor}", std::process::id()).into()))
}
