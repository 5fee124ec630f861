//! Recording events, and waiting for them.

use std::sync::Arc;

use crate::api::constants::{event_flag, record_flag, wait_flag};
use crate::api::types::{Event, Stream};
use crate::api::{Backend, Status};
use crate::cpu::admission;
use crate::cpu::execution::{Command, finish, wait_for_word};
use crate::cpu::result::{Result, require, require_flags};
use crate::cpu::state::{EventState, Recording, Recordings, Runtime, Task};

const DISABLE_TIMING: u32 = event_flag::DISABLE_TIMING.value(Backend::Cpu);
const INTERPROCESS: u32 = event_flag::INTERPROCESS.value(Backend::Cpu);

pub fn create(runtime: &Runtime, event: &mut Event, flags: u32) -> Result {
    require_flags(flags, event_flag::ALL)?;
    let timed = flags & DISABLE_TIMING == 0;
    require(!timed || flags & INTERPROCESS == 0, Status::INVALID_VALUE)?;
    let device = runtime.current_device().ordinal;
    let shared = (flags & INTERPROCESS != 0).then(|| Recordings::create(device)).transpose()?;
    *event = Event(runtime.events.insert(EventState::new(device, timed, shared))?);
    Ok(())
}

pub fn record(runtime: &Runtime, handle: Event, stream: Stream, flags: u32) -> Result {
    let (event, queue) = (runtime.events.get(handle.0)?, runtime.queue(stream)?);
    require(event.device == queue.facts.device, Status::INVALID_HANDLE)?;
    require_flags(flags, record_flag::ALL)?;
    if flags != 0 {
        return runtime.capture(&queue, Task::Record(handle, event));
    }
    let position = runtime.captures.if_any(|captures| captures.position(queue.facts))?;
    let is_captured = position.is_some();
    *event.captured.lock()? = position;
    if is_captured {
        return Ok(());
    }
    if let Some(shared) = &event.shared {
        return runtime.enqueue(&queue, shared.issue()).map(drop);
    }
    let time = event.timed.then(Arc::default);
    let point = runtime.enqueue(&queue, Command::Mark(time.clone()))?;
    *event.latest.lock()? = point.map(|point| Recording { point, time });
    Ok(())
}

/// An event that the host may ask about.
fn uncaptured(runtime: &Runtime, event: Event) -> Result<Arc<EventState>> {
    let event = runtime.events.get(event.0)?;
    if let Some(position) = &*event.captured.lock()? {
        runtime.captures.if_any(|captures| captures.refuse_event(position))?;
        return Err(Status::INVALID_VALUE);
    }
    Ok(event)
}

pub fn synchronize(runtime: &Runtime, event: Event) -> Result {
    let event = uncaptured(runtime, event)?;
    runtime.captures.permit_unsafe_call()?;
    if let Some(shared) = &event.shared {
        wait_for_word(&shared.latest());
    }
    finish(event.unfinished()?.as_slice())
}

pub fn query(runtime: &Runtime, event: Event) -> Result {
    let event = uncaptured(runtime, event)?;
    runtime.captures.permit_unsafe_call()?;
    let is_reached = event.shared.as_ref().is_none_or(|shared| shared.latest().holds());
    require(is_reached && event.unfinished()?.is_none(), Status::NOT_READY)?;
    admission::check_fault()
}

pub fn elapsed(runtime: &Runtime, milliseconds: &mut f32, from: Event, to: Event) -> Result {
    let (from, to) = (runtime.events.get(from.0)?, runtime.events.get(to.0)?);
    // Unlike a query, this leaves the capture as it is.
    for event in [&from, &to] {
        if let Some(position) = &*event.captured.lock()? {
            let is_open = runtime.captures.if_any(|captures| Ok(captures.has(position)))?;
            return Err(if is_open { Status::CAPTURED_EVENT } else { Status::INVALID_VALUE });
        }
    }
    require(from.device == to.device, Status::INVALID_HANDLE)?;
    let clock =
        |event: &EventState| event.latest()?.and_then(|latest| latest.time).ok_or(Status::INVALID_HANDLE);
    let (from, to) = (clock(&from)?, clock(&to)?);
    let (&from, &to) = from.get().zip(to.get()).ok_or(Status::NOT_READY)?;
    // Subtracting instants stops at zero, so one of these terms is the interval, with its sign.
    *milliseconds = (((to - from).as_secs_f64() - (from - to).as_secs_f64()) * 1e3) as f32;
    Ok(())
}

pub fn make_wait(runtime: &Runtime, stream: Stream, handle: Event, flags: u32) -> Result {
    let queue = runtime.queue(stream)?;
    let spoiling = |status| {
        _ = runtime.captures.if_any(|all| all.refuse(|it| it == queue.facts, status));
        status
    };
    let event = runtime.events.get(handle.0).map_err(spoiling)?;
    require_flags(flags, wait_flag::ALL)?;
    if let Some(position) = &*event.captured.lock()?
        && !runtime
            .captures
            .if_any(|all| Ok(if flags == 0 { all.has(position) } else { all.has_unspoiled(position) }))?
    {
        return Err(spoiling(Status::INVALID_VALUE));
    }
    if flags != 0 {
        return runtime.capture(&queue, Task::Wait(handle, event));
    }
    if let Some(position) = &*event.captured.lock()? {
        return runtime.captures.with(|captures| captures.join(queue.facts, position));
    }
    if event.latest()?.is_some() {
        runtime
            .captures
            .if_any(|all| all.refuse(|it| it == queue.facts, Status::STREAM_CAPTURE_ISOLATION))?;
    }
    // The default stream may be refused, whatever the event's state.
    let is_captured = runtime.captures.if_any(|all| all.graph_of(queue.facts))?.is_some();
    match event.wait_command()? {
        Some(command) => runtime.enqueue(&queue, command).map(drop),
        // The wait is still work in its stream, which orders the default stream and the blocking ones.
        None if !is_captured && queue.facts.role.follows().is_some() && event.latest()?.is_some() => {
            runtime.enqueue(&queue, Command::Mark(None)).map(drop)
        }
        None => Ok(()),
    }
}
