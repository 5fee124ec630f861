//! Child processes that lead a process group, and whatever they leave behind.

use std::os::unix::process::CommandExt;
use std::process::Command;
use std::{fs, io, ptr};

use crate::os::Signal;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Termination {
    Code(i32),
    Signal(Signal),
}

/// Makes this process the parent of every descendant that loses its own, so that it can end and reap them.
pub fn adopt_orphans() -> io::Result<()> {
    // SAFETY: neither call takes a pointer. An ignored SIGCHLD, which is inherited, would discard exit statuses.
    checked(unsafe {
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong)
    })
}

/// The command will lead a new group, which a terminal's Ctrl-C does not reach.
pub fn in_own_group(command: &mut Command) -> &mut Command {
    command.process_group(0)
}

/// The command will be killed when the thread that spawns it ends. Its own children will not.
pub fn tied_to_this_thread(command: &mut Command) -> &mut Command {
    let parent = std::process::id();
    let tie = move || {
        // SAFETY: the call takes no pointer.
        checked(unsafe { libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong) })?;
        let is_orphan = std::os::unix::process::parent_id() != parent;
        if is_orphan { Err(io::ErrorKind::BrokenPipe.into()) } else { Ok(()) }
    };
    // SAFETY: the closure makes only system calls, and allocates nothing.
    unsafe { command.pre_exec(tie) }
}

/// Waits for a child to end, but does not reap it: until then no other process or group can take its number.
pub fn wait_for_termination(pid: u32) -> io::Result<Termination> {
    // SAFETY: all zeroes is a valid `siginfo_t`.
    let mut info: libc::siginfo_t = unsafe { std::mem::zeroed() };
    let options = libc::WEXITED | libc::WNOWAIT;
    // SAFETY: the pointer is to a local.
    while let Err(fault) = checked(unsafe { libc::waitid(libc::P_PID, pid, &mut info, options) }) {
        if fault.kind() != io::ErrorKind::Interrupted {
            return Err(fault);
        }
    }
    // SAFETY: `waitid` has filled in a child's status.
    let status = unsafe { info.si_status() };
    Ok(if info.si_code == libc::CLD_EXITED {
        Termination::Code(status)
    } else {
        Termination::Signal(Signal(status))
    })
}

/// Whether a signal or a debugger has stopped the process.
pub fn is_stopped(pid: u32) -> bool {
    let status = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
    // The state follows the name, which may hold anything.
    status.rsplit_once(") ").is_some_and(|(_, rest)| rest.starts_with(['T', 't']))
}

pub fn kill_group(leader: u32) {
    // 0 and 1 would mean this process's own group, and every process.
    if let Ok(group @ 2..) = i32::try_from(leader) {
        // SAFETY: the call takes no pointer.
        unsafe { libc::kill(-group, libc::SIGKILL) };
    }
}

/// Reaps the members of a group that have ended, and says whether that was all of them.
pub fn reap_group(leader: u32) -> bool {
    loop {
        // SAFETY: the status pointer may be null.
        match unsafe { libc::waitpid(-(leader as i32), ptr::null_mut(), libc::WNOHANG) } {
            0 => return false,
            ..0 => return true,
            _ => {}
        }
    }
}

/// The groups that this process's children are in, other than its own.
pub fn groups_of_children() -> Vec<u32> {
    let threads = fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
    let lists: String =
        threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok()).collect();
    // SAFETY: the call takes no pointer.
    let group_of = |pid: i32| u32::try_from(unsafe { libc::getpgid(pid) }).ok();
    let groups = lists.split_whitespace().filter_map(|pid| group_of(pid.parse().ok()?));
    groups.filter(|&group| Some(group) != group_of(0)).collect()
}

fn checked(returned: i32) -> io::Result<()> {
    if returned < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
