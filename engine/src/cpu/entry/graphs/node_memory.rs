//! Nodes that allocate and free, and a device's figures for their memory.

use std::sync::Arc;

use crate::api::constants::{allocation_type, graph_memory_attribute, location_type};
use crate::api::structs::{AccessDescription, AllocationNode, Location, PoolProperties};
use crate::api::types::{FromWord, List};
use crate::api::{Backend, Memory, Status};
use crate::cpu::execution::Queue;
use crate::cpu::limits::MEMORY_BYTES;
use crate::cpu::memory::{Allocation, GraphLife, Origin, Storage};
use crate::cpu::result::{Result, require};
use crate::cpu::state::{NodeMemory, Runtime, Task};
use crate::effects::graph::GraphId;
use crate::effects::{Call, Items};

const PINNED: i32 = allocation_type::PINNED.value(Backend::Cpu) as i32;
const ON_DEVICE: i32 = location_type::DEVICE.value(Backend::Cpu) as i32;
const USED: i32 = graph_memory_attribute::USED_MEM_CURRENT.value(Backend::Cpu) as i32;
const MOST_USED: i32 = graph_memory_attribute::USED_MEM_HIGH.value(Backend::Cpu) as i32;
const RESERVED: i32 = graph_memory_attribute::RESERVED_MEM_CURRENT.value(Backend::Cpu) as i32;
const MOST_RESERVED: i32 = graph_memory_attribute::RESERVED_MEM_HIGH.value(Backend::Cpu) as i32;

pub fn life_of(allocation: &Allocation) -> Result<&GraphLife> {
    allocation.graph_life().ok_or(Status::INVALID_VALUE)
}

pub fn allocation_node(
    runtime: &Runtime,
    call: Call,
    graph: GraphId,
    stated: AllocationNode,
) -> Result<Task> {
    let (properties, location) = (stated.poolProps, stated.poolProps.location);
    let is_known =
        properties.allocType == PINNED && location.r#type == ON_DEVICE && runtime.device(location.id).is_ok();
    require(is_known && stated.bytesize > 0, Status::INVALID_VALUE)?;
    require(properties.handleTypes == 0, Status::NOT_SUPPORTED)?;
    let access = Items { address: stated.accessDescs.0 as u64, count: stated.accessDescCount };
    let access = call.read_items::<AccessDescription>(access).ok_or(Status::INVALID_VALUE)?;
    for peer in &access {
        require(peer.location.r#type == ON_DEVICE, Status::INVALID_VALUE)?;
        runtime.device(peer.location.id)?;
    }
    Ok(Task::Allocate(Arc::new(NodeMemory { allocation: reserve(runtime, graph, &stated)?, stated, access })))
}

fn reserve(runtime: &Runtime, graph: GraphId, stated: &AllocationNode) -> Result<Arc<Allocation>> {
    let (device, size) = (runtime.device(stated.poolProps.location.id)?, stated.bytesize);
    require(size <= MEMORY_BYTES, Status::OUT_OF_MEMORY)?;
    while let Some(address) = device.graph_account.abandoned.pop() {
        runtime.allocations.retire(&*runtime.allocations.starting_at(address)?)?;
    }
    let storage = Storage::recurring(size)?;
    let (address, life) = (storage.address(), GraphLife::new(size, Arc::clone(&device.graph_account), graph));
    let origin = Origin::Graph(storage, life);
    runtime.allocations.insert(Allocation::new(address, size, Memory::Device, device.ordinal, origin))?;
    runtime.allocations.starting_at(address)
}

pub fn free_node(runtime: &Runtime, graph: GraphId, address: usize) -> Result<Task> {
    let allocation = runtime.allocations.starting_at(address)?;
    life_of(&allocation)?.note_free_node(graph)?;
    Ok(Task::Free(allocation))
}

/// Gives the memory's address, if the stream is being captured. No bytes make no node.
pub fn capture_allocation(
    runtime: &Runtime,
    queue: &Queue,
    device: usize,
    size: usize,
) -> Result<Option<usize>> {
    let Some(graph) = runtime.captures.if_any(|all| all.graph_of(queue.facts))?.filter(|_| size > 0) else {
        return Ok(None);
    };
    let properties = PoolProperties {
        allocType: PINNED,
        handleTypes: 0,
        location: Location { r#type: ON_DEVICE, id: device as i32 },
        win32SecurityAttributes: 0,
        maxSize: 0,
        usage: 0,
        reserved: [0; 54],
    };
    let stated = AllocationNode {
        poolProps: properties,
        accessDescs: List::from_word(0),
        accessDescCount: 0,
        bytesize: size,
        dptr: 0,
    };
    let allocation = reserve(runtime, graph, &stated)?;
    let address = allocation.address;
    runtime
        .capture(queue, Task::Allocate(Arc::new(NodeMemory { allocation, stated, access: Vec::new() })))?;
    Ok(Some(address))
}

/// Says whether the stream is being captured. Only a node's memory can be freed there.
pub fn capture_free(runtime: &Runtime, queue: &Queue, address: usize) -> Result<bool> {
    let Some(graph) = runtime.captures.if_any(|all| all.graph_of(queue.facts))? else { return Ok(false) };
    runtime.capture(queue, free_node(runtime, graph, address)?).map(|()| true)
}

pub fn attribute(runtime: &Runtime, device: i32, attribute: i32, value: &mut usize) -> Result {
    let figures = runtime.device(device)?.graph_account.figures.lock()?;
    *value = match attribute {
        USED | RESERVED => figures.reserved,
        MOST_USED => figures.most_used,
        MOST_RESERVED => figures.most_reserved,
        _ => return Err(Status::INVALID_VALUE),
    };
    Ok(())
}

/// A high-water mark can only be reset, which brings it down to the current figure.
pub fn set_attribute(runtime: &Runtime, device: i32, attribute: i32, value: &usize) -> Result {
    let mut figures = runtime.device(device)?.graph_account.figures.lock()?;
    match (attribute, *value) {
        (MOST_USED, 0) => figures.most_used = figures.reserved,
        (MOST_RESERVED, 0) => figures.most_reserved = figures.reserved,
        _ => return Err(Status::INVALID_VALUE),
    }
    Ok(())
}

pub fn trim(runtime: &Runtime, device: i32) -> Result {
    runtime.device(device)?.graph_account.figures.lock()?.trim();
    Ok(())
}
