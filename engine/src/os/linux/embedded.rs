//! What the embedded `cpu` runtime needs in order to behave like a vendor's.

use std::io;
use std::mem::MaybeUninit;
use std::ptr::null_mut;
use std::thread;

/// Faults must reach the thread that caused them. SIGFPE is also how a scenario suspends or kills a thread.
const OPEN_SIGNALS: [i32; 7] =
    [libc::SIGFPE, libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGTRAP, libc::SIGSYS, libc::SIGABRT];

/// Starts a thread that nobody joins, and that never takes a signal meant for the process.
pub fn spawn_runtime_thread(name: &str, body: impl FnOnce() + Send + 'static) -> io::Result<()> {
    let (mut blocked, mut previous) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    // SAFETY: the first set is filled before it is read. A new thread inherits its creator's mask.
    unsafe {
        libc::sigfillset(blocked.as_mut_ptr());
        for signal in OPEN_SIGNALS {
            libc::sigdelset(blocked.as_mut_ptr(), signal);
        }
        libc::pthread_sigmask(libc::SIG_SETMASK, blocked.as_ptr(), previous.as_mut_ptr());
    }
    let spawned = thread::Builder::new().name(name.to_owned()).spawn(body);
    // SAFETY: the call above filled `previous`.
    unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, previous.as_ptr(), null_mut()) };
    spawned.map(drop)
}

/// Runs `handler` in the child of every later fork, where it may do only what a signal handler may.
pub fn in_forked_child(handler: extern "C" fn()) {
    // SAFETY: the handler is part of this binary.
    unsafe { libc::pthread_atfork(None, None, Some(handler)) };
}

/// Makes a kernel's `printf` appear in order with other output, and survive a crash.
pub fn flush_c_output_by_line() {
    unsafe extern "C" {
        static stdout: *mut libc::FILE;
    }
    // SAFETY: the C library allocates the buffer, and locks the stream.
    unsafe { libc::setvbuf(stdout, null_mut(), libc::_IOLBF, 0) };
}
