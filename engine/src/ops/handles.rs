//! Reads fields that name resources and shared things, and those that take a call's output.

use super::{Fields, Lowering};
use crate::api::types::{HandleKind, Stream};
use crate::expr::{self, Domain, Expr, Operator, Place, Slot, Type, Unary};
use crate::program::Argument;
use crate::scope::{Binding, Column, Memory, Resource, ResourceKind, Shared};
use crate::span::Checked;
use crate::spec::Node;

/// A buffer with its offset, or `null`.
pub(super) struct Buffer(pub Option<Resource>);

impl Buffer {
    pub fn memory(&self) -> Option<Memory> {
        match self.0.as_ref()?.kind {
            ResourceKind::Buffer(memory) => Some(memory),
            _ => None,
        }
    }

    fn offset_from(&self, column: Column) -> Expr {
        self.0.as_ref().map_or(Expr::Constant(0), |buffer| {
            buffer.load(column).binary(Operator::Add, Domain::Address, buffer.offset.clone())
        })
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
pub(super) fn handle_argument(lowering: &Lowering, handle: &Binding) -> Argument {
    match handle {
        Binding::Resource(resource) => resource.load(Column::Handle).into(),
        Binding::StandardStream(Stream::PER_THREAD) => {
            Argument::Named(Stream::PER_THREAD.0 as u64, format!("{}StreamPerThread", lowering.backend()))
        }
        _ => Argument::Constant(0),
    }
}

pub(super) fn is_handle(binding: &Binding, kind: HandleKind) -> bool {
    binding.resource_kind() == Some(&ResourceKind::Handle(kind))
}

impl Lowering<'_> {
    /// What a bare word or a `"${…}"` names, which must satisfy `fits`.
    pub(super) fn reference(
        &mut self,
        node: &Node,
        noun: &str,
        fits: &dyn Fn(&Binding) -> bool,
    ) -> Checked<Binding> {
        if let Some(binding) = self.sole_substitution(node)?.filter(|binding| fits(binding)) {
            return Ok(binding);
        }
        let word = self.word(node, &format!("the name of one {noun}"))?;
        self.scope.resolve_as(&expr::parse(word.excerpt())?, noun, fits)
    }

    /// A resource whose kind satisfies `fits`, or else `None` for `null`.
    pub(super) fn resource(
        &mut self,
        node: &Node,
        noun: &str,
        fits: fn(&ResourceKind) -> bool,
    ) -> Checked<Option<Resource>> {
        let fits =
            |known: &Binding| matches!(known, Binding::Null) || known.resource_kind().is_some_and(fits);
        Ok(match self.reference(node, noun, &fits)? {
            Binding::Resource(resource) => Some(resource),
            _ => None,
        })
    }

    pub(super) fn handle(&mut self, node: &Node, kind: HandleKind) -> Checked<Argument> {
        let handle = self.reference(node, kind.noun(), &|known| {
            matches!(known, Binding::Null) || is_handle(known, kind)
        })?;
        Ok(handle_argument(self, &handle))
    }

    /// The `stream` field, or else the default stream.
    pub(super) fn stream(&mut self, fields: &Fields) -> Checked<Argument> {
        Ok(fields
            .map("stream", |node| self.handle(node, HandleKind::Stream))?
            .unwrap_or(Argument::Constant(0)))
    }

    /// The same, for a driver function. A stream that was created knows its context; the standard ones take the thread's.
    pub(super) fn driver_stream(&mut self, fields: &Fields) -> Checked<Argument> {
        let stream = self.stream(fields)?;
        if matches!(stream, Argument::Constant(_) | Argument::Named(..)) {
            self.bind_context()?;
        }
        Ok(stream)
    }

    pub(super) fn buffer(&mut self, node: &Node) -> Checked<Buffer> {
        self.resource(node, "buffer", |kind| matches!(kind, ResourceKind::Buffer(_))).map(Buffer)
    }

    /// The `size` field, or else the rest of the smallest buffer.
    pub(super) fn size(&mut self, fields: &Fields, buffers: &[&Buffer]) -> Checked<Expr> {
        if let Some(size) = fields.get("size") {
            return self.value(size, Type::Integer);
        }
        let rests = buffers.iter().filter_map(|buffer| buffer.remaining());
        let smallest = rests.reduce(|left, right| left.binary(Operator::Min, Domain::Integer, right));
        smallest.ok_or_else(|| fields.fault("`size` is needed, since `null` has none").into())
    }

    pub(super) fn shared(&mut self, node: &Node, kind: Shared) -> Checked<u32> {
        if self.thread.is_spawned && kind == Shared::Group {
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
    pub(super) fn saved(&mut self, fields: &Fields, value_type: Type) -> Checked<Option<Place>> {
        fields.map("save", |node| Ok(Place::Slot(self.scope.variable(node.scalar("a name")?, value_type)?)))
    }

    /// An output parameter: to `place`, or null under `out: null`.
    pub(super) fn output(&mut self, fields: &Fields, place: Option<Place>) -> Checked<Argument> {
        match fields.map("out", |node| self.choice(node, "output", &["null"]))? {
            Some(_) => Ok(Argument::Constant(0)),
            None => Ok(Argument::Output(place)),
        }
    }

    /// The same, to a struct's slots.
    pub(super) fn struct_output(&mut self, fields: &Fields, first: Slot) -> Checked<Argument> {
        Ok(match self.output(fields, None)? {
            Argument::Output(_) => Argument::Array(first),
            null => null,
        })
    }

    /// An output parameter whose value `save` takes.
    pub(super) fn saved_output(&mut self, fields: &Fields, value_type: Type) -> Checked<Argument> {
        let place = self.saved(fields, value_type)?;
        self.output(fields, place)
    }
}
