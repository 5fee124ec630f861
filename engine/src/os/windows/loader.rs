//! Opening DLLs, and questions for the loader.

use std::error::Error;
use std::ffi::OsString;
use std::os::windows::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::ptr::{null, null_mut};

use libloading::os::windows::{LOAD_WITH_ALTERED_SEARCH_PATH, Library};
use windows_sys::Win32::Storage::FileSystem::SearchPathW;
use windows_sys::Win32::System::LibraryLoader::{
    GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT, GetModuleFileNameW,
    GetModuleHandleExW, SetDllDirectoryW,
};

use super::win32::{checked, wide};

pub(super) const MAX_PATH_UNITS: usize = 1024;

pub fn open(path: &Path) -> Result<libloading::Library, String> {
    // With a full path, and backslashes in it, the loader looks for what a DLL needs beside that DLL.
    let full = std::path::absolute(path).ok().filter(|_| path.components().count() > 1);
    let flags = if full.is_some() { LOAD_WITH_ALTERED_SEARCH_PATH } else { 0 };
    // SAFETY: loading runs the library's initializers, which is the purpose of this process.
    unsafe { Library::load_with_flags(full.as_deref().unwrap_or(path), flags) }.map(Into::into).map_err(
        |error| {
            let cause = error.source().map_or_else(|| error.to_string(), ToString::to_string);
            // Windows words a missing dependency as it does a missing file.
            let hint =
                if is_found(path) { "; the file is there, so check the DLLs that it needs" } else { "" };
            format!("{}: {cause}{hint}", path.display())
        },
    )
}

pub fn is_absent(file: &str, _error: &str) -> bool {
    !is_found(Path::new(file))
}

fn is_found(path: &Path) -> bool {
    // SAFETY: the name ends with a NUL. With no buffer, the call only gives a length.
    unsafe { SearchPathW(null(), wide(path).as_ptr(), null(), 0, null_mut(), null_mut()) != 0 }
}

/// HIP and hipRTC load their compiler by name, long after they were loaded themselves.
pub fn look_for_companions_of(library: &Path) {
    if let Some(folder) = library.parent().filter(|folder| folder.is_absolute()) {
        // SAFETY: the path ends with a NUL.
        unsafe { SetDllDirectoryW(wide(folder).as_ptr()) };
    }
}

/// The folders in which a bare name is looked up, in order.
pub fn search_folders() -> Vec<PathBuf> {
    let system = std::env::var_os("SystemRoot").map(|root| Path::new(&root).join("System32"));
    system.into_iter().chain(std::env::var_os("PATH").iter().flat_map(std::env::split_paths)).collect()
}

/// Not known here.
pub fn loaded_libraries() -> Vec<PathBuf> {
    Vec::new()
}

/// Here each import names its library.
pub fn global_symbol(_name: &str) -> Option<usize> {
    None
}

pub fn library_containing(address: usize) -> Option<PathBuf> {
    module_containing(address, &mut [0; MAX_PATH_UNITS]).map(|(_, path)| OsString::from_wide(path).into())
}

/// Its first address and its path.
pub(super) fn module_containing(address: usize, path: &mut [u16]) -> Option<(usize, &[u16])> {
    let flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    let mut module = null_mut();
    // SAFETY: the address is only compared, and the buffer has the length that is given.
    let length = unsafe {
        checked(GetModuleHandleExW(flags, address as *const u16, &mut module)).ok()?;
        GetModuleFileNameW(module, path.as_mut_ptr(), path.len() as u32)
    };
    Some((module as usize, &path[..length as usize]))
}
