//! Who comes to each barrier, so that its parties can be counted.

use std::collections::{BTreeMap, BTreeSet};

use crate::program::Barrier;
use crate::span::{Diagnostic, Span};

/// The barriers that one thread names.
#[derive(Default)]
pub struct NamedBarriers(BTreeSet<u32>);

impl NamedBarriers {
    pub fn add(&mut self, barrier: u32) {
        self.0.insert(barrier);
    }

    /// Those named since this was last called.
    pub fn take(&mut self) -> BTreeSet<u32> {
        std::mem::take(&mut self.0)
    }
}

/// The barriers that span processes.
#[derive(Default)]
pub struct SpanningBarriers(BTreeMap<u32, Spanning>);

struct Spanning {
    declared_at: Span,
    /// How many members child processes add.
    children: u32,
}

impl SpanningBarriers {
    pub fn declare(&mut self, barrier: u32, declared_at: Span) {
        self.0.insert(barrier, Spanning { declared_at, children: 0 });
    }

    pub fn contains(&self, barrier: u32) -> bool {
        self.0.contains_key(&barrier)
    }

    pub fn add_children(&mut self, barrier: u32, processes: u32) {
        if let Some(spanning) = self.0.get_mut(&barrier) {
            spanning.children = spanning.children.saturating_add(processes);
        }
    }

    /// Which of the two processes reaches a barrier is for the run to say.
    pub fn note_fork(&mut self) {
        self.0.values_mut().for_each(|spanning| spanning.children = Barrier::UNCOUNTED);
    }

    /// Adds the children to the members. It gives a fault for each barrier whose parties are then unknown.
    pub fn enrol_children(&self, barriers: &mut [Barrier]) -> Vec<Diagnostic> {
        let mut faults = Vec::new();
        for (&index, spanning) in &self.0 {
            let barrier = &mut barriers[index as usize];
            barrier.members = barrier.members.saturating_add(spanning.children);
            if barrier.members == Barrier::UNCOUNTED && barrier.parties == 0 {
                let fault =
                    Diagnostic::new(spanning.declared_at, format!("`{}` needs `parties`", barrier.name));
                faults.push(fault.help(
                    "they cannot be counted after a `fork`, or a `spawn` that may run other than once",
                ));
            }
        }
        faults
    }
}
