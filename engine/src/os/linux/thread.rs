//! Threads as a C program makes them: with the default stack, and none of Rust's signal handling.

use std::ffi::{CString, c_void};
use std::{io, ptr};

/// What to look at when a thread cannot be created.
pub const THREAD_LIMITS: &str = "`ulimit -u`, `ulimit -v` and the cgroup's pids.max";

/// Dropping it leaves the thread running.
pub struct Thread(libc::pthread_t);

impl Thread {
    /// A long name loses its start, since its end tells the threads of a group apart. `body` must not unwind.
    pub fn spawn<F: FnOnce() + Send + 'static>(name: &str, body: F) -> io::Result<Self> {
        const NAME_BYTES: usize = 15;

        extern "C" fn start<F: FnOnce()>(data: *mut c_void) -> *mut c_void {
            // SAFETY: `spawn` gave this thread the box.
            let (name, body) = *unsafe { Box::from_raw(data.cast::<(CString, F)>()) };
            // SAFETY: the name ends with a NUL.
            unsafe { libc::pthread_setname_np(libc::pthread_self(), name.as_ptr()) };
            body();
            ptr::null_mut()
        }

        let name = &name[name.ceil_char_boundary(name.len().saturating_sub(NAME_BYTES))..];
        let data = Box::into_raw(Box::new((CString::new(name).unwrap_or_default(), body)));
        let mut handle = 0;
        // SAFETY: `start::<F>` takes this type of box, and its contents may move to another thread.
        match unsafe { libc::pthread_create(&mut handle, ptr::null(), start::<F>, data.cast()) } {
            0 => Ok(Self(handle)),
            error => {
                // SAFETY: no thread took the box.
                drop(unsafe { Box::from_raw(data) });
                Err(io::Error::from_raw_os_error(error))
            }
        }
    }

    /// Waits until the thread has ended, its thread-local destructors included.
    pub fn join(self) {
        // SAFETY: the thread is joinable, and taking `self` makes this its only join.
        unsafe { libc::pthread_join(self.0, ptr::null_mut()) };
    }
}

/// The calling thread's id, as debuggers show it. A signal handler may call it.
pub fn thread_id() -> u32 {
    rustix::thread::gettid().as_raw_pid() as u32
}
