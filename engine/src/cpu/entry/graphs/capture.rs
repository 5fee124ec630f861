//! Beginning and ending a capture, and questions about one. Its rules are in [`effects::capture`](crate::effects::capture).

use std::cell::RefCell;

use super::queries::PLAIN_EDGE;
use crate::api::constants::capture_status;
use crate::api::structs::EdgeData;
use crate::api::types::{FromWord, Graph, GraphNode, List, Stream};
use crate::api::{Backend, Status};
use crate::cpu::result::{Result, require};
use crate::cpu::state::{Runtime, this_thread};
use crate::effects::capture::State;
use crate::effects::graph::NodeId;

thread_local! {
    /// The lists that this thread's latest query has pointed at.
    static LENT: RefCell<(Vec<GraphNode>, Vec<EdgeData>)> = const { RefCell::new((Vec::new(), Vec::new())) };
}

pub fn begin(runtime: &Runtime, stream: Stream, into: Option<Graph>, first: &[NodeId], mode: i32) -> Result {
    let (facts, into) = (runtime.queue(stream)?.facts, into.map(|graph| (graph.0, first)));
    runtime.capturing(|captures, graphs| captures.begin(graphs, facts, into, mode, this_thread()))
}

pub fn end(runtime: &Runtime, stream: Stream, graph: Option<&mut Graph>) -> Result {
    let facts = runtime.queue(stream)?.facts;
    let ended = runtime.capturing(|captures, graphs| captures.end(graphs, facts, this_thread()));
    if let Some(graph) = graph {
        *graph = Graph(ended.unwrap_or(0));
    }
    ended.map(drop)
}

pub fn direct(runtime: &Runtime, stream: Stream, nodes: &[NodeId], flags: u32) -> Result {
    let facts = runtime.queue(stream)?.facts;
    runtime.capturing(|captures, graphs| captures.direct(graphs, facts, nodes, flags))
}

fn state(runtime: &Runtime, stream: Stream, status: &mut i32) -> Result<State> {
    let facts = runtime.queue(stream)?.facts;
    let state = runtime.captures.with(|captures| captures.state(facts))?;
    let constant = match state {
        State::None => capture_status::NONE,
        State::Active(_) => capture_status::ACTIVE,
        State::Spoiled => capture_status::INVALIDATED,
    };
    *status = constant.value(Backend::Cpu) as i32;
    Ok(state)
}

pub fn status(runtime: &Runtime, stream: Stream, status: &mut i32) -> Result {
    state(runtime, stream, status).map(drop)
}

fn write<T>(output: Option<&mut T>, value: T) {
    if let Some(output) = output {
        *output = value;
    }
}

/// Only the status is written, unless the capture is active.
#[allow(clippy::too_many_arguments)]
pub fn information(
    runtime: &Runtime,
    stream: Stream,
    status: &mut i32,
    id: Option<&mut u64>,
    graph: Option<&mut Graph>,
    dependencies: Option<&mut List<GraphNode>>,
    data: Option<&mut usize>,
    count: Option<&mut usize>,
) -> Result {
    let State::Active(position) = state(runtime, stream, status)? else { return Ok(()) };
    require(dependencies.is_some() || data.is_none(), Status::INVALID_VALUE)?;
    let length = position.follows.len();
    write(id, position.serial as u64);
    write(graph, Graph(position.graph));
    write(count, length);
    LENT.with_borrow_mut(|(nodes, edges)| {
        (*nodes, *edges) =
            (position.follows.into_iter().map(GraphNode::from).collect(), vec![PLAIN_EDGE; length]);
        write(dependencies, List::from_word(if length == 0 { 0 } else { nodes.as_ptr() as u64 }));
        write(data, if length == 0 { 0 } else { edges.as_ptr() as usize });
    });
    Ok(())
}

/// These two have models of their own for the sake of their per-thread variants, which no mapping covers.
pub fn information_without_edges(
    runtime: &Runtime,
    stream: Stream,
    status: &mut i32,
    id: Option<&mut u64>,
    graph: Option<&mut Graph>,
    dependencies: Option<&mut List<GraphNode>>,
    count: Option<&mut usize>,
) -> Result {
    information(runtime, stream, status, id, graph, dependencies, None, count)
}

pub fn id(runtime: &Runtime, stream: Stream, status: &mut i32, id: Option<&mut u64>) -> Result {
    information(runtime, stream, status, id, None, None, None, None)
}

pub fn exchange_mode(runtime: &Runtime, mode: &mut i32) -> Result {
    *mode = runtime.captures.exchange_mode(*mode);
    Ok(())
}
