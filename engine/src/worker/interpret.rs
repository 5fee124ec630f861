//! The walk over a thread's steps, and the steps that steer it.
//!
//! A step allocates nothing, hashes nothing, takes no lock and reads no clock unless it asks to.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;

use super::call::{self, PreparedCall};
use super::callbacks::CallbackRunner;
use super::deferred::Deferred;
use super::faults::Intervener;
use super::instruction::{Instruction, Instructions, Wrapper};
use super::observe::Observer;
use super::operand::Staged;
use super::pauses::Pauser;
use super::process::Process;
use super::record::ThreadRecorder;
use super::staging::Staging;
use super::thread::{Outcome, Thread};
use super::{barriers, children, data, debugger, files, foreign, inside, ipc, signals, strays, trace, waits};
use crate::api::{Returned, Status};
use crate::board::{FailureKind, Moment, Slots};
use crate::expr::{Expr, FOREVER, Fault, Template, format_duration};
use crate::os;
use crate::outcome::{Gist, Phase};
use crate::program::{Action, Growth, Leakable, ProcessAction, ProcessFact, Repeat};

/// Runs the main thread's steps on the calling thread. A spawned process is `passed` its parameters' values.
pub fn run_main(process: &'static Process, passed: &[u64]) -> Outcome {
    let (case, frame) = (process.case, process.main_frame);
    let parameters = case.area.child(case.program).into_iter().flat_map(|child| &child.parameters);
    for (parameter, &value) in parameters.zip(passed) {
        frame.words()[parameter.index as usize].store(value, Relaxed);
    }
    let slot = &case.area.threads[Slots::MAIN as usize];
    slot.claim(os::thread_id());
    case.area.set_phase(Phase::Steps);
    let index = case.area.origin().map_or(0, |origin| origin.index);
    let thread = Thread::new(case, Slots::MAIN, slot, index, [frame; 2]);
    Interpreter::new(process, thread, 0).run_to_end(process.main_steps)
}

fn run_deferred(process: &'static Process, steps: Instructions, values: Deferred) {
    let queued_by = values.queued_by();
    values.run(|thread| {
        let interpreter = Interpreter::new(process, thread, queued_by);
        // A failure is on the board, and the caller is C.
        let _ =
            interpreter.recorder.note(&thread, 0, Moment::Begin).and_then(|()| interpreter.run_to_end(steps));
    });
}

impl CallbackRunner for Process {
    fn run_callback(&'static self, number: usize, values: Deferred) {
        run_deferred(self, self.callback_steps[number], values);
    }
}

/// One thread, with the state that each feature keeps for it. It hands each step to the feature that performs it.
struct Interpreter<'a> {
    thread: Thread<'a>,
    process: &'static Process,
    staging: Staging,

    pauser: Pauser,
    recorder: ThreadRecorder,
    /// Reused for each line that is printed or traced.
    line: RefCell<String>,
}

impl<'a> Interpreter<'a> {
    fn new(process: &'static Process, thread: Thread<'a>, queued_by: u64) -> Self {
        Self {
            thread,
            process,
            staging: Staging::new(),

            pauser: Pauser::default(),
            recorder: ThreadRecorder::new(process.recorder.as_ref(), queued_by),
            line: RefCell::default(),
        }
    }

    /// Runs all that the thread has to do. It never unwinds, since its caller may be C.
    fn run_to_end(&self, steps: Instructions) -> Outcome {
        let (thread, process) = (&self.thread, self.process);
        let run = AssertUnwindSafe(|| self.run(steps).and_then(|()| thread.unless_aborted()));
        let outcome = strays::in_slot(thread.slot_number(), || catch_unwind(run))
            .unwrap_or_else(|_| Err(thread.stop(FailureKind::Error, "the engine panicked".to_owned())));
        if outcome.is_err() {
            process.gates.open_all();
            process.census.resume_all(process.case);
        }
        outcome
    }

    /// Calls are kept apart from the other steps, so that this loop stays small.
    #[inline(always)]
    fn run_inline(&self, steps: Instructions) -> Outcome {
        for step in steps {
            self.thread.enter(step.site)?;
            match &step.call {
                Some(call) => self.call(call, step.inner)?,
                None => self.take(step)?,
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn run(&self, steps: Instructions) -> Outcome {
        self.run_inline(steps)
    }

    /// `then` runs after a success.
    #[inline(always)]
    fn call(&self, prepared: &PreparedCall, then: Instructions) -> Outcome {
        let returned = prepared.make(
            &self.thread,
            |position, argument| self.stage(position, argument),
            foreign::call,
        )?;
        if returned.status == Status::SUCCESS && prepared.ends_at_success {
            return Ok(());
        }
        self.conclude(prepared, returned, then)
    }

    #[inline(never)]
    fn observe_call(&self, step: &Instruction) -> Outcome {
        let (thread, prepared) = (&self.thread, step.call.as_deref().expect("it is a call"));
        let cross = self.observer().crossing(thread, step.site);
        let returned = prepared.make(thread, |position, argument| self.stage(position, argument), cross)?;
        self.conclude(prepared, returned, step.inner)
    }

    fn observer(&self) -> &Observer {
        self.process.observer.as_ref().expect("only an observed program's steps ask for it")
    }

    #[inline(never)]
    fn stage(&self, position: usize, argument: &Staged) -> Outcome<u64> {
        self.staging.stage(&self.thread, position, argument, &|step| {
            self.process.callbacks.issue(&self.thread, step, self.recorder.latest_serial(), self.process)
        })
    }

    #[inline(never)]
    fn conclude(&self, prepared: &PreparedCall, returned: Returned, then: Instructions) -> Outcome {
        if self.recorder.is_on() {
            self.recorder.record_return(&self.thread, &self.staging, prepared, returned.status)?;
        }
        if call::conclude(&self.thread, &self.staging, prepared, returned)? { self.run(then) } else { Ok(()) }
    }

    #[inline(never)]
    fn take(&self, step: &Instruction) -> Outcome {
        let (thread, process, &Instruction { site, action, inner, .. }) = (&self.thread, self.process, step);
        let visit = || thread.visit(site);
        match action {
            _ if let Some(wrapper) = step.wrapper => match wrapper {
                Wrapper::Break => {
                    let debugging = thread.case().debugging.expect("only then does a step break");
                    debugger::stop_before(debugging, thread.program(), site);
                    self.run(inner)?
                }
                Wrapper::Trace => trace::trace(thread, site, action, &self.line, || self.run(inner))?,
                Wrapper::Pause => self.pauser.pause(thread).and_then(|()| self.run(inner))?,
                Wrapper::Record => self.recorder.record(thread, site, action, || self.run(inner))?,
                Wrapper::RecordBranch => {
                    self.recorder.record_branch(thread, site, action, || self.run(inner))?
                }
                Wrapper::ObserveCall => self.observe_call(&inner[0])?,
                Wrapper::ObserveMemory => {
                    self.observer().observe_memory(thread, site, action, || self.run(inner))?
                }
            },
            Action::Call(_) => unreachable!("every call is prepared"),
            Action::Set(place, value) => thread.store(place, thread.evaluate(value)?)?,
            Action::If { condition, .. } => {
                if thread.evaluate(condition)? != 0 {
                    visit().enter();
                    self.run(inner)?;
                } else {
                    visit().reach();
                }
            }
            Action::Repeat(repeat) => self.repeat(site, repeat, inner)?,
            Action::Timed { within, histogram, .. } => self.time(site, within.as_ref(), *histogram, inner)?,
            Action::AtExit(_) => {
                visit().enter();
                self.register_exit_handler(inner)?
            }
            Action::Process(action) => self.act_on_process(site, action)?,

            Action::Start(groups) => process.groups.start(thread, groups, move |member: Thread, group| {
                Interpreter::new(process, member, 0).run_to_end(process.group_steps[group as usize])
            })?,
            Action::Ready => process.groups.announce_ready(thread),
            Action::Join { group, required } => process.groups.join(thread, *group, *required)?,
            Action::Barrier(barrier) => barriers::arrive(thread, *barrier)?,
            Action::Leave(barrier) => process.groups.leave_barrier(thread, *barrier),
            Action::Raise(latch) => {
                thread.slot().duties.shielded(|| thread.area().latches[*latch as usize].raise())
            }
            Action::WaitForLatch(latch) => {
                thread.area().latches[*latch as usize].wait_until(|raised| raised != 0)?
            }
            Action::WaitUntil(condition) => waits::poll(thread, condition)?,
            Action::WaitInside(inside) => inside::wait(thread, inside)?,
            Action::Sleep(duration) => waits::sleep(thread, duration)?,
            Action::Increment { counter, by } => {
                let total = thread.area().counters[*counter as usize].add(thread.evaluate_signed(by)?);
                total.ok_or_else(|| thread.fault(Fault::Overflow))?;
            }
            Action::BeginMetrics => {
                let now = os::now();
                thread.case().clock.first_ready.set_once(now);
                thread.case().clock.begin.set_once(now);
            }
            Action::EndMetrics => thread.case().clock.end.extend(os::now()),

            Action::NewThreads(new) => {
                process.census.name_new_threads(thread, &new.into, || self.run(inner))?
            }
            Action::ThreadFault(fault) => {
                Intervener::new(thread, process.census, &process.groups).intervene(fault)?
            }

            Action::Release(gate) => process.gates.release(thread, *gate)?,
            Action::WaitAtGate { gate, ticket } => process.gates.wait(thread, *gate, ticket)?,

            Action::Fill { region, value } => data::fill(thread, region, value)?,
            Action::Check(check) => {
                data::check(thread, check)?;
                visit().reach();
            }
            Action::Read { region, into } => thread.store(into, data::read(thread, region)?)?,
            Action::Hash { region, into } => thread.store(into, data::hash(thread, region)?)?,
            Action::HashFile { path, size, into } => {
                thread.store(into, files::hash_file(thread, path, size.as_ref())?)?
            }
            Action::ProcessInfo { fact, into } => thread.store(into, process_fact(thread, *fact)?)?,

            Action::Assert(assertion) => {
                if let Some(violation) = assertion.violation(thread, &thread.program().texts) {
                    return Err(thread.fail_with(violation));
                }
                visit().reach();
            }
            Action::JudgeGrowth(growth) => {
                self.judge_growth(growth)?;
                visit().reach();
            }
            Action::Print(line) => self.print(line)?,
            Action::Skip(reason) => stop_with(thread, FailureKind::Skip, reason)?,
            Action::Fail(reason) => stop_with(thread, FailureKind::Fail, reason)?,
        }
        Ok(())
    }

    #[inline(never)]
    fn act_on_process(&self, site: u32, action: &ProcessAction) -> Outcome {
        let (thread, process) = (&self.thread, self.process);
        match action {
            ProcessAction::Fork(child) => process.children.fork(thread, site, *child),
            ProcessAction::Spawn { child, arguments, env } => {
                process.children.spawn(thread, *child, arguments, env)
            }
            ProcessAction::Join(child) => children::join(thread, *child),
            ProcessAction::Signal { signal, process, threads } => {
                signals::send(thread, *signal, *process, threads.as_ref())
            }
            ProcessAction::Timer { signal, period, threads } => {
                process.timers.set(thread, *signal, period, threads.as_ref())
            }
            ProcessAction::Publish { from, to } => ipc::publish(thread, *from, to),
            ProcessAction::Receive { from, to } => ipc::receive(thread, from, *to),
            ProcessAction::Exit { code, runs_handlers } => children::exit(thread, code, *runs_handlers),
        }
    }

    fn register_exit_handler(&self, steps: Instructions) -> Outcome {
        let (thread, process) = (&self.thread, self.process);
        let slot = thread.board().slots().exit_handler();
        let values = Deferred::new(thread, slot..slot + 1, self.recorder.latest_serial());
        os::at_exit(move || run_deferred(process, steps, values)).map_err(|error| {
            thread.stop(FailureKind::Error, format!("cannot register an exit handler: {error}"))
        })
    }

    #[inline(never)]
    fn repeat(&self, site: u32, repeat: &Repeat, steps: Instructions) -> Outcome {
        let thread = &self.thread;
        let times = repeat.times.as_ref().map_or(Ok(i64::MAX), |times| thread.evaluate_signed(times))?;
        if times < 0 {
            return Err(thread.fail(format!("cannot repeat {times} times")));
        }
        let deadline =
            repeat.duration.as_ref().map_or(Ok(None), |duration| waits::deadline_after(thread, duration))?;
        let visit = thread.visit(site);
        if times > 0 {
            visit.enter();
        } else {
            visit.reach();
        }
        let (index, outer_pass) = (thread.word(repeat.index), thread.slot().pass());
        for pass in 0..times as u64 {
            index.store(pass, Relaxed);
            thread.slot().set_pass(Some(pass));
            self.run_inline(steps)?;
            thread.enter(site)?;
            if let Some(until) = &repeat.until
                && thread.evaluate(until)? != 0
            {
                break;
            }
            if deadline.is_some_and(|deadline| os::now() >= deadline) {
                break;
            }
        }
        thread.slot().set_pass(outer_pass);
        Ok(())
    }

    #[inline(never)]
    fn time(&self, site: u32, within: Option<&Expr>, histogram: Option<u32>, steps: Instructions) -> Outcome {
        let (thread, process) = (&self.thread, self.process);
        let limit = within.map_or(Ok(FOREVER), |limit| thread.evaluate_signed(limit))?;
        let start = os::now();
        self.run(steps)?;
        let taken = os::now() - start;
        let is_warm = |begin: u64| start >= begin.saturating_add(process.warmup);
        if let Some(histogram) = histogram
            && (process.warmup == 0 || thread.case().clock.begin.get().is_some_and(is_warm))
        {
            thread.area().record(histogram, thread.slot_number(), taken);
        }
        if taken as i64 > limit {
            thread.enter(site)?;
            let [taken, limit] = [taken as i64, limit].map(format_duration);
            let message = format!("the step took {taken}, expected within {limit}");
            return Err(thread.fail_with((message, Gist::of([limit]))));
        }
        if within.is_some() {
            thread.visit(site).reach();
        }
        Ok(())
    }

    #[inline(never)]
    fn judge_growth(&self, growth: &Growth) -> Outcome {
        let thread = &self.thread;
        let allowed = f64::from_bits(thread.evaluate(&growth.allowed)?);
        let Some(mut violation) = growth.violation(|slot| thread.word(slot).load(Relaxed), allowed) else {
            return Ok(());
        };
        if let (Leakable::HostMemory, kept @ 1..) = (growth.of, self.process.callbacks.lasting()) {
            violation += &format!(
                "\nhint: this may be the runner's own memory, since it keeps the values of {kept} callbacks \
                 that a graph may hold or that were refused"
            );
        }
        Err(thread.fail_with((violation, Gist::of([growth.of.described()]))))
    }

    #[inline(never)]
    fn print(&self, template: &Template) -> Outcome {
        let (thread, mut line) = (&self.thread, self.line.borrow_mut());
        thread.render(template, &mut line)?;
        line.push('\n');
        os::write_to_stdout(line.as_bytes())
            .map_err(|error| thread.stop(FailureKind::Error, format!("cannot print: {error}")))
    }
}

#[cold]
fn stop_with(thread: &Thread, kind: FailureKind, reason: &Template) -> Outcome {
    let mut message = String::new();
    thread.render(reason, &mut message)?;
    Err(thread.stop(kind, message))
}

#[inline(never)]
fn process_fact(thread: &Thread, fact: ProcessFact) -> Outcome<u64> {
    match fact {
        ProcessFact::ResidentMemory => os::resident_bytes(),
        ProcessFact::Descriptors => os::descriptor_count(),
        ProcessFact::Threads => os::thread_count(),
    }
    .map_err(|error| thread.refused_by_system(&error, format!("cannot inspect the process: {error}")))
}
