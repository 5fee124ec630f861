//! Questions for the dynamic loader.

use std::ffi::{CStr, OsStr};
use std::mem::MaybeUninit;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

/// The file of the loaded library that holds an address.
pub fn library_containing(address: usize) -> Option<PathBuf> {
    let mut information = MaybeUninit::<libc::Dl_info>::uninit();
    // SAFETY: `dladdr` only compares the address. On success it fills in the struct, with a name that lasts.
    let name = unsafe {
        if libc::dladdr(address as *const _, information.as_mut_ptr()) == 0 {
            return None;
        }
        CStr::from_ptr(information.assume_init().dli_fname)
    };
    Some(OsStr::from_bytes(name.to_bytes()).into())
}
