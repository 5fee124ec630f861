//! Streams, and the host functions that they are given.

use crate::api::constants::stream_flag;
use crate::api::types::Stream;
use crate::api::{Backend, Status};
use crate::cpu::admission;
use crate::cpu::execution::{Command, Point, finish};
use crate::cpu::result::{Result, require, require_flags};
use crate::cpu::state::Runtime;
use crate::effects::capture::StreamFacts;
use crate::effects::{Callback, Role};

/// A priority is kept and has no effect.
pub const GREATEST_PRIORITY: i32 = -5;
pub const LEAST_PRIORITY: i32 = 0;

pub fn create(runtime: &Runtime, stream: &mut Stream, flags: u32, priority: i32) -> Result {
    require_flags(flags, stream_flag::ALL)?;
    let priority = priority.clamp(GREATEST_PRIORITY, LEAST_PRIORITY);
    let queue = runtime.current_device().start_queue(Role::with_flags(flags), priority)?;
    *stream = Stream(runtime.streams.insert(queue)?);
    Ok(())
}

pub fn flags(runtime: &Runtime, stream: Stream, flags: &mut u32) -> Result {
    let is_non_blocking = runtime.uncaptured_queue(stream)?.facts.role == Role::NonBlocking;
    *flags = if is_non_blocking { stream_flag::NON_BLOCKING.value(Backend::Cpu) } else { 0 };
    Ok(())
}

pub fn priority(runtime: &Runtime, stream: Stream, priority: &mut i32) -> Result {
    let queue = runtime.queue(stream)?;
    runtime.captures.if_any(|all| all.graph_of(queue.facts))?;
    *priority = queue.priority;
    Ok(())
}

pub fn priority_range(_: &Runtime, least: Option<&mut i32>, greatest: Option<&mut i32>) -> Result {
    if let Some(least) = least {
        *least = LEAST_PRIORITY;
    }
    if let Some(greatest) = greatest {
        *greatest = GREATEST_PRIORITY;
    }
    Ok(())
}

/// What a query or a sync looks at. Asking about the default stream does not start it.
fn unfinished(runtime: &Runtime, stream: Stream) -> Result<Vec<Point>> {
    let work = match Role::of_standard(stream).and_then(|role| Some([role, role.answers_for()?])) {
        Some(roles @ [_, others]) => {
            let device = runtime.current_device();
            let is_implied = |it: StreamFacts| it.role == others && it.device == device.ordinal;
            runtime.captures.if_any(|all| all.refuse(is_implied, Status::STREAM_CAPTURE_IMPLICIT))?;
            device.unfinished(&roles)?
        }
        None => Vec::from_iter(runtime.uncaptured_queue(stream)?.unfinished()),
    };
    runtime.captures.permit_unsafe_call()?;
    Ok(work)
}

pub fn synchronize(runtime: &Runtime, stream: Stream) -> Result {
    finish(&unfinished(runtime, stream)?)
}

pub fn query(runtime: &Runtime, stream: Stream) -> Result {
    require(unfinished(runtime, stream)?.is_empty(), Status::NOT_READY)?;
    admission::check_fault()
}

pub fn call_host(runtime: &Runtime, function: Callback, data: usize, stream: Stream) -> Result {
    let queue = match function {
        Callback::HostFunction(address) if address.0 != 0 => runtime.queue(stream)?,
        Callback::StreamCallback(address) if address.0 != 0 => runtime.uncaptured_queue(stream)?,
        _ => return Err(Status::INVALID_VALUE),
    };
    runtime.enqueue(&queue, Command::CallHost { function, stream, data }).map(drop)
}
