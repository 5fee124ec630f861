//! The point at which a launch reaches a node that records an event.

use std::sync::{Arc, OnceLock};
use std::time::Instant;

use super::graph_run::Run;
use super::timeline::{Point, Timeline};
use crate::cpu::result::Result;

pub struct Arrival {
    timeline: Arc<Timeline>,
    /// Where to note the time, if the event keeps it.
    time: Option<Arc<OnceLock<Instant>>>,
}

impl Arrival {
    pub fn new(time: Option<Arc<OnceLock<Instant>>>) -> Self {
        Self { timeline: Arc::default(), time }
    }

    pub fn point(&self) -> Point {
        Point { timeline: Arc::clone(&self.timeline), count: 1 }
    }
}

impl Run for Arrival {
    fn run(&self) -> Result {
        if let Some(time) = &self.time {
            _ = time.set(Instant::now());
        }
        self.timeline.advance();
        Ok(())
    }
}

/// After a fault the node never runs, and whoever waits for the event must still wake.
impl Drop for Arrival {
    fn drop(&mut self) {
        self.timeline.advance();
    }
}
