//! The names of a spawned process: the language's and the file's, but no thread's.

use std::collections::HashMap;
use std::mem::{replace, take};

use super::{Definition, Frame, Owner, Scope};

/// What [`Scope::enter_process`] has set aside.
pub struct ParentsNames {
    layers: Vec<(Owner, HashMap<String, Definition>)>,
    main_frame: Frame,
    group_frame: Option<Frame>,
    block: u32,
}

impl Scope {
    /// The first `common_slots` of the main frame mean the same in every process.
    pub fn enter_process(&mut self, common_slots: u32) -> ParentsNames {
        let mut frame = Frame::new(true);
        let common = self.main_frame.variables.iter().filter(|variable| variable.first.index < common_slots);
        (frame.size, frame.variables) = (common_slots, common.cloned().collect());
        let parents = ParentsNames {
            layers: self.layers.split_off(self.layers_of_the_file()),
            main_frame: replace(&mut self.main_frame, frame),
            group_frame: self.group_frame.take(),
            block: take(&mut self.block),
        };
        self.enter(Owner::Thread);
        parents
    }

    /// Gives the process's frame.
    pub fn leave_process(&mut self, parents: ParentsNames) -> Frame {
        self.layers.truncate(self.layers_of_the_file());
        self.layers.extend(parents.layers);
        (self.group_frame, self.block) = (parents.group_frame, parents.block);
        replace(&mut self.main_frame, parents.main_frame)
    }

    fn layers_of_the_file(&self) -> usize {
        self.layers.iter().take_while(|(owner, _)| matches!(owner, Owner::Language | Owner::File)).count()
    }
}
