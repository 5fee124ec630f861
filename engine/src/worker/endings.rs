//! How a worker ends, and how it reports an error that is no step's.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use crate::board::{Board, FailureKind, Slots, ThreadState};
use crate::os;

/// The exit code after an abort. The board has the reason.
pub const ABORTED: i32 = 1;
/// How long an aborted worker waits for its threads to come back from the runtime.
const GRACE: Duration = Duration::from_millis(250);

pub fn note_exit(board: &Board) {
    if board.own().origin().is_none() {
        board.has_exited().store(true, Relaxed);
    }
}

/// Records an `error` of the calling thread, which need not be one of the scenario's.
pub fn report_error(board: &Board, message: String) {
    let area = board.own();
    let thread = area.slot_of(os::thread_id()).unwrap_or(Slots::MAIN);
    board.fail(area.failure_of(thread, FailureKind::Error, message));
}

/// Exit handlers let a profiler write its results, but would pull the runtime from under a thread still inside it.
pub fn leave_after_abort(board: &Board) -> ! {
    let others = &board.own().threads[Slots::MAIN as usize + 1..];
    let started = Instant::now();
    while others.iter().any(|thread| thread.state() == ThreadState::Running) {
        if started.elapsed() > GRACE {
            os::exit_without_handlers(ABORTED);
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    os::exit(ABORTED)
}
