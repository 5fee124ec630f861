//! Loads DLLs from memory, for the `cpu` device's kernels. The loader takes only files, so each load has its own.

use std::ffi::{CStr, c_void};
use std::io::{self, Write};
use std::path::PathBuf;

use libloading::Library;
use object::pe::{ImageDosHeader, ImageNtHeaders64, ImageSectionHeader};
use object::{LittleEndian, Pod};
use tempfile::TempPath;

use crate::os::object_length::check_whole;

/// Where those files go. The runner sets it, and removes the folder when the worker has ended.
pub(super) const FOLDER_VARIABLE: &str = "SCENARIO_RUNNER_LOADED_CODE";

pub(in crate::os) const SIGNATURE: &[u8] = b"MZ\x90";

pub struct SharedObject {
    library: Library,
    /// It can be removed only after the library, above, has been dropped.
    _file: TempPath,
}

impl SharedObject {
    pub fn load(bytes: &[u8]) -> io::Result<Self> {
        check_whole(bytes)?;
        let folder = std::env::var_os(FOLDER_VARIABLE).map_or_else(std::env::temp_dir, PathBuf::from);
        let mut file = tempfile::Builder::new().suffix(".dll").tempfile_in(folder)?;
        file.write_all(bytes)?;
        let file = file.into_temp_path();
        let library =
            super::loader::open(&file).map_err(|cause| io::Error::new(io::ErrorKind::InvalidData, cause))?;
        Ok(Self { library, _file: file })
    }

    pub fn symbol(&self, name: &CStr) -> Option<*const c_void> {
        // SAFETY: only the address is taken.
        unsafe { self.library.get::<*const c_void>(name) }.ok().map(|symbol| *symbol)
    }
}

/// The end of a DLL's last section. `read` gives the bytes at an offset.
pub(in crate::os) fn length<'a>(read: impl Fn(usize, usize) -> Option<&'a [u8]>) -> Option<usize> {
    fn at<'a, T: Pod>(read: impl Fn(usize, usize) -> Option<&'a [u8]>, offset: usize) -> Option<&'a T> {
        Some(object::from_bytes(read(offset, size_of::<T>())?).ok()?.0)
    }

    read(0, SIGNATURE.len()).filter(|start| *start == SIGNATURE)?;
    let start = at::<ImageDosHeader>(&read, 0)?.e_lfanew.get(LittleEndian) as usize;
    let header = &at::<ImageNtHeaders64>(&read, start)?.file_header;
    let sections = start
        + std::mem::offset_of!(ImageNtHeaders64, optional_header)
        + usize::from(header.size_of_optional_header.get(LittleEndian));
    (0..header.number_of_sections.get(LittleEndian).into()).try_fold(0, |end: usize, index: usize| {
        let section: &ImageSectionHeader = at(&read, sections + index * size_of::<ImageSectionHeader>())?;
        let [offset, size] = [section.pointer_to_raw_data, section.size_of_raw_data];
        Some(end.max(offset.get(LittleEndian) as usize + size.get(LittleEndian) as usize))
    })
}
