//! Streams, and the legacy rules that order a device's blocking streams against its default stream.

use std::cell::RefCell;
use std::ffi::c_void;
use std::sync::{Arc, Mutex, OnceLock, RwLock};

use super::boundary::{Optional, Result, provide, require, require_flags};
use super::command::Command;
use super::devices::Device;
use super::queue::{Queue, Role};
use super::runtime::{self, Runtime};
use super::timeline::Point;
use crate::api::constants::stream_flag;
use crate::api::types::{HostFunction, Out, Stream, StreamCallback};
use crate::api::{Backend, Status};

provide! {
    StreamCreate => create(stream: Out<Stream>);
    StreamCreateWithFlags => create_with_flags(stream: Out<Stream>, flags: u32);
    StreamCreateWithPriority => create_with_priority(stream: Out<Stream>, flags: u32, priority: i32);
    StreamDestroy => destroy(stream: Stream);
    StreamSynchronize => synchronize(stream: Stream);
    StreamQuery => query(stream: Stream);
    LaunchHostFunc => launch_host_function(stream: Stream, function: HostFunction, data: *mut c_void);
    StreamAddCallback => add_callback(stream: Stream, function: StreamCallback, data: *mut c_void, flags: u32);
    StreamGetFlags => get_flags(stream: Stream, flags: Out<u32>);
    StreamGetPriority => get_priority(stream: Stream, priority: Out<i32>);
    DeviceGetStreamPriorityRange => priority_range(least: Out<i32>, greatest: Out<i32>);
}

/// `cudaStreamLegacy`, another name for the default stream.
const LEGACY: Stream = Stream(1);
/// A priority is kept and has no effect.
const GREATEST_PRIORITY: i32 = -5;
const LEAST_PRIORITY: i32 = 0;

/// One device's streams.
#[derive(Default)]
pub struct Streams {
    /// With destroyed streams, for as long as they may have work.
    all: RwLock<Vec<Arc<Queue>>>,
    default: OnceLock<Arc<Queue>>,
    starting_default: Mutex<()>,
}

impl Streams {
    /// The ends of the unfinished work in streams whose role is wanted.
    pub fn unfinished(&self, wanted: impl Fn(Role) -> bool) -> Result<Vec<Point>> {
        Ok(self
            .all
            .read()?
            .iter()
            .filter(|queue| wanted(queue.role))
            .filter_map(|queue| queue.unfinished())
            .collect())
    }
}

/// A thread's own stream on one device, which ends with the thread.
struct PerThread(Arc<Queue>);

impl Drop for PerThread {
    fn drop(&mut self) {
        self.0.close();
    }
}

thread_local! {
    static PER_THREAD: RefCell<Vec<PerThread>> = const { RefCell::new(Vec::new()) };
}

impl Runtime {
    /// The queue behind a handle. The default and per-thread streams start when they are first given work.
    pub fn queue(&self, stream: Stream) -> Result<Arc<Queue>> {
        let device = self.current_device();
        match stream {
            Stream::DEFAULT | LEGACY => default_queue(device),
            Stream::PER_THREAD => per_thread_queue(device),
            Stream(handle) => self.streams.get(handle),
        }
    }

    /// The one way that work enters a stream. Returns the point of its end, unless it was captured.
    pub fn enqueue(&self, queue: &Queue, command: Command) -> Result<Option<Point>> {
        let Some(command) = self.captures.offer(queue, command)? else { return Ok(None) };
        let streams = &self.devices[queue.device].streams;
        let after = match queue.role {
            Role::Default => streams.unfinished(|role| role == Role::Blocking)?,
            Role::Blocking => Vec::from_iter(streams.default.get().and_then(|default| default.unfinished())),
            Role::NonBlocking => Vec::new(),
        };
        queue.submit(after, command).map(Some)
    }

    /// What a query or a sync looks at. The default stream answers for the blocking ones, but not they for it.
    fn unfinished(&self, stream: Stream) -> Result<Vec<Point>> {
        let work = match stream {
            Stream::DEFAULT | LEGACY => {
                let device = self.current_device();
                let is_implied =
                    |queue: &Queue| queue.role == Role::Blocking && queue.device == device.ordinal;
                self.captures.refuse(is_implied, Status::STREAM_CAPTURE_IMPLICIT)?;
                device.streams.unfinished(|role| role != Role::NonBlocking)
            }
            _ => Ok(Vec::from_iter(self.uncaptured_queue(stream)?.unfinished())),
        }?;
        self.captures.permit_unsafe_call().map(|()| work)
    }

    fn uncaptured_queue(&self, stream: Stream) -> Result<Arc<Queue>> {
        let queue = self.queue(stream)?;
        self.captures.refuse(|member| std::ptr::eq(member, &*queue), Status::STREAM_CAPTURE_UNSUPPORTED)?;
        Ok(queue)
    }
}

/// Blocks the host until work has finished, and reports a fault that it met.
pub fn finish(work: &[Point]) -> Result {
    work.iter().for_each(Point::wait);
    runtime::check_fault()
}

fn start(device: &Device, role: Role, priority: i32) -> Result<Arc<Queue>> {
    let queue = Arc::new(Queue::start(device.ordinal, role, priority)?);
    let mut all = device.streams.all.write()?;
    all.retain(|queue| !queue.is_retired());
    all.push(Arc::clone(&queue));
    Ok(queue)
}

fn default_queue(device: &Device) -> Result<Arc<Queue>> {
    let _starting = device.streams.starting_default.lock()?;
    if let Some(queue) = device.streams.default.get() {
        return Ok(Arc::clone(queue));
    }
    let queue = start(device, Role::Default, LEAST_PRIORITY)?;
    Ok(Arc::clone(device.streams.default.get_or_init(|| queue)))
}

fn per_thread_queue(device: &Device) -> Result<Arc<Queue>> {
    let find_or_start = |owned: &RefCell<Vec<PerThread>>| {
        let mut owned = owned.borrow_mut();
        if let Some(PerThread(queue)) = owned.iter().find(|stream| stream.0.device == device.ordinal) {
            return Ok(Arc::clone(queue));
        }
        let queue = start(device, Role::Blocking, LEAST_PRIORITY)?;
        owned.push(PerThread(Arc::clone(&queue)));
        Ok(queue)
    };
    PER_THREAD.try_with(find_or_start).unwrap_or(Err(Status::DEINITIALIZED))
}

fn create(runtime: &Runtime, stream: &mut Stream) -> Result {
    create_with_flags(runtime, stream, 0)
}

fn create_with_flags(runtime: &Runtime, stream: &mut Stream, flags: u32) -> Result {
    create_with_priority(runtime, stream, flags, LEAST_PRIORITY)
}

fn create_with_priority(runtime: &Runtime, stream: &mut Stream, flags: u32, priority: i32) -> Result {
    require_flags(flags, stream_flag::ALL)?;
    let role = if flags == 0 { Role::Blocking } else { Role::NonBlocking };
    let queue = start(runtime.current_device(), role, priority.clamp(GREATEST_PRIORITY, LEAST_PRIORITY))?;
    *stream = Stream(runtime.streams.insert(queue)?);
    Ok(())
}

fn get_flags(runtime: &Runtime, stream: Stream, flags: &mut u32) -> Result {
    let is_non_blocking = runtime.queue(stream)?.role == Role::NonBlocking;
    *flags = if is_non_blocking { stream_flag::NON_BLOCKING.value(Backend::Cpu) } else { 0 };
    Ok(())
}

fn get_priority(runtime: &Runtime, stream: Stream, priority: &mut i32) -> Result {
    *priority = runtime.queue(stream)?.priority;
    Ok(())
}

fn priority_range(_: &Runtime, least: Optional<i32>, greatest: Optional<i32>) -> Result {
    least.set(LEAST_PRIORITY);
    greatest.set(GREATEST_PRIORITY);
    Ok(())
}

fn destroy(runtime: &Runtime, stream: Stream) -> Result {
    runtime.streams.remove(stream.0)?.close();
    Ok(())
}

fn synchronize(runtime: &Runtime, stream: Stream) -> Result {
    finish(&runtime.unfinished(stream)?)
}

fn query(runtime: &Runtime, stream: Stream) -> Result {
    require(runtime.unfinished(stream)?.is_empty(), Status::NOT_READY)?;
    runtime::check_fault()
}

fn launch_host_function(
    runtime: &Runtime,
    stream: Stream,
    function: HostFunction,
    data: *mut c_void,
) -> Result {
    let command =
        Command::HostFunction { function: function.ok_or(Status::INVALID_VALUE)?, data: data as usize };
    runtime.enqueue(&*runtime.queue(stream)?, command).map(drop)
}

fn add_callback(
    runtime: &Runtime,
    stream: Stream,
    function: StreamCallback,
    data: *mut c_void,
    flags: u32,
) -> Result {
    let function = function.filter(|_| flags == 0).ok_or(Status::INVALID_VALUE)?;
    let command = Command::StreamCallback { function, stream, data: data as usize };
    runtime.enqueue(&*runtime.uncaptured_queue(stream)?, command).map(drop)
}
