//! The walk over a thread's steps, and the steps that steer it.
//!
//! A step allocates nothing, hashes nothing, takes no lock and reads no clock unless it asks to.

use std::sync::atomic::Ordering::Relaxed;

use super::thread::{Outcome, Thread};
use super::translate::{Instruction, Instructions, Wrapper};
use crate::board::{FailureKind, Moment};
use crate::expr::{Expr, FOREVER, Fault, Template, format_duration};
use crate::os;
use crate::program::{Action, Growth, Leakable, ProcessFact, Repeat};

impl Thread<'_> {
    /// Calls are kept apart from the other steps, so that this loop stays small.
    #[inline(always)]
    fn run_inline(&self, steps: Instructions) -> Outcome {
        for step in steps {
            self.enter(step.site)?;
            match &step.call {
                Some(call) => self.call(call, step.inner)?,
                None => self.take(step)?,
            }
        }
        Ok(())
    }

    #[inline(never)]
    pub fn run(&self, steps: Instructions) -> Outcome {
        self.run_inline(steps)
    }

    #[inline(always)]
    fn enter(&self, site: u32) -> Outcome {
        self.unless_aborted()?;
        self.slot.enter(site);
        Ok(())
    }

    #[inline(never)]
    fn take(&self, step: &Instruction) -> Outcome {
        let (process, &Instruction { site, action, inner, .. }) = (self.process, step);
        let visit = || &process.visits[site as usize];
        match action {
            _ if let Some(wrapper) = step.wrapper => match wrapper {
                Wrapper::Trace => self.trace(step)?,
                Wrapper::Pause => self.pause_before(step)?,
                Wrapper::Record => self.record(step)?,
                Wrapper::Observe => self.note(site, Moment::Observe).and_then(|()| self.run(inner))?,
            },
            Action::Call(_) => unreachable!("every call is prepared"),
            Action::Native(_) => self.call_native(step.native.as_ref().expect("it is prepared"), inner)?,
            Action::Set(place, value) => self.store(place, self.evaluate(value)?)?,
            Action::If { condition, .. } => {
                if self.evaluate(condition)? != 0 {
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

            Action::Start(groups) => self.start(groups)?,
            Action::Ready => self.announce_ready(),
            Action::Join { group, required } => self.join(*group, *required)?,
            Action::Barrier(barrier) => self.arrive(*barrier)?,
            Action::Leave(barrier) => self.leave(*barrier),
            Action::Raise(latch) => {
                self.slot.duties.shielded(|| process.area.latches[*latch as usize].raise())
            }
            Action::WaitForLatch(latch) => {
                process.area.latches[*latch as usize].wait_until(|raised| raised != 0)?
            }
            Action::WaitUntil(condition) => self.poll(condition)?,
            Action::WaitInside(inside) => self.wait_inside(inside)?,
            Action::Sleep(duration) => self.sleep(duration)?,
            Action::Increment { counter, by } => {
                let total = process.area.counters[*counter as usize].add(self.evaluate_signed(by)?);
                total.ok_or_else(|| self.fault(Fault::Overflow))?;
            }
            Action::BeginMetrics => {
                let now = os::now();
                process.clock.first_ready.set_once(now);
                process.clock.begin.set_once(now);
            }
            Action::EndMetrics => process.clock.end.extend(os::now()),

            Action::NewThreads(new) => self.name_new_threads(&new.into, inner)?,
            Action::ThreadFault(fault) => self.intervene(fault)?,

            Action::Release(gate) => self.slot.duties.shielded(|| self.release(*gate))?,
            Action::WaitAtGate { gate, ticket } => self.wait_at_gate(*gate, ticket)?,

            Action::Fill { region, value } => self.fill(region, value)?,
            Action::Check(check) => {
                self.check(check)?;
                visit().reach();
            }
            Action::Read { region, into } => self.store(into, self.read(region)?)?,
            Action::Hash { region, into } => self.store(into, self.hash(region)?)?,
            Action::HashFile { path, size, into } => {
                self.store(into, self.hash_file(path, size.as_ref())?)?
            }
            Action::ProcessInfo { fact, into } => self.store(into, self.process_fact(*fact)?)?,

            Action::Assert(assertion) => {
                if let Some(violation) = assertion.violation(self, &process.program.texts) {
                    return Err(self.fail(violation));
                }
                visit().reach();
            }
            Action::JudgeGrowth(growth) => {
                self.judge_growth(growth)?;
                visit().reach();
            }
            Action::Print(line) => self.print(line)?,
            Action::Skip(reason) => self.stop_with(FailureKind::Skip, reason)?,
            Action::Fail(reason) => self.stop_with(FailureKind::Fail, reason)?,
        }
        Ok(())
    }

    #[inline(never)]
    fn repeat(&self, site: u32, repeat: &Repeat, steps: Instructions) -> Outcome {
        let times = repeat.times.as_ref().map_or(Ok(i64::MAX), |times| self.evaluate_signed(times))?;
        if times < 0 {
            return Err(self.fail(format!("cannot repeat {times} times")));
        }
        let deadline = repeat.duration.as_ref().map_or(Ok(None), |duration| self.deadline_after(duration))?;
        let visit = &self.process.visits[site as usize];
        if times > 0 {
            visit.enter();
        } else {
            visit.reach();
        }
        let (index, outer_pass) = (self.word(repeat.index), self.slot.pass());
        for pass in 0..times as u64 {
            index.store(pass, Relaxed);
            self.slot.set_pass(Some(pass));
            self.run_inline(steps)?;
            self.enter(site)?;
            if let Some(until) = &repeat.until
                && self.evaluate(until)? != 0
            {
                break;
            }
            if deadline.is_some_and(|deadline| os::now() >= deadline) {
                break;
            }
        }
        self.slot.set_pass(outer_pass);
        Ok(())
    }

    /// None for `forever`.
    pub fn deadline_after(&self, duration: &Expr) -> Outcome<Option<u64>> {
        match self.evaluate_signed(duration)? {
            FOREVER => Ok(None),
            negative @ ..0 => {
                Err(self.fail(format!("the duration {} is negative", format_duration(negative))))
            }
            nanoseconds => Ok(Some(os::now() + nanoseconds as u64)),
        }
    }

    #[inline(never)]
    fn time(&self, site: u32, within: Option<&Expr>, histogram: Option<u32>, steps: Instructions) -> Outcome {
        let process = self.process;
        let limit = within.map_or(Ok(FOREVER), |limit| self.evaluate_signed(limit))?;
        let start = os::now();
        self.run(steps)?;
        let taken = os::now() - start;
        let is_warm = |begin: u64| start >= begin.saturating_add(process.warmup);
        if let Some(histogram) = histogram
            && (process.warmup == 0 || process.clock.begin.get().is_some_and(is_warm))
        {
            process.area.record(histogram, self.slot_number, taken);
        }
        if taken as i64 > limit {
            self.enter(site)?;
            let [taken, limit] = [taken as i64, limit].map(format_duration);
            return Err(self.fail(format!("the step took {taken}, expected within {limit}")));
        }
        if within.is_some() {
            process.visits[site as usize].reach();
        }
        Ok(())
    }

    #[inline(never)]
    fn judge_growth(&self, growth: &Growth) -> Outcome {
        let allowed = f64::from_bits(self.evaluate(&growth.allowed)?);
        let Some(mut violation) = growth.violation(|slot| self.word(slot).load(Relaxed), allowed) else {
            return Ok(());
        };
        if let (Leakable::HostMemory, kept @ 1..) = (growth.of, self.process.lasting_callbacks.load(Relaxed))
        {
            violation += &format!(
                "\nhint: this may be the runner's own memory, since it keeps the values of {kept} callbacks \
                 that a graph may hold or that were refused"
            );
        }
        Err(self.fail(violation))
    }

    #[inline(never)]
    fn print(&self, template: &Template) -> Outcome {
        let mut line = self.line.borrow_mut();
        self.render(template, &mut line)?;
        line.push('\n');
        os::write_to_stdout(line.as_bytes())
            .map_err(|error| self.stop(FailureKind::Error, format!("cannot print: {error}")))
    }

    #[cold]
    fn stop_with(&self, kind: FailureKind, reason: &Template) -> Outcome {
        let mut message = String::new();
        self.render(reason, &mut message)?;
        Err(self.stop(kind, message))
    }

    #[inline(never)]
    fn process_fact(&self, fact: ProcessFact) -> Outcome<u64> {
        match fact {
            ProcessFact::ResidentMemory => os::resident_bytes(),
            ProcessFact::Descriptors => os::descriptor_count(),
            ProcessFact::Threads => os::thread_count(),
        }
        .map_err(|error| self.refused_by_system(&error, format!("cannot inspect the process: {error}")))
    }
}
