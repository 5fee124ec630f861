//! Allocating, freeing and registering memory.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::graphs;
use crate::api::constants::{attach_flag, host_flag, register_flag};
use crate::api::types::Stream;
use crate::api::{Function, Memory, Status};
use crate::cpu::execution::Command;
use crate::cpu::memory::{Allocation, GraphLife, Origin};
use crate::cpu::result::{Result, require, require_flags, require_one_of, unmodelled};
use crate::cpu::state::Runtime;
use crate::effects::{Bytes, NewBuffer, Size};
use crate::os;

pub fn size_of_new(buffer: NewBuffer) -> Result<usize> {
    match buffer.size {
        Size::Given(size) => Ok(size),
        Size::Written(_) | Size::Rows { .. } | Size::Inherited => Err(Status::NOT_SUPPORTED),
    }
}

pub fn allocate(runtime: &Runtime, pointer: &mut usize, buffer: NewBuffer, flags: u32) -> Result {
    match buffer.memory {
        Memory::Managed => require_one_of(flags, attach_flag::ALL, Status::INVALID_VALUE)?,
        Memory::Pinned => require_flags(flags, host_flag::ALL)?,
        _ if flags == 0 => {}
        _ => return Err(unmodelled("a special kind of device memory")),
    }
    *pointer = runtime.allocate(runtime.current_device(), size_of_new(buffer)?, buffer.memory, None)?;
    if flags != 0
        && let Some(allocation) = runtime.allocations.holding(*pointer)?
    {
        allocation.notes.flags.store(flags, Relaxed);
    }
    Ok(())
}

/// What a function that frees one of these kinds may be given. Null is nothing to free.
fn freeable(runtime: &Runtime, address: usize, accepted: &[Memory]) -> Result<Option<Arc<Allocation>>> {
    if address == 0 {
        return Ok(None);
    }
    let allocation = runtime.allocations.starting_at(address)?;
    let is_own = matches!(allocation.origin, Origin::Allocated(_) | Origin::Pooled(..) | Origin::Graph(..));
    require(is_own && accepted.contains(&allocation.memory), Status::INVALID_VALUE)?;
    Ok(Some(allocation))
}

pub fn free(runtime: &Runtime, function: Function, address: usize, accepted: &[Memory]) -> Result {
    let Some(allocation) = freeable(runtime, address, accepted)? else { return Ok(()) };
    runtime.free(function, allocation)
}

pub fn free_in_stream(runtime: &Runtime, address: usize, stream: Stream) -> Result {
    let queue = runtime.queue(stream)?;
    require(
        runtime.allocations.holding(address)?.is_none_or(|it| it.memory != Memory::Managed),
        Status::NOT_SUPPORTED,
    )?;
    let Some(allocation) = freeable(runtime, address, &[Memory::Device])? else { return Ok(()) };
    if graphs::node_memory::capture_free(runtime, &queue, address)? {
        return Ok(());
    }
    runtime.captures.permit_unsafe_call()?;
    let memory = match allocation.graph_life() {
        Some(_) => GraphLife::end(&allocation)?,
        None => Arc::new(runtime.retire(allocation)?),
    };
    runtime.enqueue(&queue, Command::Free { _memory: memory }).map(drop)
}

/// With unified addressing all pinned memory is mapped, at the same address.
pub fn device_pointer(runtime: &Runtime, pointer: &mut usize, host: usize, _reserved: u32) -> Result {
    let memory = runtime.allocations.extent(host, 1)?.memory();
    require(memory == Memory::Pinned, Status::INVALID_VALUE)?;
    *pointer = host;
    Ok(())
}

pub fn pin(runtime: &Runtime, bytes: Bytes, flags: u32) -> Result {
    require_flags(flags, register_flag::ALL)?;
    runtime.captures.permit_unsafe_call()?;
    let (address, size) = (bytes.address, bytes.span());
    let end = address.checked_add(size).filter(|_| address != 0 && size != 0).ok_or(Status::INVALID_VALUE)?;
    let overlapping =
        runtime.allocations.live(|known| known.address < end && address < known.address + known.size)?;
    match overlapping.first().map(|known| &known.origin) {
        Some(Origin::Registered) => Err(Status::HOST_MEMORY_ALREADY_REGISTERED),
        Some(_) => Err(Status::INVALID_VALUE),
        None if os::is_set_aside(address) => Err(Status::INVALID_VALUE),
        None => {
            let (memory, device) = (Memory::Pinned, runtime.current_device().ordinal);
            let allocation = Allocation::new(address, size, memory, device, Origin::Registered);
            allocation.notes.flags.store(flags, Relaxed);
            runtime.allocations.insert(allocation).map(drop)
        }
    }
}

pub fn unpin(runtime: &Runtime, function: Function, host: usize) -> Result {
    require(host != 0, Status::INVALID_VALUE)?;
    let known = runtime.allocations.starting_at(host).ok();
    let registered = known.filter(|allocation| matches!(allocation.origin, Origin::Registered));
    runtime.free(function, registered.ok_or(Status::HOST_MEMORY_NOT_REGISTERED)?)
}
