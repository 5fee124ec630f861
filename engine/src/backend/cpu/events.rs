//! Events: points in a stream that the host and other streams can wait for.

use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use super::boundary::{Result, provide, require};
use super::command::Command;
use super::runtime::{self, Runtime};
use super::streams::finish;
use super::timeline::Point;
use crate::api::constants::event_flag;
use crate::api::types::{Event, Out, Stream};
use crate::api::{Backend, Status};

provide! {
    EventCreate => create(event: Out<Event>);
    EventCreateWithFlags => create_with_flags(event: Out<Event>, flags: u32);
    EventDestroy => destroy(event: Event);
    EventRecord => record(event: Event, stream: Stream);
    EventSynchronize => synchronize(event: Event);
    EventQuery => query(event: Event);
    EventElapsedTime => elapsed(milliseconds: Out<f32>, from: Event, to: Event);
    StreamWaitEvent => stream_wait(stream: Stream, event: Event, flags: u32);
}

const BLOCKING_SYNC: u32 = event_flag::BLOCKING_SYNC.value(Backend::Cpu);
const DISABLE_TIMING: u32 = event_flag::DISABLE_TIMING.value(Backend::Cpu);
const INTERPROCESS: u32 = event_flag::INTERPROCESS.value(Backend::Cpu);

pub struct EventState {
    device: usize,
    timed: bool,
    latest: Mutex<Option<Recording>>,
}

/// Whoever waits holds the recording of that moment, so recording again or destroying changes nothing for them.
#[derive(Clone)]
struct Recording {
    point: Point,
    time: Option<Arc<OnceLock<Instant>>>,
}

impl EventState {
    fn latest(&self) -> Result<Option<Recording>> {
        Ok(self.latest.lock()?.clone())
    }

    /// An event that was never recorded has nothing to wait for.
    fn unfinished(&self) -> Result<Option<Point>> {
        Ok(self
            .latest
            .lock()?
            .as_ref()
            .map(|latest| &latest.point)
            .filter(|point| !point.is_reached())
            .cloned())
    }
}

fn create(runtime: &Runtime, event: &mut Event) -> Result {
    create_with_flags(runtime, event, 0)
}

fn create_with_flags(runtime: &Runtime, event: &mut Event, flags: u32) -> Result {
    require(flags & !(BLOCKING_SYNC | DISABLE_TIMING | INTERPROCESS) == 0, Status::INVALID_VALUE)?;
    let timed = flags & DISABLE_TIMING == 0;
    require(!timed || flags & INTERPROCESS == 0, Status::INVALID_VALUE)?;
    let state = EventState { device: runtime.current_device().ordinal, timed, latest: Mutex::new(None) };
    *event = Event(runtime.events.insert(state)?);
    Ok(())
}

fn destroy(runtime: &Runtime, event: Event) -> Result {
    runtime.events.remove(event.0).map(drop)
}

fn record(runtime: &Runtime, event: Event, stream: Stream) -> Result {
    let (event, queue) = (runtime.events.get(event.0)?, runtime.queue(stream)?);
    require(event.device == queue.device, Status::INVALID_HANDLE)?;
    let time = event.timed.then(Arc::default);
    let point = runtime.enqueue(&queue, Command::Mark(time.clone()))?;
    *event.latest.lock()? = Some(Recording { point, time });
    Ok(())
}

fn synchronize(runtime: &Runtime, event: Event) -> Result {
    finish(runtime.events.get(event.0)?.unfinished()?.as_slice())
}

fn query(runtime: &Runtime, event: Event) -> Result {
    require(runtime.events.get(event.0)?.unfinished()?.is_none(), Status::NOT_READY)?;
    runtime::check_fault()
}

fn elapsed(runtime: &Runtime, milliseconds: &mut f32, from: Event, to: Event) -> Result {
    let (from, to) = (runtime.events.get(from.0)?, runtime.events.get(to.0)?);
    require(from.device == to.device, Status::INVALID_HANDLE)?;
    let clock =
        |event: &EventState| event.latest()?.and_then(|latest| latest.time).ok_or(Status::INVALID_HANDLE);
    let (from, to) = (clock(&from)?, clock(&to)?);
    let (&from, &to) = from.get().zip(to.get()).ok_or(Status::NOT_READY)?;
    // Subtracting instants stops at zero, so one of these terms is the interval, with its sign.
    *milliseconds = (((to - from).as_secs_f64() - (from - to).as_secs_f64()) * 1e3) as f32;
    Ok(())
}

fn stream_wait(runtime: &Runtime, stream: Stream, event: Event, flags: u32) -> Result {
    let (event, queue) = (runtime.events.get(event.0)?, runtime.queue(stream)?);
    require(flags == 0, Status::INVALID_VALUE)?;
    match event.unfinished()? {
        Some(point) => runtime.enqueue(&queue, Command::Wait(point)).map(drop),
        None => Ok(()),
    }
}
