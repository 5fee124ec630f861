//! One case, from its plan to its result.

use std::io;
use std::time::Instant;

use rayon::prelude::*;

use super::gdb::Session;
use super::gpus::{Gpus, Placement};
use super::judge::{self, Evidence};
use super::observations::Collector;
use super::output::Listener;
use super::process::Processes;
use super::retries::with_retries;
use super::runs::{Runs, is_known, listed_skip};
use super::scratch::Scratch;
use super::watch::{Ending, Watch};
use super::{Run, Stacks, hints, stacks, timeline, unjudged};
use crate::api::Backend;
use crate::cpu;
use crate::outcome::{CaseResult, Event, Events, Verdict, Warning};
use crate::program::judging::Judging;
use crate::program::{BuildError, Built, Case, Debugging, Program, Twin};
use crate::worker::Job;
use crate::{interrupt, probe};

pub struct Executor<'a> {
    pub run: &'a Run<'a>,
    pub processes: &'a Processes,
    pub gpus: &'a Gpus<'a>,
    pub events: &'a Events,
    /// Of the case, among the run's headings.
    pub index: usize,
}

impl Executor<'_> {
    /// A fault of the machine or the engine is an `Err`.
    pub fn execute(&self) -> Result<CaseResult, String> {
        let mut case = (self.run.plan)(self.index)?;
        if let Some((span, reason)) = &case.unmet {
            return Ok(judge::verdict_at(&case, Verdict::Skip, Some(*span), &format!("requires `{reason}`")));
        }
        if let Some(skipped) = listed_skip(&case) {
            return Ok(skipped);
        }
        let (images, twins) = self.build(&case)?;
        let placement = self.gpus.place(&case)?;
        case.env.extend(placement.variable());
        // What the runner inherits is about real GPUs, so only the scenario's own `env` hides `cpu`'s devices.
        let is_inherited = std::env::var_os(cpu::VISIBLE_DEVICES).is_some()
            && case.env.iter().all(|(name, _)| name != cpu::VISIBLE_DEVICES);
        if case.program.backend == Backend::Cpu && is_inherited {
            let all = Vec::from_iter(placement.devices.clone().map(|device| device.to_string()));
            case.env.push((cpu::VISIBLE_DEVICES.to_owned(), all.join(",")));
        }
        if self.run.traced {
            case.program.traced_steps = timeline::steps_per_thread(&case.program, self.run.headings.len());
        }
        let mut job = Job {
            program: &case.program,
            runtime: self.run.machine.runtime.clone(),
            images,
            twins,
            scratch: None,
            runner_pid: std::process::id(),
            is_wrapped: !self.run.in_front().is_empty(),
            stops_at_crash: self.run.takes_crash_stacks(),
            debugging: self.run.debugger.map(|debugger| Debugging::of(&case, debugger.breaks.clone())),
        };
        let mut result = with_retries(self.run.policy.retries, || self.attempt(&case, &mut job, &placement))?;
        // A run that passed has said whether the case was idle, and any other verdict shows that it was not.
        let idle = Judging::of(&case).idle_warning();
        let warnings = case.warnings.iter().filter(|&warning| *warning != idle);
        result.add_warnings(warnings.map(|warning| Warning::in_file(&case.sources, warning)));
        Ok(result)
    }

    /// All of the case's `runs`.
    fn attempt(
        &self,
        case: &Case,
        job: &mut Job<&Program>,
        placement: &Placement,
    ) -> Result<CaseResult, String> {
        let (mut runs, mut collector) = (Runs::new(case), Collector::new(case));
        while runs.wants_another() {
            let scratch =
                case.program.data_paths.are_used.then(|| Scratch::create(&self.run.scratch)).transpose()?;
            job.scratch = scratch.as_ref().map(Scratch::path);
            let result = match (self.processes.survivor().or_else(|| placement.loss()), interrupt::received())
            {
                (_, Some(_)) => CaseResult::not_run(&case.heading),
                (Some(loss), _) => CaseResult::new(&case.heading, Verdict::Error, loss),
                (None, None) => self
                    .run_once(case, job, collector.as_mut())
                    .map(|result| CaseResult { devices: placement.devices.clone().collect(), ..result })
                    .map(|result| self.after_any_hang(result, placement))
                    .map_err(|fault| format!("cannot run a worker process: {fault}"))?,
            };
            runs.add(result, scratch);
        }
        let mut result = runs.conclude();
        if let Some(collector) = collector {
            collector.conclude(&mut result);
        }
        Ok(result)
    }

    /// A hang may have wedged its GPU, and the cases after it should not take the blame.
    fn after_any_hang(&self, mut result: CaseResult, placement: &Placement) -> CaseResult {
        let machine = self.run.machine;
        if result.verdict != Verdict::Hang || !machine.runtime.has_real_gpus() {
            return result;
        }
        for device in placement.devices.clone().take_while(|_| interrupt::received().is_none()) {
            if let (Err(cause), None) = (probe::examine(&machine.runtime, device), interrupt::received()) {
                let (identity, id) = (&machine.devices[device].identity, &result.heading.id);
                let loss = format!("GPU {identity} has not worked since {id} hung: {cause}");
                result.notes.push(loss.clone());
                placement.lose(device, loss);
            }
        }
        result
    }

    /// Planning has refused a scenario whose own code does not compile, so what fails here is the machine.
    fn build(&self, case: &Case) -> Result<(Vec<Built>, Vec<Twin>), String> {
        let (compiler, takes_every_device) = (self.run.compiler, case.takes_every_device());
        let build = |image| {
            let built = match takes_every_device {
                true => compiler.build_for_every_device(image),
                false => compiler.build(image),
            }?;
            Ok((Built::clone(&built), compiler.twins(image, takes_every_device)?))
        };
        let built: Result<(_, Vec<_>), _> = case.program.images.par_iter().map(build).collect();
        match built {
            Ok((images, twins)) => Ok((images, twins.concat())),
            Err(BuildError::Unavailable(cause)) => Err(cause),
            Err(BuildError::NoSuchEntry(entry)) => Err(format!("the compiled code has no kernel `{entry}`")),
            Err(BuildError::Rejected { message, log, .. }) => {
                Err(format!("a kernel does not compile: {message}\n{log}"))
            }
        }
    }

    fn listener(&self) -> Option<Listener> {
        let (events, case) = (self.events.clone(), self.index);
        self.run
            .live
            .then(|| Box::new(move |lines| drop(events.send(Event::Output { case, lines }))) as Listener)
    }

    fn run_once(
        &self,
        case: &Case,
        job: &Job<&Program>,
        collector: Option<&mut Collector>,
    ) -> io::Result<CaseResult> {
        let handover = job.hand_over()?;
        let board = &handover.board;
        let mut watch = Watch::new(case, board, self.run, self.index);
        let session =
            self.run.debugger.map(|_| Session::prepare(&case.program, &handover.arguments)).transpose()?;
        let started = Instant::now();
        let (worker, capture) = self.processes.spawn(
            &handover.arguments,
            &case.env,
            job.scratch.is_some(),
            self.listener(),
            session.as_ref(),
        )?;
        let show_pid = |pid| drop(self.events.send(Event::Worker { case: self.index, pid }));
        let (process, ending) = watch.until_the_end(&worker, show_pid, |rates| {
            let _ = self.events.try_send(Event::Rates { case: self.index, rates });
        })?;
        let seconds = started.elapsed().as_secs_f64();
        // Read before the kill, which would give other threads time to move on.
        let threads = watch.snapshot(process);
        let has_hung = matches!(ending, Ending::TimedOut(_) | Ending::Stalled { .. });
        let stacks = match watch.crash_stack.take().flatten() {
            None if has_hung && self.run.policy.stacks != Stacks::Crashes => {
                stacks::of_case(board, &case.program)
            }
            of_crash => Vec::from_iter(of_crash),
        };
        drop(worker);
        let output = capture.finish();
        let ending = match &session {
            _ if !job.is_wrapped || process > 0 => ending,
            Some(session) => ending.behind_wrapper(board, &session.output(), true),
            None => ending.behind_wrapper(board, &output, false),
        };

        if self.run.traced {
            for timeline in timeline::read(case, board) {
                let _ = self.events.send(Event::Timeline { case: self.index, timeline });
            }
        }
        let metrics = watch.meter.finish();
        let evidence = Evidence { case, board, process, ending, threads, metrics };
        let mut result = evidence.judge();
        if result.verdict == Verdict::Pass {
            let warnings = unjudged::warnings(case, board, &evidence.threads);
            result.add_warnings(warnings.iter().map(|warning| Warning::in_file(&case.sources, warning)));
        }
        if is_known(case, &result)
            && let Some(hidden) = evidence.hidden_failure().filter(|hidden| !is_known(case, hidden))
        {
            let note = format!("it also failed as `known_failures` says: {}", result.message);
            result = CaseResult { metrics: result.metrics, notes: vec![note], ..hidden };
        }
        if let Some(collector) = collector {
            collector.add(board, result.verdict);
        }
        super::faults::describe(case, board, &mut result);
        result.seconds = seconds;
        result.stacks =
            if matches!(result.verdict, Verdict::Crash | Verdict::Hang) { stacks } else { Vec::new() };
        result.notes.extend(board.note());
        result.add_warnings(
            board.warning().map(|message| Warning::general(format!("{}: {message}", case.heading.file))),
        );
        result.notes.extend(hints::for_result(self.run.machine, case, board, &result));
        result.output = output;
        judge::excuse_exhausted_memory(&mut result);
        if let Some(survivor) = self.processes.survivor() {
            result.verdict = Verdict::Error;
            result.message = format!("{}\n{survivor}", result.message).trim_start().to_owned();
        }
        Ok(result)
    }
}
