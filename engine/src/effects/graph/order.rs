//! The order in which a launch may run the nodes of a graph and of the graphs inside it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::structure::{Content, Graph, NodeId, Work};

/// Each step comes after all that it depends on. The first depends on nothing, and all others depend on it.
pub struct Order {
    pub steps: Vec<Step>,
}

#[derive(Default)]
pub struct Step {
    /// A child's node stands for the end of its graph. The start of a graph is a step with no node.
    pub(super) node: Option<NodeId>,
    /// Both are positions among the steps.
    pub dependencies: Vec<usize>,
    pub dependents: Vec<usize>,
}

impl Order {
    /// The graphs are those of a snapshot. The error is a node on a cycle.
    pub(super) fn of<W: Work>(graphs: &[Graph<W>]) -> Result<Self, NodeId> {
        let mut steps = link(graphs);
        // Where the edges leave a choice, the older node comes first. An event's nodes take effect in that order.
        let mut missing = Vec::from_iter(steps.iter().map(|step| step.dependencies.len()));
        let (mut ready, mut sorted) = (BinaryHeap::from([Reverse(0)]), Vec::new());
        let mut positions = vec![0; steps.len()];
        while let Some(Reverse(step)) = ready.pop() {
            positions[step] = sorted.len();
            sorted.push(step);
            for &dependent in &steps[step].dependents {
                missing[dependent] -= 1;
                if missing[dependent] == 0 {
                    ready.push(Reverse(dependent));
                }
            }
        }
        if let Some(node) = node_on_cycle(&steps, &missing) {
            return Err(node);
        }
        let renumbered = sorted.into_iter().map(|step| {
            let mut step = std::mem::take(&mut steps[step]);
            step.dependencies.iter_mut().chain(&mut step.dependents).for_each(|it| *it = positions[*it]);
            step
        });
        Ok(Self { steps: renumbered.collect() })
    }

    /// Whether no two steps can run at the same time.
    pub fn is_a_chain(&self) -> bool {
        (1..self.steps.len()).all(|position| self.steps[position].dependencies.contains(&(position - 1)))
    }
}

/// Each graph has a step for its start, and then one for each index. That of a destroyed node has no edges.
fn link<W: Work>(graphs: &[Graph<W>]) -> Vec<Step> {
    let (mut starts, mut steps) = (Vec::new(), Vec::new());
    for graph in graphs {
        starts.push(steps.len());
        steps.resize_with(steps.len() + 1 + graph.nodes.len(), Step::default);
    }
    let step_of = |graph: usize, index: usize| starts[graph] + 1 + index;
    let mut edges = Vec::new();
    for (position, graph) in graphs.iter().enumerate() {
        for (index, content) in graph.nodes() {
            let own = step_of(position, index);
            steps[own].node = Some(NodeId { graph: position, index });
            let mut entry = own;
            if let &Content::Child(child) = content {
                entry = starts[child];
                let leaves = graphs[child].edges.leaves(graphs[child].indices()).into_iter();
                edges.extend(leaves.map(|leaf| (step_of(child, leaf), own)).chain([(entry, own)]));
            }
            edges.extend(graph.edges.dependencies(index).map(|from| (step_of(position, from), entry)));
            edges.extend(graph.edges.is_root(index).then_some((starts[position], entry)));
        }
    }
    for (from, to) in edges {
        steps[from].dependents.push(to);
        steps[to].dependencies.push(from);
    }
    steps
}

/// Goes back along dependencies that were never met, until it comes round.
fn node_on_cycle(steps: &[Step], missing: &[usize]) -> Option<NodeId> {
    let mut step = missing.iter().position(|&count| count > 0)?;
    let (mut is_seen, mut latest) = (vec![false; steps.len()], None);
    while !std::mem::replace(&mut is_seen[step], true) {
        latest = steps[step].node.or(latest);
        step = *steps[step].dependencies.iter().find(|&&it| missing[it] > 0)?;
    }
    latest
}
