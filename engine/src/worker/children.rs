//! Starting, joining and ending processes.
//!
//! No worker reaps a child. The runner does when the case is over, so until then no id on the board can
//! come to mean somebody else's process.

use std::path::PathBuf;
use std::process::Command;

use super::endings::{ABORTED, note_exit, report_error};
use super::job::Job;
use super::thread::{Outcome, Thread};
use super::waits::poll_until;
use crate::board::{Aborted, Origin, ProcessArea, Role, Slots, ThreadState};
use crate::expr::{Expr, Template};
use crate::os::children::Hold;
use crate::outcome::Phase;
use crate::{limits, os};

/// What a new process is started with.
pub struct Children {
    runner_pid: u32,
    /// Where a spawned process starts, so that it finds libraries by the same relative paths.
    first_folder: PathBuf,
}

impl Children {
    pub fn new(runner_pid: u32, first_folder: PathBuf) -> Self {
        Self { runner_pid, first_folder }
    }

    pub fn fork(&self, thread: &Thread, site: u32, child: u32) -> Outcome {
        let (board, own) = (thread.board(), thread.area());
        let members = &own.threads[Slots::MAIN as usize + 1..board.slots().callbacks().start as usize];
        // The planner cannot see a `start` that comes later in the same loop.
        if members.iter().any(|member| member.state() != ThreadState::NotStarted) {
            return Err(thread.fail("cannot fork once a thread group has started".to_owned()));
        }
        let (area, pass) = (add_process(thread, child, 0)?, thread.slot().pass());
        let in_child = || {
            if let Err(error) = Job::move_to_area(board, area.index()) {
                report_error(board, format!("the child cannot open the board: {error}"));
                os::exit_without_handlers(ABORTED);
            }
            own.set_pid(std::process::id());
            os::allow_tracing_by(self.runner_pid);
            thread.slot().claim(os::thread_id());
            thread.slot().enter(site);
            thread.slot().set_pass(pass);
            own.set_phase(Phase::Steps);
        };
        match os::fork(|| area.inherit(own), in_child).map_err(|error| cannot_start(thread, &error))? {
            Some(pid) => {
                area.set_pid(pid);
                await_start(thread, area)
            }
            None => Ok(()),
        }
    }

    pub fn spawn(
        &self,
        thread: &Thread,
        child: u32,
        arguments: &[Expr],
        env: &[(String, Template)],
    ) -> Outcome {
        let values =
            arguments.iter().map(|argument| thread.evaluate(argument)).collect::<Outcome<Vec<_>>>()?;
        let executable = std::env::current_exe().map_err(|error| cannot_start(thread, &error))?;
        let start = |index| {
            let mut command = Command::new(&executable);
            command.current_dir(&self.first_folder);
            for (name, template) in env {
                let mut value = String::new();
                thread.render(template, &mut value)?;
                command.env(name, value);
            }
            let area = add_process(thread, child, index)?;
            command.arg("__worker").args(Job::arguments_for_child(area.index(), &values));
            let started = command.spawn().map_err(|error| cannot_start(thread, &error))?;
            let ticket = Hold::for_runner(&started, self.runner_pid);
            area.set_ticket(ticket.map_err(|error| cannot_start(thread, &error))?);
            area.set_pid(started.id());
            Ok(area)
        };
        let count = thread.program().children[child as usize].count;
        (0..count)
            .map(start)
            .collect::<Outcome<Vec<_>>>()?
            .into_iter()
            .try_for_each(|area| await_start(thread, area))
    }
}

fn add_process(thread: &Thread, child: u32, index: u32) -> Outcome<ProcessArea<'static>> {
    let area = thread.board().add_process(Origin { parent: thread.area().index(), child, index });
    thread.unless_aborted()?;
    area.ok_or_else(|| {
        thread.fail(format!("this is past the limit of {} processes in a case", limits::PROCESSES))
    })
}

fn cannot_start(thread: &Thread, error: &std::io::Error) -> Aborted {
    thread.refused_by_system(error, format!("cannot start a process: {error}; check {}", os::THREAD_LIMITS))
}

/// Every process that this one has started as that child. There is at least one.
pub fn started_as(thread: &Thread, child: u32) -> Outcome<Vec<ProcessArea<'static>>> {
    let (program, own) = (thread.program(), thread.area());
    let is_wanted = |area: &ProcessArea| {
        area.pid().is_some() && area.origin().is_some_and(|it| (it.parent, it.child) == (own.index(), child))
    };
    let children: Vec<_> = thread.board().processes().filter(is_wanted).collect();
    if children.is_empty() {
        let name = &program.texts[program.children[child as usize].name as usize];
        return Err(thread.fail(format!("`{name}` is not a child that this process has started")));
    }
    Ok(children)
}

/// From then on it has its signal handlers.
fn await_start(thread: &Thread, child: ProcessArea) -> Outcome {
    await_child(thread, child, || child.phase().is_some())
}

/// Waits until `is_enough`, or until the child has ended as it should.
fn await_child(thread: &Thread, child: ProcessArea, is_enough: impl Fn() -> bool) -> Outcome {
    poll_until(thread, || {
        child.pid().and_then(os::children::termination_of_child).inspect(|&end| child.set_termination(end));
        let expected = child.child(thread.program()).map(|child| child.expected_exit());
        // Any other end is the supervisor's to judge, and no step may follow it.
        Ok(is_enough()
            || child.termination().is_some_and(|end| Some(end) == expected && child.has_finished(end)))
    })
}

pub fn join(thread: &Thread, child: u32) -> Outcome {
    started_as(thread, child)?.into_iter().try_for_each(|area| await_child(thread, area, || false))
}

pub fn exit(thread: &Thread, code: &Expr, runs_handlers: bool) -> Outcome {
    let code = thread.evaluate_signed(code)?;
    let code = u8::try_from(code).map_err(|_| thread.fail(format!("an exit code cannot be {code}")))?;
    if runs_handlers && thread.role() == Role::ExitHandler {
        return Err(thread.fail("an exit handler can exit only with `via: immediate`".to_owned()));
    }
    thread.area().set_phase(Phase::Exit);
    if runs_handlers {
        os::exit(code.into());
    }
    note_exit(thread.board());
    os::exit_without_handlers(code.into())
}
