//! Forking, and pointing the child's share of a mapping somewhere else.

use std::fs::File;
use std::mem::MaybeUninit;
use std::os::fd::AsRawFd;
use std::{io, ptr};

use memmap2::MmapRaw;

use crate::os::Signal;

/// Gives the child's id, or nothing in the child.
///
/// The calling thread takes no signal from before `prepare` until after `in_child`, so one that comes
/// in between is neither lost nor handled by a child that is not ready.
pub fn fork(prepare: impl FnOnce(), in_child: impl FnOnce()) -> io::Result<Option<u32>> {
    let (mut blocked, mut previous) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    // SAFETY: the first set is filled before it is read. A fault in a library's fork handler is still seen.
    unsafe {
        libc::sigfillset(blocked.as_mut_ptr());
        for Signal(fault) in Signal::FATAL {
            libc::sigdelset(blocked.as_mut_ptr(), fault);
        }
        libc::pthread_sigmask(libc::SIG_BLOCK, blocked.as_ptr(), previous.as_mut_ptr());
    }
    prepare();
    // SAFETY: no other thread of the scenario exists, and the C library keeps its allocator usable in the child.
    // What a runtime makes of losing its own threads is the scenario's test.
    let forked = match unsafe { libc::fork() } {
        ..0 => Err(io::Error::last_os_error()),
        0 => {
            in_child();
            Ok(None)
        }
        pid => Ok(Some(pid as u32)),
    };
    // SAFETY: the call above filled `previous`.
    unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, previous.as_ptr(), ptr::null_mut()) };
    forked
}

/// Makes a shared mapping show another part of a file, at the same addresses.
pub fn remap(mapping: &MmapRaw, file: &File, offset: usize) -> io::Result<()> {
    let (access, flags) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_SHARED | libc::MAP_FIXED);
    let address = mapping.as_mut_ptr().cast();
    // SAFETY: it replaces exactly the mapping's pages, whose contents other processes may change at any time anyway.
    match unsafe {
        libc::mmap(address, mapping.len(), access, flags, file.as_raw_fd(), offset as libc::off_t)
    } {
        libc::MAP_FAILED => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}
