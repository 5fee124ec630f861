//! Visiting every step of a program.

use super::{Action, Argument, Body, Program, Step};

impl Step {
    /// The steps that it queues on a stream.
    pub fn callback(&self) -> Option<&[Self]> {
        let Action::Call(call) = &self.action else { return None };
        call.every_argument().find_map(|argument| match argument {
            Argument::Callback(steps) => Some(&steps[..]),
            _ => None,
        })
    }

    /// The steps that it holds, whichever thread runs them.
    pub fn inner(&self) -> impl Iterator<Item = &Self> {
        let own: &[Self] = match &self.action {
            Action::Call(call) => &call.then,

            Action::If { steps, .. } | Action::Timed { steps, .. } | Action::AtExit(steps) => steps,
            Action::Repeat(repeat) => &repeat.steps,
            Action::NewThreads(new) => &new.steps,
            _ => &[],
        };
        self.callback().unwrap_or_default().iter().chain(own)
    }
}

impl Body {
    /// Outer steps before their inner ones, in the order of the file.
    pub fn every_step(&self) -> Vec<&Step> {
        fn add<'a>(step: &'a Step, all: &mut Vec<&'a Step>) {
            all.push(step);
            step.inner().for_each(|inner| add(inner, all));
        }
        let mut all = Vec::new();
        self.steps.iter().for_each(|step| add(step, &mut all));
        all
    }
}

impl Program {
    /// Each body, after that of its process's main thread.
    pub fn bodies(&self) -> impl Iterator<Item = (&Body, &Body)> {
        let threads = [&self.main].into_iter().chain(self.groups.iter().map(|group| &group.body));
        let spawned = self.children.iter().filter_map(|child| child.body.as_ref());
        threads.map(|body| (&self.main, body)).chain(spawned.map(|body| (body, body)))
    }
}
