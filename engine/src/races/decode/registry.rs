//! Which objects a call's arguments stand for, and which its outputs add.

use std::collections::HashMap;
use std::ops::Range;

use super::contexts::Contexts;
use super::made::Made;
use super::objects::{Details, Objects};
use crate::api::types::{self, Handle, HandleKind};
use crate::api::{Memory, Status, Type};
use crate::effects::graph::NodeId;
use crate::effects::{self, Copied, Copying, Effect, Launched, NewBuffer, Output, Role, Size};
use crate::program::EntryPoint;
use crate::races::script::{Actor, Facts, Home, Object, Stream};

/// The objects as a call sees them, from its thread and its current device.
#[derive(Default)]
pub struct Registry {
    pub objects: Objects,
    pub contexts: Contexts,
    /// A device's default stream, or with an actor that thread's own.
    standard_streams: HashMap<(Home, Option<Actor>), Object>,
}

impl Registry {
    pub fn home(&self, made: Made) -> Home {
        (made.process, self.contexts.device(made.actor))
    }

    /// The buffers and handles among its arguments, in their order. A kernel stands for its module, and the graph of
    /// each node comes last.
    pub fn named_objects(&self, made: Made) -> std::vec::IntoIter<Object> {
        let arguments = made.given.function.description().parameters.iter().zip(made.given.words);
        // A node's memory need not be there until its graph runs.
        let defines_node = matches!(effects::kind_of(made.given.function), Effect::OnGraph(_));
        let named = arguments.clone().filter_map(|(parameter, &word)| match parameter.kind {
            Type::Handle(kind) => self.handle(made, Handle { kind, value: word as usize }),
            Type::Address | Type::Bytes(..) if !defines_node => self.buffer(made, word as usize),
            _ => None,
        });
        let graphs = arguments.filter_map(|(parameter, &word)| match parameter.kind {
            Type::Handle(HandleKind::GraphNode) => self.graph_of(made, types::GraphNode(word as usize)),
            _ => None,
        });
        named
            .chain(graphs)
            .map(|object| self.objects.details[object].owner.unwrap_or(object))
            .collect::<Vec<_>>()
            .into_iter()
    }

    /// The outermost graph that a node is in, whichever call has given the node's handle.
    pub fn graph_of(&self, made: Made, node: types::GraphNode) -> Option<Object> {
        let graph = self.handle(made, types::Graph(NodeId::from(node).graph).into())?;
        Some(self.objects.details[graph].owner.unwrap_or(graph))
    }

    pub fn handle(&self, made: Made, Handle { kind, value }: Handle) -> Option<Object> {
        self.objects.handles.get(&(made.process, kind, value as u64)).copied()
    }

    pub fn buffer(&self, made: Made, address: usize) -> Option<Object> {
        Some(self.objects.at(made.process, address as u64)?.0)
    }

    /// An event that another process exported is that one.
    pub fn object(&self, made: Made, handle: impl Into<Handle>) -> Option<Object> {
        let object = self.handle(made, handle.into())?;
        Some(self.objects.details[object].original.unwrap_or(object))
    }

    pub fn stream(&mut self, made: Made, stream: types::Stream) -> Option<Object> {
        match Role::of_standard(stream) {
            Some(role) => Some(
                self.standard_stream(self.home(made), Some(made.actor).filter(|_| role != Role::Default)),
            ),
            None => self.object(made, stream),
        }
    }

    pub fn standard_stream(&mut self, home: Home, thread: Option<Actor>) -> Object {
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

    /// The code that a launch runs.
    pub fn entry(&self, made: Made, kernel: Launched) -> Option<EntryPoint> {
        match kernel {
            Launched::Loaded(kernel) => {
                self.object(made, kernel).and_then(|it| self.objects.details[it].entry)
            }
            Launched::Registered(_) => made.call.entry(),
            Launched::Either(name) => {
                let loaded = self.object(made, types::Kernel(name));
                loaded.map_or(made.call.entry(), |it| self.objects.details[it].entry)
            }
        }
    }

    /// Nothing for a copy to or from an array.
    pub fn resolve(&mut self, made: Made, copied: Copied) -> Option<Copying> {
        copied.resolve(made.given, |_| self.variable(made).ok_or(Status::INVALID_SYMBOL)).ok()
    }

    /// The addresses of the `__device__` variable that a call names, on the current device.
    pub fn variable(&mut self, made: Made) -> Option<Range<usize>> {
        let (image, name) = made.call.device_variable()?;
        self.objects.variable(self.home(made), image, name)
    }

    /// Nothing unless the output is a handle.
    pub fn add_handle(&mut self, made: Made, output: Output, outputs: &[u64]) -> Option<Object> {
        let parameters = made.given.function.description().parameters;
        let Some(Type::Handle(kind)) = parameters[output.position].kind.output() else { return None };
        let owner = self.named_objects(made).next().filter(|_| kind == HandleKind::Kernel);
        let details =
            Details { entry: made.call.entry(), owner, device: self.home(made).1, ..Details::default() };
        let object = self.objects.add(Facts { name: made.name_of(output), size: 0, stream: None }, details);
        self.objects.handles.insert((made.process, kind, outputs[output.position]), object);
        Some(object)
    }

    pub fn add_buffer(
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
    pub fn place_buffer(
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
        let buffer = self.objects.add(Facts { name: made.name_of(output), size, stream: None }, details);
        self.objects.place(made.process, address, buffer);
        Some(buffer)
    }
}
