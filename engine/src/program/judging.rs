//! Which steps judge something, and which of them a run left out.
//!
//! A step that a false `when` passed over was left out on purpose, and never counts.

use std::collections::HashSet;

use super::{Action, Case, Step};
use crate::expr::{Expr, Input};
use crate::span::Diagnostic;

/// What is known of one step after a run, over all threads and processes.
#[derive(Clone, Copy, Default)]
pub struct Visit {
    /// A judging step was judged, or a `when` was tested.
    pub was_reached: bool,
    /// Its inner steps were begun, or queued.
    pub was_entered: bool,
    /// How many of the callbacks that it queued had not begun.
    pub waiting_callbacks: u64,
}

impl Step {
    /// Whether it can fail for what it finds, apart from a call's status.
    fn judges(&self) -> bool {
        matches!(
            self.action,
            Action::Assert(_)
                | Action::Check(_)
                | Action::Fail(_)
                | Action::JudgeGrowth(_)
                | Action::Timed { within: Some(_), .. }
        )
    }

    fn is_a_loop_of_no_pass(&self) -> bool {
        matches!(&self.action, Action::Repeat(repeat) if repeat.times == Some(Expr::Constant(0)))
    }
}

/// Where a run of steps stands.
#[derive(Clone, Copy)]
pub enum Setting {
    Thread,
    DetachedThread,
    Loop,
    Callback,
    ExitHandler,
}

pub struct Judging<'a> {
    case: &'a Case,
    /// The counters that a top-level assertion reads.
    asserted: HashSet<u32>,
}

impl<'a> Judging<'a> {
    pub fn of(case: &'a Case) -> Self {
        let operands = case.assertions.iter().flat_map(|(_, assertion)| &assertion.operands);
        let asserted = operands.filter_map(|(_, _, value)| match value {
            Expr::Input(Input::Counter(counter)) => Some(*counter),
            _ => None,
        });
        Self { case, asserted: asserted.collect() }
    }

    /// The first step in these that judges. So does one that counts a finding for a top-level assertion.
    fn first_in<'s>(&self, steps: impl IntoIterator<Item = &'s Step>) -> Option<&'s Step> {
        let counts_a_finding = |step: &&Step| matches!(step.action, Action::Increment { counter, .. } if self.asserted.contains(&counter));
        steps.into_iter().find_map(|step| match &step.action {
            _ if step.judges() => Some(step),
            Action::If { steps, .. } => steps.iter().find(counts_a_finding).or_else(|| self.first_in(steps)),
            // What follows a call is the engine's own.
            Action::Call(_) => self.first_in(step.callback()?),
            _ => self.first_in(step.inner()),
        })
    }

    fn at(&self, step: &Step, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(self.case.program.sites[step.site as usize].span, message)
    }

    fn op(&self, step: &Step) -> &str {
        let program = &self.case.program;
        &program.texts[program.sites[step.site as usize].op as usize]
    }

    /// Whether the case makes no call and judges nothing. `is_entered` says so of a loop.
    pub fn is_idle(&self, is_entered: &dyn Fn(&Step) -> bool) -> bool {
        fn tests(step: &Step, is_entered: &dyn Fn(&Step) -> bool) -> bool {
            match &step.action {
                Action::Call(_) | Action::Skip(_) => true,
                Action::Timed { histogram: Some(_), .. } => true,
                Action::Repeat(_) if step.is_a_loop_of_no_pass() || !is_entered(step) => false,
                _ => step.judges() || step.inner().any(|inner| tests(inner, is_entered)),
            }
        }
        let (case, program) = (self.case, &self.case.program);
        let judges_an_exit =
            case.expect_exit_at.is_some() || program.children.iter().any(|child| child.exit.is_some());
        let mut steps = program.bodies().flat_map(|(_, body)| &body.steps);
        let has_a_purpose = case.has_discarded_steps || judges_an_exit || !case.assertions.is_empty();
        !has_a_purpose && !steps.any(|step| tests(step, is_entered))
    }

    pub fn idle_warning(&self) -> Diagnostic {
        Diagnostic::new(self.case.steps_at, "this case makes no call and judges nothing")
    }

    /// The warnings that need no run.
    pub fn before_the_run(&self) -> Vec<Diagnostic> {
        if self.is_idle(&|_| true) {
            return vec![self.idle_warning()];
        }
        let steps = self.case.program.bodies().flat_map(|(_, body)| body.every_step());
        let empty_loops = steps.filter(|step| step.is_a_loop_of_no_pass());
        empty_loops
            .filter_map(|step| Some(self.left_out(self.first_in(step.inner())?, Setting::Loop)))
            .collect()
    }

    /// Those of a thread's judging steps that never ran. `visit` takes a site.
    pub fn after_the_run(
        &self,
        steps: &[Step],
        setting: Setting,
        visit: &dyn Fn(u32) -> Visit,
    ) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        self.collect(steps, setting, visit, &mut warnings);
        warnings
    }

    /// The first judging step that lay ahead of a detached thread or a callback, which was at this site at exit.
    pub fn ahead_of(&self, steps: &[Step], site: u32, setting: Setting) -> Option<Diagnostic> {
        fn holds(step: &Step, site: u32) -> bool {
            step.site == site || step.inner().any(|inner| holds(inner, site))
        }
        let current = steps.iter().position(|step| holds(step, site))?;
        Some(self.left_out(self.first_in(&steps[current + 1..])?, setting))
    }

    /// Stops at the first step that was not reached, since that says all that there is to say of the rest.
    fn collect(
        &self,
        steps: &[Step],
        setting: Setting,
        visit: &dyn Fn(u32) -> Visit,
        warnings: &mut Vec<Diagnostic>,
    ) {
        for step in steps {
            let Visit { was_reached, was_entered, waiting_callbacks } = visit(step.site);
            let Some(first) = self.first_in([step]) else { continue };
            // After an `exit`, a `kill` or a fatal signal, a plain `fail` marks what must not be reached.
            let is_marker =
                matches!((&step.action, setting), (Action::Fail(_), Setting::Thread | Setting::ExitHandler));
            match &step.action {
                _ if is_marker || step.is_a_loop_of_no_pass() => {}
                Action::Timed { within: None, steps, .. } => self.collect(steps, setting, visit, warnings),
                Action::NewThreads(new) => self.collect(&new.steps, setting, visit, warnings),
                _ if !was_reached => return warnings.push(self.left_out(first, setting)),
                Action::Repeat(_) if !was_entered => warnings.push(self.left_out(first, Setting::Loop)),
                Action::Call(_) if waiting_callbacks > 0 => {
                    warnings.push(self.left_out(first, Setting::Callback))
                }
                Action::Timed { steps, .. } => self.collect(steps, setting, visit, warnings),
                _ if !was_entered => {}
                Action::If { steps, .. } => self.collect(steps, setting, visit, warnings),
                Action::Repeat(repeat) => self.collect(&repeat.steps, setting, visit, warnings),
                Action::AtExit(steps) => self.collect(steps, Setting::ExitHandler, visit, warnings),
                _ => self.collect(step.callback().unwrap_or_default(), Setting::Callback, visit, warnings),
            }
        }
    }

    fn left_out(&self, step: &Step, setting: Setting) -> Diagnostic {
        let (cause, help) = match setting {
            Setting::Thread => {
                ("its thread or process ended before it", "move it up, or put it under a `when`")
            }
            Setting::DetachedThread => (
                "its detached thread had not come to it by exit",
                "`wait` for a latch that the thread raises after it",
            ),
            Setting::Loop => ("its loop made no pass", "if that is meant, put the loop under a `when`"),
            Setting::Callback => {
                ("its callback had not run by exit", "`sync` the stream before the case ends")
            }
            Setting::ExitHandler => {
                ("its exit handler did not come to it", "an immediate exit runs no handler")
            }
        };
        self.at(step, format!("this `{}` was never judged: {cause}", self.op(step))).help(help)
    }
}
