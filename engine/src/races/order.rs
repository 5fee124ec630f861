//! Happens-before: a graph of steps and queued work, with a vector clock for each node.
//!
//! Queued work may wait for something that comes later in the recording, such as a gate's release. So a node's
//! clock is settled only when it is needed, by which time the work has finished and all its edges are known.

use std::collections::BTreeMap;
use std::rc::Rc;

pub type Node = usize;

/// A sequence of nodes: a thread's steps, or the work that one thread gave one stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lane(usize);

struct Place {
    lane: Lane,
    /// From 1.
    position: u32,
    after: Vec<Node>,
    /// How much of each lane comes before it. Its own lane's entry may lag, so that nodes can share a clock.
    clock: Option<Rc<Vec<u32>>>,
    is_settling: bool,
    rank: usize,
}

#[derive(Default)]
pub struct Order {
    places: Vec<Place>,
    latest: Vec<Option<Node>>,
    settled: usize,
}

impl Order {
    pub fn new_lane(&mut self) -> Lane {
        self.latest.push(None);
        Lane(self.latest.len() - 1)
    }

    pub fn latest(&self, lane: Lane) -> Option<Node> {
        self.latest[lane.0]
    }

    pub fn lane_of(&self, node: Node) -> Lane {
        self.places[node].lane
    }

    pub fn add(&mut self, lane: Lane, after: impl IntoIterator<Item = Node>) -> Node {
        let previous = self.latest[lane.0].replace(self.places.len());
        let position = previous.map_or(0, |node| self.places[node].position) + 1;
        let after = previous.into_iter().chain(after).collect();
        self.places.push(Place { lane, position, after, clock: None, is_settling: false, rank: 0 });
        self.places.len() - 1
    }

    pub fn connect(&mut self, earlier: Node, later: Node) {
        self.places[later].after.push(earlier);
    }

    pub fn directly_before(&self, node: Node) -> &[Node] {
        &self.places[node].after
    }

    pub fn is_settled(&self, node: Node) -> bool {
        self.places[node].clock.is_some()
    }

    /// Whether the first is over before the second starts, in every run. A node precedes itself.
    pub fn precedes(&mut self, first: Node, second: Node) -> bool {
        self.settle(second);
        let (first, second) = (&self.places[first], &self.places[second]);
        let known = second.clock.as_ref().and_then(|clock| clock.get(first.lane.0)).copied();
        first.position <= if first.lane == second.lane { second.position } else { known.unwrap_or(0) }
    }

    /// A number that is greater than those of all nodes before it.
    pub fn rank(&mut self, node: Node) -> usize {
        self.settle(node);
        self.places[node].rank
    }

    /// An edge that closes a cycle, as in a deadlock, is left out.
    pub fn settle(&mut self, node: Node) {
        let mut pending = vec![(node, false)];
        while let Some((node, has_its_inputs)) = pending.pop() {
            let place = &mut self.places[node];
            if has_its_inputs {
                self.settled += 1;
                (self.places[node].clock, self.places[node].rank) =
                    (Some(self.merged_inputs(node)), self.settled);
            } else if !std::mem::replace(&mut place.is_settling, true) {
                pending.push((node, true));
                pending.extend(place.after.iter().map(|&earlier| (earlier, false)));
            }
        }
    }

    fn merged_inputs(&self, node: Node) -> Rc<Vec<u32>> {
        let own = &self.places[node];
        let mut merged: Option<Rc<Vec<u32>>> = None;
        for input in own.after.iter().map(|&earlier| &self.places[earlier]) {
            let Some(clock) = &input.clock else { continue };
            let merged = merged.get_or_insert_with(|| Rc::clone(clock));
            let is_known = merged.get(input.lane.0).is_some_and(|&known| known >= input.position);
            if is_known || input.lane == own.lane && Rc::ptr_eq(merged, clock) {
                continue;
            }
            let merged = Rc::make_mut(merged);
            merged.resize(merged.len().max(clock.len()).max(input.lane.0 + 1), 0);
            merged.iter_mut().zip(clock.iter()).for_each(|(entry, &other)| *entry = other.max(*entry));
            merged[input.lane.0] = input.position;
        }
        merged.unwrap_or_default()
    }
}

/// The work that a stream was given, or an event's recordings, each with the step that queued it.
#[derive(Default)]
pub struct History(BTreeMap<Lane, Vec<(Node, Node)>>);

impl History {
    pub fn add(&mut self, order: &Order, step: Node, work: Node) {
        self.0.entry(order.lane_of(step)).or_default().push((step, work));
    }

    /// Each thread's latest work that was certainly queued before a step.
    pub fn before(&self, order: &mut Order, step: Node) -> Vec<Node> {
        let latest = |queued: &Vec<(Node, Node)>| {
            let count = queued.partition_point(|&(queuing, _)| order.precedes(queuing, step));
            Some(queued[count.checked_sub(1)?].1)
        };
        self.0.values().filter_map(latest).collect()
    }
}
