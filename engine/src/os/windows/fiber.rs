//! Windows fibers. Making one is slow, so a stack is a fiber that runs one body after another.

use std::cell::Cell;
use std::ffi::c_void;
use std::io;
use std::ptr::{NonNull, null, null_mut};

use windows_sys::Win32::System::Threading::{
    ConvertThreadToFiberEx, CreateFiberEx, DeleteFiber, SwitchToFiber,
};

use super::win32::checked;

/// The least that a fiber commits. Without a figure it would commit the program's default.
const COMMITTED_BYTES: usize = 16 << 10;

thread_local! {
    /// The thread's own fiber, to which every other returns.
    static HOME: Cell<*mut c_void> = const { Cell::new(null_mut()) };
    /// For the fiber that is switched to next, if it is between bodies.
    static NEXT_BODY: Cell<Option<Box<dyn FnOnce()>>> = const { Cell::new(None) };
}

pub struct Stack(NonNull<c_void>);

// SAFETY: any thread may run a fiber, and one that is between bodies holds nothing of its last thread's.
unsafe impl Send for Stack {}

impl Stack {
    pub fn new(bytes: usize) -> io::Result<Self> {
        unsafe extern "system" fn serve(_: *mut c_void) {
            loop {
                run_next_body();
                go_home();
            }
        }

        // SAFETY: `serve` never returns, which would end the thread.
        let fiber = unsafe { CreateFiberEx(COMMITTED_BYTES, bytes, 0, Some(serve), null()) };
        NonNull::new(fiber).map(Self).ok_or_else(io::Error::last_os_error)
    }
}

impl Drop for Stack {
    fn drop(&mut self) {
        // SAFETY: it is not running, since its owner is.
        unsafe { DeleteFiber(self.0.as_ptr()) };
    }
}

// A fiber may be on another thread at each call of these two, so a thread-local's address must not be kept.
#[inline(never)]
fn run_next_body() {
    NEXT_BODY.take().expect("a fiber between bodies is resumed with one")();
}

#[inline(never)]
fn go_home() {
    // SAFETY: only `resume` runs a fiber, and has made this thread one.
    unsafe { SwitchToFiber(HOME.get()) };
}

pub struct Yielder<Resume, Stop> {
    resumed_with: Cell<Option<Resume>>,
    stopped_with: Cell<Option<Stop>>,
}

impl<Resume, Stop> Yielder<Resume, Stop> {
    pub fn suspend(&self, stop: Stop) -> Resume {
        self.stopped_with.set(Some(stop));
        go_home();
        self.resumed_with.take().expect("a fiber is resumed with a value")
    }
}

pub struct Fiber<Resume, Stop> {
    stack: Stack,
    unstarted: Option<Box<dyn FnOnce()>>,
    yielder: std::rc::Rc<Yielder<Resume, Stop>>,
}

impl<Resume: 'static, Stop: 'static> Fiber<Resume, Stop> {
    pub fn new(stack: Stack, body: impl FnOnce(&Yielder<Resume, Stop>) + 'static) -> Self {
        let yielder =
            std::rc::Rc::new(Yielder { resumed_with: Cell::new(None), stopped_with: Cell::new(None) });
        let shared = std::rc::Rc::clone(&yielder);
        Self { stack, unstarted: Some(Box::new(move || body(&shared))), yielder }
    }

    /// No fiber may call it.
    pub fn resume(&mut self, value: Resume) -> Option<Stop> {
        if HOME.get().is_null() {
            // SAFETY: the thread is no fiber yet. The system frees the one that it becomes when it ends.
            HOME.set(unsafe { ConvertThreadToFiberEx(null(), 0) });
            checked((!HOME.get().is_null()).into()).expect("a thread can become a fiber");
        }
        self.yielder.resumed_with.set(Some(value));
        NEXT_BODY.set(self.unstarted.take());
        // SAFETY: the fiber exists and is not running.
        unsafe { SwitchToFiber(self.stack.0.as_ptr()) };
        self.yielder.stopped_with.take()
    }

    pub fn into_stack(self) -> Stack {
        self.stack
    }

    /// # Safety
    /// Nothing on its stack may need to be dropped, or be pointed to from outside.
    pub unsafe fn abandon(self) {}
}
