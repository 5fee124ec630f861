//! The edges of one graph, between the indices of its nodes. Each node's are listed in the order of their making.

use std::collections::{BTreeMap, HashMap};

/// By a node and an edge's serial number, the node at its other end.
type Neighbours = BTreeMap<(usize, u64), usize>;

#[derive(Clone, Default)]
pub struct Edges {
    serials: HashMap<(usize, usize), u64>,
    outgoing: Neighbours,
    incoming: Neighbours,
    /// For each node, when it was added or last lost a dependent.
    loosened: Vec<u64>,
    /// Counts the changes.
    clock: u64,
}

fn neighbours(all: &Neighbours, node: usize) -> impl Iterator<Item = usize> {
    all.range((node, 0)..=(node, u64::MAX)).map(|(_, &other)| other)
}

impl Edges {
    pub(super) fn note_new_node(&mut self) {
        self.clock += 1;
        self.loosened.push(self.clock);
    }

    /// Says whether it is new.
    pub(super) fn add(&mut self, from: usize, to: usize) -> bool {
        if self.serials.contains_key(&(from, to)) {
            return false;
        }
        self.clock += 1;
        self.serials.insert((from, to), self.clock);
        self.outgoing.insert((from, self.clock), to);
        self.incoming.insert((to, self.clock), from);
        true
    }

    /// Says whether it was there.
    pub(super) fn remove(&mut self, from: usize, to: usize) -> bool {
        let Some(serial) = self.serials.remove(&(from, to)) else { return false };
        self.outgoing.remove(&(from, serial));
        self.incoming.remove(&(to, serial));
        self.clock += 1;
        self.loosened[from] = self.clock;
        true
    }

    pub(super) fn isolate(&mut self, node: usize) {
        let before = self.dependencies(node).map(|from| (from, node));
        let after = self.dependents(node).map(|to| (node, to));
        for (from, to) in before.chain(after).collect::<Vec<_>>() {
            self.remove(from, to);
        }
    }

    pub fn dependencies(&self, node: usize) -> impl Iterator<Item = usize> {
        neighbours(&self.incoming, node)
    }

    pub fn dependents(&self, node: usize) -> impl Iterator<Item = usize> {
        neighbours(&self.outgoing, node)
    }

    pub fn is_root(&self, node: usize) -> bool {
        self.dependencies(node).next().is_none()
    }

    pub fn is_leaf(&self, node: usize) -> bool {
        self.dependents(node).next().is_none()
    }

    /// Those among the nodes that nothing depends on, in the order in which they came to be so.
    pub(super) fn leaves(&self, nodes: impl Iterator<Item = usize>) -> Vec<usize> {
        let mut leaves = Vec::from_iter(nodes.filter(|&node| self.is_leaf(node)));
        leaves.sort_by_key(|&leaf| self.loosened[leaf]);
        leaves
    }

    /// Each as its start and its end.
    pub fn all(&self) -> impl Iterator<Item = (usize, usize)> {
        self.outgoing.iter().map(|(&(from, _), &to)| (from, to))
    }
}
