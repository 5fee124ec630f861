//! A word to wait on, which may be shared between processes.
//!
//! `WaitOnAddress` would not do. It knows a word by its address in one process, and links each waiter's stack into
//! a list, where a killed thread's stays after it is freed. So the waiters between two wakes share a named event.

use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::ptr::null;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::{io, time::Duration};

use windows_sys::Win32::System::Threading::{
    CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, CreateEventA, CreateWaitableTimerExW, EVENT_MODIFY_STATE,
    INFINITE, OpenEventA, SetEvent, SetWaitableTimer, TIMER_ALL_ACCESS, WaitForMultipleObjects,
};

use super::clock::now;
use super::win32::{checked, object_name, owned, wait};

#[derive(Default)]
#[repr(C)]
pub struct Futex {
    pub word: AtomicU32,
    /// A waiter makes it odd, and a wake makes it even again.
    round: AtomicU32,
    /// The first waiter chooses it.
    name: AtomicU64,
}

impl Futex {
    pub fn wait(&self, expected: u32, deadline: Option<u64>) {
        if self.try_wait(expected, deadline).is_err() {
            // Out of handles, the caller's loop becomes a poll.
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    fn try_wait(&self, expected: u32, deadline: Option<u64>) -> io::Result<()> {
        // Two words with one name would only wake each other's waiters early.
        let choose = |name| (name == 0).then(|| u64::from(std::process::id()) << 40 ^ now());
        let _ = self.name.try_update(SeqCst, SeqCst, choose);
        let round = self.round.fetch_or(1, SeqCst) | 1;
        // SAFETY: the name is a C string, and the handle is new.
        let event = unsafe { owned(CreateEventA(null(), 1, 0, self.event_name(round).as_ptr())) }?;
        // A wake that came before the event existed has ended the round.
        if self.round.load(SeqCst) != round || self.word.load(SeqCst) != expected {
            return Ok(());
        }
        match deadline.map(timer).transpose()? {
            None => _ = wait(&event, INFINITE),
            Some(timer) => {
                let either = [event.as_raw_handle(), timer.as_raw_handle()];
                // SAFETY: both handles are open.
                unsafe { WaitForMultipleObjects(2, either.as_ptr(), 0, INFINITE) };
            }
        }
        Ok(())
    }

    pub fn wake(&self) {
        let end_round = |round: u32| (round & 1 == 1).then(|| round.wrapping_add(1));
        let Ok(round) = self.round.try_update(SeqCst, SeqCst, end_round) else { return };
        // SAFETY: the name is a C string, and the handle is new.
        unsafe {
            if let Ok(event) = owned(OpenEventA(EVENT_MODIFY_STATE, 0, self.event_name(round).as_ptr())) {
                SetEvent(event.as_raw_handle());
            }
        }
    }

    fn event_name(&self, round: u32) -> [u8; 80] {
        object_name("word", [self.name.load(SeqCst), round.into()])
    }
}

/// A wait's own timeout is rounded up to the scheduler's tick, which is usually 15.6 ms.
fn timer(deadline: u64) -> io::Result<OwnedHandle> {
    const NANOSECONDS_PER_UNIT: u64 = 100;
    let from_now = -(deadline.saturating_sub(now()).div_ceil(NANOSECONDS_PER_UNIT) as i64);
    let flags = CREATE_WAITABLE_TIMER_HIGH_RESOLUTION;
    // SAFETY: the handle is new, and the pointer is to a local.
    unsafe {
        let timer = owned(CreateWaitableTimerExW(null(), null(), flags, TIMER_ALL_ACCESS))?;
        checked(SetWaitableTimer(timer.as_raw_handle(), &from_now, 0, None, null(), 0)).map(|()| timer)
    }
}
