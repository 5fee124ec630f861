//! Win32's ways to return and take things, in Rust's types.

use std::ffi::OsStr;
use std::io::{self, Write};
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};

use windows_sys::Win32::Foundation::{HANDLE, INVALID_HANDLE_VALUE, WAIT_OBJECT_0};
use windows_sys::Win32::System::Threading::WaitForSingleObject;

pub fn checked(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// # Safety
/// `handle` must be what a call has just returned: a new handle, or its mark of failure.
pub unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    checked((!handle.is_null() && handle != INVALID_HANDLE_VALUE).into())?;
    // SAFETY: the caller promises that it is nobody else's.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

/// Waits for a thread or process to end, or for a semaphore. False if the time ran out.
pub fn wait(object: &impl AsRawHandle, milliseconds: u32) -> bool {
    // SAFETY: the handle is open.
    unsafe { WaitForSingleObject(object.as_raw_handle(), milliseconds) == WAIT_OBJECT_0 }
}

pub fn wide(text: impl AsRef<OsStr>) -> Vec<u16> {
    text.as_ref().encode_wide().chain([0]).collect()
}

/// The name of a kernel object that other processes open, as a C string. It allocates nothing, since a thread
/// may be stopped while it makes one.
pub fn object_name(kind: &str, [first, second]: [u64; 2]) -> [u8; 80] {
    let mut name = [0; _];
    write!(&mut name[..], r"Local\scenario-runner-{kind}-{first:x}-{second:x}")
        .expect("a kind is a short word");
    name
}

pub fn unsupported(reason: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::Unsupported, reason.into())
}
