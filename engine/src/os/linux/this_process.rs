//! The calling process: its resources, its output and its exit.

use std::ffi::{c_int, c_void};
use std::{fs, io};

use rustix::process::{PTracer, set_ptracer};

use super::children::process_id;

pub fn resident_bytes() -> io::Result<u64> {
    let status = fs::read("/proc/self/status")?;
    let kibibytes = String::from_utf8_lossy(&status)
        .lines()
        .find_map(|line| line.strip_prefix("VmRSS:")?.split_whitespace().next()?.parse::<u64>().ok());
    Ok(kibibytes.ok_or_else(|| io::Error::other("/proc/self/status has no VmRSS"))? * 1024)
}

pub fn descriptor_count() -> io::Result<u64> {
    // The listing has one of its own.
    Ok(fs::read_dir("/proc/self/fd")?.count() as u64 - 1)
}

pub fn thread_count() -> io::Result<u64> {
    Ok(super::thread_control::live_threads()?.len() as u64)
}

/// Writes with no buffer and no lock, so threads' lines stay whole and a stopped thread holds up no other.
pub fn write_to_stdout(mut bytes: &[u8]) -> io::Result<()> {
    while !bytes.is_empty() {
        match rustix::io::retry_on_intr(|| rustix::io::write(rustix::stdio::stdout(), bytes))? {
            0 => return Err(io::ErrorKind::WriteZero.into()),
            written => bytes = &bytes[written..],
        }
    }
    Ok(())
}

/// Registers a C exit handler, in order with those of the libraries. It must not unwind.
pub fn at_exit<F: FnOnce() + Send + 'static>(handler: F) -> io::Result<()> {
    unsafe extern "C" {
        fn __cxa_atexit(run: extern "C" fn(*mut c_void), data: *mut c_void, library: *mut c_void) -> c_int;
    }

    extern "C" fn run<F: FnOnce()>(data: *mut c_void) {
        // SAFETY: `at_exit` made this box, and the C library runs each handler once.
        let handler = unsafe { Box::from_raw(data.cast::<F>()) };
        handler();
    }

    // SAFETY: `run::<F>` takes this type of box, and a null library means the whole process.
    match unsafe { __cxa_atexit(run::<F>, Box::into_raw(Box::new(handler)).cast(), std::ptr::null_mut()) } {
        0 => Ok(()),
        _ => Err(io::ErrorKind::OutOfMemory.into()),
    }
}

/// As a C program does when its `main` returns.
pub fn exit(code: i32) -> ! {
    std::process::exit(code)
}

pub fn exit_without_handlers(code: i32) -> ! {
    // SAFETY: it only ends the process.
    unsafe { libc::_exit(code) }
}

/// Lets a process and its descendants trace this one, where Yama allows only ancestors to.
pub fn allow_tracing_by(pid: u32) {
    // It fails only where there is no Yama, and so no need.
    _ = set_ptracer(process_id(pid).map_or(PTracer::None, PTracer::ProcessID));
}

/// Stops every thread, until [`continue_stopped`](super::children::continue_stopped). A signal handler may call it.
pub fn stop_until_resumed() {
    // SAFETY: it takes no pointer.
    unsafe { libc::raise(libc::SIGSTOP) };
}
