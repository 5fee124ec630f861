//! Captures and graphs. A graph is its commands in the order of their capture, and it runs them so.

use crate::api::constants::{capture_status, instantiate_flag};
use crate::api::types::{Graph, GraphExec, Stream};
use crate::api::{Backend, Status};
use crate::cpu::execution::Command;
use crate::cpu::result::{Result, require_flags};
use crate::cpu::state::{Runtime, this_thread};
use crate::effects::capture::State;

pub fn begin_capture(runtime: &Runtime, stream: Stream, mode: i32) -> Result {
    let queue = runtime.queue(stream)?;
    runtime.captures.with(|captures| captures.begin(queue.facts, mode, this_thread()))
}

pub fn end_capture(runtime: &Runtime, stream: Stream, graph: &mut Graph) -> Result {
    let queue = runtime.queue(stream)?;
    let ended = runtime.captures.with(|captures| captures.end(queue.facts, this_thread()))?;
    if let Some(refusal) = ended.refusal {
        return Err(refusal);
    }
    *graph = Graph(runtime.graphs.insert(ended.work)?);
    Ok(())
}

pub fn capture_status(runtime: &Runtime, stream: Stream, status: &mut i32) -> Result {
    let queue = runtime.queue(stream)?;
    let constant = match runtime.captures.with(|captures| captures.state(queue.facts))? {
        State::None => capture_status::NONE,
        State::Active => capture_status::ACTIVE,
        State::Spoiled => capture_status::INVALIDATED,
    };
    *status = constant.value(Backend::Cpu) as i32;
    Ok(())
}

pub fn exchange_mode(runtime: &Runtime, mode: &mut i32) -> Result {
    *mode = runtime.captures.exchange_mode(*mode);
    Ok(())
}

pub fn instantiate(runtime: &Runtime, executable: &mut GraphExec, graph: Graph, flags: u64) -> Result {
    require_flags(flags.try_into().or(Err(Status::INVALID_VALUE))?, instantiate_flag::ALL)?;
    let commands = runtime.graphs.get(graph.0).or(Err(Status::INVALID_VALUE))?;
    *executable = GraphExec(runtime.executables.insert(commands)?);
    Ok(())
}

pub fn launch(runtime: &Runtime, executable: GraphExec, stream: Stream) -> Result {
    let commands = runtime.executables.get(executable.0).or(Err(Status::INVALID_VALUE))?;
    runtime.give(stream, Command::Graph(commands))
}
