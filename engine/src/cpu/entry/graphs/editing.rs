//! Adding to a graph, and taking away from it.

use super::{node_memory, nodes};
use crate::api::Status;
use crate::api::structs::EdgeData;
use crate::api::types::{Graph, GraphNode};
use crate::cpu::result::{Result, require, unmodelled};
use crate::cpu::state::{Runtime, Task};
use crate::effects::graph::{Content, Defined, Definition, Dependencies, GraphId, Graphs, NodeId};
use crate::effects::{Call, Items};

fn read_list(call: Call, nodes: Items) -> Result<Vec<NodeId>> {
    Ok(call
        .read_items::<GraphNode>(nodes)
        .ok_or(Status::INVALID_VALUE)?
        .into_iter()
        .map(NodeId::from)
        .collect())
}

pub fn read_nodes(call: Call, dependencies: Dependencies) -> Result<Vec<NodeId>> {
    for edge in call.read_items::<EdgeData>(dependencies.data).unwrap_or_default() {
        require(edge.reserved == [0; 5] && edge.to_port == 0, Status::INVALID_VALUE)?;
        if edge.from_port != 0 || edge.r#type != 0 {
            return Err(unmodelled("an edge that lets a kernel start early"));
        }
    }
    read_list(call, dependencies.nodes)
}

/// # Safety
/// As for [`nodes::content`].
pub unsafe fn add_node(
    runtime: &Runtime,
    call: Call,
    node: &mut GraphNode,
    graph: Graph,
    dependencies: Dependencies,
    defined: Defined,
) -> Result {
    let (dependencies, definition) =
        (read_nodes(call, dependencies)?, nodes::resolve(runtime, call, defined)?);
    runtime.graphs.with(|graphs| graphs.indices_in(graph.0, &dependencies))?;
    let content = match definition {
        Definition::Allocate(stated, _) => {
            Content::Work(node_memory::allocation_node(runtime, call, graph.0, stated)?)
        }
        Definition::Free(address) => Content::Work(node_memory::free_node(runtime, graph.0, address)?),
        // SAFETY: the caller's promise is the same.
        _ => unsafe { nodes::content(runtime, call, definition) }?,
    };
    let added = runtime.graphs.with(|graphs| graphs.add_node(graph.0, &dependencies, content.clone()));
    match (&content, definition, defined) {
        (Content::Work(Task::Free(allocation)), ..) if added.is_err() => {
            node_memory::life_of(allocation)?.forget_free_node(graph.0)?
        }
        (
            Content::Work(Task::Allocate(made)),
            Definition::Allocate(_, offset),
            Defined::Allocate(at) | Defined::Any(at) | Defined::DriverAny(at),
        ) if added.is_ok() => {
            // SAFETY: the struct was read from there, and the call may write to it.
            unsafe { ((at.0 as usize + offset) as *mut usize).write_unaligned(made.allocation.address) }
        }
        _ => {}
    }
    *node = added?.into();
    Ok(())
}

/// # Safety
/// As for [`nodes::content`].
pub unsafe fn set_node(runtime: &Runtime, call: Call, node: NodeId, defined: Defined) -> Result {
    let definition = nodes::resolve(runtime, call, defined)?;
    let old = runtime.graphs.with(|graphs| graphs.content(node).cloned())?;
    // SAFETY: the caller's promise is the same.
    let new = unsafe { nodes::replacement(runtime, call, &old, definition) }?;
    runtime.graphs.with(|graphs| graphs.set_node(node, new))
}

/// As on CUDA, the edges before one that is refused stay changed.
pub fn change_edges(
    runtime: &Runtime,
    call: Call,
    graph: Graph,
    (from, to): (Dependencies, Items),
    change: fn(&mut Graphs<Task>, GraphId, [NodeId; 2]) -> Result,
) -> Result {
    let edges = read_nodes(call, from)?.into_iter().zip(read_list(call, to)?);
    runtime.graphs.with(|graphs| {
        graphs.get(graph.0)?;
        edges.into_iter().try_for_each(|ends| change(graphs, graph.0, ends.into()))
    })
}

pub fn destroy_node(runtime: &Runtime, node: GraphNode) -> Result {
    runtime.graphs.with(|graphs| graphs.destroy_node(node.into()))
}

pub fn destroy(runtime: &Runtime, graph: Graph) -> Result {
    runtime.captures.if_any(|captures| require(!captures.is_filling(graph.0), Status::ILLEGAL_STATE))?;
    runtime.graphs.with(|graphs| graphs.destroy(graph.0))
}
