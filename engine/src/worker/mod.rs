//! The process that runs one case: its threads and the interpreter.
//!
//! It starts no thread but the scenario's, makes no runtime call that a step did not ask for, and holds no lock
//! across one. It reports only through the board, and leaves the verdict to the supervisor.
//!
//! Each feature has a file and owns its state. It is given a `Thread`, which can evaluate and fail, and a closure
//! if it has steps to run. Only `process` and `interpret` know all of the features.

mod barriers;
mod call;
mod callbacks;
mod case;
mod census;
mod children;
mod copies;
mod data;
mod debugger;
mod deferred;
mod endings;
mod faults;
mod files;
mod foreign;
mod frame;
mod gates;
mod groups;
mod host_memory;
mod images;
mod inside;
mod instruction;
mod interpret;
mod ipc;
mod job;
mod layout;
mod lock;
mod observe;
mod operand;
mod pauses;
mod process;
mod record;
mod signals;
mod simulation;
mod staging;
mod strays;
mod suspension;
mod thread;
mod trace;
mod translate;
mod waits;

use std::ffi::OsString;

pub use debugger::show_threads;
pub use job::Job;

use self::endings::{ABORTED, leave_after_abort, note_exit, report_error};
use self::process::Process;
use self::simulation::SimulationClient;
use crate::api::Function;
use crate::board::{Aborted, Board, Slots};
use crate::outcome::Phase;
use crate::program::Instrument;
use crate::{backend, cpu, os};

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
    if area.origin().is_none() && area.pid().is_some() {
        eprintln!(
            "A worker runs its case only once. To run it again, leave the debugger and repeat the command."
        );
        os::exit_without_handlers(ABORTED)
    }
    area.set_pid(std::process::id());
    os::observe_crashes(move |signal, fault| {
        area.note_crash(signal, os::thread_id());
        if let Some(fault) = fault {
            cpu::explain_fault(fault);
        }
        // A second tracer cannot attach.
        if job.stops_at_crash && !os::is_traced() {
            os::stop_until_resumed();
        }
    });
    // `races` needs the steps after a kernel that has used a freed buffer, and finds that mistake by itself.
    if !matches!(job.program.instrument, Instrument::Record { .. }) {
        strays::observe(area);
    }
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

    let mut table =
        backend::simulation::attach(&job.runtime, Some(Box::new(SimulationClient { job, board })))
            .and_then(|()| backend::open(&job.runtime, job.program.release(), &job.program.functions))
            .unwrap_or_else(|reason| {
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
    match interpret::run_main(Process::new(job, board, table, first_folder), &passed) {
        Ok(()) => {
            area.threads[Slots::MAIN as usize].leave_steps();
            area.set_phase(Phase::Exit);
            os::exit(0)
        }
        Err(Aborted) => leave_after_abort(board),
    }
}
