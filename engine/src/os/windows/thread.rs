//! Threads as a C program makes them. Rust's own could not be joined once they had been killed.

use std::ffi::c_void;
use std::io;
use std::os::windows::io::OwnedHandle;
use std::ptr::{null, null_mut};

use windows_sys::Win32::System::Threading::{
    CreateThread, GetCurrentThread, GetCurrentThreadId, INFINITE, SetThreadDescription,
};

use super::win32::{owned, wait, wide};

pub const THREAD_LIMITS: &str = "the free memory, and the limits of any job that the runner is in";

pub struct Thread(OwnedHandle);

impl Thread {
    pub fn spawn<F: FnOnce() + Send + 'static>(name: &str, body: F) -> io::Result<Self> {
        unsafe extern "system" fn start<F: FnOnce()>(data: *mut c_void) -> u32 {
            // SAFETY: `spawn` gave this thread the box.
            let (name, body) = *unsafe { Box::from_raw(data.cast::<(Vec<u16>, F)>()) };
            // SAFETY: the name ends with a NUL.
            unsafe { SetThreadDescription(GetCurrentThread(), name.as_ptr()) };
            body();
            0
        }

        let data = Box::into_raw(Box::new((wide(name), body)));
        // SAFETY: `start::<F>` takes this type of box, and its contents may move to another thread.
        let thread = unsafe { owned(CreateThread(null(), 0, Some(start::<F>), data.cast(), 0, null_mut())) };
        // SAFETY: no thread took the box.
        thread.map(Self).inspect_err(|_| drop(unsafe { Box::from_raw(data) }))
    }

    pub fn join(self) {
        wait(&self.0, INFINITE);
    }
}

pub fn thread_id() -> u32 {
    // SAFETY: it takes nothing and cannot fail.
    unsafe { GetCurrentThreadId() }
}
