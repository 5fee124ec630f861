//! Stream capture: which streams belong to a capture, and what spoils it.

use std::cell::Cell;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex};
use std::thread::{self, ThreadId};

use super::boundary::{Result, provide, require};
use super::command::Command;
use super::queue::{Queue, Role};
use super::runtime::Runtime;
use crate::api::constants::{capture_mode, capture_status};
use crate::api::types::{Graph, Out, Stream};
use crate::api::{Backend, Status};

provide! {
    StreamBeginCapture => begin(stream: Stream, mode: i32);
    StreamEndCapture => end(stream: Stream, graph: Out<Graph>);
    StreamIsCapturing => status(stream: Stream, status: Out<i32>);
    ThreadExchangeStreamCaptureMode => exchange_mode(mode: Out<i32>);
}

const GLOBAL: i32 = capture_mode::GLOBAL.value(Backend::Cpu) as i32;
const RELAXED: i32 = capture_mode::RELAXED.value(Backend::Cpu) as i32;

thread_local! {
    static OWN_MODE: Cell<i32> = const { Cell::new(GLOBAL) };
}

#[derive(Default)]
pub struct Captures {
    /// Spares every call the lock while there is none.
    count: AtomicUsize,
    begun: AtomicUsize,
    all: Mutex<Vec<Capture>>,
}

struct Capture {
    serial: usize,
    mode: i32,
    thread: ThreadId,
    is_spoiled: bool,
    commands: Vec<Command>,
    /// The stream that began it comes first.
    members: Vec<Member>,
}

struct Member {
    queue: Arc<Queue>,
    /// How many commands of each member its next one follows.
    follows: Vec<usize>,
}

/// Where an event was recorded in a capture.
#[derive(Clone)]
pub struct Position {
    serial: usize,
    follows: Vec<usize>,
}

impl Capture {
    fn member(&self, queue: &Queue) -> Option<usize> {
        self.members.iter().position(|member| std::ptr::eq(&*member.queue, queue))
    }

    /// Whether work in that queue would have to be ordered against the capture.
    fn is_implied_by(&self, queue: &Queue) -> bool {
        let is_blocking =
            |member: &Member| member.queue.role == Role::Blocking && member.queue.device == queue.device;
        queue.role == Role::Default && self.members.iter().any(is_blocking)
    }

    fn is_joined(&self) -> bool {
        let own = |member: &Member, index| member.follows.get(index).copied().unwrap_or(0);
        self.members
            .iter()
            .enumerate()
            .all(|(index, member)| own(&self.members[0], index) == own(member, index))
    }
}

impl Member {
    fn entry(&mut self, index: usize) -> &mut usize {
        self.follows.resize(self.follows.len().max(index + 1), 0);
        &mut self.follows[index]
    }
}

fn spoil(all: &mut [Capture], affected: impl Fn(&Capture) -> bool, status: Status) -> Result {
    let spoiled = all.iter_mut().filter(|capture| affected(capture)).map(|capture| capture.is_spoiled = true);
    require(spoiled.count() == 0, status)
}

/// The capture that takes a queue's work, and the queue's index in it.
fn taking<'a>(all: &'a mut [Capture], queue: &Queue) -> Result<Option<(&'a mut Capture, usize)>> {
    spoil(all, |capture| capture.is_implied_by(queue), Status::STREAM_CAPTURE_IMPLICIT)?;
    let found = all.iter_mut().find_map(|capture| capture.member(queue).map(|index| (capture, index)));
    require(
        found.as_ref().is_none_or(|(capture, _)| !capture.is_spoiled),
        Status::STREAM_CAPTURE_INVALIDATED,
    )?;
    Ok(found)
}

impl Captures {
    fn are_none(&self) -> bool {
        self.count.load(SeqCst) == 0
    }

    fn with<T: Default>(&self, action: impl FnOnce(&mut [Capture]) -> Result<T>) -> Result<T> {
        if self.are_none() { Ok(T::default()) } else { action(&mut self.all.lock()?) }
    }

    /// For a call that allocates, frees or waits. A mode may forbid that, whichever stream it is about.
    pub fn permit_unsafe_call(&self) -> Result {
        if OWN_MODE.get() == RELAXED {
            return Ok(());
        }
        let forbids = |capture: &Capture| match capture.thread == thread::current().id() {
            true => capture.mode != RELAXED,
            false => capture.mode == GLOBAL && OWN_MODE.get() == GLOBAL,
        };
        self.with(|all| spoil(all, forbids, Status::STREAM_CAPTURE_UNSUPPORTED))
    }

    /// For what cannot be done to a stream that is being captured.
    pub fn refuse(&self, affected: impl Fn(&Queue) -> bool, status: Status) -> Result {
        self.with(|all| {
            spoil(all, |capture| capture.members.iter().any(|member| affected(&member.queue)), status)
        })
    }

    pub fn holds(&self, queue: &Queue) -> Result<bool> {
        self.with(|all| Ok(all.iter().any(|capture| capture.member(queue).is_some())))
    }

    /// Gives the command back unless its stream is being captured.
    pub fn offer(&self, queue: &Queue, command: Command) -> Result<Option<Command>> {
        let mut command = Some(command);
        self.with(|all| {
            if let Some((capture, index)) = taking(all, queue)? {
                capture.commands.extend(command.take());
                *capture.members[index].entry(index) += 1;
            }
            Ok(())
        })?;
        Ok(command)
    }

    pub fn position(&self, queue: &Queue) -> Result<Option<Position>> {
        self.with(|all| {
            Ok(taking(all, queue)?.map(|(capture, index)| Position {
                serial: capture.serial,
                follows: capture.members[index].follows.clone(),
            }))
        })
    }

    /// The host cannot ask about an event that was recorded in a capture.
    pub fn refuse_event(&self, position: &Position) -> Result {
        self.with(|all| spoil(all, |capture| capture.serial == position.serial, Status::CAPTURED_EVENT))?;
        Err(Status::INVALID_VALUE)
    }

    /// Makes a stream wait for a captured event, which pulls it into that capture.
    pub fn join(&self, queue: &Arc<Queue>, position: &Position) -> Result {
        let mut all = self.all.lock()?;
        let is_wanted = |capture: &Capture| capture.serial == position.serial;
        if taking(&mut all, queue)?.is_some_and(|(own, _)| !is_wanted(own)) {
            let is_either = |capture: &Capture| is_wanted(capture) || capture.member(queue).is_some();
            return spoil(&mut all, is_either, Status::STREAM_CAPTURE_MERGE);
        }
        if queue.role == Role::Default {
            spoil(&mut all, is_wanted, Status::STREAM_CAPTURE_IMPLICIT)?;
        }
        let capture = all.iter_mut().find(|capture| is_wanted(capture)).ok_or(Status::INVALID_VALUE)?;
        let index = capture.member(queue).unwrap_or_else(|| {
            capture.members.push(Member { queue: Arc::clone(queue), follows: Vec::new() });
            capture.members.len() - 1
        });
        for (other, &count) in position.follows.iter().enumerate() {
            let followed = capture.members[index].entry(other);
            *followed = count.max(*followed);
        }
        Ok(())
    }
}

fn begin(runtime: &Runtime, stream: Stream, mode: i32) -> Result {
    let (queue, captures) = (runtime.queue(stream)?, &runtime.captures);
    require((GLOBAL..=RELAXED).contains(&mode), Status::INVALID_VALUE)?;
    require(queue.role != Role::Default, Status::STREAM_CAPTURE_UNSUPPORTED)?;
    let mut all = captures.all.lock()?;
    require(all.iter().all(|capture| capture.member(&queue).is_none()), Status::ILLEGAL_STATE)?;
    all.push(Capture {
        serial: captures.begun.fetch_add(1, SeqCst),
        mode,
        thread: thread::current().id(),
        is_spoiled: false,
        commands: Vec::new(),
        members: vec![Member { queue, follows: Vec::new() }],
    });
    captures.count.store(all.len(), SeqCst);
    Ok(())
}

fn end(runtime: &Runtime, stream: Stream, graph: &mut Graph) -> Result {
    let queue = runtime.queue(stream)?;
    let mut all = runtime.captures.all.lock()?;
    let index =
        all.iter().position(|capture| capture.member(&queue).is_some()).ok_or(Status::ILLEGAL_STATE)?;
    if all[index].member(&queue) != Some(0) {
        all[index].is_spoiled = true;
        return Err(Status::STREAM_CAPTURE_UNMATCHED);
    }
    let capture = all.remove(index);
    runtime.captures.count.store(all.len(), SeqCst);
    require(
        capture.mode == RELAXED || capture.thread == thread::current().id(),
        Status::STREAM_CAPTURE_WRONG_THREAD,
    )?;
    require(!capture.is_spoiled, Status::STREAM_CAPTURE_INVALIDATED)?;
    require(capture.is_joined(), Status::STREAM_CAPTURE_UNJOINED)?;
    *graph = Graph(runtime.graphs.insert(capture.commands)?);
    Ok(())
}

fn status(runtime: &Runtime, stream: Stream, status: &mut i32) -> Result {
    let queue = runtime.queue(stream)?;
    let all = runtime.captures.all.lock()?;
    require(!all.iter().any(|capture| capture.is_implied_by(&queue)), Status::STREAM_CAPTURE_IMPLICIT)?;
    let constant = match all.iter().find(|capture| capture.member(&queue).is_some()) {
        None => capture_status::NONE,
        Some(capture) if capture.is_spoiled => capture_status::INVALIDATED,
        Some(_) => capture_status::ACTIVE,
    };
    *status = constant.value(Backend::Cpu) as i32;
    Ok(())
}

fn exchange_mode(_: &Runtime, mode: &mut i32) -> Result {
    *mode = OWN_MODE.replace(*mode);
    Ok(())
}
