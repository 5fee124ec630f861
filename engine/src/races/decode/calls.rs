//! Turns a recorded call's effect into the deeds of a script.

use super::belongings::Belongings;
use super::dispatcher::Dispatcher;
use super::graphs::Done;
use super::launches::Target;
use super::made::Made;
use super::mappings::{Mappings, Returned};
use super::registry::Registry;
use super::touches;
use crate::api::structs::{Extent3D, PitchedPtr};
use crate::api::types::{Context, GraphExec, HandleKind};
use crate::api::{Memory, Pointees, Status, Type, types};
use crate::effects::graph::{Defined, Definition, GraphId};
use crate::effects::{self, Effect, Form, OnGraph, Output, Role, WordDeed, WordTest, blocking};
use crate::races::script::{Awaited, Deed, Manner, Object, Stream, Touch, Word, Work, WorkKind};

/// What is left to do when the call returns.
#[derive(Default)]
pub struct Sequel {
    ends: Vec<Object>,
    captured: Option<GraphId>,
}

/// The runtime's state, as far as the meaning of a call depends on it.
#[derive(Default)]
pub struct Calls {
    pub registry: Registry,
    pub dispatcher: Dispatcher,
    mappings: Mappings,
    belongings: Belongings,
}

impl Calls {
    /// What happens as a call starts. `status` is how it will return, if it does.
    pub fn enter(&mut self, made: Made, status: Option<Status>) -> (Vec<Deed>, Sequel) {
        let (mut sequel, effect) = (Sequel::default(), effects::effect(made.given));
        if let Effect::OnGraph(OnGraph::EndCapture { stream, .. }) = effect {
            sequel.captured = self
                .registry
                .stream(made, stream)
                .and_then(|it| self.dispatcher.graphs.end_capture(&self.registry.objects, it, made.actor));
        }
        let (refusal, expect) = (status.filter(|&status| status != Status::SUCCESS), &made.call.expect);
        // A step that demands its refusal is a misuse on purpose. One that would take a success too is not.
        if !refusal.is_some_and(|status| expect.allows(status) && !expect.allows(Status::SUCCESS)) {
            let named = self.registry.named_objects(made).map(|object| Touch::whole(object, Manner::Use));
            self.dispatcher.touch_now(named.collect());
            // `cpu` refuses a launch whose nodes lack their memory or their events. A GPU may run it all the same.
            if let Some(Status::INVALID_VALUE | Status::INVALID_HANDLE) = refusal
                && let Effect::OnGraph(OnGraph::Launch { executable, stream }) = effect
            {
                self.launch_graph(made, executable, stream, true);
            }
        }
        if refusal.is_none() {
            self.wait_as_described(made);
            self.act(made, effect);
            self.dispatcher.graphs.end_call(&self.registry.objects);
            sequel.ends = self.ended_by(made, effect);
        }
        (self.dispatcher.take_deeds(), sequel)
    }

    fn ended_by(&mut self, made: Made, effect: Effect) -> Vec<Object> {
        let Self { registry, belongings, .. } = self;
        match effect {
            Effect::Destroy { handle } => {
                let mut ended = Vec::from_iter(registry.handle(made, handle));
                if handle.kind == HandleKind::Context {
                    ended.extend(belongings.take_from_context(made.process, Context(handle.value)));
                }
                ended
            }
            Effect::Free { address, .. } => {
                Vec::from_iter(registry.objects.own_at(made.process, address as u64))
            }
            Effect::Reset => belongings.take_from_device(registry.home(made)),
            _ => Vec::new(),
        }
    }

    /// What happens as it returns. It has outputs if it succeeded.
    pub fn leave(
        &mut self,
        made: Made,
        outputs: Option<&[u64]>,
        written: Pointees,
        sequel: &Sequel,
    ) -> Vec<Deed> {
        self.dispatcher
            .touch_now(sequel.ends.iter().map(|&object| Touch::whole(object, Manner::End)).collect());
        if let Some(outputs) = outputs {
            self.registry.contexts.follow(made.process, made.actor, made.given, outputs);
            self.adopt(made, outputs, written, sequel);
            self.dispatcher.graphs.end_call(&self.registry.objects);
        }
        self.dispatcher.take_deeds()
    }

    /// A wait orders something only if both vendors must make it.
    fn wait_as_described(&mut self, made: Made) {
        let Self { registry, dispatcher, .. } = self;
        let Some((awaited, _)) =
            effects::wait(made.given.function).filter(|(_, blocking)| blocking.is_certain())
        else {
            return;
        };
        let has_arguments = !made.given.function.description().parameters.is_empty();
        match (awaited, registry.named_objects(made).next()) {
            (blocking::Awaited::Stream, Some(stream)) => dispatcher.wait_for(Awaited::Stream(stream)),
            (blocking::Awaited::Device, Some(first)) => {
                dispatcher.wait_for(Awaited::Device((made.process, registry.objects.details[first].device)))
            }
            (blocking::Awaited::Device, None) if !has_arguments => {
                dispatcher.wait_for(Awaited::Device(registry.home(made)))
            }
            // Freeing null waits for nothing.
            (_, None) => {}
        }
    }

    /// It stops at a stream, an event or a buffer that no known call has made.
    fn act(&mut self, made: Made, effect: Effect) -> Option<()> {
        let Self { registry, dispatcher, .. } = self;
        let (stream, kind) = match effect {
            Effect::Copy { copied, stream, form } => {
                let (stream, copying) = (registry.stream(made, stream)?, registry.resolve(made, copied)?);
                if copying.to.span() == 0 {
                    return None;
                }
                let devices = copying.devices.filter(|_| form == Form::Synchronous);
                let homes = devices.into_iter().flatten().map(|device| (made.process, device as u64));
                let peers: Vec<_> = homes.map(|home| registry.standard_stream(home, None)).collect();
                peers.iter().for_each(|&peer| dispatcher.link(&mut registry.objects, made, peer, stream));
                dispatcher.copy(&registry.objects, made, copying, stream, form);
                peers.iter().for_each(|&peer| dispatcher.link(&mut registry.objects, made, stream, peer));
                return Some(());
            }
            Effect::CopyBatch { batch, stream } => {
                let stream = registry.stream(made, stream)?;
                for (copying, form) in batch.copies(made.given).ok()? {
                    dispatcher.copy(&registry.objects, made, copying, stream, form);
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
                let stream = registry.stream(made, stream)?;
                dispatcher.fill(&registry.objects, made, to, value.into(), stream, form);
                return Some(());
            }
            Effect::OnGraph(OnGraph::Launch { executable, stream }) => {
                return self.launch_graph(made, executable, stream, false);
            }

            Effect::WriteWord { word, value, stream } => {
                (stream, WorkKind::touching(touches::storing(&registry.objects, made, word, value)))
            }
            Effect::WaitForWord { word, value, condition, mask, stream } => {
                let (buffer, offset) = registry.objects.at(made.process, word.address as u64)?;
                let test = WordTest::new(condition, value, mask, word.width)?;
                (stream, WorkKind::WaitForWord(Word { buffer, offset, bytes: word.width as u64 }, test))
            }
            Effect::Launch { kernel, stream, manner, .. } => {
                let [before, after] =
                    manner.events.map(|event| registry.object(made, event?).map(WorkKind::Record));
                let stream = registry.stream(made, stream)?;
                let launch = touches::of_launch(&registry.objects, made, registry.entry(made, kernel));
                [before, Some(launch), after]
                    .into_iter()
                    .flatten()
                    .for_each(|kind| dispatcher.give(&registry.objects, made, stream, kind));
                return Some(());
            }
            Effect::CallHost { stream, .. } => (stream, WorkKind::Callback(made.serial as usize)),
            Effect::Queue { stream } => {
                (stream, WorkKind::touching(touches::described(&registry.objects, made)))
            }
            Effect::Record { event, flags, stream } | Effect::WaitForEvent { event, flags, stream } => {
                let (event, stream) = (registry.object(made, event)?, registry.stream(made, stream)?);
                let is_record = matches!(effect, Effect::Record { .. });
                let kind = if is_record { WorkKind::Record(event) } else { WorkKind::WaitForEvent(event) };
                let work = Work { site: made.site, stream, kind };
                // The only flag makes it a node of the stream's capture.
                let work = dispatcher.graphs.intercept(&registry.objects, work, flags != 0)?;
                dispatcher.queue(work);
                return Some(());
            }
            Effect::FreeInStream { address: 0, .. } => return None,
            Effect::FreeInStream { address, stream } => {
                let end = registry
                    .objects
                    .own_at(made.process, address as u64)
                    .map(|buffer| Touch::whole(buffer, Manner::End));
                (stream, WorkKind::touching(Vec::from_iter(end)))
            }
            _ => return self.act_on_host(made, effect),
        };
        let stream = registry.stream(made, stream)?;
        dispatcher.give(&registry.objects, made, stream, kind);
        Some(())
    }

    /// An event is needed only during the call, as it is for a `record`. A refused launch has called no host function.
    fn launch_graph(
        &mut self,
        made: Made,
        executable: GraphExec,
        stream: types::Stream,
        is_refused: bool,
    ) -> Option<()> {
        let Self { registry, dispatcher, .. } = self;
        let Made { process, actor, site, .. } = made;
        let target = Target { process, actor, site, stream: registry.stream(made, stream)? };
        let events = dispatcher.graphs.events_of(process, executable).into_iter();
        dispatcher.touch_now(events.map(|event| Touch::whole(event, Manner::Use)).collect());
        for work in dispatcher.graphs.launch(&mut registry.objects, executable, target)? {
            if !(is_refused && matches!(work.kind, WorkKind::Callback(_))) {
                dispatcher.queue(work);
            }
        }
        Some(())
    }

    /// As [`Self::act`], for an effect that queues nothing as the call starts.
    fn act_on_host(&mut self, made: Made, effect: Effect) -> Option<()> {
        let Self { registry, dispatcher, .. } = self;
        match effect {
            // A query whose answer nobody looks at orders nothing.
            Effect::Query { .. } if made.call.expect.allows(Status::NOT_READY) && !made.is_answer_used => {}
            Effect::Synchronize { work } | Effect::Query { work } => {
                let awaited = match work {
                    effects::Work::Stream(stream) => Awaited::Stream(registry.stream(made, stream)?),
                    effects::Work::Event(event) => Awaited::Event(registry.object(made, event)?),
                    effects::Work::Device => Awaited::Device(registry.home(made)),
                };
                dispatcher.wait_for(awaited);
            }
            Effect::Pin { bytes, .. } => {
                let buffer = registry.buffer(made, bytes.address)?;
                let (_, device) = registry.home(made);
                let details = &mut registry.objects.details[buffer];
                (details.memory, details.device) = (Memory::Pinned, device);
            }
            Effect::Unpin { address } => {
                let buffer = registry.buffer(made, address)?;
                registry.objects.details[buffer].memory = Memory::Pageable;
            }
            Effect::Destroy { handle } => dispatcher.graphs.destroy(made.process, handle)?,
            // A node touches its bytes only when its graph runs.
            Effect::OnGraph(_) => {}
            Effect::RegisterVariable { size } => {
                let (image, name) = made.call.device_variable()?;
                registry.objects.variable_sizes.insert((image, name.to_owned()), size as u64);
            }
            _ => dispatcher.touch_now(touches::described(&registry.objects, made)),
        }
        Some(())
    }

    /// Takes in what a successful call has made.
    fn adopt(&mut self, made: Made, outputs: &[u64], written: Pointees, sequel: &Sequel) -> Option<()> {
        let Self { registry, dispatcher, mappings, .. } = self;
        let created = match effects::effect(made.given) {
            Effect::Allocate { buffer, .. } => registry.add_buffer(made, buffer, outputs)?,
            Effect::AllocateIn3d { memory, extent } => {
                let PitchedPtr { ptr, pitch, .. } = written.read(outputs[memory.position])?;
                let Extent3D { height, depth, .. } = made.given.read(extent)?;
                let size = pitch * height * depth;
                registry.place_buffer(made, memory, Memory::Device, ptr as u64, size as u64)?
            }
            Effect::VirtualMemory(effect) => {
                let call =
                    Returned { home: registry.home(made), outputs, name_of: &|output| made.name_of(output) };
                let touches = mappings.apply(&mut registry.objects, effect, &call)?;
                dispatcher.touch_now(touches);
                return Some(());
            }
            Effect::FindSymbol { address } => {
                let start = registry.variable(made)?.start;
                let variable = registry.buffer(made, start)?;
                registry.objects.place(made.process, outputs[address.output.position], variable);
                return Some(());
            }
            // What is looked up was there before, and two threads may each look it up.
            Effect::FindVariable { buffer } => {
                return registry.add_buffer(made, buffer, outputs).map(drop);
            }
            Effect::FindKernel { kernel } => {
                return registry.add_handle(made, kernel, outputs).map(drop);
            }
            Effect::AllocateInStream { buffer, stream, .. } => {
                let (buffer, stream) =
                    (registry.add_buffer(made, buffer, outputs)?, registry.stream(made, stream)?);
                dispatcher.allocate(&registry.objects, made, stream, buffer);
                buffer
            }
            Effect::Create { handle }
            | Effect::CreateEvent { event: handle, .. }
            | Effect::CreateContext { context: handle, .. } => registry.add_handle(made, handle, outputs)?,
            Effect::CreateStream { stream, flags, .. } => {
                let stream = registry.add_handle(made, stream, outputs)?;
                registry.objects.facts[stream].stream =
                    Some(Stream { home: registry.home(made), role: Role::with_flags(flags), trunk: None });
                stream
            }
            Effect::OnGraph(OnGraph::EndCapture { graph, .. }) => {
                dispatcher.graphs.name(made.process, outputs[graph.position], sequel.captured?);
                registry.add_handle(made, graph, outputs)?
            }
            Effect::OnGraph(effect) => self.adopt_graph(made, effect, outputs, written)?,
            Effect::Export { name } => {
                let exported = registry.named_objects(made).next()?;
                registry.objects.exported.insert(outputs[name.position], exported);
                return Some(());
            }
            Effect::Import { opened, name } => {
                let original = *registry.objects.exported.get(&name.0)?;
                // A buffer is the same one, and each process's handle has a life of its own.
                match registry.add_handle(made, opened, outputs) {
                    Some(handle) => registry.objects.details[handle].original = Some(original),
                    None => registry.objects.place_imported(made.process, outputs[opened.position], original),
                }
                return Some(());
            }
            _ => return None,
        };
        if ends_with_its_context(made) {
            self.belongings.add(
                created,
                self.registry.home(made),
                self.registry.contexts.current(made.actor),
            );
        }
        self.dispatcher.touch_now(vec![Touch::whole(created, Manner::Create)]);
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
        let stream = effect.stream().and_then(|stream| self.registry.stream(made, stream));
        let done =
            Done { given: made.given, process: made.process, actor: made.actor, stream, outputs, written };
        let content = effect.defined().and_then(|defined| {
            self.dispatcher.graphs.begin_definition();
            let definition = self.define(made, defined, done);
            self.dispatcher.graphs.end_definition(
                made.process,
                made.site,
                definition.unwrap_or(Definition::Empty),
            )
        });
        self.dispatcher.graphs.apply(&self.registry.objects, done, effect, content);
        if let OnGraph::FindChild { node, child } = effect {
            let child = self.registry.add_handle(made, child, outputs)?;
            self.registry.objects.details[child].owner = self.registry.graph_of(made, node);
        }
        self.registry.add_handle(made, effect.created()?, outputs)
    }

    /// A node's work is that of a call which gives it to a stream.
    fn define(&mut self, made: Made, defined: Defined, done: Done) -> Option<Definition> {
        let Self { registry, dispatcher, .. } = self;
        let variable = |_| registry.variable(made).ok_or(Status::INVALID_SYMBOL);
        let (definition, stream) = (defined.resolve(made.given, variable).ok()?, types::Stream::DEFAULT);
        if let Definition::Allocate(node, offset) = definition {
            // Each such function has its struct last.
            let output = Output { position: done.outputs.len() - 1, address: 0 };
            let address = done.written.read(done.outputs[output.position] + offset as u64)?;
            let buffer =
                registry.place_buffer(made, output, Memory::Device, address, node.bytesize as u64)?;
            let stream = registry.stream(made, stream)?;
            dispatcher.allocate(&registry.objects, made, stream, buffer);
        }
        if let Some(effect) = definition.effect(stream) {
            self.act(made, effect);
        }
        Some(definition)
    }
}

/// Whether that holds for what the call makes. Pools and their memory, virtual memory and graphs outlast it.
fn ends_with_its_context(made: Made) -> bool {
    match effects::effect(made.given) {
        Effect::Allocate { buffer, .. } => buffer.memory != Memory::Pageable,
        Effect::AllocateIn3d { .. } | Effect::CreateStream { .. } | Effect::CreateEvent { .. } => true,
        Effect::Create { handle } => {
            let parameter = &made.given.function.description().parameters[handle.position];
            matches!(parameter.kind.output(), Some(Type::Handle(HandleKind::Stream | HandleKind::Module)))
        }
        _ => false,
    }
}
