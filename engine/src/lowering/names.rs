//! Reads fields that name resources and shared things, and those that take a call's output.

use super::fields::Fields;
use super::reader::Reader;
use crate::api::Backend;
use crate::api::types::{HandleKind, Stream};
use crate::expr::{self, Domain, Expr, Operator, Place, Slot, Type, Unary};
use crate::program::Argument;
use crate::scope::{Binding, Column, Memory, Resource, ResourceKind, Shared};
use crate::span::Checked;
use crate::spec::Node;

/// A buffer with its offset, or `null`.
pub struct Buffer(pub Option<Resource>);

impl Buffer {
    pub fn memory(&self) -> Option<Memory> {
        match self.0.as_ref()?.kind {
            ResourceKind::Buffer(memory) => Some(memory),
            _ => None,
        }
    }

    fn offset_from(&self, column: Column) -> Expr {
        self.0.as_ref().map_or(Expr::Constant(0), |buffer| buffer.address(column))
    }

    pub fn address(&self) -> Expr {
        self.offset_from(Column::Handle)
    }

    /// The address that a kernel uses.
    pub fn device_address(&self) -> Expr {
        self.offset_from(if self.memory() == Some(Memory::Mapped) {
            Column::Companion
        } else {
            Column::Handle
        })
    }

    /// The bytes after the offset.
    pub fn remaining(&self) -> Option<Expr> {
        let buffer = self.0.as_ref()?;
        Some(match (buffer.load(Column::Size), &buffer.offset) {
            (size, Expr::Constant(0)) => size,
            (size, offset) => {
                size.binary(Operator::Subtract, Domain::Integer, offset.clone()).unary(Unary::Remaining)
            }
        })
    }
}

/// The argument for a handle that has been resolved.
pub fn handle_argument(backend: Backend, handle: &Binding) -> Argument {
    match handle {
        Binding::Resource(resource) => resource.load(Column::Handle).into(),
        Binding::Handle(_, value) => value.clone().into(),
        Binding::StandardStream(Stream::PER_THREAD) => {
            Argument::Named(Stream::PER_THREAD.0 as u64, format!("{backend}StreamPerThread"))
        }
        Binding::StandardStream(Stream::LEGACY) => {
            Argument::Named(Stream::LEGACY.0 as u64, format!("{backend}StreamLegacy"))
        }
        _ => Argument::Constant(0),
    }
}

pub fn is_handle(binding: &Binding, kind: HandleKind) -> bool {
    binding.resource_kind() == Some(&ResourceKind::Handle(kind))
}

pub struct Names<'r, 'a> {
    read: &'r mut Reader<'a>,
    /// Whether the current process has the file's thread groups.
    has_groups: bool,
}

impl<'r, 'a> Names<'r, 'a> {
    pub(super) fn new(read: &'r mut Reader<'a>, has_groups: bool) -> Self {
        Self { read, has_groups }
    }

    /// What a bare word or a `"${…}"` names, which must satisfy `fits`.
    pub fn reference(
        &mut self,
        node: &Node,
        noun: &str,
        fits: &dyn Fn(&Binding) -> bool,
    ) -> Checked<Binding> {
        if let Some(binding) = self.read.sole_substitution(node)?.filter(|binding| fits(binding)) {
            return Ok(binding);
        }
        let word = self.read.word(node, &format!("the name of one {noun}"))?;
        self.read.scope.resolve_as(&expr::parse(word.excerpt())?, noun, fits)
    }

    /// A resource whose kind satisfies `fits`, or else `None` for `null`.
    pub fn resource(
        &mut self,
        node: &Node,
        noun: &str,
        fits: fn(&ResourceKind) -> bool,
    ) -> Checked<Option<Resource>> {
        let fits = |known: &Binding| match known {
            Binding::Null => true,
            Binding::Handle(..) => false,
            _ => known.resource_kind().is_some_and(fits),
        };
        Ok(match self.reference(node, noun, &fits)? {
            Binding::Resource(resource) => Some(resource),
            _ => None,
        })
    }

    pub fn handle(&mut self, node: &Node, kind: HandleKind) -> Checked<Argument> {
        let handle = self.reference(node, kind.noun(), &|known| {
            matches!(known, Binding::Null) || is_handle(known, kind)
        })?;
        Ok(handle_argument(self.read.backend(), &handle))
    }

    /// The `stream` field, or else the default stream.
    pub fn stream(&mut self, fields: &Fields) -> Checked<Argument> {
        Ok(fields
            .map("stream", |node| self.handle(node, HandleKind::Stream))?
            .unwrap_or(Argument::Constant(0)))
    }

    pub fn buffer(&mut self, node: &Node) -> Checked<Buffer> {
        self.resource(node, "buffer", |kind| matches!(kind, ResourceKind::Buffer(_))).map(Buffer)
    }

    /// The `size` field, or else the rest of the smallest buffer.
    pub fn size(&mut self, fields: &Fields, buffers: &[&Buffer]) -> Checked<Expr> {
        if let Some(size) = fields.get("size") {
            return self.read.value(size, Type::Integer);
        }
        let rests = buffers.iter().filter_map(|buffer| buffer.remaining());
        let smallest = rests.reduce(|left, right| left.binary(Operator::Min, Domain::Integer, right));
        smallest.ok_or_else(|| fields.fault("`size` is needed, since `null` has none").into())
    }

    pub fn shared(&mut self, node: &Node, kind: Shared) -> Checked<u32> {
        if !self.has_groups && kind == Shared::Group {
            return node.fault(format!("a spawned process has one thread, and so no {}", kind.noun())).into();
        }
        match self.reference(
            node,
            kind.noun(),
            &|known| matches!(known, Binding::Shared(found, _) if *found == kind),
        )? {
            Binding::Shared(_, index) => Ok(index),
            _ => unreachable!("it fits"),
        }
    }

    /// Where `save` puts the step's result.
    pub fn saved(&mut self, fields: &Fields, value_type: Type) -> Checked<Option<Place>> {
        fields.map("save", |node| {
            Ok(Place::Slot(self.read.scope.variable(node.scalar("a name")?, value_type)?))
        })
    }

    /// An output parameter: to `place`, or null under `out: null`.
    pub fn output(&mut self, fields: &Fields, place: Option<Place>) -> Checked<Argument> {
        match fields.map("out", |node| self.read.choice(node, "output", &["null"]))? {
            Some(_) => Ok(Argument::Constant(0)),
            None => Ok(Argument::Output(place)),
        }
    }

    /// The same, to a struct's slots.
    pub fn struct_output(&mut self, fields: &Fields, first: Slot) -> Checked<Argument> {
        Ok(match self.output(fields, None)? {
            Argument::Output(_) => Argument::Held(first),
            null => null,
        })
    }

    /// An output parameter whose value `save` takes.
    pub fn saved_output(&mut self, fields: &Fields, value_type: Type) -> Checked<Argument> {
        let place = self.saved(fields, value_type)?;
        self.output(fields, place)
    }
}
