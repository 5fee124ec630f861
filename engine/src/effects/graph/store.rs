//! All the graphs that exist.

use std::collections::HashMap;
use std::sync::Arc;

use super::structure::{Content, Graph, GraphId, NodeId, Work};
use super::{Result, require};
use crate::api::Status;

/// Far above `cpu`'s other handles, so that none of those passes for a graph.
const FIRST_ID: GraphId = 1 << 30;

/// A copy of a graph, and then those of the graphs inside it. A child is named by its position in this list.
pub struct Snapshot<W>(pub(super) Vec<Graph<W>>);

pub struct Graphs<W> {
    all: HashMap<GraphId, Graph<W>>,
    next: GraphId,
    discarded: Vec<Graph<W>>,
}

impl<W> Default for Graphs<W> {
    fn default() -> Self {
        Self { all: HashMap::new(), next: FIRST_ID, discarded: Vec::new() }
    }
}

impl<W: Work> Graphs<W> {
    pub fn create(&mut self) -> GraphId {
        self.insert(Graph::new())
    }

    fn insert(&mut self, graph: Graph<W>) -> GraphId {
        self.all.insert(self.next, graph);
        self.next += 1;
        self.next - 1
    }

    pub fn get(&self, graph: GraphId) -> Result<&Graph<W>> {
        self.all.get(&graph).ok_or(Status::INVALID_VALUE)
    }

    pub fn get_mut(&mut self, graph: GraphId) -> Result<&mut Graph<W>> {
        self.all.get_mut(&graph).ok_or(Status::INVALID_VALUE)
    }

    pub fn content(&self, node: NodeId) -> Result<&Content<W>> {
        self.get(node.graph)?.content(node.index)
    }

    /// Those of nodes that must all be in this graph.
    pub fn indices_in(&self, graph: GraphId, nodes: &[NodeId]) -> Result<Vec<usize>> {
        let found = self.get(graph)?;
        let index = |node: &NodeId| {
            require(node.graph == graph, Status::INVALID_VALUE)?;
            found.content(node.index).map(|_| node.index)
        };
        nodes.iter().map(index).collect()
    }

    /// A child in the content is copied, as it is now.
    pub fn add_node(
        &mut self,
        graph: GraphId,
        dependencies: &[NodeId],
        content: Content<W>,
    ) -> Result<NodeId> {
        let dependencies = self.indices_in(graph, dependencies)?;
        let content = self.embed(content)?;
        let added = self.get_mut(graph)?.add(&dependencies, content.clone());
        let index = added.inspect_err(|_| self.discard_child(Some(content)))?;
        Ok(NodeId { graph, index })
    }

    /// The same holds for this content.
    pub fn set_node(&mut self, node: NodeId, content: Content<W>) -> Result {
        self.content(node)?;
        let content = self.embed(content)?;
        let old = self.get_mut(node.graph)?.replace(node.index, Some(content));
        self.discard_child(old);
        Ok(())
    }

    pub fn destroy_node(&mut self, node: NodeId) -> Result {
        self.content(node)?;
        let graph = self.get_mut(node.graph)?;
        graph.require_no_memory_nodes()?;
        let old = graph.replace(node.index, None);
        self.discard_child(old);
        Ok(())
    }

    /// It may close a cycle, which only instantiation refuses.
    pub fn add_edge(&mut self, graph: GraphId, ends: [NodeId; 2]) -> Result {
        let ends = self.indices_in(graph, &ends)?;
        require(ends[0] != ends[1] && self.get_mut(graph)?.edges.add(ends[0], ends[1]), Status::INVALID_VALUE)
    }

    pub fn remove_edge(&mut self, graph: GraphId, ends: [NodeId; 2]) -> Result {
        let ends = self.indices_in(graph, &ends)?;
        let graph = self.get_mut(graph)?;
        graph.require_no_memory_nodes()?;
        require(graph.edges.remove(ends[0], ends[1]), Status::INVALID_VALUE)
    }

    pub fn clone_graph(&mut self, original: GraphId) -> Result<GraphId> {
        self.get(original)?.require_no_memory_nodes()?;
        let (Snapshot(copies), first) = (self.snapshot(original)?, self.next);
        for (position, mut copy) in copies.into_iter().enumerate() {
            for content in copy.nodes.iter_mut().flatten() {
                if let Content::Child(child) = content {
                    *child += first;
                }
            }
            self.insert(Graph { is_child: position > 0, instances: Arc::default(), ..copy });
        }
        Ok(first)
    }

    pub fn find_in_clone(&self, node: NodeId, clone: GraphId) -> Result<NodeId> {
        self.content(node)?;
        let original = self.get(clone)?.original;
        let was_copied = original.is_some_and(|(graph, count)| graph == node.graph && node.index < count);
        require(was_copied, Status::INVALID_VALUE)?;
        let copy = NodeId { graph: clone, ..node };
        self.content(copy).map(|_| copy)
    }

    pub fn destroy(&mut self, graph: GraphId) -> Result {
        require(!self.get(graph)?.is_child, Status::INVALID_VALUE)?;
        self.discard(graph);
        Ok(())
    }

    /// The graphs that have been destroyed since the last call. Dropping them may run a user object's destructor.
    pub fn take_discarded(&mut self) -> Vec<Graph<W>> {
        std::mem::take(&mut self.discarded)
    }

    pub fn snapshot(&self, graph: GraphId) -> Result<Snapshot<W>> {
        let (mut originals, mut copies) = (vec![graph], Vec::new());
        while let Some(&original) = originals.get(copies.len()) {
            let mut copy = self.get(original)?.clone();
            copy.original = Some((original, copy.nodes.len()));
            for content in copy.nodes.iter_mut().flatten() {
                if let Content::Child(child) = content {
                    originals.push(std::mem::replace(child, originals.len()));
                }
            }
            copies.push(copy);
        }
        Ok(Snapshot(copies))
    }

    fn embed(&mut self, content: Content<W>) -> Result<Content<W>> {
        let Content::Child(original) = content else { return Ok(content) };
        let child = self.clone_graph(original)?;
        self.get_mut(child)?.is_child = true;
        Ok(Content::Child(child))
    }

    fn discard_child(&mut self, content: Option<Content<W>>) {
        if let Some(Content::Child(child)) = content {
            self.discard(child);
        }
    }

    fn discard(&mut self, graph: GraphId) {
        let mut pending = vec![graph];
        while let Some(graph) = pending.pop().and_then(|graph| self.all.remove(&graph)) {
            pending.extend(graph.children());
            self.discarded.push(graph);
        }
    }
}
