//! Which recordings of an event a wait may find in it.

use std::collections::HashMap;

use crate::races::order::{Cell, Node, Order};
use crate::races::script::Object;

/// How many of one thread's recordings count as rivals of a wait. Later ones differ only if their stream does.
const MOST_RIVALS: usize = 16;

/// Each event's recordings: the step that made it, and its place in its stream.
#[derive(Default)]
pub struct Events(HashMap<Object, Cell<Node>>);

impl Events {
    pub fn record(&mut self, order: &Order, event: Object, step: Node, work: Node) {
        self.0.entry(event).or_default().write(order, step, work);
    }

    /// Of the recordings that are certainly made by now, at a thread's latest step, those that may be the last.
    pub fn standing(&self, order: &Order, event: Object, step: Node) -> Vec<Node> {
        self.0.get(&event).map(|cell| cell.standing(order, step)).unwrap_or_default()
    }

    /// The recordings that other threads may make before the step, or after it.
    pub fn rivals(&self, order: &Order, event: Object, step: Node) -> Vec<Node> {
        let chains = self.0.get(&event).into_iter().flat_map(|cell| cell.others(order, step));
        let rivals = chains.flat_map(|others| {
            others.iter().take_while(|&&(recorder, _)| !order.precedes(step, recorder)).take(MOST_RIVALS)
        });
        rivals.map(|&(_, work)| work).collect()
    }
}
