//! What no edit may change, unless the candidate then does just the same.

use std::collections::HashSet;

use super::dependencies::{self, Reach};
use super::edit::Edit;
use super::failure::Failure;
use super::outline::{ancestors, op_name, outline};
use super::path::{Path, Root, Turn};
use super::search::Candidate;
use crate::tree::{Origin, Owner, Scenario};

pub struct Protection {
    /// They must stay.
    steps: HashSet<Origin>,
    /// Present if those steps must also stay as they are, with the declarations of these names.
    frozen_names: Option<HashSet<String>>,
    /// Those around the failing step. Fewer passes are the same test, cut short.
    loops: HashSet<Origin>,
}

impl Protection {
    /// With a doubt about the guards, it protects all that the failing step depends on.
    pub fn new(
        Candidate { scenario, planned, hazards }: &Candidate,
        failure: &Failure,
        has_doubt: bool,
    ) -> Self {
        let entries = outline(scenario);
        let vital = entries.iter().position(|it| failure.vital_step() == Some(&Owner::Step(it.step.origin)));
        let holders = vital.into_iter().flat_map(|it| ancestors(&entries, it)).map(|it| entries[it].step);
        let loops = holders.clone().filter(|it| op_name(it) == Some("repeat")).map(|it| it.origin).collect();
        let mut steps: HashSet<_> =
            holders.chain(vital.map(|it| entries[it].step)).map(|it| it.origin).collect();

        // A control passes by luck where a judged answer depends on timing.
        let needed = dependencies::find(scenario, planned, failure, Reach::Everything);
        let hinges_on_timing = vital.map(|it| entries[it].step).is_some_and(|vital| match op_name(vital) {
            Some("assert") => {
                needed.steps.iter().any(|&step| hazards.loose_polls.contains(&Owner::Step(step)))
            }
            _ => failure.is_a_wrong_status() && hazards.loose_polls.contains(&Owner::Step(vital.origin)),
        });
        let frozen_names = (has_doubt || hinges_on_timing).then(|| {
            steps.extend(needed.steps);
            needed.names
        });
        Self { steps, frozen_names, loops }
    }

    pub fn covers(&self, step: Origin) -> bool {
        self.steps.contains(&step)
    }

    pub fn covers_name(&self, name: &str) -> bool {
        self.frozen_names.as_ref().is_some_and(|names| names.contains(name))
    }

    /// Whether `after`, which the edit made of `before`, has all that is protected.
    pub fn is_kept(&self, edit: &Edit, before: &Scenario, after: &Scenario) -> bool {
        let parts = edit.parts();
        let left: HashSet<_> = outline(after).iter().map(|entry| entry.step.origin).collect();
        let is_unwrapped = |step| parts.iter().any(|part| matches!(part, Edit::Unwrap(it) if *it == step));
        let mut protected =
            outline(before).into_iter().map(|it| it.step.origin).filter(|&it| self.covers(it));
        protected.all(|step| left.contains(&step) || is_unwrapped(step))
            && (self.frozen_names.is_none() || parts.iter().all(|part| self.spares_the_frozen(part)))
    }

    fn spares_the_frozen(&self, edit: &Edit) -> bool {
        let is_elsewhere = |path: &Path| path.step().is_some_and(|step| !self.covers(step));
        match edit {
            Edit::Remove(_) | Edit::RemoveRoutine(_) | Edit::All(_) => true,
            Edit::Undeclare(names) => !names.iter().any(|name| self.covers_name(name)),
            Edit::Unwrap(step) | Edit::Ungroup(step) => !self.covers(*step) || self.loops.contains(step),
            Edit::RemoveHandle { step, .. } => !self.covers(*step),
            Edit::RemoveValue(path) => is_elsewhere(path),
            Edit::Set(path, _) => is_elsewhere(path) || self.counts_passes(path),
        }
    }

    fn counts_passes(&self, path: &Path) -> bool {
        matches!(path.root, Root::Fields(step) if self.loops.contains(&step))
            && path.turns.iter().all(|turn| matches!(turn, Turn::Key(key) if key == "times" || key == "for"))
    }
}
