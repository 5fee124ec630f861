//! Starting, joining and ending processes.
//!
//! No worker reaps a child. The runner does when the case is over, so until then no id on the board can
//! come to mean somebody else's process.

use std::process::Command;

use super::thread::{Outcome, Thread};
use super::{Job, report_error};
use crate::board::{Aborted, Origin, ProcessArea, Role, Slots, ThreadState};
use crate::expr::{Expr, Template};
use crate::os::children::Hold;
use crate::outcome::Phase;
use crate::program::ProcessAction;
use crate::{limits, os};

impl Thread<'_> {
    #[inline(never)]
    pub fn act_on_process(&self, site: u32, action: &ProcessAction) -> Outcome {
        match action {
            ProcessAction::Fork(child) => self.fork(site, *child),
            ProcessAction::Spawn { child, arguments, env } => self.spawn_child(*child, arguments, env),
            ProcessAction::Join(child) => {
                self.children(*child)?.into_iter().try_for_each(|area| self.await_child(area, || false))
            }
            ProcessAction::Signal { signal, process, threads } => {
                self.signal(*signal, *process, threads.as_ref())
            }
            ProcessAction::Timer { signal, period, threads } => {
                self.set_timer(*signal, period, threads.as_ref())
            }
            ProcessAction::Publish { from, to } => self.publish(*from, to),
            ProcessAction::Receive { from, to } => self.receive(from, *to),
            ProcessAction::Exit { code, runs_handlers } => self.exit(code, *runs_handlers),
        }
    }

    fn fork(&self, site: u32, child: u32) -> Outcome {
        let (board, own) = (self.process.board, self.process.area);
        let members = &own.threads[Slots::MAIN as usize + 1..board.slots().callbacks().start as usize];
        // The planner cannot see a `start` that comes later in the same loop.
        if members.iter().any(|member| member.state() != ThreadState::NotStarted) {
            return Err(self.fail("cannot fork once a thread group has started".to_owned()));
        }
        let (area, pass) = (self.add_process(child, 0)?, self.slot.pass());
        let in_child = || {
            if let Err(error) = Job::move_to_area(board, area.index()) {
                report_error(board, format!("the child cannot open the board: {error}"));
                os::exit_without_handlers(super::ABORTED);
            }
            own.set_pid(std::process::id());
            os::allow_tracing_by(self.process.runner_pid);
            self.slot.claim(os::thread_id());
            self.slot.enter(site);
            self.slot.set_pass(pass);
            own.set_phase(Phase::Steps);
        };
        match os::fork(|| area.inherit(&own), in_child).map_err(|error| self.cannot_start(&error))? {
            Some(pid) => {
                area.set_pid(pid);
                self.await_start(area)
            }
            None => Ok(()),
        }
    }

    fn spawn_child(&self, child: u32, arguments: &[Expr], env: &[(String, Template)]) -> Outcome {
        let values = arguments.iter().map(|argument| self.evaluate(argument)).collect::<Outcome<Vec<_>>>()?;
        let executable = std::env::current_exe().map_err(|error| self.cannot_start(&error))?;
        let start = |index| {
            let mut command = Command::new(&executable);
            command.current_dir(&self.process.first_folder);
            for (name, template) in env {
                let mut value = String::new();
                self.render(template, &mut value)?;
                command.env(name, value);
            }
            let area = self.add_process(child, index)?;
            command.arg("__worker").args(Job::arguments_for_child(area.index(), &values));
            let started = command.spawn().map_err(|error| self.cannot_start(&error))?;
            let ticket = Hold::for_runner(&started, self.process.runner_pid);
            area.set_ticket(ticket.map_err(|error| self.cannot_start(&error))?);
            area.set_pid(started.id());
            Ok(area)
        };
        let count = self.process.program.children[child as usize].count;
        (0..count)
            .map(start)
            .collect::<Outcome<Vec<_>>>()?
            .into_iter()
            .try_for_each(|area| self.await_start(area))
    }

    fn add_process(&self, child: u32, index: u32) -> Outcome<ProcessArea<'static>> {
        let area = self.process.board.add_process(Origin { parent: self.process.area.index(), child, index });
        self.unless_aborted()?;
        area.ok_or_else(|| {
            self.fail(format!("this is past the limit of {} processes in a case", limits::PROCESSES))
        })
    }

    fn cannot_start(&self, error: &std::io::Error) -> Aborted {
        self.refused_by_system(error, format!("cannot start a process: {error}; check {}", os::THREAD_LIMITS))
    }

    /// Every process that this one has started as that child. There is at least one.
    pub fn children(&self, child: u32) -> Outcome<Vec<ProcessArea<'static>>> {
        let (program, own) = (self.process.program, self.process.area);
        let is_wanted = |area: &ProcessArea| {
            area.pid().is_some()
                && area.origin().is_some_and(|it| (it.parent, it.child) == (own.index(), child))
        };
        let children: Vec<_> = self.process.board.processes().filter(is_wanted).collect();
        if children.is_empty() {
            let name = &program.texts[program.children[child as usize].name as usize];
            return Err(self.fail(format!("`{name}` is not a child that this process has started")));
        }
        Ok(children)
    }

    /// From then on it has its signal handlers.
    fn await_start(&self, child: ProcessArea) -> Outcome {
        self.await_child(child, || child.phase().is_some())
    }

    /// Waits until `is_enough`, or until the child has ended as it should.
    fn await_child(&self, child: ProcessArea, is_enough: impl Fn() -> bool) -> Outcome {
        self.poll_until(|| {
            child
                .pid()
                .and_then(os::children::termination_of_child)
                .inspect(|&end| child.set_termination(end));
            let expected = child.child(self.process.program).map(|child| child.expected_exit());
            // Any other end is the supervisor's to judge, and no step may follow it.
            Ok(is_enough()
                || child.termination().is_some_and(|end| Some(end) == expected && child.has_finished(end)))
        })
    }

    fn exit(&self, code: &Expr, runs_handlers: bool) -> Outcome {
        let code = self.evaluate_signed(code)?;
        let code = u8::try_from(code).map_err(|_| self.fail(format!("an exit code cannot be {code}")))?;
        if runs_handlers && self.process.board.role(self.slot_number) == Role::ExitHandler {
            return Err(self.fail("an exit handler can exit only with `via: immediate`".to_owned()));
        }
        self.process.area.set_phase(Phase::Exit);
        if runs_handlers {
            os::exit(code.into());
        }
        super::note_exit(self.process.board);
        os::exit_without_handlers(code.into())
    }
}
