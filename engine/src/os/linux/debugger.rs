//! Working under a debugger, and looking at another process as one does.

use std::mem::MaybeUninit;
use std::path::PathBuf;

use rustix::fs::{Mode, OFlags};

pub const WHY_NO_DEBUGGER: Option<&str> = None;
/// A real-time signal. SIGTRAP would not do, since gdb could not tell it from a breakpoint of its own.
pub const DEBUGGER_SIGNAL: i32 = 61;

/// Whether a debugger, or a tool such as strace, is attached to this process. A signal handler may call it.
pub fn is_traced() -> bool {
    const UNTRACED: &[u8] = b"\nTracerPid:\t0\n";
    // The line is among the first few.
    let mut status = [0; 512];
    let length = rustix::fs::open(c"/proc/self/status", OFlags::CLOEXEC, Mode::empty())
        .and_then(|file| rustix::io::read(file, &mut status));
    length.is_ok_and(|length| !status[..length].windows(UNTRACED.len()).any(|line| line == UNTRACED))
}

/// Stops the calling thread with [`DEBUGGER_SIGNAL`]. Without a debugger, that would end the process.
pub fn stop_in_debugger() {
    let (mut only_it, mut previous) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    // SAFETY: each set is filled before it is read. A runtime's thread, in a callback, may have every signal blocked.
    unsafe {
        libc::sigemptyset(only_it.as_mut_ptr());
        libc::sigaddset(only_it.as_mut_ptr(), DEBUGGER_SIGNAL);
        libc::pthread_sigmask(libc::SIG_UNBLOCK, only_it.as_ptr(), previous.as_mut_ptr());
        libc::raise(DEBUGGER_SIGNAL);
        libc::pthread_sigmask(libc::SIG_SETMASK, previous.as_ptr(), std::ptr::null_mut());
    }
}

/// The file that each of these addresses of a process is in, with the distance from where that file was loaded.
pub fn places_in_files(pid: u32) -> impl Fn(u64) -> Option<(PathBuf, u64)> {
    let maps = std::fs::read(format!("/proc/{pid}/maps")).unwrap_or_default();
    let mapping = |line: &str| {
        let [range, _, offset, _, _, path] = line.splitn(6, ' ').collect::<Vec<_>>()[..] else { return None };
        let number = |text| u64::from_str_radix(text, 16).ok();
        let (start, end) = range.split_once('-')?;
        Some((number(start)?..number(end)?, number(offset)?, PathBuf::from(path.trim_start())))
    };
    let mappings = Vec::from_iter(String::from_utf8_lossy(&maps).lines().filter_map(mapping));
    move |address| {
        let own = mappings.partition_point(|(range, ..)| range.end <= address);
        let (_, _, path) =
            mappings.get(own).filter(|(range, _, path)| range.contains(&address) && path.is_absolute())?;
        let (first, ..) =
            mappings[..=own].iter().rfind(|(_, offset, other)| *offset == 0 && other == path)?;
        Some((path.clone(), address - first.start))
    }
}
