//! Gives names to what a direct call writes.

use super::inputs::Inputs;
use super::words::{Read, is_null};
use crate::api::types::HandleKind;
use crate::api::{BufferSize, Direction, Function, Number, StructKind, Type as CType};
use crate::expr::{self, Domain, Expr, Operator, Place, Scalar, Slot, Type};
use crate::lowering::{Emit, Fields, Lowering};
use crate::ops::ipc;
use crate::program::{Argument, CValue, Expectation, Holds, IpcPlace, ProcessAction, Steps};
use crate::scope::{Binding, Column, Kernel, Resource, ResourceKind, Shared};
use crate::span::Checked;
use crate::spec::Node;

/// What a success makes usable.
#[derive(Default)]
pub struct Outputs {
    resources: Vec<(Resource, Option<BufferSize>)>,
    /// With the place in which other processes find it, if it has one.
    ipc_handle: Option<(Slot, Option<IpcPlace>)>,
}

impl Outputs {
    pub fn read(
        lowering: &mut Lowering,
        function: Function,
        given: &[Node],
        inputs: &mut Inputs,
    ) -> Checked<Self> {
        let mut outputs = Self::default();
        for (position, (parameter, node)) in function.description().parameters.iter().zip(given).enumerate() {
            let CType::Pointer { direction, to, is_used_later } = parameter.kind else { continue };
            if direction == Direction::In || is_null(lowering, node) {
                continue;
            }
            let kind = match *to {
                CType::HeldBy(attribute) => CType::Number(inputs.held_by(attribute, lowering.release())),
                other => other,
            };
            let argument = match kind {
                CType::Struct(kind) => Argument::Held(outputs.name_struct(lowering, node, kind)?),
                _ if direction == Direction::Inout => {
                    let first = Box::new(set_by_let(lowering, node, kind)?.into());
                    Argument::Exchanged(first, Some(outputs.name(lowering, node, kind, None)?))
                }
                _ if is_used_later => Argument::LateOutput(outputs.name(lowering, node, kind, None)?),
                _ => Argument::Output(Some(outputs.name(lowering, node, kind, inputs.gives())?)),
            };
            inputs.set_output(position, Read::from(argument));
        }

        Ok(outputs)
    }

    /// `gives` is what the inputs say of a module or a kernel.
    fn name(
        &mut self,
        lowering: &mut Lowering,
        node: &Node,
        kind: CType,
        gives: Option<&ResourceKind>,
    ) -> Checked<Place> {
        let (resource_kind, size) = match kind {
            CType::Buffer(memory, size) => (ResourceKind::Buffer(memory), Some(size)),
            CType::Handle(HandleKind::FileHandle) if let Some(file) = named_file(lowering, node) => {
                return Ok(file.place(Column::Companion));
            }
            CType::Handle(HandleKind::Kernel) => {
                (gives.cloned().unwrap_or(ResourceKind::Kernel(Kernel::UNKNOWN)), None)
            }
            CType::Handle(kind) => (gives.cloned().unwrap_or(ResourceKind::Handle(kind)), None),
            _ => return number_variable(lowering, node, kind),
        };
        let mut fields = Fields::new(node.span);
        fields.set("name", node);
        let resource = lowering.resources().create(&fields, resource_kind)?;
        let place = resource.place(Column::Handle);
        self.resources.push((resource, size));
        Ok(place)
    }

    fn name_struct(&mut self, lowering: &mut Lowering, node: &Node, kind: StructKind) -> Checked<Slot> {
        let (first, published) = if kind.is_ipc_handle() && names_an_ipc_place(lowering, node) {
            (lowering.temporary_struct("ipc_handle", kind)?, Some(ipc::place(lowering, node)?))
        } else {
            (lowering.scope().struct_variable(node.scalar("a new name, or `null`")?, kind)?, None)
        };
        if kind.is_ipc_handle() {
            self.ipc_handle = Some((first, published));
        }
        Ok(first)
    }

    /// A failed call overwrites its outputs too, so a name that held something holds nothing afterwards. Gives the
    /// steps that note this, and a slot for whether the call succeeded, if the step allows a failure.
    pub fn after_failure(&self, lowering: &mut Lowering) -> Checked<Option<(Slot, Steps)>> {
        if self.resources.is_empty() || lowering.expectation().is_none_or(|it| it == Expectation::Success) {
            return Ok(None);
        }
        let steps = lowering.collect(|lowering| {
            for (resource, size) in &self.resources {
                lowering.resources().note_destroyed(resource);
                if size.is_some() {
                    lowering.set(resource.place(Column::Size), Expr::Constant(0));
                }
            }
            Ok(())
        });
        Ok(Some((lowering.temporary("succeeded", Holds::Value(Type::Boolean))?, steps)))
    }

    /// Emits the steps that follow the call's success.
    pub fn note_made(self, lowering: &mut Lowering, inputs: &Inputs) {
        let rest_of = |position| inputs.resource(position).map(bytes_after_offset);
        for (resource, size) in self.resources {
            lowering.set(resource.place(Column::Live), Expr::Constant(1));
            let Some(size) = size else { continue };
            let bytes = match size {
                BufferSize::Given(position) => {
                    let size = inputs.argument(position);
                    size.saved_at().map(Place::load).or_else(|| size.as_expr())
                }
                BufferSize::RestOf(position) => rest_of(position),
                BufferSize::SizeBehind(position) => match inputs.argument(position) {
                    Argument::Held(first) => Some(Expr::Slot(IpcPlace::size_after(*first))),
                    Argument::Copy(value) if let CValue::Struct(changed) = &**value => {
                        changed.from.map(|first| Expr::Slot(IpcPlace::size_after(first)))
                    }
                    _ => None,
                },
            };
            lowering.set(resource.place(Column::Size), bytes.unwrap_or(Expr::Constant(0)));
        }
        if let Some((from, published)) = self.ipc_handle {
            const EXPORTED: usize = 1;
            if let Some(Resource { kind: ResourceKind::Buffer(_), .. }) = inputs.resource(EXPORTED) {
                lowering
                    .set(Place::Slot(IpcPlace::size_after(from)), rest_of(EXPORTED).expect("it is a buffer"));
            }
            if let Some(to) = published {
                lowering.emit_for_process(ProcessAction::Publish { from, to });
            }
        }
    }
}

/// None are left after an offset past the end, which may be the test.
fn bytes_after_offset(buffer: &Resource) -> Expr {
    match (buffer.load(Column::Size), buffer.offset.clone()) {
        (size, Expr::Constant(0)) => size,
        (size, offset) => {
            let rest = size.binary(Operator::Subtract, Domain::Integer, offset);
            rest.binary(Operator::Max, Domain::Integer, Expr::Constant(0))
        }
    }
}

/// The slot of a new name for a number or an address. A size is an integer like any other.
pub fn number_variable(lowering: &mut Lowering, node: &Node, kind: CType) -> Checked<Place> {
    let value_type = match kind {
        CType::Number(Number { c_name: "size_t", .. }) => Type::Integer,
        _ => kind.scalar().map_or(Type::Integer, Scalar::saved_type),
    };
    Ok(Place::Slot(lowering.scope().variable(node.scalar("a new name, or `null`")?, value_type)?))
}

/// Whether it is one of the file's `ipc_handles`, or an element of one.
pub fn names_an_ipc_place(lowering: &mut Lowering, node: &Node) -> bool {
    let name = node.as_scalar().and_then(|word| word.text.split('(').next()).unwrap_or_default();
    matches!(lowering.scope().find(name.trim()), Some(Binding::Shared(Shared::IpcHandle, _)))
}

/// A file that was opened takes its own handle, so that ops can read and write it.
fn named_file(lowering: &mut Lowering, node: &Node) -> Option<Resource> {
    lowering.names().resource(node, "file", |kind| *kind == ResourceKind::File).ok().flatten()
}

fn set_by_let(lowering: &mut Lowering, node: &Node, kind: CType) -> Checked<Expr> {
    let name = node.scalar("a name that `let` has set")?;
    if !expr::is_name(name.text) || lowering.scope().find(name.text).is_none() {
        let fault =
            name.fault("the call reads this argument and writes it too, so it must be a name with a value");
        return fault.help("set one first: `let: {NAME: VALUE}`").into();
    }
    lowering.read().encoded(node, kind.scalar().unwrap_or(Scalar::U64))
}
