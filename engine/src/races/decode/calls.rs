//! What a recorded call orders and touches. Its row says most of that; which calls block follows CUDA's manual.

use std::collections::HashMap;

use super::captures::Captures;
use super::objects::{Details, Memory, Objects};
use crate::api::constants::{stream_flag, wait_condition};
use crate::api::types::{self, HandleKind, Kind};
use crate::api::{Backend, Effect, Function, Status};
use crate::explain::Notation;
use crate::expr::{Expr, Input};
use crate::program::{Argument, Call, Code, ParameterType, builtin};
use crate::races::script::{
    Actor, Awaited, Deed, Facts, Home, Manner, Object, Stream, StreamRole, Ticket, Touch, Word, WordTest,
    Work, WorkKind,
};

/// A 2-D copy with more rows counts as touching what lies between them too.
const MOST_ROWS: u64 = 1024;

/// A call with the values that it was given.
#[derive(Clone, Copy)]
pub struct Made<'a> {
    pub call: &'a Call,
    pub notation: Notation<'a>,
    pub site: u32,
    pub serial: u64,
    pub words: &'a [u64],
    pub process: u32,
    pub actor: Actor,
    /// Whether it saves its success in a name that some condition reads.
    pub is_answer_used: bool,
}

/// What is left to do when the call returns.
#[derive(Default)]
pub struct Sequel {
    ends: Option<Object>,
    capture: Option<usize>,
}

impl<'a> Made<'a> {
    fn parameters(self) -> impl Iterator<Item = (&'static str, Kind, u64)> + 'a {
        self.call
            .function
            .row()
            .parameters
            .iter()
            .zip(self.words)
            .map(|(&(name, kind), &word)| (name, kind, word))
    }

    fn word(self, wanted: &str) -> Option<u64> {
        self.parameters()
            .find(|(name, kind, _)| *name == wanted && !matches!(kind, Kind::Output(_)))
            .map(|it| it.2)
    }

    fn element_bytes(self) -> u64 {
        match self.parameters().find(|(name, ..)| *name == "value") {
            Some((_, Kind::Byte, _)) => 1,
            Some((_, Kind::Short, _)) => 2,
            Some((_, Kind::Size, _)) => 8,
            _ => 4,
        }
    }

    /// The address and length of each run of bytes at one of its pointers.
    fn runs(self, pointer: &str) -> Vec<(u64, u64)> {
        let Some(start) = self.word(pointer) else { return Vec::new() };
        let start = start.wrapping_add(self.word("buffer_offset").unwrap_or(0));
        let (Some(width), Some(height), Some(pitch)) =
            (self.word("width"), self.word("height"), self.word(&format!("{pointer}_pitch")))
        else {
            let elements = || self.word("count").unwrap_or(1).saturating_mul(self.element_bytes());
            return vec![(start, self.word("size").unwrap_or_else(elements))];
        };
        match height {
            ..=MOST_ROWS => {
                (0..height).map(|row| (start.wrapping_add(row.wrapping_mul(pitch)), width)).collect()
            }
            _ => vec![(start, pitch.saturating_mul(height - 1).saturating_add(width))],
        }
    }
}

/// The runtime's state, as far as the meaning of a call depends on it.
#[derive(Default)]
pub struct Calls {
    pub objects: Objects,
    captures: Captures,
    /// Of each thread that has set one.
    devices: HashMap<Actor, u64>,
    /// A device's default stream, or with an actor that thread's own.
    standard_streams: HashMap<(Home, Option<Actor>), Object>,
    /// Those of the call at hand.
    deeds: Vec<Deed>,
}

impl Calls {
    pub fn start_thread(&mut self, actor: Actor) {
        self.devices.remove(&actor);
    }

    /// What happens as a call starts. `status` is how it will return, if it does.
    pub fn enter(&mut self, made: Made, status: Option<Status>) -> (Vec<Deed>, Sequel) {
        let mut sequel = Sequel::default();
        if made.call.function == Function::StreamEndCapture
            && status != Some(Status::STREAM_CAPTURE_UNMATCHED)
        {
            sequel.capture = self.stream_of(made).and_then(|stream| self.captures.end(stream));
        }
        let (refusal, expect) = (status.filter(|&status| status != Status::SUCCESS), &made.call.expect);
        // A step that demands its refusal is a misuse on purpose. One that would take a success too is not.
        if !refusal.is_some_and(|status| expect.allows(status) && !expect.allows(Status::SUCCESS)) {
            let named = self.named_objects(made).map(|object| Touch::whole(object, Manner::Use));
            self.touch_now(named.collect());
        }
        if refusal.is_none() {
            sequel.ends = self.act(made);
        }
        (std::mem::take(&mut self.deeds), sequel)
    }

    /// What happens as it returns. It has outputs if it succeeded.
    pub fn leave(&mut self, made: Made, outputs: Option<&[u64]>, sequel: &Sequel) -> Vec<Deed> {
        self.touch_now(Vec::from_iter(sequel.ends.map(|object| Touch::whole(object, Manner::End))));
        if let Some(outputs) = outputs {
            self.adopt(made, outputs, sequel);
        }
        std::mem::take(&mut self.deeds)
    }

    /// Gives what the call ends.
    fn act(&mut self, made: Made) -> Option<Object> {
        let (function, home) = (made.call.function, self.home(made));
        let (stream, event) = (self.stream_of(made), self.handle(made, HandleKind::Event));
        let first = self.named_objects(made).next();
        match (function.row().effect, stream, event) {
            (Effect::Enqueue, Some(stream), _) if function == Function::GraphLaunch => {
                let capture = *self.captures.graphs.get(&self.handle(made, HandleKind::GraphExec)?)?;
                for work in self.captures.launch(&mut self.objects, (capture, stream, made.actor)) {
                    self.queue(work);
                }
            }
            (Effect::Enqueue | Effect::Migrate, Some(stream), _) => self.enqueue(made, stream),
            (Effect::Transfer | Effect::PeerTransfer, ..) => self.transfer(made),
            (Effect::Record, Some(stream), Some(event)) => self.give(made, stream, WorkKind::Record(event)),
            (Effect::Wait, Some(stream), Some(event)) => {
                self.give(made, stream, WorkKind::WaitForEvent(event))
            }
            (Effect::Wait, Some(stream), None) => self.give(made, stream, self.wait_for_word(made)?),
            // A query whose answer nobody looks at orders nothing.
            (Effect::HostSync, ..) if made.call.expect.allows(Status::NOT_READY) && !made.is_answer_used => {}
            (Effect::HostSync, Some(stream), _) => self.wait_for(Awaited::Stream(stream)),
            (Effect::HostSync, _, Some(event)) => self.wait_for(Awaited::Event(event)),
            (Effect::HostSync | Effect::Reset, ..) => self.wait_for(Awaited::Device(home)),
            (Effect::Pin, ..) => self.objects.details[first?].memory = Memory::Pinned,
            (Effect::Unpin, ..) => {
                self.wait_for(Awaited::Device(home));
                self.objects.details[first?].memory = Memory::Pageable;
            }
            (Effect::DestroyInStream, Some(stream), _) => {
                let end = first.filter(|&object| object != stream).map(|it| Touch::whole(it, Manner::End));
                self.give(made, stream, WorkKind::touching(Vec::from_iter(end)));
            }
            (Effect::Destroy, ..) => {
                if let Function::Free | Function::HostFree | Function::IpcCloseMemHandle = function {
                    self.wait_for(Awaited::Device((made.process, self.objects.details[first?].device)));
                }
                return first.filter(|_| function != Function::IpcCloseMemHandle);
            }
            (Effect::None, Some(stream), _) if function == Function::StreamBeginCapture => {
                self.captures.begin(stream)
            }
            (Effect::None, ..) if function == Function::SetDevice => {
                self.devices.insert(made.actor, made.words[0]);
            }
            (Effect::None, ..) => self.touch_now(self.touches(made)),
            _ => {}
        }
        None
    }

    /// Takes in what a successful call has made.
    fn adopt(&mut self, made: Made, outputs: &[u64], sequel: &Sequel) {
        let (row, process) = (made.call.function.row(), made.process);
        let mut kinds = row.parameters.iter().enumerate();
        let Some((position, &(_, Kind::Output(&kind)))) =
            kinds.find(|(_, it)| matches!(it.1, Kind::Output(_)))
        else {
            return;
        };
        let (output, home) = (outputs[position], self.home(made));
        let name = match &made.call.arguments[position] {
            Argument::Output(Some(place)) => made.notation.variable_of(place).name.clone(),
            _ => String::new(),
        };
        let imported = made.word("handle").and_then(|hash| self.objects.exported.get(&hash)).copied();
        let object = match (kind, imported) {
            (Kind::Struct(_), _) if row.effect == Effect::Alias => {
                let exported = self.named_objects(made).next();
                return self.objects.exported.extend(exported.map(|object| (output, object)));
            }
            (Kind::Address, Some(buffer)) => return self.objects.place(process, output, buffer),
            (Kind::Address, None) if row.effect != Effect::Alias && output != 0 => {
                self.allocated(made, outputs, name)
            }
            (Kind::Handle(kind), _) if row.effect != Effect::Alias || imported.is_some() => {
                let is_apart =
                    made.word("flags") == Some(stream_flag::NON_BLOCKING.value(Backend::Cpu).into());
                let role = if is_apart { StreamRole::NonBlocking } else { StreamRole::Blocking };
                let stream = (kind == HandleKind::Stream).then_some(Stream { home, role, trunk: None });
                let (entry, owner) = (made.call.entry(), self.handle(made, HandleKind::Module));
                // Each process's handle has a life of its own.
                let details = Details { entry, owner, original: imported, ..Details::default() };
                let object = self.objects.add(Facts { name, size: 0, stream }, details);
                self.objects.handles.insert((process, kind, output), object);
                let graph = self.handle(made, HandleKind::Graph);
                let source = graph.and_then(|graph| self.captures.graphs.get(&graph)).copied();
                self.captures.graphs.extend(sequel.capture.or(source).map(|capture| (object, capture)));
                object
            }
            _ => return,
        };
        if let Effect::Create | Effect::CreateInStream = row.effect {
            self.touch_now(vec![Touch::whole(object, Manner::Create)]);
        }
    }

    fn allocated(&mut self, made: Made, outputs: &[u64], name: String) -> Object {
        let memory = match made.call.function {
            Function::PageableAlloc => Memory::Pageable,
            Function::HostAlloc => Memory::Pinned,
            _ => Memory::Device,
        };
        // A global's size is the call's second output.
        let facts = Facts { name, size: made.word("size").unwrap_or(outputs[1]), stream: None };
        let buffer =
            self.objects.add(facts, Details { memory, device: self.home(made).1, ..Details::default() });
        self.objects.place(made.process, outputs[0], buffer);
        if let Some(stream) = self.stream_of(made) {
            self.give(made, stream, WorkKind::touching(vec![Touch::whole(buffer, Manner::Create)]));
        }
        buffer
    }

    fn enqueue(&mut self, made: Made, stream: Object) {
        let memory = |end| made.word(end).map(|address| self.objects.memory_at(made.process, address));
        let (from, to) = (memory("from"), memory("to"));
        let is_synchronous = made.call.function.row().effect != Effect::Enqueue;
        let blocks = match (from, to) {
            _ if self.captures.of(stream).is_some() => false,
            (Some(Memory::Pageable), Some(Memory::Device)) => {
                return self.upload(made, stream, is_synchronous);
            }
            (Some(Memory::Device), Some(Memory::Device)) => false,
            (Some(_), Some(Memory::Pageable))
            | (Some(Memory::Pinned | Memory::Pageable), Some(Memory::Pinned)) => true,
            (Some(_), Some(_)) | (None, Some(Memory::Pinned)) => is_synchronous,
            _ => false,
        };
        self.give(made, stream, self.command(made));
        if blocks {
            self.wait_for(Awaited::Queued);
        }
    }

    /// Pageable memory is staged, so the source is free once the call returns, and the destination is written later.
    fn upload(&mut self, made: Made, stream: Object, is_synchronous: bool) {
        let (sources, destinations) =
            self.touches(made).into_iter().partition(|it| it.manner == Manner::Read);
        if is_synchronous {
            self.give(made, stream, WorkKind::touching(sources));
            self.wait_for(Awaited::Queued);
        } else {
            self.touch_now(sources);
        }
        self.give(made, stream, WorkKind::touching(destinations));
    }

    fn transfer(&mut self, made: Made) {
        let default = self.standard_stream(self.home(made), None);
        let peers = ["to_device", "from_device"].into_iter().filter_map(|name| made.word(name));
        let peers: Vec<_> = peers.map(|device| self.standard_stream((made.process, device), None)).collect();
        peers.iter().for_each(|&peer| self.link(made, peer, default));
        self.enqueue(made, default);
        peers.iter().for_each(|&peer| self.link(made, default, peer));
    }

    fn link(&mut self, made: Made, earlier: Object, later: Object) {
        let event = self.objects.add(Facts::default(), Details::default());
        self.give(made, earlier, WorkKind::Record(event));
        self.give(made, later, WorkKind::WaitForEvent(event));
    }

    fn wait_for_word(&self, made: Made) -> Option<WorkKind> {
        let (buffer, offset) = self.objects.at(made.process, made.word("word")?)?;
        let (value, condition) = (made.word("value")?, made.word("condition")?);
        let tests = [
            (wait_condition::AT_LEAST, WordTest::AtLeast(value)),
            (wait_condition::EQUAL, WordTest::Equal(value)),
            (wait_condition::AND, WordTest::And(value)),
            (wait_condition::NOR, WordTest::Nor(value)),
        ];
        let (_, test) =
            tests.into_iter().find(|(name, _)| condition == u64::from(name.value(Backend::Cpu)))?;
        Some(WorkKind::WaitForWord(Word { buffer, offset, bytes: made.element_bytes() }, test))
    }

    fn command(&self, made: Made) -> WorkKind {
        let (arguments, values) = (made.call.kernel_arguments(), &made.words[made.call.arguments.len()..]);
        if let &[_, (_, Expr::Input(Input::GateTicket(gate))), _] = arguments {
            return WorkKind::WaitAtGate(Ticket { process: made.process, gate, release: values[1] });
        }
        if made.call.arguments.iter().any(|argument| matches!(argument, Argument::Callback(_))) {
            return WorkKind::Callback(made.serial as usize);
        }
        let loaded =
            self.handle(made, HandleKind::Kernel).and_then(|kernel| self.objects.details[kernel].entry);
        let images = &made.notation.program.images;
        let builtin = match made.call.entry().or(loaded).map(|entry| &images[entry.image as usize].code) {
            Some(Code::Builtin(name)) => builtin::find(name),
            _ => None,
        };
        let (reach, mut touches) =
            (builtin.map_or(u64::MAX, |kernel| kernel.reach(values)), self.touches(made));
        for (&(parameter, _), &value) in arguments.iter().zip(values) {
            if let ParameterType::Pointer { to_const } = parameter {
                let manner = if to_const { Manner::Read } else { Manner::Write };
                touches.extend(self.objects.touch(made.process, value, reach, manner).map(|touch| {
                    match builtin {
                        Some(kernel) if kernel.name == "set" => touch.storing(values[1], 4),
                        _ => touch,
                    }
                }));
            }
        }
        WorkKind::Command { touches, is_kernel: !arguments.is_empty() }
    }

    fn touches(&self, made: Made) -> Vec<Touch> {
        let ends = [("from", Manner::Read), ("to", Manner::Write), ("word", Manner::Write)];
        let is_pointer = |end: &str| {
            made.parameters().any(|it| it.0 == end && matches!(it.1, Kind::Address | Kind::Source))
        };
        let runs = ends.into_iter().filter(|(end, _)| is_pointer(end)).flat_map(|(end, manner)| {
            made.runs(end).into_iter().map(move |(address, size)| (address, size, manner))
        });
        let mut touches: Vec<_> = runs
            .filter_map(|(address, size, manner)| self.objects.touch(made.process, address, size, manner))
            .collect();
        match (&mut touches[..], made.word("value")) {
            ([write], Some(value)) => {
                let element_bytes = if made.word("size").is_some() { 1 } else { made.element_bytes() };
                *write = write.clone().storing(value, element_bytes);
            }
            (
                [source @ Touch { manner: Manner::Read, .. }, write @ Touch { manner: Manner::Write, .. }],
                _,
            ) => {
                write.pattern = self.objects.pattern_in(source);
            }
            _ => {}
        }
        touches
    }

    fn touch_now(&mut self, touches: Vec<Touch>) {
        self.objects.note(&touches);
        self.deeds.extend(touches.into_iter().map(Deed::Touch));
    }

    fn wait_for(&mut self, awaited: Awaited) {
        self.deeds.push(Deed::Await(awaited));
    }

    fn give(&mut self, made: Made, stream: Object, kind: WorkKind) {
        self.queue(Work { site: made.site, stream, kind });
    }

    fn queue(&mut self, work: Work) {
        let Some(work) = self.captures.intercept(work) else { return };
        if let WorkKind::Command { touches, .. } = &work.kind {
            self.objects.note(touches);
        }
        self.deeds.push(Deed::Queue(Box::new(work)));
    }

    /// The buffers and handles among its arguments, in their order. A kernel stands for its module.
    fn named_objects(&self, made: Made) -> std::vec::IntoIter<Object> {
        let named = made.parameters().filter_map(|(_, kind, word)| match kind {
            Kind::Handle(kind) => self.objects.handles.get(&(made.process, kind, word)).copied(),
            Kind::Address | Kind::Source => Some(self.objects.at(made.process, word)?.0),
            _ => None,
        });
        named
            .map(|object| self.objects.details[object].owner.unwrap_or(object))
            .collect::<Vec<_>>()
            .into_iter()
    }

    /// An event that another process exported is that one.
    fn handle(&self, made: Made, wanted: HandleKind) -> Option<Object> {
        let (.., word) = made.parameters().find(|(_, kind, _)| *kind == Kind::Handle(wanted))?;
        let object = *self.objects.handles.get(&(made.process, wanted, word))?;
        Some(self.objects.details[object].original.unwrap_or(object))
    }

    fn stream_of(&mut self, made: Made) -> Option<Object> {
        match types::Stream(made.word("stream")? as usize) {
            types::Stream::DEFAULT => Some(self.standard_stream(self.home(made), None)),
            types::Stream::PER_THREAD => Some(self.standard_stream(self.home(made), Some(made.actor))),
            _ => self.handle(made, HandleKind::Stream),
        }
    }

    fn standard_stream(&mut self, home: Home, thread: Option<Actor>) -> Object {
        *self.standard_streams.entry((home, thread)).or_insert_with(|| {
            let (name, role) = if thread.is_some() {
                ("per_thread", StreamRole::Blocking)
            } else {
                ("default", StreamRole::Default)
            };
            let stream = Some(Stream { home, role, trunk: None });
            self.objects.add(Facts { name: name.to_owned(), size: 0, stream }, Details::default())
        })
    }

    fn home(&self, made: Made) -> Home {
        (made.process, self.devices.get(&made.actor).copied().unwrap_or(0))
    }
}
