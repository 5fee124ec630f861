//! The C runtime that the runner itself uses, which scenarios call too.

use std::ffi::{c_int, c_void};

pub const NAME: &str = if cfg!(target_env = "msvc") { "ucrtbase.dll" } else { "msvcrt.dll" };

unsafe extern "C" {
    safe fn _errno() -> *mut c_int;
}

pub fn function(symbol: &str) -> Result<usize, String> {
    match symbol {
        "posix_memalign" => Ok(allocate as *const () as usize),
        "free" => Ok(libc::aligned_free as *const () as usize),
        _ => Err(super::files::WHY_NOT.to_owned()),
    }
}

unsafe extern "C" fn allocate(pointer: *mut *mut c_void, alignment: usize, size: usize) -> c_int {
    // SAFETY: the caller passes what the description says.
    unsafe {
        *pointer = libc::aligned_malloc(size, alignment);
        if (*pointer).is_null() { libc::ENOMEM } else { 0 }
    }
}

pub fn errno() -> i32 {
    // SAFETY: the C runtime gives each thread a valid address.
    unsafe { *_errno() }
}

pub fn set_errno(number: i32) {
    // SAFETY: as above.
    unsafe { *_errno() = number };
}
