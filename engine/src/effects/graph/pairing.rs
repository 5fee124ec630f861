//! Which node of an executable graph each node of another graph updates.
//!
//! As on CUDA, the nodes that nothing depends on are paired from the latest to the earliest,
//! and then the dependencies of each pair in the order of their edges.

use std::collections::{HashMap, HashSet};

use super::structure::{Content, Graph, NodeId, Work};

/// Why a graph cannot update an executable one.
#[derive(Clone, Copy, Debug)]
pub struct Mismatch {
    pub reason: Reason,
    /// The new graph's node that does not fit, and perhaps its dependency that does not.
    pub node: Option<NodeId>,
    pub dependency: Option<NodeId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Topology,
    NodeType,
    Parameters,
    Attributes,
}

/// Each as the executable graph's and then the new graph's.
#[derive(Default)]
pub struct Pairs {
    pub graphs: Vec<[usize; 2]>,
    pub nodes: Vec<[NodeId; 2]>,
}

/// Both lists are snapshots, and all nodes are named by their positions there. `first` is the old graph to begin at.
pub fn pair<W: Work>(old: &[Graph<W>], first: usize, new: &[Graph<W>]) -> Result<Pairs, Mismatch> {
    let (mut pairs, mut pending) = (Pairs::default(), vec![[first, 0]]);
    while let Some([own, other]) = pending.pop() {
        let named = |index: Option<usize>| index.map(|index| NodeId { graph: other, index });
        let indices = pair_nodes(&old[own], &new[other]).map_err(|[node, dependency]| Mismatch {
            reason: Reason::Topology,
            node: named(node),
            dependency: named(dependency),
        })?;
        for [left, right] in indices {
            if let (Ok(&Content::Child(left)), Ok(&Content::Child(right))) =
                (old[own].content(left), new[other].content(right))
            {
                pending.push([left, right]);
            }
            pairs.nodes.push([NodeId { graph: own, index: left }, NodeId { graph: other, index: right }]);
        }
        pairs.graphs.push([own, other]);
    }
    Ok(pairs)
}

/// The error has the new graph's node and its dependency, as far as either is to blame.
fn pair_nodes<W: Work>(old: &Graph<W>, new: &Graph<W>) -> Result<Vec<[usize; 2]>, [Option<usize>; 2]> {
    let count = new.indices().count();
    let [old_leaves, new_leaves] = [old, new].map(|graph| graph.edges.leaves(graph.indices()));
    if old.indices().count() != count || old_leaves.len() > new_leaves.len() {
        return Err([None, None]);
    }
    if let Some(&unpaired) = new_leaves.iter().rev().nth(old_leaves.len()) {
        return Err([Some(unpaired), None]);
    }
    let mut pairs = Vec::from_iter(old_leaves.into_iter().zip(new_leaves).rev().map(<[usize; 2]>::from));
    let mut partners: HashMap<_, _> = pairs.iter().map(|&[left, right]| (right, left)).collect();
    let (mut taken, mut next): (HashSet<_>, _) = (partners.values().copied().collect(), 0);
    while let Some(&[own, other]) = pairs.get(next) {
        next += 1;
        if old.edges.dependencies(own).count() != new.edges.dependencies(other).count() {
            return Err([Some(other), None]);
        }
        for (left, right) in old.edges.dependencies(own).zip(new.edges.dependencies(other)) {
            match partners.get(&right) {
                Some(&partner) if partner == left => {}
                None if taken.insert(left) => {
                    partners.insert(right, left);
                    pairs.push([left, right]);
                }
                _ => return Err([Some(other), Some(right)]),
            }
        }
    }
    if pairs.len() == count { Ok(pairs) } else { Err([None, None]) }
}
