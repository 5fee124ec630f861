//! Worker processes: starting one, and seeing that it and all its descendants end.

use std::ffi::OsString;
use std::io;
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use crossbeam::channel::{Receiver, RecvTimeoutError, bounded};

use super::gdb::Session;
use super::output::{Capture, Listener};
use crate::os::children::{self, Group};
use crate::os::{Custody, Termination};

/// A process that is stuck in a driver does not die, even of SIGKILL.
const TIME_TO_DIE: Duration = Duration::from_secs(10);

/// The run's child processes.
pub struct Processes {
    /// It may be empty.
    wrapper: Vec<OsString>,
    executable: OsString,
    custody: Custody,
    survivor: OnceLock<u32>,
}

impl Processes {
    pub fn start(wrapper: &[String]) -> io::Result<Self> {
        let executable = std::env::current_exe()?;
        let custody = Custody::start(&executable)?;
        let wrapper = wrapper.iter().map(OsString::from).collect();
        Ok(Self { wrapper, executable: executable.into(), custody, survivor: OnceLock::new() })
    }

    /// The worker dies with the calling thread. Gives the capture of its stdout and stderr too, which is empty
    /// if a debugger has the terminal.
    pub fn spawn(
        &self,
        arguments: &[OsString],
        env: &[(String, String)],
        changes_folder: bool,
        listener: Option<Listener>,
        session: Option<&Session>,
    ) -> io::Result<(Worker<'_>, Capture)> {
        let (output, workers_end) = io::pipe()?;
        let capture = Capture::start(output, listener)?;
        let mut variables = Vec::from_iter(env.iter().map(|(name, value)| (name.into(), value.into())));
        if changes_folder {
            let anchored = crate::os::files::anchored_loader_variables(env);
            variables.extend(anchored.into_iter().map(|(name, value)| (name.into(), value)));
        }
        let for_debugger = session.map(|session| session.arguments(&variables)).unwrap_or_default();
        let words = Vec::from_iter(self.wrapper.iter().chain(&for_debugger).chain([&self.executable]));
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).arg("__worker").args(arguments);
        let spawned = match session {
            Some(_) => Group::spawn_on_terminal(&mut command),
            None => Group::spawn(
                command
                    .envs(variables)
                    .stdin(Stdio::null())
                    .stdout(workers_end.try_clone()?)
                    .stderr(workers_end),
            ),
        };
        let (group, child) =
            spawned.map_err(|fault| io::Error::other(format!("{}: {fault}", words[0].display())))?;
        self.custody.keep(&group);
        let (terminated, termination) = bounded(1);
        let worker = Worker { group, termination, processes: self };
        std::thread::Builder::new().spawn(move || terminated.send(children::wait_for_termination(&child)))?;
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
            && let Some(stray) = self.custody.stray()
        {
            stray.kill();
            self.reap(&stray);
        }
    }

    fn reap(&self, killed: &Group) {
        let deadline = Instant::now() + TIME_TO_DIE;
        while !killed.reap() {
            if Instant::now() > deadline {
                self.survivor.get_or_init(|| killed.id());
                return;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}

/// Dropping it kills and reaps its whole process group.
pub struct Worker<'a> {
    group: Group,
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
        self.group.kill();
        self.processes.custody.forget(&self.group);
        self.processes.reap(&self.group);
    }
}
