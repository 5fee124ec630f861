//! Noting a fatal signal on its way to ending the process.

use std::ffi::c_int;
use std::sync::OnceLock;

use crate::os::Signal;

pub(super) const FATAL: [c_int; 5] = [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGABRT, libc::SIGFPE];

static OBSERVER: OnceLock<Box<dyn Fn(Signal) + Send + Sync>> = OnceLock::new();

/// Makes signals end the process as they would a C program, but first calls `observer` on a crashing thread.
///
/// The observer runs in a signal handler. Only the first one given is kept.
pub fn observe_crashes(observer: impl Fn(Signal) + Send + Sync + 'static) {
    OBSERVER.get_or_init(|| Box::new(observer));
    // SAFETY: zeros are a valid action, and the handler has the signature that it implies.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = handle as extern "C" fn(c_int) as usize;
        // A suspended thread waits in this handler. It must run no other, and then go on with its system call.
        action.sa_flags = libc::SA_ONSTACK | libc::SA_RESTART;
        libc::sigfillset(&mut action.sa_mask);
        for signal in FATAL {
            libc::sigaction(signal, &action, std::ptr::null_mut());
        }
        // Rust ignores it.
        libc::signal(libc::SIGPIPE, libc::SIG_DFL);
    }
}

extern "C" fn handle(signal: c_int) {
    if signal == libc::SIGFPE && super::thread_control::obey() {
        return;
    }
    if let Some(observer) = OBSERVER.get() {
        observer(Signal(signal));
    }
    // Not SA_RESETHAND: with that, a second crashing thread could end the process before the first is noted.
    // SAFETY: both are async-signal-safe. The signal is blocked here, so it strikes where the first one did.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}
