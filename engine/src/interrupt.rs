//! What a signal to the runner does, and the temporary files that must not outlast it.
//!
//! A command that has results to save stops in good order at the first signal, and ends at a second. Any other
//! command ends at the first.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use crate::os::{self, Signal};
use crate::outcome::Exit;

/// `timeout` signals its command and then its own group, which is one request and not two.
const ECHO: Duration = Duration::from_millis(50);
/// A double Ctrl-C should still leave final reports.
const LAST_CHANCE: Duration = Duration::from_secs(1);

/// How the name of a file from [`Temporary::file_in`] starts.
pub const PARTIAL_PREFIX: &str = ".partial-";

static FIRST: OnceLock<(Signal, Instant)> = OnceLock::new();
static IS_REPEATED: AtomicBool = AtomicBool::new(false);
static IS_TAKEN: AtomicBool = AtomicBool::new(false);
static TEMPORARY_PATHS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    /// The command looks at [`received`], and saves what it has.
    InGoodOrder,
    AtOnce,
    /// As in good order, but Ctrl-C is meant for a debugger that shares the terminal.
    UnlessCtrlC,
}

pub fn listen(stop: Stop) -> io::Result<()> {
    os::on_stop_signals(move |signal| {
        if stop == Stop::UnlessCtrlC && Signal::from_name("SIGINT") == Some(signal) {
            return;
        }
        let is_first = FIRST.set((signal, Instant::now())).is_ok();
        if stop == Stop::AtOnce {
            let _ = writeln!(io::stderr(), "error: interrupted by {signal}");
            abandon();
        }
        if !is_first && FIRST.get().is_some_and(|&(first, time)| signal != first || time.elapsed() > ECHO) {
            IS_REPEATED.store(true, Relaxed);
            std::thread::sleep(LAST_CHANCE);
            abandon();
        }
    })
}

/// Ends the process. Its workers and helpers notice, and end too.
fn abandon() -> ! {
    const TRIES: usize = 10;
    // The lock is never given back, so no other thread makes a new path.
    let paths = temporary_paths();
    for path in paths.iter() {
        // A process that is still alive may add a file while its folder is being emptied.
        let _is_gone = (0..TRIES).any(|_| remove(path).is_ok() || !path.exists());
    }
    os::exit_without_handlers(Exit::Interrupted as i32)
}

pub fn received() -> Option<Signal> {
    FIRST.get().map(|&(signal, _)| signal)
}

pub fn time_since_received() -> Option<Duration> {
    FIRST.get().map(|(_, time)| time.elapsed())
}

pub fn is_repeated() -> bool {
    IS_REPEATED.load(Relaxed)
}

/// A scenario that declares the signal has been given it.
pub fn note_taken() {
    IS_TAKEN.store(true, Relaxed);
}

/// The signal, unless it did no more than end a scenario that was waiting for it.
pub fn that_cut_the_run_short(has_every_verdict: bool) -> Option<Signal> {
    received().filter(|_| is_repeated() || !(has_every_verdict && IS_TAKEN.load(Relaxed)))
}

fn temporary_paths() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    TEMPORARY_PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn remove(path: &Path) -> io::Result<()> {
    if path.is_dir() { std::fs::remove_dir_all(path) } else { std::fs::remove_file(path) }
}

/// A file or folder that is removed when this is dropped, or when a signal ends the runner first.
pub struct Temporary(PathBuf);

impl Temporary {
    /// Its path has no links in it.
    pub fn folder_in(parent: &Path) -> io::Result<Self> {
        let (parent, mut paths) = (dunce::canonicalize(parent)?, temporary_paths());
        let path = tempfile::Builder::new().prefix("scenario-runner-").tempdir_in(parent)?.keep();
        paths.insert(path.clone());
        Ok(Self(path))
    }

    /// In the system's temporary folder.
    pub fn folder() -> io::Result<Self> {
        Self::folder_in(&std::env::temp_dir())
    }

    /// A hidden file, with the permissions of any new one, to be renamed once it is whole.
    pub fn file_in(parent: &Path) -> io::Result<(std::fs::File, Self)> {
        let mut paths = temporary_paths();
        let made = tempfile::Builder::new()
            .prefix(PARTIAL_PREFIX)
            .make_in(parent, |path| std::fs::File::create_new(path))?;
        let (file, path) = made.keep()?;
        paths.insert(path.clone());
        Ok((file, Self(path)))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn keep(self) -> PathBuf {
        temporary_paths().remove(&self.0);
        self.0.clone()
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        // It stays listed until it is gone, in case a signal comes in between.
        if temporary_paths().contains(&self.0) {
            let _ = remove(&self.0);
            temporary_paths().remove(&self.0);
        }
    }
}
