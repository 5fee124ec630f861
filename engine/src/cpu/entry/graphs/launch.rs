//! Launching an executable graph. Its events and its memory change for the host at once, as if each node were queued.

use std::collections::HashMap;
use std::sync::Arc;

use super::executables;
use super::node_memory::life_of;
use crate::api::Status;
use crate::api::types::{GraphExec, Stream};
use crate::cpu::execution::{Arrival, Command, GraphRun, Run};
use crate::cpu::result::{Result, require};
use crate::cpu::state::{EventState, ExecutableState, Recording, Runtime, Task};

pub fn launch(runtime: &Runtime, executable: GraphExec, stream: Stream) -> Result {
    let (executable, queue) = (executables::find(runtime, executable)?, runtime.uncaptured_queue(stream)?);
    // The default stream may be refused too, and nothing may have changed by then.
    runtime.captures.if_any(|captures| captures.graph_of(queue.facts))?;
    let mut executable = executable.lock()?;
    check_lives(&executable)?;
    let graph = &executable.graph;
    let run = GraphRun {
        previous: executable.latest.clone(),
        order: Arc::clone(&graph.order),
        work: graph.work().map(|task| task.map_or(Ok(None), start)).collect::<Result<_>>()?,
        _owned: graph.owned().map(|(object, _)| Arc::clone(object)).collect(),
    };
    executable.latest = runtime.enqueue(&queue, Command::Graph(Arc::new(run)))?;
    Ok(())
}

/// Memory must have been freed before its node allocates it again, and be there when a node frees it.
fn check_lives(executable: &ExecutableState) -> Result {
    let mut changed = HashMap::new();
    for task in executable.graph.work().flatten() {
        let (allocation, begins) = match task {
            Task::Allocate(memory) => (&memory.allocation, true),
            Task::Free(allocation) => (allocation, false),
            _ => continue,
        };
        let is_live = changed.insert(allocation.address, begins).unwrap_or(life_of(allocation)?.is_live());
        require(is_live != begins || begins && executable.frees_on_launch, Status::INVALID_VALUE)?;
    }
    Ok(())
}

/// Does the host's part of a node, and gives the device's.
fn start(task: &Task) -> Result<Option<Arc<dyn Run>>> {
    Ok(match task {
        Task::Kernel(command, ..)
        | Task::Copy(command, _)
        | Task::Fill(command)
        | Task::Host(command)
        | Task::Words(command, _) => Some(Arc::clone(command) as _),
        Task::Record(_, event) => Some(record(event)?),
        Task::Wait(_, event) => event.wait_command()?.map(|command| Arc::new(command) as _),
        Task::Allocate(memory) => {
            life_of(&memory.allocation)?.begin(Arc::clone(memory) as _)?;
            None
        }
        Task::Free(allocation) => Some(Arc::new(Command::Free { _memory: life_of(allocation)?.end()? })),
    })
}

fn record(event: &EventState) -> Result<Arc<dyn Run>> {
    *event.captured.lock()? = None;
    if let Some(shared) = &event.shared {
        return Ok(Arc::new(shared.issue()));
    }
    let time = event.timed.then(Arc::default);
    let arrival = Arrival::new(time.clone());
    *event.latest.lock()? = Some(Recording { point: arrival.point(), time });
    Ok(Arc::new(arrival))
}
