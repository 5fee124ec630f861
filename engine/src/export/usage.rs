//! How a program uses each of its variables. One pass of the writer finds that out for the next.

use std::collections::HashMap;

use super::bounds::Bounds;
use super::names::Owner;

/// A variable: whose it is, and its first slot.
pub type Key = (Owner, u32);

#[derive(Clone, Copy, Default)]
pub struct Use {
    pub is_read: bool,
    /// Of every value that it is given, and of the zero that it starts as.
    pub bounds: Bounds,
    /// Whether it says that a buffer is live, and a step may find that false once the buffer has an address.
    pub may_be_cleared: bool,
    /// Whether it is a loop's index.
    pub counts_passes: bool,
    /// Whether anything but the steps of that loop reads it, or anything but the loop sets it.
    pub is_used_elsewhere: bool,
    /// Whether it stands for the threads that a `new_threads` found.
    pub holds_threads: bool,
}

impl Use {
    /// Whether it can be declared in its `for`.
    pub fn belongs_to_its_loop(self) -> bool {
        self.counts_passes && !self.is_used_elsewhere
    }
}

#[derive(Default)]
pub struct Usage {
    variables: HashMap<Key, Use>,
    pub reads_process_name: bool,
    /// Whether no pass has been made yet, so that any variable may have any value.
    is_unknown: bool,
}

impl Usage {
    pub fn unknown() -> Self {
        Self { is_unknown: true, ..Self::default() }
    }

    pub fn of(&self, key: Key) -> Use {
        let known = self.variables.get(&key).copied().unwrap_or_default();
        if self.is_unknown { Use { bounds: Bounds::ANY, ..known } } else { known }
    }

    pub fn note(&mut self, key: Key) -> &mut Use {
        self.variables.entry(key).or_default()
    }
}
