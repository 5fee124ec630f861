//! Questions about a graph's nodes and edges.

use super::nodes;
use crate::api::Status;
use crate::api::structs::EdgeData;
use crate::api::types::{FromWord, Graph, GraphNode, List};
use crate::cpu::result::{Result, require};
use crate::cpu::state::{Runtime, Task};
use crate::effects::graph::{self, Content, GraphId, NodeId, WORDS_TYPE};

pub const PLAIN_EDGE: EdgeData = EdgeData { from_port: 0, to_port: 0, r#type: 0, reserved: [0; 5] };

/// CUDA's runtime has no name for the type of a batch.
pub fn node_type(runtime: &Runtime, node: GraphNode, node_type: &mut i32, is_driver: bool) -> Result {
    let found = runtime.graphs.with(|graphs| graphs.content(node.into()).map(nodes::node_type))?;
    require(is_driver || found != WORDS_TYPE, Status::UNKNOWN)?;
    *node_type = found;
    Ok(())
}

pub fn child(runtime: &Runtime, node: GraphNode, child: &mut Graph) -> Result {
    runtime
        .graphs
        .with(|graphs| match graphs.content(node.into())? {
            &Content::Child(graph) => Ok(Graph(graph)),
            _ => Err(Status::INVALID_VALUE),
        })
        .map(|found| *child = found)
}

pub fn find_in_clone(runtime: &Runtime, found: &mut GraphNode, original: GraphNode, clone: Graph) -> Result {
    *found = runtime.graphs.with(|graphs| graphs.find_in_clone(original.into(), clone.0))?.into();
    Ok(())
}

/// The handles of the nodes whose indices `pick` gives.
fn select(
    runtime: &Runtime,
    graph: GraphId,
    pick: impl FnOnce(&graph::Graph<Task>) -> Result<Vec<usize>>,
) -> Result<Vec<GraphNode>> {
    let indices = runtime.graphs.with(|graphs| pick(graphs.get(graph)?))?;
    Ok(indices.into_iter().map(|index| NodeId { graph, index }.into()).collect())
}

/// Without a list, the count is that of all. A list gets as many as fit, and then nulls.
///
/// # Safety
/// Each list must be null, or have room for `count`.
unsafe fn give(
    found: &[GraphNode],
    list: List<GraphNode>,
    data: List<EdgeData>,
    count: &mut usize,
) -> Result {
    require(if list.0 == 0 { data.0 == 0 } else { *count > 0 }, Status::INVALID_VALUE)?;
    if list.0 == 0 {
        *count = found.len();
        return Ok(());
    }
    for position in 0..*count {
        // SAFETY: the caller promises the room.
        unsafe {
            (list.0 as *mut GraphNode)
                .add(position)
                .write(found.get(position).copied().unwrap_or(GraphNode(0)));
            if data.0 != 0 {
                (data.0 as *mut EdgeData).add(position).write(PLAIN_EDGE);
            }
        }
    }
    *count = found.len().min(*count);
    Ok(())
}

/// # Safety
/// As for [`give`].
pub unsafe fn nodes<const ROOTS: bool>(
    runtime: &Runtime,
    graph: Graph,
    list: List<GraphNode>,
    count: &mut usize,
) -> Result {
    let found = select(runtime, graph.0, |it| {
        Ok(it.indices().filter(|&node| !ROOTS || it.edges.is_root(node)).collect())
    })?;
    // SAFETY: the caller's promise is the same.
    unsafe { give(&found, list, List::from_word(0), count) }
}

/// A node's dependencies, or else the nodes that depend on it.
///
/// # Safety
/// As for [`give`].
pub unsafe fn neighbours<const BEFORE: bool>(
    runtime: &Runtime,
    node: GraphNode,
    list: List<GraphNode>,
    data: List<EdgeData>,
    count: &mut usize,
) -> Result {
    let NodeId { graph, index } = node.into();
    let found = select(runtime, graph, |it| {
        it.content(index)?;
        Ok(if BEFORE { it.edges.dependencies(index).collect() } else { it.edges.dependents(index).collect() })
    })?;
    // SAFETY: the caller's promise is the same.
    unsafe { give(&found, list, data, count) }
}

/// # Safety
/// As for [`give`].
pub unsafe fn edges(
    runtime: &Runtime,
    graph: Graph,
    from: List<GraphNode>,
    to: List<GraphNode>,
    data: List<EdgeData>,
    count: &mut usize,
) -> Result {
    require((from.0 == 0) == (to.0 == 0), Status::INVALID_VALUE)?;
    let ends = select(runtime, graph.0, |it| Ok(it.edges.all().flat_map(<[usize; 2]>::from).collect()))?;
    let [starts, ends] = [0, 1].map(|side| Vec::from_iter(ends.iter().skip(side).step_by(2).copied()));
    // SAFETY: the caller's promise is the same.
    unsafe { give(&starts, from, data, &mut count.clone()).and_then(|()| give(&ends, to, data, count)) }
}
