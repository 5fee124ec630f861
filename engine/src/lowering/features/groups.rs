//! Which thread groups are started, and by whom.

use std::collections::BTreeSet;

use crate::lowering::emitter::{Emit, Emitter, Thread};

#[derive(Default)]
pub struct Starts {
    /// The groups that a `start` names.
    named: BTreeSet<u32>,
    /// Those of them that a thread other than the main one starts.
    by_groups: BTreeSet<u32>,
    /// Whether the main thread may have started a group by the step being lowered.
    main_has_started_one: bool,
}

impl Starts {
    /// The current step is a `start` of this group.
    pub fn note_step(&mut self, emitter: &Emitter, group: u32) {
        self.named.insert(group);
        if emitter.thread() == Thread::Main {
            self.main_has_started_one |= !emitter.is_dead();
        } else {
            self.by_groups.insert(group);
        }
    }

    /// The main thread has come to where a group starts by itself.
    pub fn note_automatic(&mut self) {
        self.main_has_started_one = true;
    }

    pub fn is_named_by_a_step(&self, group: u32) -> bool {
        self.named.contains(&group)
    }

    pub fn is_started_by_a_group(&self, group: u32) -> bool {
        self.by_groups.contains(&group)
    }

    /// Whether the current process may have a group's threads by the current step.
    pub fn may_have_threads(&self, emitter: &Emitter) -> bool {
        self.main_has_started_one && emitter.thread() != Thread::Spawned
    }
}
