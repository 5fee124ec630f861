//! How a process ends, and why a thread does not.

use std::io;

use serde::{Deserialize, Serialize};

use super::Signal;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Termination {
    Code(i32),
    Signal(Signal),
}

impl std::fmt::Display for Termination {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Code(code) => write!(formatter, "exit code {code}"),
            Self::Signal(signal) => signal.fmt(formatter),
        }
    }
}

#[derive(Debug)]
pub enum NotStopped {
    Ended,
    Unacknowledged,
    Failed(io::Error),
}

impl From<io::Error> for NotStopped {
    fn from(error: io::Error) -> Self {
        Self::Failed(error)
    }
}
