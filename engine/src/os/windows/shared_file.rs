//! A temporary file that another process can open.

use std::ffi::CStr;
use std::fs::File;
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::AsRawHandle;
use std::path::{Path, PathBuf};
use std::ptr::{null, null_mut};

use windows_sys::Win32::Storage::FileSystem::{FILE_ATTRIBUTE_TEMPORARY, FILE_FLAG_DELETE_ON_CLOSE};
use windows_sys::Win32::System::IO::DeviceIoControl;
use windows_sys::Win32::System::Ioctl::FSCTL_SET_SPARSE;

/// The system keeps it in memory if it can, and removes it however this process ends.
pub fn shared_file(label: &CStr) -> io::Result<(File, PathBuf)> {
    let create = |path: &Path| {
        let mut options = File::options();
        options.read(true).write(true).create_new(true);
        options.attributes(FILE_ATTRIBUTE_TEMPORARY).custom_flags(FILE_FLAG_DELETE_ON_CLOSE).open(path)
    };
    let prefix = format!("scenario-runner-{}-", label.to_string_lossy());
    let (file, path) =
        tempfile::Builder::new().prefix(&prefix).disable_cleanup(true).make(create)?.into_parts();
    // Most of a board is never touched. A file system that refuses this only spends the space.
    // SAFETY: the handle is open, and this request has no buffers.
    unsafe {
        DeviceIoControl(file.as_raw_handle(), FSCTL_SET_SPARSE, null(), 0, null_mut(), 0, &mut 0, null_mut())
    };
    Ok((file, path.to_path_buf()))
}
