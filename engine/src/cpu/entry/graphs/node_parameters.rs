//! Gives a node's parameters back. A pointer among them leads into the node, and lasts until the node is changed.

use crate::api::Status;
use crate::api::structs::{
    AllocationNode, Copy3D, DriverCopy3D, HostNode, KernelNode, MemsetNode, WordsNode,
};
use crate::api::types::{Event, FromWord, GraphNode, List};
use crate::cpu::execution::Command;
use crate::cpu::result::{Result, unmodelled};
use crate::cpu::state::{Runtime, Task};
use crate::effects::Callback;
use crate::effects::graph::{Content, stated_copy};

const OTHER_TYPE: Status = Status::INVALID_VALUE;

pub fn task_of(runtime: &Runtime, node: GraphNode) -> Result<Task> {
    runtime.graphs.with(|graphs| match graphs.content(node.into())? {
        Content::Work(task) => Ok(task.clone()),
        _ => Err(OTHER_TYPE),
    })
}

fn list_of<T: Copy>(items: &[T]) -> List<T> {
    List::from_word(if items.is_empty() { 0 } else { items.as_ptr() as u64 })
}

pub fn kernel(runtime: &Runtime, node: GraphNode, parameters: &mut KernelNode) -> Result {
    let Task::Kernel(command, addresses, _) = task_of(runtime, node)? else { return Err(OTHER_TYPE) };
    let Command::Launch(launch, _) = &*command else { return Err(OTHER_TYPE) };
    *parameters = KernelNode {
        func: launch.named,
        gridDim: launch.grid,
        blockDim: launch.block,
        sharedMemBytes: launch.shared as u32,
        kernelParams: if launch.arguments.is_empty() { 0 } else { addresses.as_ptr() as usize },
        extra: 0,
    };
    Ok(())
}

pub fn copy(runtime: &Runtime, node: GraphNode, parameters: &mut Copy3D) -> Result {
    let Task::Copy(_, stated) = task_of(runtime, node)? else { return Err(OTHER_TYPE) };
    *parameters = stated.1;
    Ok(())
}

pub fn driver_copy(runtime: &Runtime, node: GraphNode, parameters: &mut DriverCopy3D) -> Result {
    let Task::Copy(_, stated) = task_of(runtime, node)? else { return Err(OTHER_TYPE) };
    *parameters = stated_copy::for_driver(&stated.1);
    Ok(())
}

pub fn fill(runtime: &Runtime, node: GraphNode, parameters: &mut MemsetNode) -> Result {
    let Task::Fill(command) = task_of(runtime, node)? else { return Err(OTHER_TYPE) };
    let &Command::Fill { ref to, value } = &*command else { return Err(OTHER_TYPE) };
    let bytes = to.bytes;
    if bytes.depth > 1 {
        return Err(unmodelled("the parameters of a captured memset with several layers"));
    }
    *parameters = MemsetNode {
        dst: bytes.address,
        pitch: bytes.pitch,
        value,
        elementSize: bytes.element as u32,
        width: bytes.width / bytes.element,
        height: bytes.height,
    };
    Ok(())
}

pub fn host(runtime: &Runtime, node: GraphNode, parameters: &mut HostNode) -> Result {
    let Task::Host(command) = task_of(runtime, node)? else { return Err(OTHER_TYPE) };
    let Command::CallHost { function: Callback::HostFunction(function), data, .. } = *command else {
        return Err(unmodelled("the parameters of a captured transfer of a file"));
    };
    *parameters = HostNode { r#fn: function, userData: data };
    Ok(())
}

pub fn recorded_event(runtime: &Runtime, node: GraphNode, event: &mut Event) -> Result {
    let Task::Record(handle, _) = task_of(runtime, node)? else { return Err(OTHER_TYPE) };
    *event = handle;
    Ok(())
}

pub fn awaited_event(runtime: &Runtime, node: GraphNode, event: &mut Event) -> Result {
    let Task::Wait(handle, _) = task_of(runtime, node)? else { return Err(OTHER_TYPE) };
    *event = handle;
    Ok(())
}

pub fn allocation(runtime: &Runtime, node: GraphNode, parameters: &mut AllocationNode) -> Result {
    let Task::Allocate(memory) = task_of(runtime, node)? else { return Err(OTHER_TYPE) };
    *parameters = AllocationNode {
        accessDescs: list_of(&memory.access),
        dptr: memory.allocation.address,
        ..memory.stated
    };
    Ok(())
}

pub fn freed(runtime: &Runtime, node: GraphNode, address: &mut usize) -> Result {
    let Task::Free(allocation) = task_of(runtime, node)? else { return Err(OTHER_TYPE) };
    *address = allocation.address;
    Ok(())
}

pub fn words(runtime: &Runtime, node: GraphNode, parameters: &mut WordsNode) -> Result {
    let Task::Words(_, stated) = task_of(runtime, node)? else { return Err(OTHER_TYPE) };
    let (stated, operations) =
        stated.ok_or_else(|| unmodelled("the parameters of a captured operation on words"))?;
    *parameters = WordsNode { paramArray: list_of(&operations), ..stated };
    Ok(())
}
