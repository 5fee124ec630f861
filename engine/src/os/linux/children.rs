//! Child processes that lead a process group, and whatever they leave behind.

use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::{fs, io};

use rustix::io::Errno;
use rustix::process::{self, Pid, WaitId, WaitIdOptions, WaitOptions};

use crate::os::{Signal, Termination};

pub const TEMPORARY_FOLDER_VARIABLE: &str = "TMPDIR";

/// Makes this process the parent of every descendant that loses its own, so that it can end and reap them.
pub(super) fn adopt_orphans() -> io::Result<()> {
    // SAFETY: it installs no handler. An ignored SIGCHLD, which is inherited, would discard exit statuses.
    unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
    Ok(process::set_child_subreaper(Some(process::getpid()))?)
}

/// This process will be killed when the thread that spawned it ends. Its own children will not.
pub fn die_with(parent: u32) -> io::Result<()> {
    process::set_parent_process_death_signal(Some(process::Signal::KILL))?;
    let is_orphan = std::os::unix::process::parent_id() != parent;
    if is_orphan { Err(io::ErrorKind::BrokenPipe.into()) } else { Ok(()) }
}

/// The same, for a command. Starting it then takes a whole fork, whose cost grows with this process's memory.
pub fn tied_to_this_thread(command: &mut Command) -> &mut Command {
    let parent = std::process::id();
    // SAFETY: the closure makes only system calls, and allocates nothing.
    unsafe { command.pre_exec(move || die_with(parent)) }
}

/// Waits for a child to end, but does not reap it: until then no other process or group can take its number.
pub fn wait_for_termination(child: &Child) -> io::Result<Termination> {
    loop {
        match peek(child.id(), WaitIdOptions::empty()) {
            Ok(Some(termination)) => return Ok(termination),
            Err(fault) if fault.kind() != io::ErrorKind::Interrupted => return Err(fault),
            _ => {}
        }
    }
}

/// The same without waiting. Nothing if it has not ended, or is not this process's child.
pub fn termination_of_child(pid: u32) -> Option<Termination> {
    peek(pid, WaitIdOptions::NOHANG).ok().flatten()
}

fn peek(pid: u32, options: WaitIdOptions) -> io::Result<Option<Termination>> {
    let child = WaitId::Pid(process_id(pid).ok_or(Errno::INVAL)?);
    let status = process::waitid(child, WaitIdOptions::EXITED | WaitIdOptions::NOWAIT | options)?;
    Ok(status.and_then(|status| match status.terminating_signal() {
        Some(signal) => Some(Termination::Signal(Signal(signal))),
        None => status.exit_status().map(Termination::Code),
    }))
}

/// How another process's child has ended. Where the kernel hides that, it reads as code 0.
pub fn termination_of_zombie(pid: u32) -> Option<Termination> {
    const THREADS: usize = 17;
    const WAIT_STATUS: usize = 49;
    // The first thread is a zombie while the others are still there.
    if status_field(pid, 0)? != "Z" || status_field(pid, THREADS)?.parse::<u32>().ok()? > 1 {
        return None;
    }
    let status = status_field(pid, WAIT_STATUS)?.trim().parse().ok()?;
    Some(match libc::WIFSIGNALED(status) {
        true => Termination::Signal(Signal(libc::WTERMSIG(status))),
        false => Termination::Code(libc::WEXITSTATUS(status)),
    })
}

/// Whether a signal or a debugger has stopped the process.
pub fn is_stopped(pid: u32) -> bool {
    status_field(pid, 0).is_some_and(|state| state.starts_with(['T', 't']))
}

/// Lets a stopped process go on.
pub fn continue_stopped(pid: u32) {
    if let Some(id) = other_than_init(pid) {
        // It fails only if the process has gone.
        _ = process::kill_process(id, process::Signal::CONT);
    }
}

/// Whether a number that a worker gave is still one of the runner's own processes.
pub fn descends_from_this_process(pid: u32) -> bool {
    let parent = |&pid: &u32| status_field(pid, 1)?.parse().ok();
    std::iter::successors(parent(&pid), parent).any(|ancestor| ancestor == std::process::id())
}

/// Counted from the state, which follows a name that may hold anything.
fn status_field(pid: u32, field: usize) -> Option<String> {
    let status = fs::read(format!("/proc/{pid}/stat")).ok()?;
    Some(String::from_utf8_lossy(&status).rsplit_once(") ")?.1.split(' ').nth(field)?.to_owned())
}

/// Keeps a worker's child, and how it ended, known to the runner. Here it is enough that no worker reaps one.
pub struct Hold;

impl Hold {
    /// Gives a ticket for the runner, which is zero if there is nothing to take.
    pub fn for_runner(_child: &Child, _runner: u32) -> io::Result<u32> {
        Ok(0)
    }

    /// Takes a ticket, once. Nothing if it is not that process's.
    pub fn take(_ticket: u32, _pid: u32) -> Option<Self> {
        None
    }
}

/// Ends this process and the rest of the group that it leads, with no exit handlers.
pub fn end_own_group() {
    Group::led_by(std::process::id()).kill();
}

/// Cleans up and ends this process's group when standard input closes: a pipe that only its starter holds open.
pub fn end_with_starter(clean: impl FnOnce() + Send + 'static) -> io::Result<()> {
    let watch = move || {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        clean();
        end_own_group();
    };
    std::thread::Builder::new().spawn(watch).map(drop)
}

/// Processes that are killed together.
pub struct Group {
    id: u32,
    /// Whether it is one process, and not the process group that it leads.
    is_alone: bool,
}

impl Group {
    /// The command leads a new group, which a terminal's Ctrl-C does not reach.
    pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
        command.process_group(0).spawn().map(|child| (Self::led_by(child.id()), child))
    }

    /// The command stays in this process's group, which has the terminal.
    pub fn spawn_on_terminal(command: &mut Command) -> io::Result<(Self, Child)> {
        tied_to_this_thread(command).spawn().map(|child| (Self::of_one(child.id()), child))
    }

    pub(super) fn led_by(pid: u32) -> Self {
        Self { id: pid, is_alone: false }
    }

    pub(super) fn of_one(pid: u32) -> Self {
        Self { id: pid, is_alone: true }
    }

    pub fn kill(&self) {
        let kill = if self.is_alone { process::kill_process } else { process::kill_process_group };
        if let Some(id) = other_than_init(self.id) {
            _ = kill(id, process::Signal::KILL);
        }
    }

    /// Reaps those that have ended, and says whether that was all of them.
    pub fn reap(&self) -> bool {
        let Some(id) = other_than_init(self.id) else { return true };
        loop {
            let reaped = if self.is_alone {
                process::waitpid(Some(id), WaitOptions::NOHANG)
            } else {
                process::waitpgid(id, WaitOptions::NOHANG)
            };
            match reaped {
                Ok(Some(_)) => {}
                Ok(None) => return false,
                Err(_) => return true,
            }
        }
    }

    /// Its first process's.
    pub fn id(&self) -> u32 {
        self.id
    }
}

/// This process's children, adopted ones too.
pub(super) fn list() -> Vec<u32> {
    let threads = fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
    let lists: String =
        threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok()).collect();
    lists.split_whitespace().filter_map(|pid| pid.parse().ok()).collect()
}

/// It is 0 for a group that began outside this PID namespace, which rustix's `getpgid` cannot return.
pub(super) fn group_of(pid: u32) -> Option<u32> {
    // SAFETY: the call takes no pointer.
    u32::try_from(unsafe { libc::getpgid(pid as i32) }).ok()
}

pub(super) fn process_id(number: u32) -> Option<Pid> {
    Pid::from_raw(number.try_into().ok()?)
}

/// To `kill` and `waitpid`, the group of init would mean every process.
pub(super) fn other_than_init(number: u32) -> Option<Pid> {
    process_id(number).filter(|id| !id.is_init())
}
