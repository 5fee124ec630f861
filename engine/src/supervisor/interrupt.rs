//! What a signal to the runner does: the first stops the run in good order, and a second ends the runner.

use std::sync::OnceLock;
use std::time::Duration;

use crate::os::{self, Signal};
use crate::outcome::Exit;

/// A double Ctrl-C, or the pair of signals that `timeout` sends, should still leave final reports.
const LAST_CHANCE: Duration = Duration::from_secs(1);

static FIRST: OnceLock<Signal> = OnceLock::new();

pub fn listen() -> std::io::Result<()> {
    os::on_stop_signals(|signal| {
        if FIRST.set(signal).is_err() {
            std::thread::sleep(LAST_CHANCE);
            signal_hook::low_level::exit(Exit::Interrupted as i32);
        }
    })
}

pub fn received() -> Option<Signal> {
    FIRST.get().copied()
}
