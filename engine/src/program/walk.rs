//! Visiting every step of a program.

use super::{Action, Argument, Body, Program, Step};

impl Step {
    /// The steps that it holds, whichever thread runs them.
    pub fn inner(&self) -> impl Iterator<Item = &Self> {
        let (mut callback, mut own): (&[Self], &[Self]) = (&[], &[]);
        match &self.action {
            Action::Call(call) => {
                own = &call.then;
                for argument in &call.arguments {
                    if let Argument::Callback(steps) = argument {
                        callback = steps;
                    }
                }
            }
            Action::Native(call) => own = &call.then,
            Action::If { steps, .. } | Action::Timed { steps, .. } | Action::AtExit(steps) => own = steps,
            Action::Repeat(repeat) => own = &repeat.steps,
            Action::NewThreads(new) => own = &new.steps,
            _ => {}
        }
        callback.iter().chain(own)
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
