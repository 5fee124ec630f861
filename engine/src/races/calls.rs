//! What a recorded call orders and touches. Its row says most of that; which calls block follows CUDA's manual.

use super::objects::{Access, Doer, Facts, Manner, Memory, Object, Touch};
use super::order::Node;
use super::replay::{Condition, Replay};
use super::streams::{Command, Role, Work, WorkKind};
use crate::api::constants::stream_flag;
use crate::api::types::{HandleKind, Kind, Stream};
use crate::api::{Backend, Effect, Function, Status};
use crate::expr::{Expr, Input};
use crate::program::{Argument, Call, Code, ParameterType, builtin};

const EVERY_ROLE: &[Role] = &[Role::Default, Role::Blocking, Role::NonBlocking];
/// A 2-D copy with more rows counts as touching what lies between them too.
const MOST_ROWS: u64 = 1024;

/// A call with the values that it was given.
#[derive(Clone, Copy)]
pub struct Made<'a> {
    pub call: &'a Call,
    pub site: u32,
    pub serial: u64,
    pub words: &'a [u64],
    pub process: u32,
    pub by: Doer,
}

/// What is left to do when the call returns.
#[derive(Default)]
pub struct Sequel {
    pub waits_for: Vec<Node>,
    pub ends: Option<Object>,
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

impl Replay<'_> {
    /// `status` is how it will return, if it does.
    pub fn enter_call(&mut self, made: Made, status: Option<Status>) -> Sequel {
        let (function, step) = (made.call.function, made.by.step);
        let mut sequel = Sequel::default();
        if function == Function::StreamEndCapture && status != Some(Status::STREAM_CAPTURE_UNMATCHED) {
            sequel.capture = self.stream_of(made).and_then(|stream| self.end_capture(stream));
        }
        let refusal = status.filter(|&status| status != Status::SUCCESS);
        if refusal.is_none_or(|status| !made.call.expect.allows(status)) {
            let named: Vec<_> =
                self.named_objects(made).map(|object| Touch::whole(object, Manner::Use)).collect();
            self.touch_now(made, named);
        }
        if refusal.is_some() {
            return sequel;
        }
        let (stream, event) = (self.stream_of(made), self.handle(made, HandleKind::Event));
        let home = self.home(made);
        match (function.row().effect, stream, event) {
            (Effect::Enqueue, Some(stream), _) if function == Function::GraphLaunch => {
                let graph = self
                    .handle(made, HandleKind::GraphExec)
                    .and_then(|graph| self.graphs.get(&graph).copied());
                graph.inspect(|&capture| self.launch_graph(made.by, capture, stream));
            }
            (Effect::Enqueue | Effect::Migrate, Some(stream), _) => {
                sequel.waits_for.extend(self.enqueue(made, stream))
            }
            (Effect::Transfer | Effect::PeerTransfer, ..) => sequel.waits_for.extend(self.transfer(made)),
            (Effect::Record, Some(stream), Some(event)) => {
                _ = self.give(made, stream, WorkKind::Record(event))
            }
            (Effect::Wait, Some(stream), Some(event)) => {
                _ = self.give(made, stream, WorkKind::WaitFor(event))
            }
            (Effect::Wait, Some(stream), None) => {
                let word = made.word("word").and_then(|address| self.objects.at(made.process, address));
                let waits_for = word.map(|(buffer, offset)| Condition::Word(buffer, offset));
                self.give(made, stream, WorkKind::Command(Command { waits_for, ..Command::default() }));
            }
            // A query whose answer nobody looks at orders nothing.
            (Effect::HostSync, ..)
                if made.call.expect.allows(Status::NOT_READY) && made.call.succeeded.is_none() => {}
            (Effect::HostSync, Some(stream), _) => sequel.waits_for = self.queued_in(stream, step),
            (Effect::HostSync, _, Some(event)) => sequel.waits_for.extend(self.recording_of(event, step)),
            (Effect::HostSync | Effect::Reset | Effect::Unpin, ..) => {
                sequel.waits_for = self.queued_on(home, EVERY_ROLE, step);
            }
            (Effect::DestroyInStream, Some(stream), _) => {
                let touches = self.named_objects(made).take(1).filter(|&object| object != stream);
                let touches = touches.map(|buffer| Touch::whole(buffer, Manner::End)).collect();
                self.give(made, stream, WorkKind::Command(Command { touches, ..Command::default() }));
            }
            (Effect::Destroy, ..) => {
                let object = self.named_objects(made).next();
                if let (Function::Free | Function::HostFree | Function::IpcCloseMemHandle, Some(buffer)) =
                    (function, object)
                {
                    sequel.waits_for =
                        self.queued_on((made.process, self.objects.facts[buffer].device), EVERY_ROLE, step);
                }
                sequel.ends = object.filter(|_| function != Function::IpcCloseMemHandle);
            }
            (Effect::None, Some(stream), _) if function == Function::StreamBeginCapture => {
                self.begin_capture(stream)
            }
            (Effect::None, ..) if function == Function::SetDevice => {
                self.threads[made.by.thread].device = made.words[0]
            }
            (Effect::None, ..) => self.touch_now(made, self.touches(made)),
            _ => {}
        }
        if let (Effect::Pin | Effect::Unpin, Some(buffer)) =
            (function.row().effect, self.named_objects(made).next())
        {
            let is_pinned = function.row().effect == Effect::Pin;
            self.objects.facts[buffer].memory = if is_pinned { Memory::Pinned } else { Memory::Pageable };
        }
        sequel
    }

    /// Takes in what a successful call has made.
    pub fn leave_call(&mut self, made: Made, outputs: &[u64], sequel: &Sequel) {
        let (row, process) = (made.call.function.row(), made.process);
        let mut kinds = row.parameters.iter().enumerate();
        let Some((position, &(_, Kind::Output(&kind)))) =
            kinds.find(|(_, it)| matches!(it.1, Kind::Output(_)))
        else {
            return;
        };
        let (output, home) = (outputs[position], self.home(made));
        let facts = Facts { name: self.name_of_output(made, position), device: home.1, ..Facts::default() };
        let imported = made.word("handle").and_then(|hash| self.objects.exported.get(&hash)).copied();
        match (kind, imported) {
            (Kind::Struct(_), _) if row.effect == Effect::Alias => {
                let exported = self.named_objects(made).next();
                self.objects.exported.extend(exported.map(|object| (output, object)));
            }
            (Kind::Address, Some(buffer)) => self.objects.place(process, output, buffer),
            (Kind::Address, None) if row.effect != Effect::Alias && output != 0 => {
                self.allocated(made, outputs, facts)
            }
            (Kind::Handle(kind), _) if row.effect != Effect::Alias || imported.is_some() => {
                let entry = made.call.entry();
                let owner = self.handle(made, HandleKind::Module);
                // Each process's handle has a life of its own.
                let object = self.objects.add(Facts { entry, owner, ..facts });
                self.objects.handles.insert((process, kind, output), object);
                self.shared_events.extend(imported.map(|original| (object, original)));
                let source =
                    self.handle(made, HandleKind::Graph).and_then(|graph| self.graphs.get(&graph)).copied();
                self.graphs.extend(sequel.capture.or(source).map(|capture| (object, capture)));
                if kind == HandleKind::Stream {
                    let is_apart =
                        made.word("flags") == Some(stream_flag::NON_BLOCKING.value(Backend::Cpu).into());
                    self.add_stream(object, home, if is_apart { Role::NonBlocking } else { Role::Blocking });
                }
            }
            _ => {}
        }
    }

    fn allocated(&mut self, made: Made, outputs: &[u64], facts: Facts) {
        let memory = match made.call.function {
            Function::PageableAlloc => Memory::Pageable,
            Function::HostAlloc => Memory::Pinned,
            _ => Memory::Device,
        };
        // A global's size is the call's second output.
        let buffer =
            self.objects.add(Facts { size: made.word("size").unwrap_or(outputs[1]), memory, ..facts });
        self.objects.place(made.process, outputs[0], buffer);
        if let Some(stream) = self.stream_of(made) {
            let touches = vec![Touch::whole(buffer, Manner::Create)];
            self.give(made, stream, WorkKind::Command(Command { touches, ..Command::default() }));
        }
    }

    /// Gives the work that the host waits for, if it does.
    fn enqueue(&mut self, made: Made, stream: Object) -> Option<Node> {
        let memory = |end| made.word(end).map(|address| self.objects.memory_at(made.process, address));
        let (from, to, effect) = (memory("from"), memory("to"), made.call.function.row().effect);
        let mut command = self.command(made);
        let blocks = match (from, to) {
            _ if self.is_captured(stream) => false,
            // It is staged, so the source is free at once, and the destination is written later.
            (Some(Memory::Pageable), Some(Memory::Device)) => {
                let sources = command.touches.extract_if(.., |touch| touch.manner == Manner::Read).collect();
                if effect != Effect::Enqueue {
                    return self.stage_synchronously(made, stream, sources, command);
                }
                self.touch_now(made, sources);
                false
            }
            (Some(Memory::Device), Some(Memory::Device)) => false,
            (Some(_), Some(Memory::Pageable))
            | (Some(Memory::Pinned | Memory::Pageable), Some(Memory::Pinned)) => true,
            (Some(_), Some(_)) | (None, Some(Memory::Pinned)) => effect != Effect::Enqueue,
            _ => false,
        };
        self.give(made, stream, WorkKind::Command(command)).filter(|_| blocks)
    }

    /// The host waits for the stream's earlier work and for the staging, but not for the upload.
    fn stage_synchronously(
        &mut self,
        made: Made,
        stream: Object,
        sources: Vec<Touch>,
        upload: Command,
    ) -> Option<Node> {
        let staging =
            self.give(made, stream, WorkKind::Command(Command { touches: sources, ..Command::default() }));
        self.give(made, stream, WorkKind::Command(upload));
        staging
    }

    fn transfer(&mut self, made: Made) -> Option<Node> {
        let default = self.standard_stream(self.home(made), None);
        let peers = ["to_device", "from_device"].into_iter().filter_map(|name| made.word(name));
        let peers: Vec<_> = peers.map(|device| self.standard_stream((made.process, device), None)).collect();
        let mark =
            |replay: &mut Self, stream| replay.give(made, stream, WorkKind::Command(Command::default()));
        let link = |replay: &mut Self, from, to| {
            if let (Some(earlier), Some(later)) = (mark(replay, from), mark(replay, to)) {
                replay.order.connect(earlier, later);
            }
        };
        peers.iter().for_each(|&peer| link(self, peer, default));
        let awaited = self.enqueue(made, default);
        peers.iter().for_each(|&peer| link(self, default, peer));
        awaited
    }

    fn command(&self, made: Made) -> Command {
        let (arguments, mut command) = (made.call.kernel_arguments(), Command::default());
        let values = &made.words[made.call.arguments.len()..];
        if let [_, (_, Expr::Input(Input::GateTicket(gate))), _] = arguments {
            return Command { waits_for: Some(Condition::Gate(made.process, *gate, values[1])), ..command };
        }
        let loaded =
            self.handle(made, HandleKind::Kernel).and_then(|kernel| self.objects.facts[kernel].entry);
        let reach =
            match made.call.entry().or(loaded).map(|entry| &self.program.images[entry.image as usize].code) {
                Some(Code::Builtin(name)) => {
                    builtin::find(name).map_or(u64::MAX, |kernel| kernel.reach(values))
                }
                _ => u64::MAX,
            };
        for (&(parameter, _), &value) in arguments.iter().zip(values) {
            if let ParameterType::Pointer { to_const } = parameter {
                let manner = if to_const { Manner::Read } else { Manner::Write };
                command.touches.extend(self.objects.touch(made.process, value, reach, manner));
            }
        }
        command.is_kernel = !arguments.is_empty();
        command.touches.extend(self.touches(made));
        let is_callback =
            made.call.arguments.iter().any(|argument| matches!(argument, Argument::Callback(_)));
        Command { callback: is_callback.then_some((made.process, made.serial)), ..command }
    }

    fn touches(&self, made: Made) -> Vec<Touch> {
        let ends = [("from", Manner::Read), ("to", Manner::Write), ("word", Manner::Write)];
        let is_pointer = |end: &str| {
            made.parameters().any(|it| it.0 == end && matches!(it.1, Kind::Address | Kind::Source))
        };
        let runs = ends.into_iter().filter(|(end, _)| is_pointer(end)).flat_map(|(end, manner)| {
            made.runs(end).into_iter().map(move |(address, size)| (address, size, manner))
        });
        runs.filter_map(|(address, size, manner)| self.objects.touch(made.process, address, size, manner))
            .collect()
    }

    fn touch_now(&mut self, made: Made, touches: Vec<Touch>) {
        for touch in touches {
            self.access(Access { touch, doer: made.by, site: made.site, is_kernel: false });
        }
    }

    fn give(&mut self, made: Made, stream: Object, kind: WorkKind) -> Option<Node> {
        self.queue(made.by, Work { site: made.site, stream, kind })
    }

    /// The buffers and handles among its arguments, in their order. A kernel stands for its module.
    fn named_objects(&self, made: Made) -> std::vec::IntoIter<Object> {
        let named = made.parameters().filter_map(|(_, kind, word)| match kind {
            Kind::Handle(kind) => self.objects.handles.get(&(made.process, kind, word)).copied(),
            Kind::Address | Kind::Source => Some(self.objects.at(made.process, word)?.0),
            _ => None,
        });
        named.map(|object| self.objects.facts[object].owner.unwrap_or(object)).collect::<Vec<_>>().into_iter()
    }

    /// An event that another process exported is that one.
    fn handle(&self, made: Made, wanted: HandleKind) -> Option<Object> {
        let (.., word) = made.parameters().find(|(_, kind, _)| *kind == Kind::Handle(wanted))?;
        let object = self.objects.handles.get(&(made.process, wanted, word))?;
        Some(*self.shared_events.get(object).unwrap_or(object))
    }

    fn stream_of(&mut self, made: Made) -> Option<Object> {
        match Stream(made.word("stream")? as usize) {
            Stream::DEFAULT => Some(self.standard_stream(self.home(made), None)),
            Stream::PER_THREAD => Some(self.standard_stream(self.home(made), Some(made.by.thread))),
            _ => self.handle(made, HandleKind::Stream),
        }
    }

    fn home(&self, made: Made) -> (u32, u64) {
        (made.process, self.threads[made.by.thread].device)
    }

    fn name_of_output(&self, made: Made, position: usize) -> String {
        match &made.call.arguments[position] {
            Argument::Output(Some(place)) => self.steps[&made.site].1.variable_of(place).name.clone(),
            _ => String::new(),
        }
    }
}
