//! Ops on where memory lies: pinning it, moving it, and asking what an address is.

use super::common::{BUFFER, SIZE, STREAM, name_of_number};
use crate::api::constants::{advice, device_id, memory_type, register_flag};

use crate::api::{Function, StructKind};
use crate::expr::{Expr, Scalar, Type};
use crate::lowering::{Emit, Family, Field, Fields, Kind, Lowering, Op};
use crate::program::Argument;
use crate::scope::{Column, Memory, ResourceKind, read_field};
use crate::span::Checked;
use crate::spec::Node;

const PART: Field =
    Field { doc: "The number of bytes. The default is the rest of the buffer after its offset.", ..SIZE };
const PLACE: Kind = Kind::Either(&[Kind::Integer, Kind::Choice(&["host"])]);
const FACTS: [&str; 4] = ["type", "device", "device_pointer", "host_pointer"];
/// The field that holds each of those.
const FIELDS: [&str; 4] = ["type", "device", "devicePointer", "hostPointer"];

pub static FAMILY: Family = Family {
    title: "Pinned and managed memory",
    ops: &[
        Op {
            name: "register_host",
            doc: "Pins pageable memory, until `deregister_host`.",
            example: "register_host: {buffer: plain, flags: [mapped]}",
            fields: &[BUFFER, PART, Field::optional("flags", Kind::Flags(register_flag::ALL), "The flags.")],
            calls: &[Function::HostRegister],
            lower: |lowering, fields| {
                let [address, size] = range(lowering, fields)?;
                let flags =
                    fields.map("flags", |node| lowering.read().flags(node, "flag", register_flag::ALL))?;
                let flags = flags.unwrap_or(lowering.named(&register_flag::DEFAULT));
                lowering.call(Function::HostRegister, [address, size, flags]);
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "deregister_host",
            doc: "Unpins memory. The address must be the one that `register_host` was given.",
            example: "deregister_host: plain",
            fields: &[BUFFER],
            calls: &[Function::HostUnregister],
            lower: |lowering, fields| {
                let buffer = lowering.names().buffer(&fields["buffer"])?;
                lowering.call(Function::HostUnregister, [buffer.address().into()]);
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "device_pointer",
            doc: "Gets the device pointer of pinned or registered host memory, and names it as a `device` \
                  buffer.",
            example: "device_pointer: {name: seen, buffer: host}",
            fields: &[
                Field::optional("name", Kind::Name, "The name for the device pointer."),
                BUFFER,
                Field::OUT,
            ],
            calls: &[Function::HostGetDevicePointer],
            lower: |lowering, fields| {
                let host = lowering.names().buffer(&fields["buffer"])?;
                let seen = lowering.resources().create(fields, ResourceKind::Buffer(Memory::Device))?;
                let arguments = [host.address().into(), Argument::Constant(0)];
                lowering.resources().call_to_create(
                    fields,
                    &seen,
                    Function::HostGetDevicePointer,
                    arguments,
                    |lowering| {
                        lowering.set(seen.place(Column::Size), host.remaining().unwrap_or(Expr::Constant(0)));
                        Ok(())
                    },
                )
            },
            ..Op::PLAIN
        },
        Op {
            name: "pointer_attribute",
            doc: "Asks for one of a pointer's attributes.",
            example: "{pointer_attribute: {buffer: dev + 16, of: type}, save: kind}",
            fields: &[
                BUFFER,
                Field::optional(
                    "of",
                    Kind::Choice(&FACTS),
                    "Which attribute to save. The default is `type`.",
                ),
                Field::OUT,
            ],
            calls: &[Function::PointerGetAttributes],
            beside: &[Field::save(
                "The attribute's value. For `type` it is the text `unregistered`, `host`, `device`, \
                 `managed` or `other`. For the others it is an integer.",
            )],
            lower: pointer_attribute,
            ..Op::PLAIN
        },
        Op {
            name: "prefetch",
            doc: "Queues a prefetch of managed memory to a device or to the host.",
            example: "prefetch: {buffer: managed, to: host, stream: s}",
            fields: &[BUFFER, Field::required("to", PLACE, "A device's index, or the host."), PART, STREAM],
            calls: &[Function::MemPrefetchAsync, Function::MemPrefetchToLocation],
            lower: |lowering, fields| {
                let [address, size] = range(lowering, fields)?;
                let (to, stream) = (place(lowering, fields.get("to"))?, lowering.names().stream(fields)?);
                lowering.call(Function::MemPrefetchAsync, [address, size, to, stream]);
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "advise",
            doc: "Advises the runtime how managed memory will be used.",
            example: "advise: {buffer: managed, advice: set_preferred_location, device: host}",
            fields: &[
                BUFFER,
                Field::required("advice", Kind::Constant(advice::ALL), "The advice."),
                Field::optional("device", PLACE, "A device's index, or the host. The default is 0."),
                PART,
            ],
            calls: &[Function::MemAdvise, Function::MemAdviseOnLocation],
            lower: |lowering, fields| {
                let [address, size] = range(lowering, fields)?;
                let advice = lowering.read().enumerator(&fields["advice"], "advice", advice::ALL)?;
                let about = place(lowering, fields.get("device"))?;
                lowering.call(Function::MemAdvise, [address, size, advice, about]);
                Ok(())
            },
            ..Op::PLAIN
        },
    ],
};

fn range(lowering: &mut Lowering, fields: &Fields) -> Checked<[Argument; 2]> {
    let buffer = lowering.names().buffer(&fields["buffer"])?;
    Ok([buffer.address().into(), lowering.names().size(fields, &[&buffer])?.into()])
}

/// A device's index, or the one that stands for the host.
fn place(lowering: &mut Lowering, node: Option<&Node>) -> Checked<Argument> {
    let Some(node) = node else { return Ok(Argument::Constant(0)) };
    let word = lowering.read().word(node, "a device's index or `host`")?;
    let word = word.excerpt();
    if word.text == "host" {
        return Ok(lowering.named(&device_id::HOST));
    }
    let index = lowering.read().typed(word)?.into_type(Type::Integer, word)?;
    lowering.scope().sees_every_device |= index != Expr::Constant(0);
    Ok(lowering.read().encode(index, Scalar::I32, word)?.into())
}

fn pointer_attribute(lowering: &mut Lowering, fields: &Fields) -> Checked<()> {
    let buffer = lowering.names().buffer(&fields["buffer"])?;
    let fact = fields.map("of", |node| lowering.read().choice(node, "attribute", &FACTS))?.unwrap_or(0);
    let (kind, release) = (StructKind::PointerAttributes, lowering.release());
    let found = lowering.temporary_struct("attributes", kind)?;
    let mut value = read_field(found, &kind.leaf(release, FIELDS[fact]).expect("every release has it")).expr;
    let is_named = FACTS[fact] == "type";
    let saved = lowering.names().saved(fields, if is_named { Type::Text } else { Type::Integer })?;
    if is_named {
        let names = memory_type::ALL.iter().map(|it| (it.word(release.backend), it.portable()));
        value = name_of_number(lowering.scope(), saved.as_ref(), &value, names, "other");
    }
    let then = lowering.collect(|lowering| {
        saved.into_iter().for_each(|place| lowering.set(place, value.clone()));
        Ok(())
    });
    let output = lowering.names().struct_output(fields, found)?;
    lowering.call(Function::PointerGetAttributes, [output, buffer.address().into()]).then = then;
    Ok(())
}
