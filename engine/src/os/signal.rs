//! Signals by name, which is the same on every system.

use serde::{Deserialize, Serialize};

/// In the order of Linux's numbers.
const NAMES: [&str; 31] = [
    "SIGHUP",
    "SIGINT",
    "SIGQUIT",
    "SIGILL",
    "SIGTRAP",
    "SIGABRT",
    "SIGBUS",
    "SIGFPE",
    "SIGKILL",
    "SIGUSR1",
    "SIGSEGV",
    "SIGUSR2",
    "SIGPIPE",
    "SIGALRM",
    "SIGTERM",
    "SIGSTKFLT",
    "SIGCHLD",
    "SIGCONT",
    "SIGSTOP",
    "SIGTSTP",
    "SIGTTIN",
    "SIGTTOU",
    "SIGURG",
    "SIGXCPU",
    "SIGXFSZ",
    "SIGVTALRM",
    "SIGPROF",
    "SIGWINCH",
    "SIGIO",
    "SIGPWR",
    "SIGSYS",
];

/// A signal, by its Linux number. A negative number is a Windows exception that no signal stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signal(pub i32);

impl Signal {
    pub const NAMES: &[&str] = &NAMES;

    /// Those that a program gets for something that it has done wrong: SIGSEGV, SIGBUS, SIGILL, SIGABRT and SIGFPE.
    pub const FATAL: [Self; 5] = [Self(11), Self(7), Self(4), Self(6), Self(8)];

    pub fn from_name(name: &str) -> Option<Self> {
        NAMES.iter().position(|known| *known == name).map(|index| Self(index as i32 + 1))
    }
}

impl std::fmt::Display for Signal {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match NAMES.get((self.0 as usize).wrapping_sub(1)) {
            Some(name) => formatter.pad(name),
            None if self.0 < 0 => write!(formatter, "exception 0x{:08X}", self.0),
            None => write!(formatter, "signal {}", self.0),
        }
    }
}
