//! Events: points in a stream that the host and other streams can wait for.

use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use super::boundary::{Result, provide, require};
use super::capture::Position;
use super::command::Command;
use super::ipc::Recordings;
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
    pub device: usize,
    timed: bool,
    latest: Mutex<Option<Recording>>,
    /// If its latest recording was captured, which then stands for `latest`.
    captured: Mutex<Option<Position>>,
    /// If it is an interprocess event, whose recordings are all kept here.
    pub shared: Option<Recordings>,
}

/// Whoever waits holds the recording of that moment, so recording again or destroying changes nothing for them.
#[derive(Clone)]
struct Recording {
    point: Point,
    time: Option<Arc<OnceLock<Instant>>>,
}

impl EventState {
    pub fn new(runtime: &Runtime, timed: bool, shared: Option<Recordings>) -> Self {
        let device = runtime.current_device().ordinal;
        Self { device, timed, latest: Mutex::default(), captured: Mutex::default(), shared }
    }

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
    let shared = (flags & INTERPROCESS != 0).then(|| Recordings::create(runtime)).transpose()?;
    *event = Event(runtime.events.insert(EventState::new(runtime, timed, shared))?);
    Ok(())
}

fn destroy(runtime: &Runtime, event: Event) -> Result {
    runtime.events.remove(event.0).map(drop)
}

fn record(runtime: &Runtime, event: Event, stream: Stream) -> Result {
    let (event, queue) = (runtime.events.get(event.0)?, runtime.queue(stream)?);
    require(event.device == queue.device, Status::INVALID_HANDLE)?;
    let position = runtime.captures.position(&queue)?;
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
    event.captured.lock()?.as_ref().map_or(Ok(()), |position| runtime.captures.refuse_event(position))?;
    Ok(event)
}

fn synchronize(runtime: &Runtime, event: Event) -> Result {
    let event = uncaptured(runtime, event)?;
    runtime.captures.permit_unsafe_call()?;
    event.shared.as_ref().inspect(|shared| shared.latest().wait());
    finish(event.unfinished()?.as_slice())
}

fn query(runtime: &Runtime, event: Event) -> Result {
    let event = uncaptured(runtime, event)?;
    runtime.captures.permit_unsafe_call()?;
    let is_reached = event.shared.as_ref().is_none_or(|shared| shared.latest().holds());
    require(is_reached && event.unfinished()?.is_none(), Status::NOT_READY)?;
    runtime::check_fault()
}

fn elapsed(runtime: &Runtime, milliseconds: &mut f32, from: Event, to: Event) -> Result {
    let (from, to) = (uncaptured(runtime, from)?, uncaptured(runtime, to)?);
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
    if let Some(position) = &*event.captured.lock()? {
        return runtime.captures.join(&queue, position);
    }
    if event.latest()?.is_some() {
        runtime.captures.refuse(|member| std::ptr::eq(member, &*queue), Status::STREAM_CAPTURE_ISOLATION)?;
    }
    if let Some(shared) = &event.shared {
        return runtime.enqueue(&queue, Command::Await(shared.latest())).map(drop);
    }
    match event.unfinished()? {
        Some(point) => runtime.enqueue(&queue, Command::Wait(point)).map(drop),
        None => Ok(()),
    }
}
