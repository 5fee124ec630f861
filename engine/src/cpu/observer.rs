//! Who tells the device which step is calling it, and is told when a kernel strays.
//!
//! Without one, buffers have no guards and freed ones stay harmless to touch for a while.

use std::sync::OnceLock;

use crate::os;
use crate::outcome::{NotedStray, Occasion};

pub trait Observer: Sync {
    /// The step that the calling thread is at.
    fn occasion(&self) -> Option<Occasion>;

    /// The process is about to end. This may run in a signal handler.
    fn note(&self, stray: &NotedStray<&str>);
}

static OBSERVER: OnceLock<&dyn Observer> = OnceLock::new();

/// Turns the guards on. It must come before the first call.
pub fn observe_strays(observer: &'static dyn Observer) {
    OBSERVER.get_or_init(|| observer);
}

pub fn is_present() -> bool {
    OBSERVER.get().is_some()
}

pub fn occasion() -> Option<Occasion> {
    OBSERVER.get()?.occasion()
}

pub fn note(stray: &NotedStray<&str>) {
    if let Some(observer) = OBSERVER.get() {
        observer.note(stray);
    }
}

/// Ends the process as a guard page would have.
pub fn crash(stray: &NotedStray<&str>) -> ! {
    note(stray);
    os::crash_as_on_a_bad_access()
}
