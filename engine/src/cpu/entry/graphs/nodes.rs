//! Checks a node's definition, and makes what the node holds.

use std::sync::Arc;

use crate::api::constants::node_type;
use crate::api::structs::WordOperation;
use crate::api::types::{Event, Stream};
use crate::api::{Backend, Status};
use crate::cpu::entry::{launches, symbols, transfers, words};
use crate::cpu::execution::Command;
use crate::cpu::result::{Result, require};
use crate::cpu::state::{Runtime, Task};
use crate::effects::graph::{Content, Defined, Definition, KernelDefinition};
use crate::effects::{Call, Callback, Launched};

pub fn resolve(runtime: &Runtime, call: Call, defined: Defined) -> Result<Definition> {
    Ok(defined.resolve(call, |symbol| symbols::find(runtime, symbol))?)
}

/// A node of no bytes is refused. One that allocates or frees is not made here, since it cannot be changed.
///
/// # Safety
/// Each address in the definition must be null, or what the function's description says.
pub unsafe fn content(runtime: &Runtime, call: Call, definition: Definition) -> Result<Content<Task>> {
    let task_of = |command| Task::of(command).ok_or(Status::INVALID_VALUE);
    let state_of = |event: Event| runtime.events.get(event.0).or(Err(Status::INVALID_VALUE));
    Ok(Content::Work(match definition {
        Definition::Empty => return Ok(Content::Empty),
        Definition::Child(graph) => return Ok(Content::Child(graph.0)),
        Definition::Allocate(..) | Definition::Free(_) => return Err(Status::NOT_SUPPORTED),
        Definition::Kernel(KernelDefinition { function, grid, block, shared, arguments, extra }) => {
            let kernel = Launched::Either(function);
            // SAFETY: the caller's promise is the same.
            let (launch, _) =
                unsafe { launches::prepare(runtime, kernel, [grid, block], shared, [arguments, extra]) }?;
            task_of(Command::launch(launch))?
        }
        Definition::Copy(copying, mut stated) => {
            let command = transfers::copy_command(runtime, copying)?.ok_or(Status::INVALID_VALUE)?;
            (stated.dstPtr.xsize, stated.srcPtr.xsize) = (0, 0);
            Task::Copy(Arc::new(command), Arc::new((copying, stated)))
        }
        Definition::Fill(bytes, value) => Task::Fill(Arc::new(
            transfers::fill_command(runtime, bytes, value)?.ok_or(Status::INVALID_VALUE)?,
        )),
        Definition::Host(node) => {
            require(node.r#fn.0 != 0, Status::INVALID_VALUE)?;
            let function = Callback::HostFunction(node.r#fn);
            task_of(Command::CallHost { function, stream: Stream::DEFAULT, data: node.userData })?
        }
        Definition::Record(event) => Task::Record(event, state_of(event)?),
        Definition::Wait(event) => Task::Wait(event, state_of(event)?),
        Definition::Words(node, items) => {
            require(node.ctx.0 != 0 && node.flags == 0, Status::INVALID_VALUE)?;
            let operations = call.read_items::<WordOperation>(items).ok_or(Status::INVALID_VALUE)?;
            Task::Words(
                Arc::new(words::batch_command(runtime, &operations)?),
                Some((node, operations.into())),
            )
        }
    }))
}

/// The same, for a node that exists. It keeps its type, and a kernel keeps its attributes.
///
/// # Safety
/// As for [`content`].
pub unsafe fn replacement(
    runtime: &Runtime,
    call: Call,
    old: &Content<Task>,
    definition: Definition,
) -> Result<Content<Task>> {
    // SAFETY: the caller's promise is the same.
    let mut new = unsafe { content(runtime, call, definition) }?;
    require(node_type(old) == node_type(&new), Status::INVALID_VALUE)?;
    if let (Content::Work(Task::Kernel(.., kept)), Content::Work(Task::Kernel(.., attributes))) =
        (old, &mut new)
    {
        attributes.clone_from(kept);
    }
    Ok(new)
}

pub fn node_type(content: &Content<Task>) -> i32 {
    match content {
        Content::Empty => node_type::EMPTY.value(Backend::Cpu) as i32,
        Content::Child(_) => node_type::GRAPH.value(Backend::Cpu) as i32,
        Content::Work(task) => task.node_type(),
    }
}
