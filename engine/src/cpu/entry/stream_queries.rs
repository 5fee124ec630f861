//! A stream's device, its number and its attributes.

use std::sync::atomic::Ordering::Relaxed;

use super::launch_forms::refusal_of;
use crate::api::constants::{attach_flag, launch_attribute, sync_policy};
use crate::api::structs::AttributeValue;
use crate::api::types::Stream;
use crate::api::{Backend, Memory, Status};
use crate::cpu::execution::Command;
use crate::cpu::result::{Result, require, require_one_of};
use crate::cpu::state::Runtime;
use crate::effects::Role;

const POLICY: i32 = launch_attribute::SYNCHRONIZATION_POLICY.value(Backend::Cpu) as i32;
const PRIORITY: i32 = launch_attribute::PRIORITY.value(Backend::Cpu) as i32;

pub fn device(runtime: &Runtime, stream: Stream, device: &mut i32) -> Result {
    *device = device_as_result(runtime, stream)? as i32;
    Ok(())
}

pub fn device_as_result(runtime: &Runtime, stream: Stream) -> Result<usize> {
    Ok(runtime.uncaptured_queue(stream)?.facts.device)
}

pub fn id(runtime: &Runtime, stream: Stream, id: &mut u64) -> Result {
    *id = runtime.uncaptured_queue(stream)?.facts.identity as u64 + 1;
    Ok(())
}

pub fn attribute(runtime: &Runtime, stream: Stream, attribute: i32, value: &mut AttributeValue) -> Result {
    let queue = runtime.queue(stream)?;
    match attribute {
        POLICY => value.syncPolicy = queue.sync_policy.load(Relaxed),
        PRIORITY => value.priority = queue.priority,
        _ => return Err(refusal_of(attribute)),
    }
    Ok(())
}

pub fn set_attribute(runtime: &Runtime, stream: Stream, attribute: i32, value: &AttributeValue) -> Result {
    let queue = runtime.queue(stream)?;
    if attribute != POLICY {
        return Err(refusal_of(attribute));
    }
    require_one_of(value.syncPolicy() as u32, sync_policy::ALL, Status::INVALID_VALUE)?;
    queue.sync_policy.store(value.syncPolicy(), Relaxed);
    Ok(())
}

pub fn copy_attributes(runtime: &Runtime, to: Stream, from: Stream) -> Result {
    let (to, from) = (runtime.queue(to)?, runtime.queue(from)?);
    if to.priority != from.priority {
        return Err(refusal_of(PRIORITY));
    }
    to.sync_policy.store(from.sync_policy.load(Relaxed), Relaxed);
    Ok(())
}

/// It is checked, and has no effect: any stream may touch managed memory at any time.
pub fn attach(runtime: &Runtime, stream: Stream, address: usize, length: usize, flags: u32) -> Result {
    const SINGLE: u32 = 4;
    let (queue, allocation) = (runtime.queue(stream)?, runtime.allocations.starting_at(address)?);
    require(
        allocation.memory == Memory::Managed && [0, allocation.size].contains(&length),
        Status::INVALID_VALUE,
    )?;
    match flags {
        SINGLE => require(queue.facts.role != Role::Default, Status::INVALID_VALUE)?,
        _ => require_one_of(flags, attach_flag::ALL, Status::INVALID_VALUE)?,
    }
    runtime.captures.permit_unsafe_call()?;
    runtime.enqueue(&queue, Command::Mark(None)).map(drop)
}
