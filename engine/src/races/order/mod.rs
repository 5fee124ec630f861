//! Happens-before: a graph of steps and queued work, with a vector clock for each node.
//!
//! Queued work may wait for something that comes later in the recording, such as a gate's release. So a node is
//! *settled*, and has its clock, only once all that it follows is settled.

mod cell;
mod clocks;
mod history;

pub use cell::Cell;
pub use clocks::{Clock, Clocks, Lane};
pub use history::History;

pub type Node = usize;

#[derive(Default)]
struct Place {
    /// Its lane, and its position there from 1. A node that only gathers others has none.
    seat: Option<(Lane, u32)>,
    /// What comes before it. Its own lane's count may lag, so that a lane's nodes can share a clock.
    past: Clock,
    /// How many more of its inputs it waits for.
    missing: usize,
    unsettled_inputs: Vec<Node>,
    dependents: Vec<Node>,
    /// The most that it may know.
    limit: Option<Clock>,
    /// How many nodes were settled before it.
    rank: Option<usize>,
}

pub struct Order<'a> {
    pub clocks: &'a mut Clocks,
    places: Vec<Place>,
    /// By lane.
    latest: Vec<Option<Node>>,
    /// By rank.
    settled: Vec<Node>,
    has_forgotten: bool,
}

impl<'a> Order<'a> {
    pub fn new(clocks: &'a mut Clocks) -> Self {
        Self { clocks, places: Vec::new(), latest: Vec::new(), settled: Vec::new(), has_forgotten: false }
    }

    pub fn new_lane(&mut self) -> Lane {
        self.latest.push(None);
        Lane(self.latest.len() - 1)
    }

    pub fn latest(&self, lane: Lane) -> Option<Node> {
        self.latest[lane.0]
    }

    pub fn nodes(&self) -> std::ops::Range<Node> {
        0..self.places.len()
    }

    /// The lane and position of a node that [`Self::add`] made.
    pub fn seat(&self, node: Node) -> (Lane, u32) {
        self.places[node].seat.expect("only steps and work are asked about")
    }

    /// The next node of a lane.
    pub fn add(&mut self, lane: Lane, after: impl IntoIterator<Item = Node>) -> Node {
        let previous = self.latest[lane.0].replace(self.places.len());
        let position = previous.map_or(0, |node| self.seat(node).1) + 1;
        self.insert(Some((lane, position)), previous.into_iter().chain(after))
    }

    /// A node that follows all of these.
    pub fn all_of(&mut self, inputs: impl IntoIterator<Item = Node>) -> Node {
        self.insert(None, inputs)
    }

    fn insert(&mut self, seat: Option<(Lane, u32)>, inputs: impl IntoIterator<Item = Node>) -> Node {
        let node = self.places.len();
        self.places.push(Place { seat, ..Place::default() });
        for input in inputs {
            if !self.follow(node, input) {
                self.places[node].missing += 1;
            }
        }
        if self.places[node].missing == 0 {
            self.settle(node);
        }
        node
    }

    /// A node that stays unsettled until [`Self::offer`] or [`Self::grant`] ends its wait.
    pub fn open(&mut self, limit: Option<Clock>) -> Node {
        self.places.push(Place { missing: 1, limit, ..Place::default() });
        self.places.len() - 1
    }

    /// An open node follows whichever of its offers is settled first.
    pub fn offer(&mut self, open: Node, input: Node) {
        if !self.is_settled(open) && self.follow(open, input) {
            self.settle(open);
        }
    }

    pub fn grant(&mut self, open: Node, clock: Clock) {
        if !self.is_settled(open) {
            self.places[open].past = clock;
            self.settle(open);
        }
    }

    /// Says whether the input is settled already.
    fn follow(&mut self, node: Node, input: Node) -> bool {
        if self.is_settled(input) {
            self.absorb(node, input);
            return true;
        }
        self.places[input].dependents.push(node);
        self.places[node].unsettled_inputs.push(input);
        false
    }

    fn absorb(&mut self, node: Node, input: Node) {
        let [own, other] = [node, input].map(|node| self.places[node].seat.map(|(lane, _)| lane));
        let known = if own == other { self.past(input) } else { self.clock(input) };
        self.places[node].past = self.clocks.union(self.past(node), known);
    }

    /// Settles a node with what it knows so far, and then those that waited only for it.
    pub fn settle(&mut self, node: Node) {
        let mut next = self.settled.len();
        self.conclude(node);
        while let Some(&input) = self.settled.get(next) {
            next += 1;
            for dependent in std::mem::take(&mut self.places[input].dependents) {
                if !self.is_settled(dependent) {
                    self.absorb(dependent, input);
                    self.places[dependent].missing -= 1;
                    if self.places[dependent].missing == 0 {
                        self.conclude(dependent);
                    }
                }
            }
        }
    }

    fn conclude(&mut self, node: Node) {
        let place = &mut self.places[node];
        if let Some(limit) = place.limit {
            place.past = self.clocks.intersection(place.past, limit);
        }
        (place.rank, place.unsettled_inputs) = (Some(self.settled.len()), Vec::new());
        self.settled.push(node);
    }

    /// Something that a node still waits for. Each is given once, so that a walk ends even in a deadlock.
    pub fn take_unsettled_input(&mut self, node: Node) -> Option<Node> {
        self.places[node].unsettled_inputs.pop()
    }

    pub fn is_settled(&self, node: Node) -> bool {
        self.rank(node).is_some()
    }

    /// A number that is greater than those of all nodes before it.
    pub fn rank(&self, node: Node) -> Option<usize> {
        self.places[node].rank
    }

    pub fn with_rank(&self, rank: usize) -> Option<Node> {
        self.settled.get(rank).copied()
    }

    /// What comes before a node, apart from its own lane.
    pub fn past(&self, node: Node) -> Clock {
        self.places[node].past
    }

    /// What comes before a node, and the node itself.
    pub fn clock(&mut self, node: Node) -> Clock {
        match self.places[node].seat {
            Some((lane, position)) => self.clocks.with(self.past(node), lane, position),
            None => self.past(node),
        }
    }

    /// What all of these know. None if there are none.
    pub fn common_to(&mut self, nodes: &[Node]) -> Option<Clock> {
        let clocks: Vec<_> = nodes.iter().map(|&node| self.clock(node)).collect();
        clocks.into_iter().reduce(|left, right| self.clocks.intersection(left, right))
    }

    /// Makes a lane's latest node forget what was learnt between two earlier ones.
    pub fn forget(&mut self, latest: Node, before: Node, after: Node) {
        let [now, before, after] = [latest, before, after].map(|node| self.past(node));
        self.places[latest].past = self.clocks.undo(now, before, after);
        self.has_forgotten |= before != after;
    }

    /// Whether the first is over before the second starts, in every run. A node precedes itself.
    pub fn precedes(&self, first: Node, second: Node) -> bool {
        let (lane, position) = self.seat(first);
        match self.places[second].seat {
            Some((own, own_position)) if own == lane => position <= own_position,
            _ => position <= self.clocks.count(self.past(second), lane),
        }
    }

    /// Whether the node after the first, in its lane, precedes one of another lane.
    pub fn is_passed(&self, first: Node, second: Node) -> bool {
        let (lane, position) = self.seat(first);
        position < self.clocks.count(self.past(second), lane)
    }

    /// Whether all that follows the second is sure to follow the first too.
    pub fn stands_for(&self, second: Node, first: Node) -> bool {
        self.precedes(first, second) && (!self.has_forgotten || self.seat(first).0 == self.seat(second).0)
    }
}
