//! The C library, which scenarios call too.

use std::io;

pub const NAME: &str = "libc.so.6";

/// The address of a described function.
pub fn function(symbol: &str) -> Result<usize, String> {
    let library = super::loader::open(NAME.as_ref())?;
    // SAFETY: only the address is taken. It outlasts the handle, since this program is linked with the library.
    let address = unsafe { library.get::<usize>(symbol) };
    address.map(|address| *address).map_err(|_| format!("{NAME} is without it"))
}

pub fn errno() -> i32 {
    io::Error::last_os_error().raw_os_error().unwrap_or_default()
}

pub fn set_errno(number: i32) {
    // SAFETY: the C library gives each thread a valid address.
    unsafe { *libc::__errno_location() = number };
}
