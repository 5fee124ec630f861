//! What the worker needs to know about a whole program before its first step.

use super::images::ImageNeeds;
use crate::program::{Action, Argument, Program, Step};

pub struct Survey {
    pub images: Vec<ImageNeeds>,
    /// How often each group may be started, where 2 stands for any number.
    pub starts: Vec<u32>,
}

impl Survey {
    pub fn of(program: &Program) -> Self {
        let mut survey = Self {
            images: vec![ImageNeeds::default(); program.images.len()],
            starts: vec![0; program.groups.len()],
        };
        survey.visit(&program.main.steps, 1);
        program.groups.iter().for_each(|group| survey.visit(&group.body.steps, 2));
        survey
    }

    fn visit(&mut self, steps: &[Step], times: u32) {
        for step in steps {
            match &step.action {
                Action::Call(call) => {
                    for argument in &call.arguments {
                        match argument {
                            Argument::ImageBytes(image) => self.images[*image as usize].bytes = true,
                            Argument::FatBinary(image) => self.images[*image as usize].fat_binary = true,
                            Argument::Callback(steps) => self.visit(steps, times),
                            _ => {}
                        }
                    }
                    self.visit(&call.then, times);
                }
                Action::If { steps, .. } | Action::Timed { steps, .. } | Action::AtExit(steps) => {
                    self.visit(steps, times);
                }
                Action::Repeat(repeat) => self.visit(&repeat.steps, 2),
                Action::Start(groups) => {
                    groups.iter().for_each(|&group| self.starts[group as usize] += times)
                }
                _ => {}
            }
        }
    }
}
