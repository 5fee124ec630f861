//! The calling process: its resources, its output and its exit.

use std::fs::File;
use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::os::windows::io::FromRawHandle;
use std::sync::{Mutex, PoisonError};

use windows_sys::Win32::System::Console::{GetStdHandle, STD_OUTPUT_HANDLE};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, GetProcessHandleCount, TerminateProcess};

use super::win32::{checked, unsupported};

/// The working set.
pub fn resident_bytes() -> io::Result<u64> {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&counters) as u32;
    // SAFETY: the pointer is to a local of that size.
    checked(unsafe { K32GetProcessMemoryInfo(GetCurrentProcess(), &mut counters, size) })?;
    Ok(counters.WorkingSetSize as u64)
}

/// Handles of every kind.
pub fn descriptor_count() -> io::Result<u64> {
    let mut count = 0;
    // SAFETY: the pointer is to a local.
    checked(unsafe { GetProcessHandleCount(GetCurrentProcess(), &mut count) })?;
    // Wine always says zero, with which no leak check could fail.
    if count == 0 {
        Err(unsupported("this system does not count a process's handles"))
    } else {
        Ok(count.into())
    }
}

pub fn thread_count() -> io::Result<u64> {
    Ok(super::thread_control::live_threads()?.len() as u64)
}

pub fn write_to_stdout(bytes: &[u8]) -> io::Result<()> {
    // SAFETY: the handle is only borrowed, since the file is never dropped.
    ManuallyDrop::new(unsafe { File::from_raw_handle(GetStdHandle(STD_OUTPUT_HANDLE)) }).write_all(bytes)
}

/// It joins the program's own handlers, as a compiler's do. A DLL's handlers run later, when it is detached.
pub fn at_exit<F: FnOnce() + Send + 'static>(handler: F) -> io::Result<()> {
    /// `atexit` passes no argument, but calls in reverse order, so each call takes the last of these.
    static HANDLERS: Mutex<Vec<Box<dyn FnOnce() + Send>>> = Mutex::new(Vec::new());

    extern "C" fn run_last() {
        let last = HANDLERS.lock().unwrap_or_else(PoisonError::into_inner).pop();
        last.into_iter().for_each(|handler| handler());
    }

    HANDLERS.lock().unwrap_or_else(PoisonError::into_inner).push(Box::new(handler));
    // SAFETY: the function is part of this binary.
    if unsafe { libc::atexit(run_last) } == 0 { Ok(()) } else { Err(io::ErrorKind::OutOfMemory.into()) }
}

/// Rust's own `exit` would skip the C runtime's handlers.
pub fn exit(code: i32) -> ! {
    // SAFETY: what the handlers and the DLLs make of the other threads is the scenario's test.
    unsafe { libc::exit(code) }
}

/// `_exit` would still detach the DLLs.
pub fn exit_without_handlers(code: i32) -> ! {
    loop {
        // SAFETY: it only ends the process.
        unsafe { TerminateProcess(GetCurrentProcess(), code as u32) };
    }
}

/// Any process of the same user may.
pub fn allow_tracing_by(_pid: u32) {}

/// No tool reads a stack here, so there is nothing to wait for.
pub fn stop_until_resumed() {}
