//! What a signal to the runner does: the first stops the run in good order, and a second ends the runner.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use crate::os::{self, Signal};
use crate::outcome::Exit;

/// `timeout` signals its command and then its own group, which is one request and not two.
const ECHO: Duration = Duration::from_millis(50);
/// A double Ctrl-C should still leave final reports.
const LAST_CHANCE: Duration = Duration::from_secs(1);

static FIRST: OnceLock<(Signal, Instant)> = OnceLock::new();
static IS_REPEATED: AtomicBool = AtomicBool::new(false);
static IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// A tool makes many runs, and listens once.
pub fn listen() -> std::io::Result<()> {
    static IS_LISTENING: AtomicBool = AtomicBool::new(false);
    if IS_LISTENING.swap(true, Relaxed) {
        return Ok(());
    }
    os::on_stop_signals(|signal| {
        let is_first = FIRST.set((signal, Instant::now())).is_ok();
        if !is_first && FIRST.get().is_some_and(|&(first, time)| signal != first || time.elapsed() > ECHO) {
            IS_REPEATED.store(true, Relaxed);
            std::thread::sleep(LAST_CHANCE);
            os::exit_without_handlers(Exit::Interrupted as i32);
        }
    })
}

pub fn received() -> Option<Signal> {
    FIRST.get().map(|&(signal, _)| signal)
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
