//! Catching signals, and sending them now or from a timer.

use std::ffi::{c_int, c_void};
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Once, OnceLock};
use std::{io, mem, ptr};

use rustix::io::Errno;
use rustix::process;

use super::c_library;
use super::children::other_than_init;
use super::clock::timespec;
use crate::os::Signal;

static OBSERVER: OnceLock<Box<dyn Fn(Signal) + Send + Sync>> = OnceLock::new();

/// Refuses a signal that this system does not have.
pub fn check_exists(_signal: Signal) -> io::Result<()> {
    Ok(())
}

/// Catches each signal, and restarts the system calls that it interrupts if its flag says so.
///
/// The observer runs in a signal handler. Only the first one given is kept.
pub fn catch(
    signals: impl IntoIterator<Item = (Signal, bool)>,
    observer: impl Fn(Signal) + Send + Sync + 'static,
) -> io::Result<()> {
    extern "C" fn handle(signal: c_int, _: *mut libc::siginfo_t, _: *mut c_void) {
        // The interrupted code may be about to read it.
        let errno = c_library::errno();
        if let Some(observer) = OBSERVER.get() {
            observer(Signal(signal));
        }
        c_library::set_errno(errno);
    }

    OBSERVER.get_or_init(|| Box::new(observer));
    signals.into_iter().try_for_each(|(signal, restart)| {
        // SAFETY: zeros are a valid action with an empty mask, and the handler has the signature that it implies.
        checked(unsafe {
            let mut action: libc::sigaction = mem::zeroed();
            action.sa_sigaction = handle as *const () as usize;
            // rocprofv3 takes some signals over, and passes them on only to a handler of this form.
            action.sa_flags = libc::SA_SIGINFO | if restart { libc::SA_RESTART } else { 0 };
            libc::sigaction(signal.0, &action, ptr::null_mut())
        })
    })
}

/// How often a signal has come since the first call that named it. From that call on, it does nothing else.
///
/// Those that stop the runner, or that its own work raises, are left alone and never counted.
pub fn arrivals(signal: Signal) -> u32 {
    const LEFT_ALONE: [c_int; 5] = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGCHLD, libc::SIGPIPE];
    static COUNTS: [(Once, AtomicU32); 32] = [const { (Once::new(), AtomicU32::new(0)) }; 32];
    let (registered, count) = &COUNTS[signal.0 as usize];
    if !LEFT_ALONE.contains(&signal.0) {
        registered.call_once(|| {
            // SAFETY: the action only adds to an atomic.
            unsafe { signal_hook::low_level::register(signal.0, || _ = count.fetch_add(1, Relaxed)) }
                .expect("a scenario declares only signals that can be caught");
        });
    }
    count.load(Relaxed)
}

/// To one thread of a process, or else to whichever the kernel picks.
pub fn send(signal: Signal, pid: u32, thread: Option<u32>) -> io::Result<()> {
    let process = other_than_init(pid).ok_or(io::ErrorKind::InvalidInput)?;
    if let Some(thread) = thread {
        return send_to_thread(signal, pid, thread);
    }
    let signal = process::Signal::from_named_raw(signal.0).ok_or(Errno::INVAL)?;
    Ok(process::kill_process(process, signal)?)
}

pub(super) fn send_to_thread(signal: Signal, pid: u32, thread: u32) -> io::Result<()> {
    // SAFETY: it takes no pointer, and reaches no thread outside that process.
    checked(unsafe { libc::syscall(libc::SYS_tgkill, pid, thread, signal.0) } as c_int)
}

fn checked(returned: c_int) -> io::Result<()> {
    if returned < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// A kernel timer that signals this process. It has no thread, and a fork does not copy it.
pub struct Timer {
    id: usize,
    owner: u32,
}

impl Timer {
    pub fn start(signal: Signal, thread: Option<u32>, period_nanoseconds: u64) -> io::Result<Self> {
        // SAFETY: zeros are a valid event.
        let mut event: libc::sigevent = unsafe { mem::zeroed() };
        event.sigev_signo = signal.0;
        event.sigev_notify = if thread.is_some() { libc::SIGEV_THREAD_ID } else { libc::SIGEV_SIGNAL };
        event.sigev_notify_thread_id = thread.unwrap_or_default() as c_int;
        let mut id = ptr::null_mut();
        // SAFETY: the pointers are to locals.
        checked(unsafe { libc::timer_create(libc::CLOCK_MONOTONIC, &mut event, &mut id) })?;
        let timer = Self { id: id as usize, owner: std::process::id() };
        let period = timespec(period_nanoseconds);
        let times = libc::itimerspec { it_interval: period, it_value: period };
        // SAFETY: the timer exists, and the pointer is to a local.
        checked(unsafe { libc::timer_settime(id, 0, &times, ptr::null_mut()) })?;
        Ok(timer)
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        // In the child of a fork, the same id may be another timer's.
        if self.owner == std::process::id() {
            // SAFETY: the timer exists, and this is its only deletion.
            unsafe { libc::timer_delete(self.id as libc::timer_t) };
        }
    }
}
