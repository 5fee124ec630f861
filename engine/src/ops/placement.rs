//! Ops on where memory lies: pinning it, moving it, and asking what an address is.

use super::common::{BUFFER, SIZE, STREAM, name_of_number};
use crate::api::constants::{advice, register_flag};
use crate::api::types::{Location, PointerAttributes};
use crate::api::{Backend, Function};
use crate::expr::{Domain, Expr, Operator, Scalar, Type};
use crate::lowering::{Emit, Family, Field, Fields, Kind, Lowering, Op, Reader};
use crate::program::Argument;
use crate::scope::{Column, Memory, ResourceKind};
use crate::span::Checked;
use crate::spec::Node;

const PART: Field = Field { doc: "Bytes. The default is the rest of the buffer.", ..SIZE };
const PLACE: Kind = Kind::Either(&[Kind::Integer, Kind::Choice(&["host"])]);
const FACTS: [&str; 4] = ["type", "device", "device_pointer", "host_pointer"];

pub static FAMILY: Family = Family {
    title: "Where memory lies",
    ops: &[
        Op {
            name: "register_host",
            doc: "Pins pageable memory, until `deregister_host`.",
            example: "register_host: {buffer: host, flags: [mapped]}",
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
            doc: "Undoes the `register_host` that began at this address.",
            example: "deregister_host: host",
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
            doc: "Names the address at which kernels find pinned or registered memory, as a `device` buffer.",
            example: "device_pointer: {name: seen, buffer: host}",
            fields: &[Field::optional("name", Kind::Name, "The new name."), BUFFER, Field::OUT],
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
            doc: "Asks what the runtime knows of an address.",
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
                "An integer, or for `type` the text `unregistered`, `host`, `device`, `managed` or `other`.",
            )],
            lower: pointer_attribute,
            ..Op::PLAIN
        },
        Op {
            name: "prefetch",
            doc: "Queues a move of managed memory.",
            example: "prefetch: {buffer: dev, to: host, stream: s}",
            fields: &[BUFFER, Field::required("to", PLACE, "A device's index, or the host."), PART, STREAM],
            calls: &[Function::MemPrefetchAsync, Function::MemPrefetchToLocation],
            lower: |lowering, fields| {
                let [address, size] = range(lowering, fields)?;
                let (to, stream) = (place(lowering, fields.get("to"))?, lowering.names().stream(fields)?);
                if takes_locations(lowering.read()) {
                    lowering.call(
                        Function::MemPrefetchToLocation,
                        [address, size, to, Argument::Constant(0), stream],
                    );
                } else {
                    lowering.call(Function::MemPrefetchAsync, [address, size, to, stream]);
                }
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "advise",
            doc: "Says how managed memory will be used.",
            example: "advise: {buffer: dev, advice: set_preferred_location, device: host}",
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
                let function = if takes_locations(lowering.read()) {
                    Function::MemAdviseOnLocation
                } else {
                    Function::MemAdvise
                };
                lowering.call(function, [address, size, advice, about]);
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

/// `cpu` follows CUDA 13, which takes a [`Location`] where the others take a device's index.
fn takes_locations(read: &Reader) -> bool {
    match read.backend() {
        Backend::Hip => false,
        Backend::Cuda => read.machine.runtime_version >= 1300,
        Backend::Cpu => true,
    }
}

/// A device or the host, as this runtime takes it.
fn place(lowering: &mut Lowering, node: Option<&Node>) -> Checked<Argument> {
    let mut device = Some(Expr::Constant(0));
    if let Some(node) = node {
        let word = lowering.read().word(node, "a device's index or `host`")?;
        let word = word.excerpt();
        device = None;
        if word.text != "host" {
            let index = lowering.read().typed(word)?.into_type(Type::Integer, word)?;
            lowering.scope().sees_every_device |= index != Expr::Constant(0);
            device = Some(lowering.read().encode(index, Scalar::I32, word)?);
        }
    }
    if !takes_locations(lowering.read()) {
        let host = Argument::Named(Location::HOST_INDEX as u64, format!("{}CpuDeviceId", lowering.backend()));
        return Ok(device.map_or(host, Argument::from));
    }
    let kind = if device.is_some() { Location::DEVICE } else { Location::HOST };
    let location = [Expr::integer(kind.into()), device.unwrap_or(Expr::Constant(0))];
    Ok(Argument::Struct(location.map(|value| (Scalar::I32, value)).into()))
}

fn pointer_attribute(lowering: &mut Lowering, fields: &Fields) -> Checked<()> {
    let buffer = lowering.names().buffer(&fields["buffer"])?;
    let fact =
        FACTS[fields.map("of", |node| lowering.read().choice(node, "attribute", &FACTS))?.unwrap_or(0)];
    let found = lowering.temporary_struct("attributes", size_of::<PointerAttributes>() / size_of::<u64>())?;
    // The first word holds two `int`s.
    let half =
        |operator, operand| Expr::Slot(found).binary(operator, Domain::Integer, Expr::Constant(operand));
    let saved = lowering.names().saved(fields, if fact == "type" { Type::Text } else { Type::Integer })?;
    let value = match fact {
        "type" => {
            let names = PointerAttributes::KINDS.into_iter().enumerate();
            let names = names.map(|(number, name)| (number as u64, name.to_owned()));
            name_of_number(
                lowering.scope(),
                saved.as_ref(),
                &half(Operator::BitAnd, u32::MAX.into()),
                names,
                "other",
            )
        }
        "device" => half(Operator::ShiftRight, 32),
        "device_pointer" => Expr::Slot(found.after(1)),
        _ => Expr::Slot(found.after(2)),
    };
    let then = lowering.collect(|lowering| {
        saved.into_iter().for_each(|place| lowering.set(place, value.clone()));
        Ok(())
    });
    let output = lowering.names().struct_output(fields, found)?;
    lowering.call(Function::PointerGetAttributes, [output, buffer.address().into()]).then = then;
    Ok(())
}
