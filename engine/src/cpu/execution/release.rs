//! A free node that takes effect at its turn, and not when its graph's launch ends.

use std::sync::Mutex;

use super::graph_run::Run;
use crate::cpu::memory::Hold;
use crate::cpu::result::Result;

pub struct Release(Mutex<Option<Hold>>);

impl Release {
    pub fn new(memory: Hold) -> Self {
        Self(Mutex::new(Some(memory)))
    }
}

impl Run for Release {
    fn run(&self) -> Result {
        self.0.lock()?.take();
        Ok(())
    }
}
