//! The graphs of all threads, behind one lock, and what belongs to an executable graph.

use std::sync::Mutex;

use super::task::Task;
use crate::cpu::execution::Point;
use crate::cpu::result::Result;
use crate::effects::graph::{Executable, Graphs};

/// Whoever needs the captures too takes their lock first.
#[derive(Default)]
pub struct SharedGraphs(Mutex<Graphs<Task>>);

impl SharedGraphs {
    pub fn with<T>(&self, action: impl FnOnce(&mut Graphs<Task>) -> Result<T>) -> Result<T> {
        let mut graphs = self.0.lock()?;
        let (outcome, discarded) = (action(&mut graphs), graphs.take_discarded());
        // A user object's destructor may wait for another thread's call.
        drop(graphs);
        drop(discarded);
        outcome
    }
}

pub struct ExecutableState {
    pub graph: Executable<Task>,
    pub frees_on_launch: bool,
    /// The end of its latest launch.
    pub latest: Option<Point>,
}
