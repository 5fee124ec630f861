//! Turns a recorded call's effect into the deeds of a script.

use std::collections::HashMap;
use std::ops::Range;

use super::contexts::Contexts;
use super::graphs::{Done, Graphs};
use super::launches::Target;
use super::mappings::{Mappings, Returned};
use super::objects::{Details, Objects};
use crate::api::structs::{Extent3D, PitchedPtr};
use crate::api::types::{self, Handle, HandleKind};
use crate::api::{Direction, Memory, Pointees, Status, Type};
use crate::effects::blocking::{self, Blocking};
use crate::effects::graph::{Defined, Definition, GraphId};
use crate::effects::{
    self, Bytes, Copied, Copying, Effect, Form, Launched, NewBuffer, OnGraph, Output, Role, Size,
    SourceAccess, WordDeed, WordTest,
};
use crate::explain::Notation;
use crate::expr::{Expr, Input};
use crate::program::{Argument, Call, Code, ParameterType, builtin};
use crate::races::script::{
    Actor, Awaited, Deed, Facts, Home, Manner, Object, Stream, Ticket, Touch, Word, Work, WorkKind,
};

/// A copy or a fill with more rows counts as touching what lies between them too.
const MOST_ROWS: usize = 1024;

/// A call with the values that it was given.
#[derive(Clone, Copy)]
pub struct Made<'a> {
    pub call: &'a Call,
    pub notation: Notation<'a>,
    pub site: u32,
    pub serial: u64,
    /// Its function with its arguments. The words go on with those of a kernel that it launches.
    pub given: effects::Call<'a>,
    pub process: u32,
    pub actor: Actor,
    /// Whether it saves its success in a name that some condition reads.
    pub is_answer_used: bool,
}

/// What is left to do when the call returns.
#[derive(Default)]
pub struct Sequel {
    ends: Option<Object>,
    captured: Option<GraphId>,
}

/// The runtime's state, as far as the meaning of a call depends on it.
#[derive(Default)]
pub struct Calls {
    pub objects: Objects,
    graphs: Graphs,
    mappings: Mappings,
    contexts: Contexts,
    /// A device's default stream, or with an actor that thread's own.
    standard_streams: HashMap<(Home, Option<Actor>), Object>,
    /// Those of the call at hand.
    deeds: Vec<Deed>,
}

impl Calls {
    pub fn start_thread(&mut self, actor: Actor) {
        self.contexts.start_thread(actor);
    }

    /// What happens as a call starts. `status` is how it will return, if it does.
    pub fn enter(&mut self, made: Made, status: Option<Status>) -> (Vec<Deed>, Sequel) {
        let (mut sequel, effect) = (Sequel::default(), effects::effect(made.given));
        if let Effect::OnGraph(OnGraph::EndCapture { stream, .. }) = effect {
            sequel.captured = self
                .stream(made, stream)
                .and_then(|it| self.graphs.end_capture(&self.objects, it, made.actor));
        }
        let (refusal, expect) = (status.filter(|&status| status != Status::SUCCESS), &made.call.expect);
        // A step that demands its refusal is a misuse on purpose. One that would take a success too is not.
        if !refusal.is_some_and(|status| expect.allows(status) && !expect.allows(Status::SUCCESS)) {
            let named = self.named_objects(made).map(|object| Touch::whole(object, Manner::Use));
            self.touch_now(named.collect());
        }
        if refusal.is_none() {
            self.wait_as_described(made);
            self.act(made, effect);
            self.graphs.end_call(&self.objects);
            sequel.ends = match effect {
                Effect::Destroy { handle } => self.handle(made, handle),
                Effect::Free { address, .. } => self.objects.own_at(made.process, address as u64),
                _ => None,
            };
        }
        (std::mem::take(&mut self.deeds), sequel)
    }

    /// What happens as it returns. It has outputs if it succeeded.
    pub fn leave(
        &mut self,
        made: Made,
        outputs: Option<&[u64]>,
        written: Pointees,
        sequel: &Sequel,
    ) -> Vec<Deed> {
        self.touch_now(Vec::from_iter(sequel.ends.map(|object| Touch::whole(object, Manner::End))));
        if let Some(outputs) = outputs {
            self.contexts.follow(made.process, made.actor, made.given, outputs);
            self.adopt(made, outputs, written, sequel);
            self.graphs.end_call(&self.objects);
        }
        std::mem::take(&mut self.deeds)
    }

    /// A wait orders something only if both vendors must make it.
    fn wait_as_described(&mut self, made: Made) {
        let Some((awaited, _)) =
            effects::wait(made.given.function).filter(|(_, blocking)| blocking.is_certain())
        else {
            return;
        };
        let has_arguments = !made.given.function.description().parameters.is_empty();
        match (awaited, self.named_objects(made).next()) {
            (blocking::Awaited::Stream, Some(stream)) => self.wait_for(Awaited::Stream(stream)),
            (blocking::Awaited::Device, Some(first)) => {
                self.wait_for(Awaited::Device((made.process, self.objects.details[first].device)))
            }
            (blocking::Awaited::Device, None) if !has_arguments => {
                self.wait_for(Awaited::Device(self.home(made)))
            }
            // Freeing null waits for nothing.
            (_, None) => {}
        }
    }

    /// It stops at a stream, an event or a buffer that no known call has made.
    fn act(&mut self, made: Made, effect: Effect) -> Option<()> {
        let (stream, kind) = match effect {
            Effect::Copy { copied, stream, form } => {
                let (stream, copying) = (self.stream(made, stream)?, self.resolve(made, copied)?);
                if copying.to.span() == 0 {
                    return None;
                }
                let devices = copying.devices.filter(|_| form == Form::Synchronous);
                let homes = devices.into_iter().flatten().map(|device| (made.process, device as u64));
                let peers: Vec<_> = homes.map(|home| self.standard_stream(home, None)).collect();
                peers.iter().for_each(|&peer| self.link(made, peer, stream));
                self.copy(made, copying, stream, form);
                peers.iter().for_each(|&peer| self.link(made, stream, peer));
                return Some(());
            }
            Effect::CopyBatch { batch, stream } => {
                let stream = self.stream(made, stream)?;
                for (copying, form) in batch.copies(made.given).ok()? {
                    self.copy(made, copying, stream, form);
                }
                return Some(());
            }
            Effect::OperateOnWords { operations, stream, .. } => {
                for deed in made.given.read_items(operations)?.iter().filter_map(WordDeed::of) {
                    self.act(made, deed.effect(stream));
                }
                return Some(());
            }
            Effect::Fill { to, .. } if to.span() == 0 => return None,
            Effect::Fill { to, value, stream, form } => {
                let (stream, blocking) =
                    (self.stream(made, stream)?, blocking::fill(self.memory(made, to), form));
                self.transfer(made, stream, self.stores(made, to, value.into()), blocking);
                return Some(());
            }
            Effect::OnGraph(OnGraph::Launch { executable, stream }) => {
                let Made { process, actor, site, .. } = made;
                let target = Target { process, actor, site, stream: self.stream(made, stream)? };
                for work in self.graphs.launch(&mut self.objects, executable, target)? {
                    self.queue(work);
                }
                return Some(());
            }

            Effect::WriteWord { word, value, stream } => {
                (stream, WorkKind::touching(self.stores(made, word, value)))
            }
            Effect::WaitForWord { word, value, condition, mask, stream } => {
                let (buffer, offset) = self.objects.at(made.process, word.address as u64)?;
                let test = WordTest::new(condition, value, mask, word.width)?;
                (stream, WorkKind::WaitForWord(Word { buffer, offset, bytes: word.width as u64 }, test))
            }
            Effect::Launch { kernel, stream, manner, .. } => {
                let [before, after] =
                    manner.events.map(|event| self.object(made, event?).map(WorkKind::Record));
                let (stream, launch) = (self.stream(made, stream)?, self.launch(made, kernel));
                [before, Some(launch), after]
                    .into_iter()
                    .flatten()
                    .for_each(|kind| self.give(made, stream, kind));
                return Some(());
            }
            Effect::CallHost { stream, .. } => (stream, WorkKind::Callback(made.serial as usize)),
            Effect::Queue { stream } => (stream, WorkKind::touching(self.own_touches(made))),
            Effect::Record { event, flags, stream } | Effect::WaitForEvent { event, flags, stream } => {
                let (event, stream) = (self.object(made, event)?, self.stream(made, stream)?);
                let is_record = matches!(effect, Effect::Record { .. });
                let kind = if is_record { WorkKind::Record(event) } else { WorkKind::WaitForEvent(event) };
                // The only flag makes it a node of the stream's capture.
                let work = self.graphs.intercept(
                    &self.objects,
                    Work { site: made.site, stream, kind },
                    flags != 0,
                )?;
                self.queue(work);
                return Some(());
            }
            Effect::FreeInStream { address: 0, .. } => return None,
            Effect::FreeInStream { address, stream } => {
                let end = self
                    .objects
                    .own_at(made.process, address as u64)
                    .map(|buffer| Touch::whole(buffer, Manner::End));
                (stream, WorkKind::touching(Vec::from_iter(end)))
            }
            _ => return self.act_on_host(made, effect),
        };
        let stream = self.stream(made, stream)?;
        self.give(made, stream, kind);
        Some(())
    }

    /// The same, for an effect that queues nothing as the call starts.
    fn act_on_host(&mut self, made: Made, effect: Effect) -> Option<()> {
        match effect {
            // A query whose answer nobody looks at orders nothing.
            Effect::Query { .. } if made.call.expect.allows(Status::NOT_READY) && !made.is_answer_used => {}
            Effect::Synchronize { work } | Effect::Query { work } => {
                let awaited = match work {
                    effects::Work::Stream(stream) => Awaited::Stream(self.stream(made, stream)?),
                    effects::Work::Event(event) => Awaited::Event(self.object(made, event)?),
                    effects::Work::Device => Awaited::Device(self.home(made)),
                };
                self.wait_for(awaited);
            }
            Effect::Pin { bytes, .. } => {
                let buffer = self.buffer(made, bytes.address)?;
                (self.objects.details[buffer].memory, self.objects.details[buffer].device) =
                    (Memory::Pinned, self.home(made).1);
            }
            Effect::Unpin { address } => {
                let buffer = self.buffer(made, address)?;
                self.objects.details[buffer].memory = Memory::Pageable;
            }
            Effect::Destroy { handle } => self.graphs.destroy(made.process, handle)?,
            // A node touches its bytes only when its graph runs.
            Effect::OnGraph(_) => {}
            Effect::RegisterVariable { size } => {
                let (image, name) = made.call.device_variable()?;
                self.objects.variable_sizes.insert((image, name.to_owned()), size as u64);
            }
            _ => self.touch_now(self.own_touches(made)),
        }
        Some(())
    }

    /// Takes in what a successful call has made.
    fn adopt(&mut self, made: Made, outputs: &[u64], written: Pointees, sequel: &Sequel) -> Option<()> {
        let created = match effects::effect(made.given) {
            Effect::Allocate { buffer, .. } => self.add_buffer(made, buffer, outputs)?,
            Effect::AllocateIn3d { memory, extent } => {
                let PitchedPtr { ptr, pitch, .. } = written.read(outputs[memory.position])?;
                let Extent3D { height, depth, .. } = made.given.read(extent)?;
                self.place_buffer(made, memory, Memory::Device, ptr as u64, (pitch * height * depth) as u64)?
            }
            Effect::VirtualMemory(effect) => {
                let call =
                    Returned { home: self.home(made), outputs, name_of: &|output| name_of(made, output) };
                let touches = self.mappings.apply(&mut self.objects, effect, &call)?;
                self.touch_now(touches);
                return Some(());
            }
            Effect::FindSymbol { address } => {
                let start = self.variable(made)?.start;
                self.objects.place(made.process, outputs[address.output.position], self.buffer(made, start)?);
                return Some(());
            }
            // What is looked up was there before, and two threads may each look it up.
            Effect::FindVariable { buffer } => return self.add_buffer(made, buffer, outputs).map(drop),
            Effect::FindKernel { kernel } => return self.add_handle(made, kernel, outputs).map(drop),
            Effect::AllocateInStream { buffer, stream, .. } => {
                let (buffer, stream) = (self.add_buffer(made, buffer, outputs)?, self.stream(made, stream)?);
                self.give(made, stream, WorkKind::touching(vec![Touch::whole(buffer, Manner::Create)]));
                buffer
            }
            Effect::Create { handle }
            | Effect::CreateEvent { event: handle, .. }
            | Effect::CreateContext { context: handle, .. } => self.add_handle(made, handle, outputs)?,
            Effect::CreateStream { stream, flags, .. } => {
                let stream = self.add_handle(made, stream, outputs)?;
                self.objects.facts[stream].stream =
                    Some(Stream { home: self.home(made), role: Role::with_flags(flags), trunk: None });
                stream
            }
            Effect::OnGraph(OnGraph::EndCapture { graph, .. }) => {
                self.graphs.name(made.process, outputs[graph.position], sequel.captured?);
                self.add_handle(made, graph, outputs)?
            }
            Effect::OnGraph(effect) => self.adopt_graph(made, effect, outputs, written)?,
            Effect::Export { name } => {
                let exported = self.named_objects(made).next()?;
                self.objects.exported.insert(outputs[name.position], exported);
                return Some(());
            }
            Effect::Import { opened, name } => {
                let original = *self.objects.exported.get(&name.0)?;
                // A buffer is the same one, and each process's handle has a life of its own.
                match self.add_handle(made, opened, outputs) {
                    Some(handle) => self.objects.details[handle].original = Some(original),
                    None => self.objects.place_imported(made.process, outputs[opened.position], original),
                }
                return Some(());
            }
            _ => return None,
        };
        self.touch_now(vec![Touch::whole(created, Manner::Create)]);
        Some(())
    }

    /// Gives the handle that the call has created, if it has.
    fn adopt_graph(
        &mut self,
        made: Made,
        effect: OnGraph,
        outputs: &[u64],
        written: Pointees,
    ) -> Option<Object> {
        let stream = effect.stream().and_then(|stream| self.stream(made, stream));
        let done =
            Done { given: made.given, process: made.process, actor: made.actor, stream, outputs, written };
        let content = effect.defined().and_then(|defined| {
            self.graphs.begin_definition();
            let definition = self.define(made, defined, done);
            self.graphs.end_definition(made.process, definition.unwrap_or(Definition::Empty))
        });
        self.graphs.apply(&self.objects, done, effect, content);
        self.add_handle(made, effect.created()?, outputs)
    }

    /// A node's work is that of a call which gives it to a stream.
    fn define(&mut self, made: Made, defined: Defined, done: Done) -> Option<Definition> {
        let variable = |_| self.variable(made).ok_or(Status::INVALID_SYMBOL);
        let (definition, stream) = (defined.resolve(made.given, variable).ok()?, types::Stream::DEFAULT);
        if let Definition::Allocate(node, offset) = definition {
            // Each such function has its struct last.
            let output = Output { position: done.outputs.len() - 1, address: 0 };
            let address = done.written.read(done.outputs[output.position] + offset as u64)?;
            let buffer = self.place_buffer(made, output, Memory::Device, address, node.bytesize as u64)?;
            let stream = self.stream(made, stream)?;
            self.give(made, stream, WorkKind::touching(vec![Touch::whole(buffer, Manner::Create)]));
        }
        if let Some(effect) = definition.effect(stream) {
            self.act(made, effect);
        }
        Some(definition)
    }

    /// Nothing unless the output is a handle.
    fn add_handle(&mut self, made: Made, output: Output, outputs: &[u64]) -> Option<Object> {
        let parameters = made.given.function.description().parameters;
        let Some(Type::Handle(kind)) = parameters[output.position].kind.output() else { return None };
        let owner = self.named_objects(made).next().filter(|_| kind == HandleKind::Kernel);
        let details =
            Details { entry: made.call.entry(), owner, device: self.home(made).1, ..Details::default() };
        let object = self.objects.add(Facts { name: name_of(made, output), size: 0, stream: None }, details);
        self.objects.handles.insert((made.process, kind, outputs[output.position]), object);
        Some(object)
    }

    fn add_buffer(
        &mut self,
        made: Made,
        NewBuffer { output, memory, size }: NewBuffer,
        outputs: &[u64],
    ) -> Option<Object> {
        let size = match size {
            Size::Given(size) => size as u64,
            Size::Written(size) => outputs[size.position],
            Size::Rows { pitch, height } => outputs[pitch.position].saturating_mul(height as u64),
            Size::Inherited => return None,
        };
        self.place_buffer(made, output, memory, outputs[output.position], size)
    }

    /// Nothing if the call gave null.
    fn place_buffer(
        &mut self,
        made: Made,
        output: Output,
        memory: Memory,
        address: u64,
        size: u64,
    ) -> Option<Object> {
        if address == 0 {
            return None;
        }
        let details = Details { memory, device: self.home(made).1, address, ..Details::default() };
        let buffer = self.objects.add(Facts { name: name_of(made, output), size, stream: None }, details);
        self.objects.place(made.process, address, buffer);
        Some(buffer)
    }

    /// Nothing for a copy to or from an array.
    fn resolve(&mut self, made: Made, copied: Copied) -> Option<Copying> {
        copied.resolve(made.given, |_| self.variable(made).ok_or(Status::INVALID_SYMBOL)).ok()
    }

    /// The addresses of the `__device__` variable that a call names, on the current device.
    fn variable(&mut self, made: Made) -> Option<Range<usize>> {
        let (image, name) = made.call.device_variable()?;
        self.objects.variable(self.home(made), image, name)
    }

    fn copy(&mut self, made: Made, Copying { to, from, devices, .. }: Copying, stream: Object, form: Form) {
        let rule = if devices.is_some() { blocking::copy_between_devices } else { blocking::copy };
        let (sources, mut destinations) =
            (self.touches(made, from, Manner::Read), self.touches(made, to, Manner::Write));
        if let ([source], [destination]) = (&sources[..], &mut destinations[..]) {
            destination.pattern = self.objects.pattern_in(source);
        }
        let (from, to) = (self.memory(made, from), self.memory(made, to));
        let blocking = rule(from, to, form);
        if form == Form::Batched(SourceAccess::Any) {
            self.touch_now(sources.clone());
        }
        if !blocking::is_staged(from, to, form) || self.graphs.takes(&self.objects, stream) {
            return self.transfer(made, stream, [sources, destinations].concat(), blocking);
        }
        if blocking.is_certain() {
            self.transfer(made, stream, sources, blocking);
        } else {
            self.touch_now(sources);
        }
        self.give(made, stream, WorkKind::touching(destinations));
    }

    fn transfer(&mut self, made: Made, stream: Object, touches: Vec<Touch>, blocking: Blocking) {
        self.give(made, stream, WorkKind::touching(touches));
        if blocking.is_certain() && !self.graphs.takes(&self.objects, stream) {
            self.wait_for(Awaited::Queued);
        }
    }

    fn link(&mut self, made: Made, earlier: Object, later: Object) {
        let event = self.objects.add(Facts::default(), Details::default());
        self.give(made, earlier, WorkKind::Record(event));
        self.give(made, later, WorkKind::WaitForEvent(event));
    }

    fn launch(&self, made: Made, kernel: Launched) -> WorkKind {
        let (arguments, values) =
            (made.call.kernel_arguments(), &made.given.words[made.call.arguments.len()..]);
        if let &[_, (_, Expr::Input(Input::GateTicket(gate))), _] = arguments {
            return WorkKind::WaitAtGate(Ticket { process: made.process, gate, release: values[1] });
        }
        let entry = match kernel {
            Launched::Loaded(kernel) => {
                self.object(made, kernel).and_then(|it| self.objects.details[it].entry)
            }
            Launched::Registered(_) => made.call.entry(),
            Launched::Either(name) => {
                let loaded = self.object(made, types::Kernel(name));
                loaded.map_or(made.call.entry(), |it| self.objects.details[it].entry)
            }
        };
        let builtin = match entry.map(|entry| &made.notation.program.images[entry.image as usize].code) {
            Some(Code::Builtin(name)) => builtin::find(name),
            _ => None,
        };
        let (reach, mut touches) = (builtin.map_or(u64::MAX, |kernel| kernel.reach(values)), Vec::new());
        for (&(parameter, _), &value) in arguments.iter().zip(values) {
            if let ParameterType::Pointer { to_const } = parameter {
                let manner = if to_const { Manner::Read } else { Manner::Write };
                touches.extend(self.objects.touches(made.process, value, reach, manner).into_iter().map(
                    |touch| match builtin {
                        Some(kernel) if kernel.name == "set" => touch.storing(values[1], 4),
                        _ => touch,
                    },
                ));
            }
        }
        WorkKind::Command { touches, is_kernel: !arguments.is_empty() }
    }

    /// What the description says that the call reads and writes.
    fn own_touches(&self, made: Made) -> Vec<Touch> {
        let touches = made.given.all_bytes().flat_map(|(direction, bytes)| match direction {
            Direction::In => self.touches(made, bytes, Manner::Read),
            Direction::Out | Direction::Inout => self.touches(made, bytes, Manner::Write),
            Direction::Watched | Direction::Named => Vec::new(),
        });
        touches.collect()
    }

    fn stores(&self, made: Made, bytes: Bytes, value: u64) -> Vec<Touch> {
        let writes = self.touches(made, bytes, Manner::Write).into_iter();
        writes
            .map(
                |write| {
                    if bytes.row_count() == 1 { write.storing(value, bytes.element as u64) } else { write }
                },
            )
            .collect()
    }

    fn touches(&self, made: Made, bytes: Bytes, manner: Manner) -> Vec<Touch> {
        let touch = |address: usize, size: usize| {
            self.objects.touches(made.process, address as u64, size as u64, manner)
        };
        match bytes.row_count() {
            ..=MOST_ROWS => bytes.rows().flat_map(|row| touch(row, bytes.width)).collect(),
            _ => touch(bytes.address, bytes.span()),
        }
    }

    fn touch_now(&mut self, touches: Vec<Touch>) {
        self.objects.note(&touches);
        self.deeds.extend(touches.into_iter().map(Deed::Touch));
    }

    fn wait_for(&mut self, awaited: Awaited) {
        self.deeds.push(Deed::Await(awaited));
    }

    fn give(&mut self, made: Made, stream: Object, kind: WorkKind) {
        if let Some(work) =
            self.graphs.intercept(&self.objects, Work { site: made.site, stream, kind }, false)
        {
            self.queue(work);
        }
    }

    fn queue(&mut self, work: Work) {
        if let WorkKind::Command { touches, .. } = &work.kind {
            self.objects.note(touches);
        }
        self.deeds.push(Deed::Queue(Box::new(work)));
    }

    /// The buffers and handles among its arguments, in their order. A kernel stands for its module.
    fn named_objects(&self, made: Made) -> std::vec::IntoIter<Object> {
        let arguments = made.given.function.description().parameters.iter().zip(made.given.words);
        // A node's memory need not be there until its graph runs.
        let defines_node = matches!(effects::kind_of(made.given.function), Effect::OnGraph(_));
        let named = arguments.filter_map(|(parameter, &word)| match parameter.kind {
            Type::Handle(kind) => self.handle(made, Handle { kind, value: word as usize }),
            Type::Address | Type::Bytes(..) if !defines_node => self.buffer(made, word as usize),
            _ => None,
        });
        named
            .map(|object| self.objects.details[object].owner.unwrap_or(object))
            .collect::<Vec<_>>()
            .into_iter()
    }

    fn handle(&self, made: Made, Handle { kind, value }: Handle) -> Option<Object> {
        self.objects.handles.get(&(made.process, kind, value as u64)).copied()
    }

    fn buffer(&self, made: Made, address: usize) -> Option<Object> {
        Some(self.objects.at(made.process, address as u64)?.0)
    }

    fn memory(&self, made: Made, bytes: Bytes) -> Memory {
        self.objects.memory_at(made.process, bytes.address as u64)
    }

    /// An event that another process exported is that one.
    fn object(&self, made: Made, handle: impl Into<Handle>) -> Option<Object> {
        let object = self.handle(made, handle.into())?;
        Some(self.objects.details[object].original.unwrap_or(object))
    }

    fn stream(&mut self, made: Made, stream: types::Stream) -> Option<Object> {
        match Role::of_standard(stream) {
            Some(role) => Some(
                self.standard_stream(self.home(made), Some(made.actor).filter(|_| role != Role::Default)),
            ),
            None => self.object(made, stream),
        }
    }

    fn standard_stream(&mut self, home: Home, thread: Option<Actor>) -> Object {
        *self.standard_streams.entry((home, thread)).or_insert_with(|| {
            let (name, handle) = if thread.is_some() {
                ("per_thread", types::Stream::PER_THREAD)
            } else {
                ("default", types::Stream::DEFAULT)
            };
            let stream = Role::of_standard(handle).map(|role| Stream { home, role, trunk: None });
            self.objects.add(Facts { name: name.to_owned(), size: 0, stream }, Details::default())
        })
    }

    fn home(&self, made: Made) -> Home {
        (made.process, self.contexts.device(made.actor))
    }
}

fn name_of(made: Made, output: Output) -> String {
    let variable = match &made.call.arguments[output.position] {
        &Argument::Held(first) => Some(made.notation.variable(first)),
        other => {
            other.saved_at().or_else(|| other.saved_field()).map(|place| made.notation.variable_of(place))
        }
    };
    variable.map_or(String::new(), |variable| variable.name.clone())
}
