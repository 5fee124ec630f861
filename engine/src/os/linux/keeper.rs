//! A small process that kills the workers' process groups if the runner dies first.
//!
//! The kernel does that for a worker itself, but not for what the worker forks. The keeper reads
//! `+GROUP` and `-GROUP` lines from a pipe, which ends when the runner does, however it does.

use std::collections::HashSet;
use std::io::{self, PipeWriter, Write};
use std::path::Path;
use std::process::{Child, Command, ExitCode, Stdio};

use super::children::Group;

pub fn keeper_main() -> ExitCode {
    let mut groups = HashSet::new();
    for line in io::stdin().lines().map_while(Result::ok) {
        match line.parse::<i32>() {
            Ok(group @ 1..) => groups.insert(group.unsigned_abs()),
            Ok(group) => groups.remove(&group.unsigned_abs()),
            Err(_) => return ExitCode::FAILURE,
        };
    }
    groups.into_iter().for_each(|group| Group::led_by(group).kill());
    ExitCode::SUCCESS
}

/// The runner's side.
pub struct Keeper {
    process: Child,
    pipe: PipeWriter,
}

impl Keeper {
    pub fn start(executable: &Path) -> io::Result<Self> {
        let (keepers_end, pipe) = io::pipe()?;
        let mut command = Command::new(executable);
        command.arg("__keeper").stdin(keepers_end).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(Self { process: Group::spawn(&mut command)?.1, pipe })
    }

    pub fn keep(&self, group: u32) {
        self.send(format!("+{group}\n"));
    }

    pub fn forget(&self, group: u32) {
        self.send(format!("-{group}\n"));
    }

    fn send(&self, line: String) {
        // One write, so that lines from several threads stay whole. A run can go on without its keeper.
        let _ = (&self.pipe).write_all(line.as_bytes());
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        // Every group has been ended by now, so it has nothing left to do.
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
