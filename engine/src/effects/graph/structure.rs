//! One graph, and the ways in which it may be edited.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::edges::Edges;
use super::{Result, require};
use crate::api::Status;
use crate::api::types::GraphNode;

/// On `cpu`, it is the graph's handle.
pub type GraphId = usize;

/// A node's handle on `cpu` is made of these two. So `races` knows every node once it knows the graph, whichever
/// query has given its handle. A clone's nodes have the indices of the original's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId {
    pub graph: GraphId,
    /// How many nodes the graph was given before it.
    pub index: usize,
}

const INDEX_BITS: u32 = 32;

impl From<GraphNode> for NodeId {
    fn from(handle: GraphNode) -> Self {
        Self { graph: handle.0 >> INDEX_BITS, index: handle.0 & ((1 << INDEX_BITS) - 1) }
    }
}

impl From<NodeId> for GraphNode {
    fn from(node: NodeId) -> Self {
        Self(node.graph << INDEX_BITS | node.index)
    }
}

/// What a node does when its graph runs.
pub trait Work: Clone {
    fn allocates_or_frees(&self) -> bool;
}

#[derive(Clone)]
pub enum Content<W> {
    Empty,
    /// A graph that belongs to this node alone.
    Child(GraphId),
    Work(W),
}

/// A user object, and how many references a graph has to it.
pub type Owned = (Arc<dyn Send + Sync>, u64);

#[derive(Clone)]
pub struct Graph<W> {
    /// A destroyed node leaves a gap.
    pub(super) nodes: Vec<Option<Content<W>>>,
    pub edges: Edges,
    /// By their handles. Each copy of the graph has references of its own.
    pub owned: BTreeMap<usize, Owned>,
    /// The graph that it is a copy of, and how many nodes that had been given by then.
    pub(super) original: Option<(GraphId, usize)>,
    pub(super) is_child: bool,
    pub(super) has_memory_nodes: bool,
    /// Each executable graph that is made from it holds this too.
    pub(super) instances: Arc<()>,
}

impl<W: Work> Graph<W> {
    pub(super) fn new() -> Self {
        Self {
            nodes: Vec::new(),
            edges: Edges::default(),
            owned: BTreeMap::new(),
            original: None,
            is_child: false,
            has_memory_nodes: false,
            instances: Arc::default(),
        }
    }

    pub fn content(&self, index: usize) -> Result<&Content<W>> {
        self.nodes.get(index).and_then(Option::as_ref).ok_or(Status::INVALID_VALUE)
    }

    /// Each with its index.
    pub fn nodes(&self) -> impl Iterator<Item = (usize, &Content<W>)> {
        self.nodes.iter().enumerate().filter_map(|(index, content)| Some((index, content.as_ref()?)))
    }

    pub fn indices(&self) -> impl Iterator<Item = usize> {
        self.nodes().map(|(index, _)| index)
    }

    pub(super) fn children(&self) -> impl Iterator<Item = GraphId> {
        self.nodes().filter_map(|(_, content)| match content {
            Content::Child(child) => Some(*child),
            _ => None,
        })
    }

    /// A node's address is planned with the graph's order in mind, so that order must not be weakened or copied.
    pub(super) fn require_no_memory_nodes(&self) -> Result {
        require(!self.has_memory_nodes, Status::NOT_SUPPORTED)
    }

    /// Gives the new node's index.
    pub(super) fn add(&mut self, dependencies: &[usize], content: Content<W>) -> Result<usize> {
        let mut seen = HashSet::new();
        require(dependencies.iter().all(|&from| seen.insert(from)), Status::INVALID_VALUE)?;
        self.has_memory_nodes |= matches!(&content, Content::Work(work) if work.allocates_or_frees());
        let index = self.nodes.len();
        self.nodes.push(Some(content));
        self.edges.note_new_node();
        for &from in dependencies {
            self.edges.add(from, index);
        }
        Ok(index)
    }

    /// Gives the content that the node had. With none in its place, the node is gone.
    pub(super) fn replace(&mut self, index: usize, content: Option<Content<W>>) -> Option<Content<W>> {
        if content.is_none() {
            self.edges.isolate(index);
        }
        std::mem::replace(&mut self.nodes[index], content)
    }
}
