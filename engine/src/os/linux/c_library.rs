//! The C library, which scenarios call too.

use std::ffi::CString;
use std::io;

pub const NAME: &str = "libc.so.6";

/// The address of a function that has a row.
pub fn function(symbol: &str) -> Result<usize, String> {
    let name = CString::new(symbol).unwrap_or_default();
    // SAFETY: both names are C strings, and the library is loaded already and stays so.
    let address = unsafe { libc::dlsym(libc::dlopen(c"libc.so.6".as_ptr(), libc::RTLD_LAZY), name.as_ptr()) };
    Some(address as usize).filter(|&address| address != 0).ok_or_else(|| format!("{NAME} is without it"))
}

pub fn errno() -> i32 {
    io::Error::last_os_error().raw_os_error().unwrap_or_default()
}

pub fn set_errno(number: i32) {
    // SAFETY: the C library gives each thread a valid address.
    unsafe { *libc::__errno_location() = number };
}
