//! The signals that ask the runner to stop.

use std::{io, ptr};

use signal_hook::iterator::Signals;

use crate::os::Signal;

/// Calls `handle` on a thread of its own for each SIGINT, SIGTERM or SIGHUP, from now until the process ends.
pub fn on_stop_signals(handle: impl FnMut(Signal) + Send + 'static) -> io::Result<()> {
    // Under `nohup`, a run is meant to outlast its terminal.
    let hangup = Some(libc::SIGHUP).filter(|&signal| !is_ignored(signal));
    let mut signals = Signals::new([libc::SIGINT, libc::SIGTERM].into_iter().chain(hangup))?;
    std::thread::Builder::new().spawn(move || signals.forever().map(Signal).for_each(handle))?;
    Ok(())
}

fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeroes is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}
