//! Launching an executable graph. Its events and its memory change for the host at once, as if each node were queued.

use std::collections::HashMap;
use std::sync::Arc;

use super::executables;
use crate::api::Status;
use crate::api::types::{GraphExec, Stream};
use crate::cpu::execution::{Arrival, Command, GraphRun, Guarded, Release, Run};
use crate::cpu::kernels::Launch;
use crate::cpu::memory::{Access, Allocation, Claim, Extent, GraphLife};
use crate::cpu::observer;
use crate::cpu::result::{Result, require};
use crate::cpu::state::{EventState, ExecutableState, Recording, Runtime, Task, is_cooperative};

pub fn launch(runtime: &Runtime, executable: GraphExec, stream: Stream) -> Result {
    let (executable, queue) = (executables::find(runtime, executable)?, runtime.uncaptured_queue(stream)?);
    // The default stream may be refused too, and nothing may have changed by then.
    runtime.captures.if_any(|captures| captures.graph_of(queue.facts))?;
    let mut executable = executable.lock()?;
    check(runtime, &executable)?;
    let graph = &executable.graph;
    let is_a_chain = graph.order.is_a_chain();
    let run = GraphRun {
        step: observer::occasion(),
        previous: executable.latest.clone(),
        order: Arc::clone(&graph.order),
        work: graph
            .work()
            .map(|task| task.map_or(Ok(None), |task| start(runtime, task, is_a_chain)))
            .collect::<Result<_>>()?,
        _owned: graph.owned().map(|(object, _)| Arc::clone(object)).collect(),
    };
    executable.latest = runtime.enqueue(&queue, Command::Graph(Arc::new(run)))?;
    Ok(())
}

/// Each node's events and memory must be there at its turn, and memory must be freed before its node allocates it again.
fn check(runtime: &Runtime, executable: &ExecutableState) -> Result {
    // By address, whether a node's memory is live after the nodes so far.
    let mut changed = HashMap::new();
    let is_live = |changed: &HashMap<usize, bool>, allocation: &Allocation| {
        changed.get(&allocation.address).copied().unwrap_or_else(|| !allocation.is_between_lives())
    };
    for task in executable.graph.work().flatten() {
        match task {
            Task::Kernel(..) => {}
            Task::Copy(command, _) | Task::Fill(command) | Task::Host(command) | Task::Words(command, _) => {
                for_each_present_extent(runtime, command, |extent, _| {
                    require(extent.allocation.is_some_and(|it| is_live(&changed, &it)), Status::INVALID_VALUE)
                })?
            }
            Task::Record(event, _) | Task::Wait(event, _) => drop(runtime.events.get(event.0)?),
            Task::Allocate(memory) => {
                let may_begin = executable.frees_on_launch || !is_live(&changed, &memory.allocation);
                require(may_begin, Status::INVALID_VALUE)?;
                changed.insert(memory.allocation.address, true);
            }
            Task::Free(allocation) => {
                require(is_live(&changed, allocation), Status::INVALID_VALUE)?;
                changed.insert(allocation.address, false);
            }
        }
    }
    Ok(())
}

/// Looks a node's memory up again, since it may have been freed or unmapped. Nothing is known of pageable memory.
fn for_each_present_extent(
    runtime: &Runtime,
    command: &Command,
    mut visit: impl FnMut(Extent, Access) -> Result,
) -> Result {
    command.for_each_extent(&mut |stated, access| {
        if stated.allocation.is_none() {
            return Ok(());
        }
        let present = runtime.allocations.known_extent(stated.address, stated.size)?;
        present.require_access(access)?;
        visit(present, access)
    })
}

/// Does the host's part of a node, and gives the device's.
fn start(runtime: &Runtime, task: &Task, is_in_a_chain: bool) -> Result<Option<Arc<dyn Run>>> {
    Ok(match task {
        Task::Kernel(command, _, attributes) => Some(match &**command {
            Command::Launch(launch, watch) if launch.is_cooperative != is_cooperative(attributes) => {
                Arc::new(Command::Launch(
                    Launch { is_cooperative: !launch.is_cooperative, ..launch.clone() },
                    watch.clone(),
                ))
            }
            _ => Arc::clone(command) as _,
        }),
        Task::Copy(command, _) | Task::Fill(command) | Task::Host(command) | Task::Words(command, _) => {
            let mut claims = Vec::new();
            for_each_present_extent(runtime, command, |extent, access| {
                Claim::new(extent, access).map(|claim| claims.push(claim))
            })?;
            Some(Arc::new(Guarded { command: Arc::clone(command), claims }))
        }
        Task::Record(_, event) => Some(record(event)?),
        Task::Wait(_, event) => event.wait_command()?.map(|command| Arc::new(command) as _),
        Task::Allocate(memory) => {
            GraphLife::begin(&memory.allocation, Arc::clone(memory) as _)?;
            None
        }
        Task::Free(allocation) if is_in_a_chain => Some(Arc::new(Release::new(GraphLife::end(allocation)?))),
        // An older node in another branch counts as coming first, so the memory lasts until the launch ends.
        Task::Free(allocation) => Some(Arc::new(Command::Free { _memory: GraphLife::end(allocation)? })),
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
