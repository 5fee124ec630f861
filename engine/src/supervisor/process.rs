//! Worker processes: starting one, and seeing that it and all its descendants end.

use std::ffi::OsString;
use std::io;
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use crossbeam::channel::{Receiver, RecvTimeoutError, bounded};

use super::keeper::Keeper;
use super::output::{Capture, Listener};
use crate::os::children::{self, Reach, Termination};

/// A process that is stuck in a driver does not die, even of SIGKILL.
const TIME_TO_DIE: Duration = Duration::from_secs(10);

/// The run's child processes.
pub struct Processes {
    /// The wrapper, if any, then this binary.
    command: Vec<OsString>,
    keeper: Keeper,
    /// No case's descendants are in these: the runner's own, the keeper's, and those of children that a
    /// shell left to the runner, as it does for `> >(tee log)`.
    spared_groups: Vec<u32>,
    survivor: OnceLock<u32>,
}

impl Processes {
    pub fn start(wrapper: &[String]) -> io::Result<Self> {
        children::adopt_orphans()?;
        let executable = std::env::current_exe()?;
        let keeper = Keeper::start(&executable)?;
        let spared = children::list().into_iter().chain([std::process::id()]);
        let spared_groups = spared.filter_map(children::group_of).collect();
        let command = wrapper.iter().map(OsString::from).chain([executable.into()]).collect();
        Ok(Self { command, keeper, spared_groups, survivor: OnceLock::new() })
    }

    /// The worker dies with the calling thread. Gives the capture of its stdout and stderr too.
    pub fn spawn(
        &self,
        arguments: &[OsString],
        env: &[(String, String)],
        changes_folder: bool,
        listener: Option<Listener>,
    ) -> io::Result<(Worker<'_>, Capture)> {
        let (output, workers_end) = io::pipe()?;
        let capture = Capture::start(output, listener)?;
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]).arg("__worker").args(arguments).envs(env.iter().cloned());
        if changes_folder {
            command.envs(crate::os::files::anchored_loader_variables(env));
        }
        command.stdin(Stdio::null()).stdout(workers_end.try_clone()?).stderr(workers_end);
        let spawned = children::in_own_group(&mut command).spawn();
        let pid = spawned
            .map_err(|fault| io::Error::other(format!("{}: {fault}", self.command[0].display())))?
            .id();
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
        let is_stray =
            |&pid: &u32| children::group_of(pid).is_some_and(|group| !self.spared_groups.contains(&group));
        // Ending one can orphan more.
        while self.survivor.get().is_none()
            && let Some(stray) = children::list().into_iter().find(is_stray).map(Reach::Process)
        {
            stray.kill();
            self.reap(stray);
        }
    }

    fn reap(&self, killed: Reach) {
        let deadline = Instant::now() + TIME_TO_DIE;
        while !killed.reap() {
            if Instant::now() > deadline {
                self.survivor.get_or_init(|| killed.number());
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
        match self.termination.recv_timeout(limit) {
            // It has ended already, and its children have not.
            Err(RecvTimeoutError::Disconnected) => {
                std::thread::sleep(limit);
                Ok(None)
            }
            received => received.ok().transpose(),
        }
    }
}

impl Drop for Worker<'_> {
    fn drop(&mut self) {
        let group = Reach::Group(self.pid);
        group.kill();
        // Before it is reaped, after which the number may be somebody else's.
        self.processes.keeper.forget(self.pid);
        self.processes.reap(group);
    }
}
