//! How streams, events and graphs order work.

use std::collections::HashMap;

use super::objects::{Access, Doer, Facts, Manner, Object, Touch};
use super::order::{History, Lane, Node};
use super::replay::{Condition, Replay};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Default,
    Blocking,
    NonBlocking,
}

pub struct Stream {
    /// Its process, and its device there.
    pub home: (u32, u64),
    role: Role,
    history: History,
    /// By thread.
    lanes: HashMap<usize, Lane>,
    capture: Option<usize>,
}

#[derive(Default)]
pub struct Event {
    history: History,
    capture: Option<usize>,
}

#[derive(Clone)]
pub struct Work {
    pub site: u32,
    pub stream: Object,
    pub kind: WorkKind,
}

#[derive(Clone)]
pub enum WorkKind {
    Command(Command),
    Record(Object),
    WaitFor(Object),
}

#[derive(Clone, Default)]
pub struct Command {
    pub touches: Vec<Touch>,
    pub is_kernel: bool,
    pub waits_for: Option<Condition>,
    /// A callback's process, and the serial of the step that queued it.
    pub callback: Option<(u32, u64)>,
}

/// A graph. Launching it queues the captured work again, with a stand-in for each other stream and event.
pub struct Capture {
    origin: Object,
    work: Vec<Work>,
    stand_ins: HashMap<Object, Object>,
}

impl Replay<'_> {
    pub fn add_stream(&mut self, stream: Object, home: (u32, u64), role: Role) {
        let state = Stream { home, role, history: History::default(), lanes: HashMap::new(), capture: None };
        self.streams.insert(stream, state);
    }

    /// A device's default stream, or with a thread that thread's own.
    pub fn standard_stream(&mut self, home: (u32, u64), thread: Option<usize>) -> Object {
        if let Some(&known) = self.standard_streams.get(&(home, thread)) {
            return known;
        }
        let (name, role) =
            if thread.is_some() { ("per_thread", Role::Blocking) } else { ("default", Role::Default) };
        let stream = self.objects.add(Facts { name: name.to_owned(), ..Facts::default() });
        self.add_stream(stream, home, role);
        self.standard_streams.insert((home, thread), stream);
        stream
    }

    /// The work on a device, in streams of the wanted roles, that was certainly queued before a step.
    pub fn queued_on(&mut self, home: (u32, u64), wanted: &[Role], step: Node) -> Vec<Node> {
        let streams =
            self.streams.values().filter(|stream| stream.home == home && wanted.contains(&stream.role));
        streams.flat_map(|stream| stream.history.before(&mut self.order, step)).collect()
    }

    /// What synchronizing a stream waits for.
    pub fn queued_in(&mut self, stream: Object, step: Node) -> Vec<Node> {
        match &self.streams[&stream] {
            Stream { role: Role::Default, home, .. } => {
                self.queued_on(*home, &[Role::Default, Role::Blocking], step)
            }
            Stream { history, .. } => history.before(&mut self.order, step),
        }
    }

    pub fn recording_of(&mut self, event: Object, step: Node) -> Option<Node> {
        self.events.get(&event)?.history.before(&mut self.order, step).into_iter().max()
    }

    /// Gives the work's node, unless it is captured.
    pub fn queue(&mut self, by: Doer, work: Work) -> Option<Node> {
        if self.capture(&work) {
            return None;
        }
        let mut after = self.queued_in(work.stream, by.step);
        let Stream { role, home, .. } = self.streams[&work.stream];
        if role == Role::Blocking {
            after.extend(self.queued_on(home, &[Role::Default], by.step));
        }
        if let WorkKind::WaitFor(event) = work.kind {
            after.extend(self.recording_of(event, by.step));
        }
        let stream = self.streams.get_mut(&work.stream)?;
        let lane = *stream.lanes.entry(by.thread).or_insert_with(|| self.order.new_lane());
        let node = self.order.add(lane, after.into_iter().chain([by.step]));
        stream.history.add(&self.order, by.step, node);
        let doer = Doer { node, stream: Some(work.stream), ..by };
        match work.kind {
            WorkKind::Record(event) => {
                self.events.entry(event).or_default().history.add(&self.order, by.step, node)
            }
            WorkKind::WaitFor(_) => {}
            WorkKind::Command(Command { touches, is_kernel, waits_for, callback }) => {
                touches
                    .into_iter()
                    .for_each(|touch| self.access(Access { touch, doer, site: work.site, is_kernel }));
                waits_for.inspect(|&condition| self.hold(node, work.site, condition));
                callback.inspect(|&key| self.callbacks.entry(key).or_default().push_back(doer));
            }
        }
        Some(node)
    }

    fn capture(&mut self, work: &Work) -> bool {
        let stream = self.streams.get_mut(&work.stream).expect("work goes to known streams");
        match work.kind {
            WorkKind::Record(event) => self.events.entry(event).or_default().capture = stream.capture,
            WorkKind::WaitFor(event) => {
                stream.capture = stream.capture.or(self.events.get(&event).and_then(|event| event.capture));
            }
            WorkKind::Command(_) => {}
        }
        stream.capture.inspect(|&capture| self.captures[capture].work.push(work.clone())).is_some()
    }

    pub fn is_captured(&self, stream: Object) -> bool {
        self.streams[&stream].capture.is_some()
    }

    pub fn begin_capture(&mut self, origin: Object) {
        self.streams.entry(origin).and_modify(|stream| stream.capture = Some(self.captures.len()));
        self.captures.push(Capture { origin, work: Vec::new(), stand_ins: HashMap::new() });
    }

    pub fn end_capture(&mut self, origin: Object) -> Option<usize> {
        let ended = self.streams[&origin].capture?;
        let streams = self.streams.values_mut().map(|stream| &mut stream.capture);
        for capture in streams.chain(self.events.values_mut().map(|event| &mut event.capture)) {
            capture.take_if(|capture| *capture == ended);
        }
        Some(ended)
    }

    pub fn launch_graph(&mut self, by: Doer, capture: usize, into: Object) {
        for Work { site, stream, kind } in self.captures[capture].work.clone() {
            let is_origin = stream == self.captures[capture].origin;
            let stream = if is_origin { into } else { self.stand_in(capture, stream) };
            let kind = match kind {
                WorkKind::Record(event) => WorkKind::Record(self.stand_in(capture, event)),
                WorkKind::WaitFor(event) => WorkKind::WaitFor(self.stand_in(capture, event)),
                command => command,
            };
            self.queue(by, Work { site, stream, kind });
        }
    }

    fn stand_in(&mut self, capture: usize, original: Object) -> Object {
        if let Some(&known) = self.captures[capture].stand_ins.get(&original) {
            return known;
        }
        let name = self.objects.facts[original].name.clone();
        let object = self.objects.add(Facts { name, ..Facts::default() });
        if let Some(&Stream { home, .. }) = self.streams.get(&original) {
            self.add_stream(object, home, Role::NonBlocking);
        }
        self.captures[capture].stand_ins.insert(original, object);
        object
    }

    /// Notes an access, and lets it release any stream that waits for those bytes.
    pub fn access(&mut self, access: Access) {
        let Touch { object, bytes, manner } = &access.touch;
        if *manner == Manner::Write {
            let (writer, order) = (access.doer.node, &mut self.order);
            for hold in &mut self.holds {
                if matches!(hold.condition, Condition::Word(buffer, at) if buffer == *object && bytes.contains(&at))
                    && order.lane_of(writer) != order.lane_of(hold.node)
                    && !hold.is_over
                {
                    order.connect(writer, hold.node);
                    hold.is_over = true;
                }
            }
        }
        self.accesses.push(access);
    }
}
