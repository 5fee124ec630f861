//! Which parts of a program may run more than once, as far as is known before the run.

use super::{Action, Program, Step, SymbolSource};
use crate::api::Function;

impl Program {
    /// Whether a host function may end up in a graph, and so run any number of times.
    ///
    /// A `call` may begin a capture too: by a function that says so, or by any in a library of the scenario's own.
    pub fn may_capture(&self) -> bool {
        self.functions.iter().any(|function| hands_over_for_good(*function))
            || self.symbols.iter().any(|symbol| {
                symbol.name.contains("BeginCapture") || !matches!(symbol.library, SymbolSource::Known(_))
            })
    }

    /// For each group, whether it may be started a second time.
    pub fn groups_that_may_restart(&self) -> Vec<bool> {
        let mut starts = Starts { counts: vec![0; self.groups.len()], may_capture: self.may_capture() };
        self.main.steps.iter().for_each(|step| starts.count(step, false));
        self.groups.iter().flat_map(|group| &group.body.steps).for_each(|step| starts.count(step, true));
        starts.counts.into_iter().map(|count| count > 1).collect()
    }
}

/// Whether it begins a capture, or gives a graph a node or an object.
fn hands_over_for_good(function: Function) -> bool {
    matches!(
        function.original(),
        Function::StreamBeginCapture | Function::StreamBeginCaptureToGraph | Function::UserObjectCreate
    ) || matches!(function.description().family, "graph_nodes" | "graph_updates")
}

struct Starts {
    /// By group. A step that may run again counts twice.
    counts: Vec<u32>,
    may_capture: bool,
}

impl Starts {
    fn count(&mut self, step: &Step, may_run_again: bool) {
        if let Action::Start(groups) = &step.action {
            groups.iter().for_each(|&group| self.counts[group as usize] += 1 + u32::from(may_run_again));
        }
        let repeats =
            matches!(step.action, Action::Repeat(_)) || (self.may_capture && step.callback().is_some());
        step.inner().for_each(|inner| self.count(inner, may_run_again || repeats));
    }
}
