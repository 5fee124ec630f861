//! How a command gives its output, and ends.

use std::io::Write;

use crate::outcome::{Exit, Summary};
use crate::{report, trials};

/// A command ends early with its exit code, once it has said why.
pub type Ended = Result<Exit, Exit>;

/// A reader that has seen enough, such as `head`, changes neither what the command does nor its exit code.
pub fn print(text: impl std::fmt::Display) -> Ended {
    match write!(std::io::stdout(), "{text}") {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(complain(Exit::Error, format_args!("cannot write to standard output: {error}")))
        }
        _ => Ok(Exit::Success),
    }
}

pub fn complain(exit: Exit, message: impl std::fmt::Display) -> Exit {
    // With stderr closed too, the exit code still tells.
    let _ = writeln!(std::io::stderr(), "error: {message}");
    exit
}

pub fn refuse_warnings() -> Exit {
    complain(Exit::Failure, "--strict allows no warning")
}

/// The exit code of `run` or `merge`.
pub fn conclude(summary: &Summary, fail_on_skip: bool, is_strict: bool) -> Exit {
    match summary.exit(fail_on_skip) {
        Exit::Success if is_strict && summary.has_warnings => refuse_warnings(),
        Exit::Failure if summary.exit(false) == Exit::Success => {
            complain(Exit::Failure, "--fail-on-skip allows no skipped case")
        }
        exit => exit,
    }
}

pub fn write_output(path: &std::path::Path, text: &str) -> Result<(), Exit> {
    report::replace_file(path, text).map_err(|error| cannot_write(path, &error))
}

/// For a command that takes long to come to its output.
pub fn check_output(path: &std::path::Path) -> Result<(), Exit> {
    report::check_writable(path).map_err(|error| cannot_write(path, &error))
}

pub fn cannot_write(path: &std::path::Path, error: &std::io::Error) -> Exit {
    complain(Exit::Error, format_args!("cannot write {}: {error}", path.display()))
}

pub fn halt(trials::Halt(exit, cause): trials::Halt) -> Exit {
    complain(exit, report::harmless(&cause))
}
