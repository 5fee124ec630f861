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
        self.callback().unwrap_or_default().iter().chain(self.action.own_steps())
    }
}

impl Action {
    /// The steps that it holds, apart from a callback's. Every action is named, so that a new one cannot be overlooked.
    pub fn own_steps(&self) -> &[Step] {
        match self {
            Self::Call(call) => &call.then,
            Self::If { steps, .. } | Self::Timed { steps, .. } | Self::AtExit(steps) => steps,
            Self::Repeat(repeat) => &repeat.steps,
            Self::NewThreads(new) => &new.steps,
            Self::Set(..)
            | Self::Process(_)
            | Self::Start(_)
            | Self::Ready
            | Self::Join { .. }
            | Self::Barrier(_)
            | Self::Leave(_)
            | Self::Raise(_)
            | Self::WaitForLatch(_)
            | Self::WaitUntil(_)
            | Self::WaitInside(_)
            | Self::Sleep(_)
            | Self::Increment { .. }
            | Self::BeginMetrics
            | Self::EndMetrics
            | Self::ThreadFault(_)
            | Self::Release(_)
            | Self::WaitAtGate { .. }
            | Self::Fill { .. }
            | Self::Check(_)
            | Self::Read { .. }
            | Self::Hash { .. }
            | Self::HashFile { .. }
            | Self::ProcessInfo { .. }
            | Self::Assert(_)
            | Self::JudgeGrowth(_)
            | Self::Print(_)
            | Self::Skip(_)
            | Self::Fail(_) => &[],
        }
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
