//! Noting a fatal signal on its way to ending the process.

use std::ffi::{c_int, c_void};
use std::sync::OnceLock;

use crate::os::{Fault, Signal};

/// An access this near the stack pointer fails because the stack has run out. A kernel's stack grows a page at a time,
/// and a wider margin could take in the guard pages of a buffer that lies next to it.
const NEAR_STACK_BYTES: usize = 8 << 10;
const SIGNAL_STACK_BYTES: usize = 64 << 10;

type Observer = dyn Fn(Signal, Option<Fault>) + Send + Sync;

static OBSERVER: OnceLock<Box<Observer>> = OnceLock::new();

/// Makes signals end the process as they would a C program, but first calls `observer` on a crashing thread.
///
/// The observer runs in a signal handler. Only the first one given is kept.
pub fn observe_crashes(observer: impl Fn(Signal, Option<Fault>) + Send + Sync + 'static) {
    OBSERVER.get_or_init(|| Box::new(observer));
    // SAFETY: zeros are a valid action, and the handler has the signature that it implies.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = handle as *const () as usize;
        // A suspended thread waits in this handler. It must run no other, and then go on with its system call.
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK | libc::SA_RESTART;
        libc::sigfillset(&mut action.sa_mask);
        for Signal(signal) in Signal::FATAL {
            libc::sigaction(signal, &action, std::ptr::null_mut());
        }
        // Rust ignores it.
        libc::signal(libc::SIGPIPE, libc::SIG_DFL);
    }
}

/// Lets the observer run on the calling thread even when its stack has overflowed. Rust's own signal stack may leave
/// it only a few KiB.
pub fn make_room_for_crashes() {
    thread_local! {
        static STACK: SignalStack = SignalStack::install();
    }
    STACK.with(|_| {});
}

struct SignalStack {
    _bytes: Vec<u8>,
}

impl SignalStack {
    fn install() -> Self {
        let mut bytes = Vec::<u8>::with_capacity(SIGNAL_STACK_BYTES);
        let stack =
            libc::stack_t { ss_sp: bytes.as_mut_ptr().cast(), ss_flags: 0, ss_size: SIGNAL_STACK_BYTES };
        // SAFETY: the bytes last until `drop` has taken them out of use.
        unsafe { libc::sigaltstack(&stack, std::ptr::null_mut()) };
        Self { _bytes: bytes }
    }
}

impl Drop for SignalStack {
    fn drop(&mut self) {
        let none = libc::stack_t { ss_sp: std::ptr::null_mut(), ss_flags: libc::SS_DISABLE, ss_size: 0 };
        // SAFETY: it only reads a local.
        unsafe { libc::sigaltstack(&none, std::ptr::null_mut()) };
    }
}

/// Ends the process with SIGSEGV. The observer is told of no fault.
pub fn crash_as_on_a_bad_access() -> ! {
    // SAFETY: neither takes a pointer. The second is for a library that has put its own handler there, and returned.
    unsafe {
        libc::raise(libc::SIGSEGV);
        libc::signal(libc::SIGSEGV, libc::SIG_DFL);
        libc::raise(libc::SIGSEGV);
    }
    std::process::abort()
}

/// Nothing for a signal that somebody sent.
fn fault_of(info: &libc::siginfo_t, context: &libc::ucontext_t) -> Option<Fault> {
    match (info.si_signo, info.si_code) {
        (_, ..=0) => None,
        // x86 does not say which address it was, if it could be nobody's or was misaligned.
        (libc::SIGSEGV | libc::SIGBUS, libc::SI_KERNEL) => {
            Some(Fault::Access { address: None, is_write: None })
        }
        (libc::SIGSEGV | libc::SIGBUS, _) => {
            // SAFETY: these faults have an address.
            let address = unsafe { info.si_addr() } as usize;
            let (stack_pointer, is_write) = stack_pointer_and_direction(context);
            Some(match stack_pointer.is_some_and(|it| it.abs_diff(address) < NEAR_STACK_BYTES) {
                true => Fault::StackOverflow,
                false => Fault::Access { address: Some(address), is_write },
            })
        }
        _ => Some(Fault::Instruction),
    }
}

/// The second says whether the access was a write.
#[cfg(target_arch = "x86_64")]
fn stack_pointer_and_direction(context: &libc::ucontext_t) -> (Option<usize>, Option<bool>) {
    const WRITE_BIT: usize = 2;
    let register = |number: c_int| context.uc_mcontext.gregs[number as usize] as usize;
    (Some(register(libc::REG_RSP)), Some(register(libc::REG_ERR) & WRITE_BIT != 0))
}

#[cfg(not(target_arch = "x86_64"))]
fn stack_pointer_and_direction(_: &libc::ucontext_t) -> (Option<usize>, Option<bool>) {
    (None, None)
}

extern "C" fn handle(signal: c_int, info: *const libc::siginfo_t, context: *const c_void) {
    if signal == libc::SIGFPE && super::thread_control::obey() {
        return;
    }
    if let Some(observer) = OBSERVER.get() {
        // SAFETY: the system passes both. A library's handler that passes the signal on may give null.
        let details = unsafe { info.as_ref().zip(context.cast::<libc::ucontext_t>().as_ref()) };
        observer(Signal(signal), details.and_then(|(info, context)| fault_of(info, context)));
    }
    // Not SA_RESETHAND: with that, a second crashing thread could end the process before the first is noted.
    // SAFETY: both are async-signal-safe. The signal is blocked here, so it strikes where the first one did.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}
