//! An executable graph: a copy of a graph, whose nodes' work may change and whose edges may not.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::order::Order;
use super::pairing::{self, Mismatch, Reason};
use super::store::{Graphs, Snapshot};
use super::structure::{Content, Graph, GraphId, NodeId, Owned, Work};
use super::{Result, require};
use crate::api::Status;

/// Callers name a node as it is named in the graph that this was made from.
pub struct Executable<W> {
    /// Those of a snapshot.
    graphs: Vec<Graph<W>>,
    /// That of each graph's copy.
    positions: HashMap<GraphId, usize>,
    disabled: HashSet<NodeId>,
    pub order: Arc<Order>,
}

/// Why a graph cannot be instantiated, and the node to blame if it has a cycle.
pub type Unfit = (Status, Option<NodeId>);

/// A node of a snapshot, as it is named in the graph that was copied.
fn original_of<W>(graphs: &[Graph<W>], node: NodeId) -> Option<NodeId> {
    graphs[node.graph].original.map(|(graph, _)| NodeId { graph, ..node })
}

impl<W: Work> Executable<W> {
    pub fn new(all: &Graphs<W>, graph: GraphId) -> std::result::Result<Self, Unfit> {
        let Snapshot(graphs) = all.snapshot(graph).map_err(|status| (status, None))?;
        // A node's memory can serve only one. The graph and this snapshot are the two that may hold the count.
        let is_taken = graphs[0].has_memory_nodes && Arc::strong_count(&graphs[0].instances) > 2;
        if is_taken || graphs[0].is_child {
            return Err((Status::NOT_SUPPORTED, None));
        }
        let order = Order::of(&graphs).map_err(|node| (Status::INVALID_VALUE, original_of(&graphs, node)))?;
        let originals = graphs.iter().enumerate();
        let positions = originals.filter_map(|(position, it)| Some((it.original?.0, position))).collect();
        Ok(Self { graphs, positions, disabled: HashSet::new(), order: Arc::new(order) })
    }

    fn find(&self, node: NodeId) -> Result<NodeId> {
        let graph = *self.positions.get(&node.graph).ok_or(Status::INVALID_VALUE)?;
        self.graphs[graph].content(node.index).map(|_| NodeId { graph, ..node })
    }

    pub fn content(&self, node: NodeId) -> Result<&Content<W>> {
        self.graphs[self.find(node)?.graph].content(node.index)
    }

    /// For each step of its order, the work that a launch does there. A disabled node has none, and keeps its edges.
    pub fn work(&self) -> impl Iterator<Item = Option<&W>> {
        self.order.steps.iter().map(|step| {
            let node = step.node.filter(|node| !self.disabled.contains(node))?;
            match self.graphs[node.graph].content(node.index) {
                Ok(Content::Work(work)) => Some(work),
                _ => None,
            }
        })
    }

    pub fn owned(&self) -> impl Iterator<Item = &Owned> {
        self.graphs.iter().flat_map(|graph| graph.owned.values())
    }

    pub fn is_enabled(&self, node: NodeId) -> Result<bool> {
        Ok(!self.disabled.contains(&self.find(node)?))
    }

    /// It holds through every update.
    pub fn enable(&mut self, node: NodeId, is_enabled: bool) -> Result {
        let node = self.find(node)?;
        if is_enabled {
            self.disabled.remove(&node);
        } else {
            self.disabled.insert(node);
        }
        Ok(())
    }

    pub fn set_work(&mut self, node: NodeId, work: W) -> Result {
        require(matches!(self.content(node)?, Content::Work(_)), Status::INVALID_VALUE)?;
        let node = self.find(node)?;
        self.graphs[node.graph].replace(node.index, Some(Content::Work(work)));
        Ok(())
    }

    /// Takes the work of each node from another graph of the same shape, or changes nothing.
    ///
    /// With a `child` node, only the graph inside that is updated. `judge` says whether a node's work may become
    /// another. What is left in the snapshot afterwards is what this has let go of.
    pub fn update(
        &mut self,
        child: Option<NodeId>,
        Snapshot(new): &mut Snapshot<W>,
        judge: impl Fn(&W, &W) -> std::result::Result<(), Reason>,
    ) -> std::result::Result<(), Mismatch> {
        let blame = |reason, node: Option<NodeId>, dependency: Option<NodeId>| Mismatch {
            reason,
            node: node.and_then(|node| original_of(new, node)),
            dependency: dependency.and_then(|node| original_of(new, node)),
        };
        let first = match child.map(|node| self.content(node)) {
            None => 0,
            Some(Ok(&Content::Child(position))) => position,
            Some(_) => return Err(blame(Reason::NodeType, None, None)),
        };
        // CUDA pairs a child's nodes by when each was made, and counts the destroyed ones too.
        if child.is_some() && !self.graphs[first].indices().eq(new[0].indices()) {
            return Err(blame(Reason::Topology, None, None));
        }
        let pairs =
            pairing::pair(&self.graphs, first, new).map_err(|it| blame(it.reason, it.node, it.dependency))?;
        let mut changes = Vec::new();
        for [own, other] in pairs.nodes {
            let verdict =
                match (self.graphs[own.graph].content(own.index), new[other.graph].content(other.index)) {
                    (Ok(Content::Work(old)), Ok(Content::Work(work))) => {
                        changes.push((own, work.clone()));
                        judge(old, work)
                    }
                    (Ok(Content::Empty), Ok(Content::Empty))
                    | (Ok(Content::Child(_)), Ok(Content::Child(_))) => Ok(()),
                    _ => Err(Reason::NodeType),
                };
            verdict.map_err(|reason| blame(reason, Some(other), None))?;
        }
        for (node, work) in changes {
            self.graphs[node.graph].replace(node.index, Some(Content::Work(work)));
        }
        for [own, other] in pairs.graphs {
            std::mem::swap(&mut self.graphs[own].owned, &mut new[other].owned);
        }
        Ok(())
    }
}
