//! Opening libraries, and questions for the dynamic loader.

use std::collections::BTreeSet;
use std::error::Error;
use std::ffi::{CStr, OsStr};
use std::mem::MaybeUninit;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

/// A bare file name is looked up on the loader's path. The error starts with the file at fault.
pub fn open(path: &Path) -> Result<libloading::Library, String> {
    // SAFETY: loading runs the library's initializers, which is the purpose of this process.
    unsafe { libloading::Library::new(path) }
        .map_err(|error| error.source().map_or_else(|| error.to_string(), ToString::to_string))
}

/// Whether a bare name did not open because there is no such file. One that was found is named by its path.
pub fn is_absent(file: &str, error: &str) -> bool {
    error.starts_with(file)
}

/// Lets a library find what it opens later. Here each has a run path for that.
pub fn look_for_companions_of(_library: &Path) {}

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

/// The folders in which a bare name is looked up before the system's own, in order.
pub fn search_folders() -> Vec<PathBuf> {
    std::env::var_os("LD_LIBRARY_PATH").iter().flat_map(std::env::split_paths).collect()
}

/// The files that this process has mapped.
pub fn loaded_libraries() -> Vec<PathBuf> {
    let maps = std::fs::read("/proc/self/maps").unwrap_or_default();
    let paths = maps
        .split(|&byte| byte == b'\n')
        .filter_map(|line| line.get(line.iter().position(|&byte| byte == b'/')?..));
    BTreeSet::from_iter(paths).into_iter().map(|path| OsStr::from_bytes(path).into()).collect()
}

/// The address that a library would get for a symbol from this program, or from what was preloaded.
pub fn global_symbol(name: &str) -> Option<usize> {
    // SAFETY: only the address is taken.
    unsafe { libloading::os::unix::Library::this().get::<usize>(name) }.ok().map(|address| *address)
}
