//! What a process knows, while it runs, of how far its streams have come.
//!
//! It holds only what is certain: work is over once a call has said so, and it is not over while a gate ahead of it is
//! shut. It keeps one entry for each live stream and event, however long the run is.

use std::collections::{BTreeMap, HashMap};

use super::{Copied, Copying, Effect, OnGraph, Role, Work};
use crate::api::types::{Event, HandleKind, Stream};

/// What a poll must answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Readiness {
    Ready,
    NotReady,
    /// Timing decides.
    Open,
}

/// The OS thread that makes a call.
#[derive(Clone, Copy)]
pub struct Caller {
    pub thread: u32,
    /// Unknown once the thread has chosen a context.
    pub device: Option<i32>,
}

/// A stream. The standard ones have the same handle on every device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Queue {
    Created(usize),
    Default(Option<i32>),
    PerThread(Option<i32>, u32),
}

/// Some work, with all that it follows.
#[derive(Clone, Default, PartialEq)]
pub struct Point {
    /// The number of the latest call in each stream.
    calls: BTreeMap<Queue, u64>,
    /// The number of releases that it needs of each gate.
    holds: BTreeMap<u32, u64>,
}

impl Point {
    /// Whether all of the other's work is part of this.
    fn covers(&self, other: &Self) -> bool {
        other.calls.iter().all(|(queue, call)| self.calls.get(queue).is_some_and(|own| own >= call))
    }

    pub fn join(&mut self, other: &Self) {
        fn raise<Key: Ord + Copy>(own: &mut BTreeMap<Key, u64>, other: &BTreeMap<Key, u64>) {
            for (&key, &number) in other {
                own.entry(key).and_modify(|own| *own = number.max(*own)).or_insert(number);
            }
        }
        raise(&mut self.calls, &other.calls);
        raise(&mut self.holds, &other.holds);
    }
}

/// The calls that change a stream or an event. While threads overlap in those, their order is unknown.
#[derive(Clone, Copy, Default, PartialEq)]
struct Traffic {
    begun: u64,
    running: u32,
}

impl Traffic {
    /// Gives what [`Self::end`] takes.
    fn begin(&mut self) -> Self {
        *self = Self { begun: self.begun + 1, running: self.running + 1 };
        *self
    }

    /// Says whether the call was alone.
    fn end(&mut self, at_start: Self) -> bool {
        let was_alone = at_start.running == 1 && *self == at_start;
        self.running = self.running.saturating_sub(1);
        was_alone
    }
}

struct StreamState {
    role: Role,
    device: Option<i32>,
    /// All that has been queued.
    tail: Point,
    /// The number of the latest call whose work is over.
    passed: u64,
    /// The same, where a wait for this very stream has shown it.
    drained: u64,
    traffic: Traffic,
    /// The stream at which the capture that it is in began.
    capture: Option<Queue>,
    is_destroyed: bool,
}

#[derive(Default)]
struct EventState {
    /// Its latest recording, if that is known.
    recording: Option<Point>,
    traffic: Traffic,
    capture: Option<Queue>,
    /// Whether the launch of a graph may record it.
    is_in_graph: bool,
}

/// What is known of a call before it is made.
pub struct Intent {
    /// Nothing for a function that may do anything.
    pub effect: Option<Effect>,
    /// The events among its arguments.
    pub events: Vec<Event>,
    /// A gate and a number of releases, if its work waits for those.
    pub hold: Option<(u32, u64)>,
    pub caller: Caller,
}

/// A call that has begun.
pub struct Begun {
    /// What it waits for, or what its work follows.
    after: Point,
    /// Its stream, and each event that it records, with what [`Traffic::end`] takes.
    stream: Option<(Queue, Traffic)>,
    recorded: Vec<(Event, Traffic)>,
}

/// What was known of some work when a poll began.
#[derive(Default)]
pub struct Glance {
    work: Point,
    is_over: bool,
}

#[derive(Default)]
pub struct Progress {
    /// Numbers the calls that queue work, as they return.
    calls: u64,
    streams: HashMap<Queue, StreamState>,
    /// Without those that another process may record.
    events: HashMap<Event, EventState>,
    /// The calls that may queue anything anywhere.
    strangers: Traffic,
}

impl Progress {
    pub fn begin(&mut self, intent: &Intent) -> Begun {
        let mut begun = Begun { after: Point::default(), stream: None, recorded: Vec::new() };
        let Some(effect) = intent.effect else {
            self.strangers.begin();
            return begun;
        };
        if let Effect::Synchronize { work } | Effect::Query { work } = effect {
            begun.after = self.surely_in(work, intent.caller);
        }
        let Some(stream) = effect.stream() else { return begun };
        let queue = self.queue(stream, intent.caller);
        // A runtime may queue nothing for a call that has nothing to do, and then it orders no other stream.
        let may_be_idle = match effect {
            Effect::Copy { copied: Copied::Plain(Copying { to, .. }), .. } | Effect::Fill { to, .. } => {
                to.span() == 0 && to.address != 0
            }
            _ => matches!(
                effect,
                Effect::WaitForEvent { .. }
                    | Effect::AllocateInStream { .. }
                    | Effect::FreeInStream { .. }
                    | Effect::Queue { .. }
            ),
        };
        begun.after = self.tail_with(queue, if may_be_idle { |_| None } else { Role::follows });
        if let Effect::WaitForEvent { event, .. } = effect {
            begun.after.join(&self.surely_in(Work::Event(event), intent.caller));
        }
        let traffic = &mut self.streams.get_mut(&queue).expect("it has just been found").traffic;
        begun.stream = Some((queue, traffic.begin()));
        for event in effect.recorded_events() {
            if let Some(state) = self.events.get_mut(&event) {
                state.recording = None;
                begun.recorded.push((event, state.traffic.begin()));
            }
        }
        begun
    }

    /// `created` is the handle that the call has given. Gives the work that it has queued, unless a capture took that.
    pub fn end(&mut self, intent: &Intent, begun: Begun, succeeded: bool, created: usize) -> Option<Point> {
        let Some(effect) = intent.effect else { return Some(self.end_stranger(intent.caller)) };
        if begun.stream.is_some() {
            return self.end_queueing(intent, effect, begun, succeeded);
        }
        let is_on_the_device = |_, state: &StreamState| state.device == intent.caller.device;
        match effect {
            Effect::OnGraph(OnGraph::EndCapture { stream, .. }) => {
                let origin = self.queue(stream, intent.caller);
                let captures = self.streams.values_mut().map(|state| &mut state.capture);
                for capture in captures.chain(self.events.values_mut().map(|state| &mut state.capture)) {
                    capture.take_if(|queue| *queue == origin);
                }
            }
            // HIP asks the default stream by queueing a marker in it, behind the other streams' work.
            Effect::Query { work: Work::Stream(stream) }
                if !succeeded && Role::of_standard(stream) == Some(Role::Default) =>
            {
                let queue = self.queue(stream, intent.caller);
                self.calls += 1;
                self.streams.entry(queue).and_modify(|state| _ = state.tail.calls.insert(queue, self.calls));
            }
            _ if !succeeded => {}
            Effect::Synchronize { work: Work::Stream(stream) } => {
                let queue = self.queue(stream, intent.caller);
                let covered = self.streams[&queue].role.answers_for();
                self.pass(&begun.after, |other, state| other == queue || Some(state.role) == covered)
            }
            Effect::Query { work: Work::Stream(stream) } => {
                let queue = self.queue(stream, intent.caller);
                self.pass(&begun.after, |other, _| other == queue)
            }
            Effect::Synchronize { work: Work::Device } => self.pass(&begun.after, is_on_the_device),
            Effect::Synchronize { .. } | Effect::Query { .. } => self.pass(&begun.after, |_, _| false),
            Effect::CreateStream { flags, .. } => {
                let state = self.new_stream(Role::with_flags(flags), intent.caller.device);
                // The handle may be that of a destroyed stream, whose work goes on.
                let state = match self.streams.get(&Queue::Created(created)) {
                    Some(old) => StreamState { passed: old.passed, ..state },
                    None => state,
                };
                self.streams.insert(Queue::Created(created), state);
            }
            Effect::CreateEvent { .. } => {
                let state = EventState { recording: Some(Point::default()), ..EventState::default() };
                self.events.insert(Event(created), state);
            }
            Effect::Destroy { handle } if handle.kind == HandleKind::Event => {
                self.events.remove(&Event(handle.value));
            }
            Effect::Destroy { handle } if handle.kind == HandleKind::Stream => {
                let queue = Queue::Created(handle.value);
                self.streams.entry(queue).and_modify(|state| state.is_destroyed = true);
                self.forget_if_done(queue);
            }
            Effect::Export { .. } => intent.events.iter().for_each(|event| _ = self.events.remove(event)),
            Effect::Reset => self.pass(&self.tails_on(intent.caller.device), is_on_the_device),
            Effect::OnGraph(OnGraph::BeginCapture { stream, .. }) => {
                let origin = self.queue(stream, intent.caller);
                self.streams.entry(origin).and_modify(|state| state.capture = Some(origin));
            }
            Effect::OnGraph(_) => {
                for &event in &intent.events {
                    self.events.entry(event).and_modify(|state| state.is_in_graph = true);
                }
            }
            _ => {}
        }
        None
    }

    fn end_queueing(
        &mut self,
        intent: &Intent,
        effect: Effect,
        begun: Begun,
        succeeded: bool,
    ) -> Option<Point> {
        let Begun { mut after, stream: Some((queue, at_start)), recorded } = begun else { return None };
        self.calls += 1;
        self.drop_what_is_over(&mut after);
        let joined = match effect {
            Effect::WaitForEvent { event, .. } if succeeded => {
                self.events.get(&event).and_then(|it| it.capture)
            }
            _ => None,
        };
        let stream = self.streams.get_mut(&queue)?;
        let was_alone = stream.traffic.end(at_start);
        stream.capture = stream.capture.or(joined);
        // A call that has failed may have queued something all the same, but nothing can be taken from it.
        if succeeded && stream.capture.is_none() {
            after.join(&Point { holds: intent.hold.into_iter().collect(), ..Point::default() });
            stream.tail = after;
        }
        stream.tail.calls.insert(queue, self.calls);
        for (event, at_start) in recorded {
            let Some(state) = self.events.get_mut(&event) else { continue };
            let is_known = state.traffic.end(at_start) && was_alone && succeeded;
            state.recording = (is_known && stream.capture.is_none()).then(|| stream.tail.clone());
            state.capture = stream.capture;
            state.is_in_graph |= stream.capture.is_some();
        }
        if let Effect::OnGraph(_) = effect {
            self.events
                .values_mut()
                .filter(|state| state.is_in_graph)
                .for_each(|state| state.recording = None);
        }
        stream.capture.is_none().then(|| Point { calls: [(queue, self.calls)].into(), ..Point::default() })
    }

    fn end_stranger(&mut self, caller: Caller) -> Point {
        self.strangers.running = self.strangers.running.saturating_sub(1);
        self.calls += 1;
        self.queue(Stream::DEFAULT, caller);
        self.events.values_mut().for_each(|state| state.recording = None);
        let mut anywhere = Point::default();
        for (&queue, state) in &mut self.streams {
            state.tail.calls.insert(queue, self.calls);
            anywhere.calls.insert(queue, self.calls);
        }
        anywhere
    }

    /// For [`Self::readiness`].
    pub fn glance(&mut self, work: Work, caller: Caller) -> Glance {
        match work {
            _ if self.strangers.running > 0 => Glance::default(),
            Work::Event(event) => match self.events.get(&event).map(|state| &state.recording) {
                Some(Some(recording)) => Glance { is_over: self.is_over(recording), work: recording.clone() },
                Some(None) => Glance { is_over: self.is_idle(), work: Point::default() },
                None => Glance::default(),
            },
            Work::Stream(stream) => {
                let queue = self.queue(stream, caller);
                self.glance_at_stream(queue)
            }
            Work::Device => Glance::default(),
        }
    }

    /// HIP may call a stream busy for a moment after an event has shown that its work is over. So only a wait for the
    /// stream itself counts.
    fn glance_at_stream(&self, queue: Queue) -> Glance {
        let role = self.streams[&queue].role;
        let is_settled = |(&other, state): (&Queue, &StreamState)| {
            let is_answered_for = other == queue || Some(state.role) == role.answers_for();
            let may_count = is_answered_for || Some(state.role) == role.follows();
            let is_drained = state.tail.calls.get(&other).is_none_or(|&call| call <= state.drained);
            !may_count
                || (state.traffic.running == 0
                    && self.is_over(&state.tail)
                    && (is_drained || !is_answered_for))
        };
        Glance {
            work: self.tail_with(queue, Role::answers_for),
            is_over: self.streams.iter().all(is_settled),
        }
    }

    /// From a glance before a poll, and one after it. `releases` counts a gate's so far.
    pub fn readiness(before: &Glance, after: &Glance, releases: impl Fn(u32) -> u64) -> Readiness {
        let is_held =
            |glance: &Glance| glance.work.holds.iter().any(|(&gate, &ticket)| releases(gate) < ticket);
        if before.is_over && after.is_over && before.work == after.work {
            Readiness::Ready
        } else if is_held(before) && is_held(after) {
            Readiness::NotReady
        } else {
            Readiness::Open
        }
    }

    /// Whether work that the stream is given now would come after that point.
    pub fn would_follow(&mut self, stream: Stream, caller: Caller, point: &Point) -> bool {
        let queue = self.queue(stream, caller);
        self.is_over(point) || self.tail_with(queue, Role::follows).covers(point)
    }

    pub fn is_over(&self, point: &Point) -> bool {
        point.calls.iter().all(|(&queue, &call)| self.has_passed(queue, call))
    }

    pub fn drop_what_is_over(&self, point: &mut Point) {
        point.calls.retain(|&queue, &mut call| !self.has_passed(queue, call));
    }

    fn is_idle(&self) -> bool {
        self.strangers.running == 0
            && self.streams.values().all(|state| state.traffic.running == 0 && self.is_over(&state.tail))
    }

    /// A stream is forgotten only once all of its work is over.
    fn has_passed(&self, queue: Queue, call: u64) -> bool {
        self.streams.get(&queue).is_none_or(|state| call <= state.passed)
    }

    /// The work that is over if a wait for this, which begins now, succeeds.
    fn surely_in(&mut self, work: Work, caller: Caller) -> Point {
        match work {
            Work::Stream(stream) => match self.queue(stream, caller) {
                Queue::Default(None) | Queue::PerThread(None, _) => Point::default(),
                queue => self.tail_with(queue, Role::answers_for),
            },
            Work::Event(event) => {
                self.events.get(&event).and_then(|it| it.recording.clone()).unwrap_or_default()
            }
            Work::Device => self.tails_on(caller.device),
        }
    }

    /// `was_awaited` says whether the wait was for that stream itself.
    fn pass(&mut self, point: &Point, was_awaited: impl Fn(Queue, &StreamState) -> bool) {
        for (&queue, &call) in &point.calls {
            let Some(state) = self.streams.get_mut(&queue) else { continue };
            state.passed = state.passed.max(call);
            if was_awaited(queue, state) {
                state.drained = state.drained.max(call);
            }
            self.forget_if_done(queue);
        }
    }

    fn forget_if_done(&mut self, queue: Queue) {
        let is_done =
            |state: &StreamState| state.tail.calls.get(&queue).is_none_or(|&call| call <= state.passed);
        if self.streams.get(&queue).is_some_and(|state| state.is_destroyed && is_done(state)) {
            self.streams.remove(&queue);
        }
    }

    fn tails_on(&self, device: Option<i32>) -> Point {
        self.tails(|state| device.is_some() && state.device == device)
    }

    /// A stream's tail, with those of its device's streams of the role that `related` gives.
    fn tail_with(&self, queue: Queue, related: fn(Role) -> Option<Role>) -> Point {
        let own = &self.streams[&queue];
        let mut point = match (related(own.role), own.device) {
            (Some(Role::Default), device @ Some(_)) => {
                self.streams.get(&Queue::Default(device)).map(|state| state.tail.clone()).unwrap_or_default()
            }
            (Some(role), device @ Some(_)) => {
                self.tails(|state| state.role == role && state.device == device)
            }
            _ => Point::default(),
        };
        point.join(&own.tail);
        point
    }

    fn tails(&self, is_wanted: impl Fn(&StreamState) -> bool) -> Point {
        let mut all = Point::default();
        self.streams.values().filter(|state| is_wanted(state)).for_each(|state| all.join(&state.tail));
        all
    }

    /// Gives it an entry if it has none.
    fn queue(&mut self, stream: Stream, Caller { thread, device }: Caller) -> Queue {
        let (queue, role, device) = match Role::of_standard(stream) {
            Some(Role::Default) => (Queue::Default(device), Role::Default, device),
            Some(role) => (Queue::PerThread(device, thread), role, device),
            None => (Queue::Created(stream.0), Role::NonBlocking, None),
        };
        if !self.streams.contains_key(&queue) {
            let mut state = self.new_stream(role, device);
            // A function that has no description has made it, and may have given it work.
            if let Queue::Created(_) = queue {
                self.calls += 1;
                state.tail.calls.insert(queue, self.calls);
            }
            self.streams.insert(queue, state);
        }
        queue
    }

    fn new_stream(&self, role: Role, device: Option<i32>) -> StreamState {
        StreamState {
            role,
            device,
            tail: Point::default(),
            passed: self.calls,
            drained: self.calls,
            traffic: Traffic::default(),
            capture: None,
            is_destroyed: false,
        }
    }
}
