//! The two signals that mean something here: SIGINT is Ctrl-C, and SIGKILL is `TerminateProcess`.
//!
//! A console can send Ctrl-C only to all of its processes. So a worker that catches SIGINT has a semaphore, and a
//! thread that waits on it, as the system too would run the handler on a thread of its own.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::ptr::{null, null_mut};

use windows_sys::Win32::System::Threading::{
    CreateSemaphoreA, INFINITE, OpenProcess, OpenSemaphoreW, PROCESS_TERMINATE, ReleaseSemaphore,
    SEMAPHORE_MODIFY_STATE, TerminateProcess,
};

use super::children::termination_of_child;
use super::crash::exit_code_of;
use super::win32::{checked, object_name, owned, unsupported, wait, wide};
use crate::os::Signal;

pub(super) const INTERRUPT: Signal = Signal(2);
pub(super) const KILL: Signal = Signal(9);

fn semaphore_name(pid: u32) -> [u8; 80] {
    object_name("interrupt", [pid.into(), 0])
}

pub fn check_exists(signal: Signal) -> io::Result<()> {
    match signal {
        INTERRUPT | KILL => Ok(()),
        _ => {
            Err(unsupported(format!("Windows has no {signal}: only SIGINT and SIGKILL mean something there")))
        }
    }
}

pub fn catch(
    signals: impl IntoIterator<Item = (Signal, bool)>,
    observer: impl Fn(Signal) + Send + Sync + 'static,
) -> io::Result<()> {
    if !signals.into_iter().any(|(signal, _)| signal == INTERRUPT) {
        return Ok(());
    }
    let name = semaphore_name(std::process::id());
    // SAFETY: the name is a C string, and the handle is new.
    let arrivals = unsafe { owned(CreateSemaphoreA(null(), 0, i32::MAX, name.as_ptr())) }?;
    super::thread::Thread::spawn("SIGINT", move || {
        while wait(&arrivals, INFINITE) {
            observer(INTERRUPT);
        }
    })
    .map(drop)
}

/// The runner gets none but the one that stops it.
pub fn arrivals(_signal: Signal) -> u32 {
    0
}

pub fn send(signal: Signal, pid: u32, thread: Option<u32>) -> io::Result<()> {
    check_exists(signal)?;
    if thread.is_some() {
        return Err(unsupported("Windows cannot send a signal to one thread"));
    }
    let name = semaphore_name(pid);
    let name = wide(String::from_utf8_lossy(&name).trim_end_matches('\0'));
    // SAFETY: the name ends with a NUL, and the handles are new.
    let sent = unsafe {
        match owned(OpenSemaphoreW(SEMAPHORE_MODIFY_STATE, 0, name.as_ptr())) {
            Ok(caught) if signal == INTERRUPT => {
                checked(ReleaseSemaphore(caught.as_raw_handle(), 1, null_mut()))
            }
            _ => owned(OpenProcess(PROCESS_TERMINATE, 0, pid))
                .and_then(|process| checked(TerminateProcess(process.as_raw_handle(), exit_code_of(signal)))),
        }
    };
    // As on Linux, a signal to a process that has ended is no error.
    sent.or_else(|error| termination_of_child(pid).map(drop).ok_or(error))
}

pub enum Timer {}

impl Timer {
    pub fn start(_signal: Signal, _thread: Option<u32>, _period_nanoseconds: u64) -> io::Result<Self> {
        Err(unsupported("Windows has no timer that sends a signal"))
    }
}
