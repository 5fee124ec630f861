//! Loads shared objects from memory, for the `cpu` device's kernels.

use std::ffi::{CStr, c_void};
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use libc::{Elf64_Ehdr, Elf64_Phdr};
use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
use rustix::fs::{MemfdFlags, memfd_create};

use crate::os::object_length::check_whole;

/// The magic number, and the mark of a 64-bit file.
pub(in crate::os) const SIGNATURE: &[u8] = b"\x7fELF\x02";

/// A load that shares nothing with other loads of the same bytes.
pub struct SharedObject {
    library: Library,
    /// Kept only under a debugger, which reads the source lines from it when they are first needed.
    _file: Option<File>,
}

impl SharedObject {
    /// Runs the object's initializers. Bytes that are no shared object give [`io::ErrorKind::InvalidData`].
    pub fn load(bytes: &[u8]) -> io::Result<Self> {
        check_whole(bytes)?;
        let mut file = File::from(memfd_create(c"kernels", MemfdFlags::CLOEXEC)?);
        file.write_all(bytes)?;
        // SAFETY: running the code that a scenario names is the purpose, and has a process to itself.
        let library = unsafe { Library::open(Some(unique_path(&file)?), RTLD_NOW | RTLD_LOCAL) };
        let library = library.map_err(|error| io::Error::new(io::ErrorKind::InvalidData, error))?;
        Ok(Self { library, _file: super::debugger::is_traced().then_some(file) })
    }

    pub fn symbol(&self, name: &CStr) -> Option<*const c_void> {
        // SAFETY: only the address is taken.
        unsafe { self.library.get::<*const c_void>(name) }.ok().map(|symbol| *symbol)
    }
}

/// The loader hands back an earlier object that has the same path, and descriptors are reused. So each load
/// spells its serial number into the path, in binary, with `./` and `/`.
fn unique_path(file: &File) -> io::Result<String> {
    static LOADS: AtomicU64 = AtomicU64::new(1);
    let serial = format!("{:b}", LOADS.fetch_add(1, Relaxed)).replace('1', "./").replace('0', "/");
    // A debugger opens this path too, and would take `self` for itself.
    let process = std::fs::read_link("/proc/self")?;
    Ok(format!("/proc/{}/fd/{serial}{}", process.display(), file.as_raw_fd()))
}

/// The end of an ELF file's last segment or table. `read` gives the bytes at an offset.
pub(in crate::os) fn length<'a>(read: impl Fn(usize, usize) -> Option<&'a [u8]>) -> Option<usize> {
    let header = read(0, size_of::<Elf64_Ehdr>()).filter(|header| header.starts_with(SIGNATURE))?;
    // SAFETY: there are enough bytes, and any bytes make a header.
    let header = unsafe { header.as_ptr().cast::<Elf64_Ehdr>().read_unaligned() };
    (header.e_type == libc::ET_DYN && usize::from(header.e_phentsize) == size_of::<Elf64_Phdr>())
        .then_some(())?;
    let segments = read(header.e_phoff as usize, usize::from(header.e_phnum) * size_of::<Elf64_Phdr>())?;
    let mut end = header.e_shoff.checked_add(u64::from(header.e_shnum) * u64::from(header.e_shentsize))?;
    for segment in segments.chunks_exact(size_of::<Elf64_Phdr>()) {
        // SAFETY: as for the header.
        let segment = unsafe { segment.as_ptr().cast::<Elf64_Phdr>().read_unaligned() };
        end = end.max(segment.p_offset.checked_add(segment.p_filesz)?);
    }
    isize::try_from(end).ok().map(isize::unsigned_abs)
}
