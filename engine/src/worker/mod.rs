//! The process that runs one case: its threads and the interpreter.
//!
//! It starts no thread but the scenario's, makes no runtime call that a step did not ask for, and holds no lock
//! across one. It reports only through the board, and leaves the verdict to the supervisor.

mod call;
mod callbacks;
mod census;
mod children;
mod data;
mod deferred;
mod faults;
mod files;
mod foreign;
mod groups;
mod host_memory;
mod images;
mod inside;
mod interpret;
mod ipc;
mod job;
mod native;
mod native_layout;
mod pauses;
mod process;
mod record;
mod signals;
mod staging;
mod thread;
mod trace;
mod translate;
mod waits;

use std::ffi::OsString;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

pub use job::Job;
pub use process::Process;

use crate::api::Function;
use crate::board::{Aborted, Board, FailureKind, Slots, ThreadState};
use crate::outcome::Phase;
use crate::{backend, os};

/// The exit code after an abort. The board has the reason.
const ABORTED: i32 = 1;
/// How long an aborted worker waits for its threads to come back from the runtime.
const GRACE: Duration = Duration::from_millis(250);

/// Runs the job that the arguments from [`Job::hand_over`] name.
pub fn main(arguments: &[OsString]) -> ! {
    let (job, board, passed) = Job::receive(arguments).unwrap_or_else(|error| {
        eprintln!("the worker cannot open its job: {error}");
        os::exit(ABORTED)
    });
    // Runtime threads, detached threads and exit handlers use both until the process is gone.
    let (job, board): (&Job, &Board) = (Box::leak(Box::new(job)), Box::leak(Box::new(board)));
    let area = board.own();
    if area.origin().is_none() && !job.is_wrapped && os::children::die_with(job.runner_pid).is_err() {
        os::exit(ABORTED)
    }
    area.set_pid(std::process::id());
    os::observe_crashes(move |signal| area.note_crash(signal, os::thread_id()));
    // A hook also sees the panics of `cpu`'s threads, and those that cannot unwind.
    std::panic::set_hook(Box::new(|panic| {
        report_error(board, format!("the engine {panic}").replace('\n', " "))
    }));

    if let Err(error) = signals::install_handlers(&job.program.signals, board) {
        report_error(board, format!("cannot install a signal handler: {error}"));
    }

    os::allow_tracing_by(job.runner_pid);
    // Registered before any library's handler, so that it runs after them all.
    let _ = os::at_exit(|| note_exit(board));

    let mut table = backend::open(&job.runtime, &job.program.functions).unwrap_or_else(|reason| {
        report_error(board, reason);
        os::exit(ABORTED)
    });
    backend::add_symbols(&mut table, &job.runtime, &job.program.symbols);
    if let Some(reason) = table.reason_absent(Function::Mark) {
        board.add_note(format!("`mark` and `range` did nothing: {reason}"));
    }
    let first_folder = std::env::current_dir().unwrap_or_else(|_| ".".into());
    // After the libraries, which may have been named relative to the runner's folder.
    if let Some(Err(error)) = job.scratch.as_ref().map(std::env::set_current_dir) {
        report_error(board, format!("cannot enter the scratch folder: {error}"));
        os::exit(ABORTED)
    }
    match Process::new(job, board, table, first_folder).with_parameters(&passed).run() {
        Ok(()) => {
            area.threads[Slots::MAIN as usize].leave_steps();
            area.set_phase(Phase::Exit);
            os::exit(0)
        }
        Err(Aborted) => leave_after_abort(board),
    }
}

fn note_exit(board: &Board) {
    if board.own().origin().is_none() {
        board.has_exited().store(true, Relaxed);
    }
}

/// Records an `error` of the calling thread, which need not be one of the scenario's.
fn report_error(board: &Board, message: String) {
    let area = board.own();
    let thread = area.slot_of(os::thread_id()).unwrap_or(Slots::MAIN);
    board.fail(area.failure_of(thread, FailureKind::Error, message));
}

/// Exit handlers let a profiler write its results, but would pull the runtime from under a thread still inside it.
fn leave_after_abort(board: &Board) -> ! {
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
