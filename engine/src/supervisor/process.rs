//! Worker processes: starting one, and seeing that it and all its descendants end.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use crossbeam::channel::{Receiver, bounded};

use super::keeper::Keeper;
use super::output::Capture;
use crate::os::children::{self, Termination};

/// A process that is stuck in a driver does not die, even of SIGKILL.
const TIME_TO_DIE: Duration = Duration::from_secs(10);

/// The run's child processes.
pub struct Processes {
    executable: PathBuf,
    keeper: Keeper,
    survivor: OnceLock<u32>,
}

impl Processes {
    pub fn start() -> io::Result<Self> {
        children::adopt_orphans()?;
        let executable = std::env::current_exe()?;
        Ok(Self { keeper: Keeper::start(&executable)?, executable, survivor: OnceLock::new() })
    }

    /// The worker dies with the calling thread. Gives the capture of its stdout and stderr too.
    pub fn spawn(
        &self,
        arguments: &[OsString],
        env: &[(String, String)],
    ) -> io::Result<(Worker<'_>, Capture)> {
        let (output, workers_end) = io::pipe()?;
        let capture = Capture::start(output)?;
        let mut command = Command::new(&self.executable);
        command.arg("__worker").args(arguments).envs(env.iter().cloned());
        command.stdin(Stdio::null()).stdout(workers_end.try_clone()?).stderr(workers_end);
        let pid = children::tied_to_this_thread(children::in_own_group(&mut command)).spawn()?.id();
        self.keeper.keep(pid);
        let (terminated, termination) = bounded(1);
        let worker = Worker { pid, termination, processes: self };
        std::thread::Builder::new().spawn(move || terminated.send(children::wait_for_termination(pid)))?;
        Ok((worker, capture))
    }

    /// Why no more can run, if a process would not die.
    pub fn survivor(&self) -> Option<String> {
        let seconds = TIME_TO_DIE.as_secs();
        let explain =
            |pid| format!("process {pid} survived SIGKILL for {seconds}s, and may still hold the device");
        self.survivor.get().map(explain)
    }

    /// Ends the descendants that left their worker's group. No worker or compiler may be running.
    pub fn end_strays(&self) {
        // Ending one can orphan more.
        while self.survivor.get().is_none()
            && let Some(group) =
                children::groups_of_children().into_iter().find(|&group| group != self.keeper.group())
        {
            self.end_group(group);
        }
    }

    fn end_group(&self, leader: u32) {
        children::kill_group(leader);
        // Before it is reaped, after which the number may be somebody else's.
        self.keeper.forget(leader);
        let deadline = Instant::now() + TIME_TO_DIE;
        while !children::reap_group(leader) {
            if Instant::now() > deadline {
                self.survivor.get_or_init(|| leader);
                return;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}

/// Dropping it kills and reaps its whole process group.
pub struct Worker<'a> {
    pub pid: u32,
    termination: Receiver<io::Result<Termination>>,
    processes: &'a Processes,
}

impl Worker<'_> {
    /// Returns the moment that the worker ends, or else with nothing after `limit`.
    pub fn wait(&self, limit: Duration) -> io::Result<Option<Termination>> {
        self.termination.recv_timeout(limit).ok().transpose()
    }
}

impl Drop for Worker<'_> {
    fn drop(&mut self) {
        self.processes.end_group(self.pid);
    }
}
