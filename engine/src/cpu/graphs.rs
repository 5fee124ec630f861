//! Graphs. One is its commands in the order of their capture, which respects every dependency, and it runs so.

use super::boundary::{Result, provide, require_flags};
use super::command::Command;
use super::runtime::Runtime;
use crate::api::Status;
use crate::api::constants::instantiate_flag;
use crate::api::types::{Graph, GraphExec, Out, Stream};

provide! {
    GraphInstantiate => instantiate(executable: Out<GraphExec>, graph: Graph, flags: u64);
    GraphLaunch => launch(executable: GraphExec, stream: Stream);
    GraphDestroy => destroy(graph: Graph);
    GraphExecDestroy => destroy_executable(executable: GraphExec);
}

fn instantiate(runtime: &Runtime, executable: &mut GraphExec, graph: Graph, flags: u64) -> Result {
    require_flags(flags.try_into().or(Err(Status::INVALID_VALUE))?, instantiate_flag::ALL)?;
    let commands = runtime.graphs.get(graph.0).or(Err(Status::INVALID_VALUE))?;
    *executable = GraphExec(runtime.executables.insert(commands)?);
    Ok(())
}

fn launch(runtime: &Runtime, executable: GraphExec, stream: Stream) -> Result {
    let commands = runtime.executables.get(executable.0).or(Err(Status::INVALID_VALUE))?;
    runtime.enqueue(&*runtime.queue(stream)?, Command::Graph(commands)).map(drop)
}

fn destroy(runtime: &Runtime, graph: Graph) -> Result {
    runtime.graphs.remove(graph.0).map(drop).or(Err(Status::INVALID_VALUE))
}

fn destroy_executable(runtime: &Runtime, executable: GraphExec) -> Result {
    runtime.executables.remove(executable.0).map(drop).or(Err(Status::INVALID_VALUE))
}
