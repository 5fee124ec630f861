//! What a case's steps need as a whole, which decides how each of them is written.

use std::collections::{BTreeMap, HashSet};

use super::calls::{is_registration, registered_image};
use crate::api::Backend;
use crate::expr::{Expr, Input};
use crate::os::Termination;
use crate::program::{Action, Case, Code, NamedCalls, Program, Step};
use crate::span::Span;

#[derive(Default)]
pub struct Overview {
    /// Whether something can be judged only from outside the test's process, or after its end.
    pub needs_a_supervisor: bool,
    /// Whether a verdict depends on when measuring begins and ends.
    pub times_its_metrics: bool,
    pub stops_threads: bool,
    /// Whether a `stall` or a `wait_inside` looks at where threads are.
    pub watches_calls: bool,
    pub may_capture: bool,
    pub has_detached_threads: bool,
    /// The calls that a `wait_inside` names, by that name.
    pub awaited_calls: BTreeMap<u32, NamedCalls>,
    /// The declarations of the kernels that nvcc compiles and registers itself.
    left_to_nvcc: HashSet<Span>,
}

impl Overview {
    pub fn of(case: &Case) -> Self {
        let program = &case.program;
        let judges_metrics = !case.assertions.is_empty()
            || program.histograms.iter().any(|histogram| histogram.measured_at.is_some());
        let is_rate = |expr: &Expr| matches!(expr, Expr::Input(Input::Rate(_)));
        let reads_a_rate = case.assertions.iter().any(|(_, assertion)| assertion.condition.any(&is_rate));
        let has_a_stall = program.bodies().any(|(_, body)| body.stall.is_some());
        let mut overview = Self {
            needs_a_supervisor: judges_metrics
                || case.expect_exit != Termination::Code(0)
                || !program.signals.is_empty()
                || has_a_stall,
            times_its_metrics: reads_a_rate || (judges_metrics && !program.warmup.is_zero()),
            watches_calls: has_a_stall,
            may_capture: program.may_capture(),
            has_detached_threads: program.groups.iter().any(|group| group.detached),
            ..Self::default()
        };
        for step in program.bodies().flat_map(|(_, body)| body.every_step()) {
            match &step.action {
                Action::Process(_) => overview.needs_a_supervisor = true,
                Action::ThreadFault(_) => overview.stops_threads = true,
                Action::WaitInside(inside) => {
                    overview.watches_calls = true;
                    overview.awaited_calls.extend(inside.calls.clone().map(|calls| (calls.name, calls)));
                }
                Action::Call(call) if program.backend == Backend::Cuda => {
                    let code = registered_image(call).map(|image| &program.images[image as usize].code);
                    if let Some(Code::Builtin(_) | Code::Source { .. }) = code {
                        overview.left_to_nvcc.insert(program.sites[step.site as usize].span);
                    }
                }
                _ => {}
            }
        }
        overview
    }

    pub fn is_left_to_nvcc(&self, program: &Program, step: &Step) -> bool {
        match &step.action {
            Action::Call(call) => {
                is_registration(call) && self.left_to_nvcc.contains(&program.sites[step.site as usize].span)
            }
            Action::AtExit(steps) => steps.first().is_some_and(|first| self.is_left_to_nvcc(program, first)),
            _ => false,
        }
    }
}
