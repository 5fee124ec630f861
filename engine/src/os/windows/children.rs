//! Child processes, each with all its descendants in a job object.

use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::ptr::{null, null_mut};
use std::sync::LazyLock;

use tempfile::TempDir;
use windows_sys::Win32::Foundation::{DuplicateHandle, HANDLE};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, IsProcessInJob, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectBasicAccountingInformation,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject,
};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, GetCurrentProcess, GetExitCodeProcess, GetProcessId,
    INFINITE, OpenProcess, OpenThread, PROCESS_DUP_HANDLE, PROCESS_QUERY_INFORMATION, PROCESS_SYNCHRONIZE,
    ResumeThread, THREAD_SUSPEND_RESUME,
};

use super::crash::{exit_code_of, termination_of};
use super::signals::KILL;
use super::thread_control::thread_ids;
use super::win32::{checked, owned, wait};
use super::{code, this_process};
use crate::os::Termination;

pub const TEMPORARY_FOLDER_VARIABLE: &str = "TMP";

/// This process is in it, so a child is from its first moment, before it has a job of its own.
static RUNNERS_JOB: LazyLock<io::Result<OwnedHandle>> = LazyLock::new(|| {
    let job = new_job()?;
    // SAFETY: both handles are open.
    checked(unsafe { AssignProcessToJobObject(job.as_raw_handle(), GetCurrentProcess()) }).map(|()| job)
});

/// Its processes are killed when its only handle closes, as that does however this process ends.
fn new_job() -> io::Result<OwnedHandle> {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    // The second keeps a crash from waiting for somebody to close a dialog.
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
    // SAFETY: the handle is new, and the struct is the one that its class names.
    unsafe {
        let job = owned(CreateJobObjectW(null(), null()))?;
        checked(SetInformationJobObject(job.as_raw_handle(), class, (&raw const limits).cast(), size))?;
        Ok(job)
    }
}

pub struct Group {
    job: OwnedHandle,
    id: u32,
    leader: OwnedHandle,
    /// A process cannot remove a DLL that it has loaded, so the group's go with this.
    _loaded_code: TempDir,
}

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
        RUNNERS_JOB
            .as_ref()
            .map_err(|error| io::Error::other(format!("cannot make a job object: {error}")))?;
        let (job, folder) = (new_job()?, tempfile::Builder::new().prefix("scenario-runner-").tempdir()?);
        command.env(code::FOLDER_VARIABLE, folder.path());
        // It starts nothing before it is in the job. Ctrl-C is off in a new process group.
        let mut child = command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP).spawn()?;
        // SAFETY: both handles are open.
        checked(unsafe { AssignProcessToJobObject(job.as_raw_handle(), child.as_raw_handle()) })
            .and_then(|()| thread_ids(child.id())?.into_iter().try_for_each(resume))
            .inspect_err(|_| drop(child.kill()))?;
        Ok((
            Self {
                job,
                id: child.id(),
                leader: child.as_handle().try_clone_to_owned()?,
                _loaded_code: folder,
            },
            child,
        ))
    }

    /// Every process shares the console here.
    pub fn spawn_on_terminal(command: &mut Command) -> io::Result<(Self, Child)> {
        Self::spawn(command)
    }

    pub fn id(&self) -> u32 {
        self.id
    }

    pub fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.job.as_raw_handle(), exit_code_of(KILL)) };
    }

    pub fn reap(&self) -> bool {
        let mut counts = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        let (class, size) = (JobObjectBasicAccountingInformation, size_of_val(&counts) as u32);
        // SAFETY: the struct is the one that its class names.
        unsafe {
            QueryInformationJobObject(
                self.job.as_raw_handle(),
                class,
                (&raw mut counts).cast(),
                size,
                null_mut(),
            )
        };
        // The count falls before a process has let go of its files and its device.
        counts.ActiveProcesses == 0 && wait(&self.leader, 0)
    }
}

fn resume(thread: u32) -> io::Result<()> {
    // SAFETY: the handle is new.
    unsafe {
        let thread = owned(OpenThread(THREAD_SUSPEND_RESUME, 0, thread))?;
        checked((ResumeThread(thread.as_raw_handle()) != u32::MAX).into())
    }
}

/// Whoever started the group ends the rest of it.
pub fn end_own_group() {
    this_process::exit_without_handlers(exit_code_of(KILL) as i32)
}

/// The job does it, without the cleaning. A thread that waited on standard input would block the loading of DLLs.
pub fn end_with_starter(_clean: impl FnOnce() + Send + 'static) -> io::Result<()> {
    Ok(())
}

/// The job does it.
pub fn die_with(_parent: u32) -> io::Result<()> {
    Ok(())
}

/// The job does it.
pub fn tied_to_this_thread(command: &mut Command) -> &mut Command {
    command
}

/// A process's id and exit code last for as long as somebody has a handle to it.
pub struct Hold(#[expect(dead_code, reason = "it is only kept open")] OwnedHandle);

impl Hold {
    pub fn for_runner(child: &Child, runner: u32) -> io::Result<u32> {
        let mut copy = null_mut();
        // SAFETY: the handles are open, and the pointer is to a local.
        unsafe {
            let runner = owned(OpenProcess(PROCESS_DUP_HANDLE, 0, runner))?;
            let (from, to) = (GetCurrentProcess(), runner.as_raw_handle());
            let access = PROCESS_QUERY_INFORMATION;
            checked(DuplicateHandle(from, child.as_raw_handle(), to, &mut copy, access, 0, 0))?;
        }
        // Only the low half of a handle is significant.
        Ok(copy as u32)
    }

    pub fn take(ticket: u32, pid: u32) -> Option<Self> {
        let handle = ticket as usize as HANDLE;
        // SAFETY: the question is safe for any number. The runner has no other handle to a worker's child here.
        unsafe {
            (ticket != 0 && GetProcessId(handle) == pid).then(|| Self(OwnedHandle::from_raw_handle(handle)))
        }
    }
}

pub fn wait_for_termination(child: &Child) -> io::Result<Termination> {
    wait(child, INFINITE);
    termination(child)
}

/// Any process can ask, and not only the parent.
pub fn termination_of_child(pid: u32) -> Option<Termination> {
    // A process has its exit code before it detaches its DLLs, which may hang.
    termination(&open(pid).ok().filter(|process| wait(process, 0))?).ok()
}

pub fn termination_of_zombie(_pid: u32) -> Option<Termination> {
    None
}

/// A debugger suspends threads one by one, and a process has no state that shows it.
pub fn is_stopped(_pid: u32) -> bool {
    false
}

pub fn continue_stopped(_pid: u32) {}

pub fn descends_from_this_process(pid: u32) -> bool {
    let (Ok(job), Ok(process)) = (&*RUNNERS_JOB, open(pid)) else { return false };
    let mut is_inside = 0;
    // SAFETY: the handles are open, and the pointer is to a local.
    unsafe { IsProcessInJob(process.as_raw_handle(), job.as_raw_handle(), &mut is_inside) };
    is_inside != 0 && pid != std::process::id()
}

fn open(pid: u32) -> io::Result<OwnedHandle> {
    // SAFETY: the handle is new.
    unsafe { owned(OpenProcess(PROCESS_QUERY_INFORMATION | PROCESS_SYNCHRONIZE, 0, pid)) }
}

fn termination(process: &impl AsRawHandle) -> io::Result<Termination> {
    let mut code = 0;
    // SAFETY: the handle is open, and the pointer is to a local.
    checked(unsafe { GetExitCodeProcess(process.as_raw_handle(), &mut code) })?;
    Ok(termination_of(code))
}
