//! Data files: the flags that open them, reading and writing by descriptor, and the worker's working folder.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

/// A flag of `open`, and what C calls it.
pub type OpenFlag = (i32, &'static str);

pub const DIRECT: OpenFlag = (libc::O_DIRECT, "O_DIRECT");
pub const CREATE: OpenFlag = (libc::O_CREAT, "O_CREAT");
pub const EXCLUSIVE: OpenFlag = (libc::O_EXCL, "O_EXCL");
pub const TRUNCATE: OpenFlag = (libc::O_TRUNC, "O_TRUNC");
pub const APPEND: OpenFlag = (libc::O_APPEND, "O_APPEND");
pub const SYNC: OpenFlag = (libc::O_SYNC, "O_SYNC");

/// Nothing, since file ops work here.
pub fn why_unsupported() -> Option<&'static str> {
    None
}

/// Somebody else's open file, which can be read and written at any alignment even if it is `O_DIRECT`.
pub struct AnyAlignment {
    pub descriptor: i32,
    /// The same file with the same access, through the page cache.
    buffered: File,
}

impl AnyAlignment {
    /// Enough for any disk's `O_DIRECT`.
    const BLOCK: usize = 4096;

    /// `None` if it is not a regular file.
    pub fn new(descriptor: i32) -> io::Result<Option<Self>> {
        // SAFETY: it only asks, and a bad descriptor is an error. rustix takes only one that is known to be open.
        let flags = checked(unsafe { libc::fcntl(descriptor, libc::F_GETFL) } as isize)? as i32;
        let path = format!("/proc/self/fd/{descriptor}");
        if !fs::metadata(&path)?.is_file() {
            return Ok(None);
        }
        let access = flags & libc::O_ACCMODE;
        let buffered = File::options()
            .read(access != libc::O_WRONLY)
            .write(access != libc::O_RDONLY)
            .custom_flags(flags & !libc::O_DIRECT)
            .open(path)?;
        Ok(Some(Self { descriptor, buffered }))
    }

    /// One `pwrite` or `pread`.
    ///
    /// # Safety
    /// `size` bytes at `memory` must be the caller's to read, or for a read to overwrite.
    pub unsafe fn transfer(
        &self,
        writes: bool,
        memory: *mut u8,
        size: usize,
        offset: i64,
    ) -> io::Result<usize> {
        let is_aligned = (memory as usize | size | offset as usize).is_multiple_of(Self::BLOCK);
        let descriptor = if is_aligned { self.descriptor } else { self.buffered.as_raw_fd() };
        // SAFETY: the caller promises the memory.
        checked(unsafe {
            if writes {
                libc::pwrite(descriptor, memory.cast(), size, offset)
            } else {
                libc::pread(descriptor, memory.cast(), size, offset)
            }
        })
    }
}

fn checked(result: isize) -> io::Result<usize> {
    result.try_into().map_err(|_| io::Error::last_os_error())
}

/// The loader's variables, as `env` or else this process has them, for a child that will change its folder.
/// Their relative entries go on meaning what they mean here.
pub fn anchored_loader_variables(env: &[(String, String)]) -> Vec<(&'static str, OsString)> {
    // Unlike the folder's own name, this cannot hold a separator.
    let here = format!("/proc/{}/cwd/", std::process::id());
    // A preloaded name with no slash is searched for, and is no path.
    let variables = [("LD_PRELOAD", b": ", true), ("LD_LIBRARY_PATH", b":;", false)];
    let anchored = variables.into_iter().filter_map(|(name, separators, needs_slash)| {
        let set = env.iter().find(|(known, _)| known == name).map(|(_, value)| value.into());
        let value = set.or_else(|| std::env::var_os(name)).filter(|value| !value.is_empty())?;
        let entries = value.as_bytes().split(|byte| separators.contains(byte)).map(|entry| {
            let is_fixed = matches!(entry, [b'/' | b'$', ..]) || needs_slash && !entry.contains(&b'/');
            if is_fixed { entry.to_vec() } else { [here.as_bytes(), entry].concat() }
        });
        Some((name, OsString::from_vec(entries.collect::<Vec<_>>().join(&b':'))))
    });
    anchored.collect()
}

/// Where udev describes block devices, if that is missing or empty, as it mostly is in a container.
pub fn missing_device_database() -> Option<&'static str> {
    let has_entries = |folder: &&str| Path::new(folder).read_dir().is_ok_and(|mut it| it.next().is_some());
    Some("/run/udev/data").filter(|folder| !has_entries(folder))
}

pub fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::write_all_at(file, bytes, offset)
}
