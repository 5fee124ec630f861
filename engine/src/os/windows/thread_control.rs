//! Listing, suspending and killing this process's threads.

use std::io;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::time::Duration;

use windows_sys::Win32::Foundation::{ERROR_INVALID_PARAMETER, FILETIME};
use windows_sys::Win32::System::Diagnostics::Debug::{CONTEXT, CONTEXT_CONTROL_AMD64, GetThreadContext};
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, TH32CS_SNAPTHREAD, THREADENTRY32, Thread32First, Thread32Next,
};
use windows_sys::Win32::System::Threading::{
    GetProcessIdOfThread, GetThreadTimes, OpenThread, ResumeThread, SuspendThread, THREAD_GET_CONTEXT,
    THREAD_QUERY_LIMITED_INFORMATION, THREAD_SUSPEND_RESUME, THREAD_SYNCHRONIZE, THREAD_TERMINATE,
    TerminateThread,
};

use super::thread::thread_id;
use super::win32::{checked, owned, wait};
use crate::os::NotStopped;

pub const WHY_THREADS_DO_NOT_STOP: &str = "it is inside a driver that does not let it go";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ThreadHandle {
    id: u32,
    /// As a file time.
    started: u64,
}

/// The system lists the threads of all its processes at once.
pub(super) fn thread_ids(pid: u32) -> io::Result<Vec<u32>> {
    let mut entry = THREADENTRY32 { dwSize: size_of::<THREADENTRY32>() as u32, ..Default::default() };
    let mut ids = Vec::new();
    // SAFETY: the handle is new, and the entry states its size.
    unsafe {
        let snapshot = owned(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0))?;
        checked(Thread32First(snapshot.as_raw_handle(), &mut entry))?;
        loop {
            ids.extend((entry.th32OwnerProcessID == pid).then_some(entry.th32ThreadID));
            if Thread32Next(snapshot.as_raw_handle(), &mut entry) == 0 {
                return Ok(ids);
            }
        }
    }
}

pub fn live_threads() -> io::Result<Vec<ThreadHandle>> {
    let opened = thread_ids(std::process::id())?.into_iter().filter_map(|id| open(id).transpose());
    let mut threads = opened.map(|opened| Ok(opened?.0)).collect::<io::Result<Vec<_>>>()?;
    threads.sort_by_key(|thread| thread.started);
    Ok(threads)
}

/// None if it has ended, or if its id has gone to another process.
fn open(id: u32) -> io::Result<Option<(ThreadHandle, OwnedHandle)>> {
    let access = THREAD_QUERY_LIMITED_INFORMATION
        | THREAD_SYNCHRONIZE
        | THREAD_SUSPEND_RESUME
        | THREAD_GET_CONTEXT
        | THREAD_TERMINATE;
    // SAFETY: the handle is new.
    let thread = match unsafe { owned(OpenThread(access, 0, id)) } {
        Err(error) if error.raw_os_error() == Some(ERROR_INVALID_PARAMETER as i32) => return Ok(None),
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => return Ok(None),
        opened => opened?,
    };
    let [mut started, mut ended, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: the handle is open, and the pointers are to locals.
    let owner = unsafe {
        checked(GetThreadTimes(thread.as_raw_handle(), &mut started, &mut ended, &mut kernel, &mut user))?;
        GetProcessIdOfThread(thread.as_raw_handle())
    };
    let started = u64::from(started.dwHighDateTime) << 32 | u64::from(started.dwLowDateTime);
    Ok((owner == std::process::id() && !wait(&thread, 0)).then_some((ThreadHandle { id, started }, thread)))
}

impl ThreadHandle {
    pub fn current() -> io::Result<Self> {
        Ok(open(thread_id())?.ok_or_else(|| io::Error::other("this thread cannot be opened"))?.0)
    }

    pub fn id(&self) -> u32 {
        self.id
    }

    pub fn has_ended(&self) -> io::Result<bool> {
        Ok(self.reopen()?.is_none())
    }

    fn reopen(&self) -> io::Result<Option<OwnedHandle>> {
        Ok(open(self.id)?.and_then(|(found, thread)| (found == *self).then_some(thread)))
    }

    pub fn suspend(&self, patience: Duration) -> Result<SuspendedThread, NotStopped> {
        #[repr(align(16))]
        struct Aligned(CONTEXT);

        let thread = self.reopen()?.ok_or(NotStopped::Ended)?;
        let mut context = Aligned(CONTEXT { ContextFlags: CONTEXT_CONTROL_AMD64, ..Default::default() });
        // SAFETY: the handle is open, and the pointer is to a local. What a stop leaves undone is the scenario's test.
        let stopped = unsafe {
            // The first call only asks, and the second waits until the thread stands still.
            checked((SuspendThread(thread.as_raw_handle()) != u32::MAX).into())
                .and_then(|()| checked(GetThreadContext(thread.as_raw_handle(), &mut context.0)))
        };
        let suspended = SuspendedThread(thread);
        match stopped {
            Ok(()) => Ok(suspended),
            // One that is exiting refuses.
            Err(_) if suspended.ends_within(patience) => Err(NotStopped::Ended),
            Err(error) => Err(error.into()),
        }
    }
}

pub struct SuspendedThread(OwnedHandle);

impl SuspendedThread {
    pub fn kill(self, patience: Duration) -> Result<(), NotStopped> {
        // SAFETY: it ends the thread with no unwinding. What that leaves undone is the scenario's test.
        checked(unsafe { TerminateThread(self.0.as_raw_handle(), 0) })?;
        self.ends_within(patience).then_some(()).ok_or(NotStopped::Unacknowledged)
    }

    fn ends_within(&self, patience: Duration) -> bool {
        wait(&self.0, patience.as_millis() as u32)
    }
}

impl Drop for SuspendedThread {
    fn drop(&mut self) {
        // SAFETY: the handle is open. It does nothing to a thread that has ended.
        unsafe { ResumeThread(self.0.as_raw_handle()) };
    }
}
