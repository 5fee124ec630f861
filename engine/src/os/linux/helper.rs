//! A short-lived process that ends together with all that it started.

use std::os::unix::process::CommandExt;
use std::process::Command;

/// Keeps the terminal's signals from the process, and lets [`end_helper`] reach its descendants.
pub fn isolate_helper(command: &mut Command) -> &mut Command {
    command.process_group(0)
}

/// Kills a process that [`isolate_helper`] prepared, and its descendants. It may be the caller.
pub fn end_helper(process_id: u32) {
    // SAFETY: sending a signal touches no memory.
    unsafe { libc::killpg(process_id as libc::pid_t, libc::SIGKILL) };
}
