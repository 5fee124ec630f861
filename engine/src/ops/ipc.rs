//! Ops that share buffers and events between processes.

use super::common::BUFFER;
use crate::api::constants::ipc_flag;
use crate::api::types::HandleKind;
use crate::api::{Function, StructKind};
use crate::expr::{self, Expr, Form, Place, Slot};
use crate::lowering::{Emit, Family, Field, Fields, Kind, Lowering, Op};
use crate::program::{Argument, IpcPlace, ProcessAction};
use crate::scope::{Binding, Column, Memory, ResourceKind, Shared};
use crate::span::Checked;
use crate::spec::Node;

pub const DECLARATION: &[Field] = &[Field::optional(
    "count",
    Kind::Integer,
    "Makes an array of this many slots. Write `name(i)` for one of them.",
)];

const FROM: Field = Field::required(
    "from",
    Kind::Handle("IPC handle"),
    "The slot under `ipc_handles` to take the handle from. The step waits until a handle has been stored \
     there.",
);
pub static FAMILY: Family = Family {
    title: "Between processes",
    ops: &[
        Op {
            name: "ipc_export",
            doc: "Gets the IPC handle of a buffer or an event, and [stores it for other \
                  processes](processes.md#sharing-buffers-and-events).",
            example: "ipc_export: {buffer: dev, to: handle}",
            fields: &[
                Field { is_required: false, ..BUFFER },
                Field::optional(
                    "event",
                    Kind::Handle("event"),
                    "An event to export instead of a buffer. It needs the flag `interprocess`.",
                ),
                Field::required(
                    "to",
                    Kind::Handle("IPC handle"),
                    "The slot under `ipc_handles` to store the handle in. The handle replaces any that the \
                     slot held.",
                ),
                Field::OUT,
            ],
            calls: &[Function::IpcGetMemHandle, Function::IpcGetEventHandle],
            lower: export,
            ..Op::PLAIN
        },
        Op {
            name: "ipc_open_buffer",
            doc: "Opens another process's buffer, as a `device` buffer of the same size.",
            example: "ipc_open_buffer: {name: theirs, from: handle}",
            fields: &[
                Field::optional("name", Kind::Name, "The buffer's name."),
                FROM,
                Field::optional(
                    "flags",
                    Kind::Flags(ipc_flag::ALL),
                    "The default is `lazy_enable_peer_access`.",
                ),
                Field::OUT,
            ],
            calls: &[Function::IpcOpenMemHandle],
            lower: |lowering, fields| {
                let flags = fields.map("flags", |node| lowering.read().flags(node, "flag", ipc_flag::ALL))?;
                let flags = flags.unwrap_or(lowering.named(&ipc_flag::LAZY_ENABLE_PEER_ACCESS));
                let handle = receive(lowering, &fields["from"], StructKind::IpcMemHandle)?;
                let buffer = lowering.resources().create(fields, ResourceKind::Buffer(Memory::Device))?;
                let arguments = [Argument::Held(handle), flags];
                lowering.resources().call_to_create(
                    fields,
                    &buffer,
                    Function::IpcOpenMemHandle,
                    arguments,
                    |lowering| {
                        lowering.set(buffer.place(Column::Size), Expr::Slot(IpcPlace::size_after(handle)));
                        Ok(())
                    },
                )
            },
            ..Op::PLAIN
        },
        Op {
            name: "ipc_close_buffer",
            doc: "Closes a buffer that `ipc_open_buffer` opened. The name keeps the old address, so that you \
                  can test its use afterwards.",
            example: "ipc_close_buffer: theirs",
            fields: &[BUFFER],
            calls: &[Function::IpcCloseMemHandle],
            lower: |lowering, fields| {
                let buffer = lowering.names().buffer(&fields["buffer"])?;
                lowering.resources().call_to_destroy(
                    Function::IpcCloseMemHandle,
                    buffer.address().into(),
                    buffer.0.as_ref(),
                );
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "ipc_open_event",
            doc: "Opens another process's event. Close it with `destroy`.",
            example: "ipc_open_event: {name: theirs, from: handle}",
            fields: &[Field::optional("name", Kind::Name, "The event's name."), FROM, Field::OUT],
            calls: &[Function::IpcOpenEventHandle],
            lower: |lowering, fields| {
                let handle = Argument::Held(receive(lowering, &fields["from"], StructKind::IpcEventHandle)?);
                let event = lowering.resources().create(fields, ResourceKind::Handle(HandleKind::Event))?;
                lowering.resources().call_to_create(
                    fields,
                    &event,
                    Function::IpcOpenEventHandle,
                    [handle],
                    |_| Ok(()),
                )
            },
            ..Op::PLAIN
        },
    ],
};

fn export(lowering: &mut Lowering, fields: &Fields) -> Checked<()> {
    let (function, exported, size) = match fields.one_of(&["buffer", "event"])? {
        ("buffer", node) => {
            let buffer = lowering.names().buffer(node)?;
            (Function::IpcGetMemHandle, buffer.address().into(), buffer.remaining())
        }
        (_, node) => (Function::IpcGetEventHandle, lowering.names().handle(node, HandleKind::Event)?, None),
    };
    let kind = if function == Function::IpcGetMemHandle {
        StructKind::IpcMemHandle
    } else {
        StructKind::IpcEventHandle
    };
    let (to, from) = (place(lowering, &fields["to"])?, lowering.temporary_struct("ipc_handle", kind)?);
    let then = lowering.collect(|lowering| {
        size.into_iter().for_each(|size| lowering.set(Place::Slot(IpcPlace::size_after(from)), size));
        lowering.emit_for_process(ProcessAction::Publish { from, to });
        Ok(())
    });
    let output = lowering.names().struct_output(fields, from)?;
    lowering.call(function, [output, exported]).then = then;
    Ok(())
}

/// Gives the slots that hold a handle. Unless a direct call gave it, this emits the wait for it.
pub fn receive(lowering: &mut Lowering, node: &Node, kind: StructKind) -> Checked<Slot> {
    if let Some(name) = node.as_scalar()
        && let Some(Binding::Struct(..)) = lowering.scope().find(name.text)
        && let Binding::Struct(given, first) = lowering.scope().lookup(name, "IPC handle", |_| true)?
        && given == kind
    {
        return Ok(first);
    }
    let (from, to) = (place(lowering, node)?, lowering.temporary_struct("ipc_handle", kind)?);
    lowering.emit_for_process(ProcessAction::Receive { from, to });
    Ok(to)
}

/// `name`, or `name(index)` for an array.
pub fn place(lowering: &mut Lowering, node: &Node) -> Checked<IpcPlace> {
    let word = lowering.read().word(node, "the name of one IPC handle")?;
    let syntax = expr::parse(word.excerpt())?;
    let (written, indices) = match &syntax.form {
        Form::Call(name, indices) => (*name, &indices[..]),
        _ => (syntax.written, &[][..]),
    };
    let fits = |known: &Binding| matches!(known, Binding::Shared(Shared::IpcHandle, _));
    let Binding::Shared(_, name) =
        lowering.scope().resolve_as(&expr::parse(written)?, "IPC handle", &fits)?
    else {
        unreachable!("it fits")
    };
    let index = match (lowering.ipc_handles.length(name), indices) {
        (None, []) => None,
        (Some(length), [index]) => Some(lowering.scope().index(index, length)?),
        (None, _) => {
            return written.fault(format!("`{}` is an IPC handle, not an array", written.text)).into();
        }
        (Some(_), _) => return syntax.written.fault("expected one index").into(),
    };
    Ok(IpcPlace { name, index })
}
