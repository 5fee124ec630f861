//! Ops between two devices.

use super::common::{DEVICE, FROM, IF_ASYNC, SIZE, TO, call_either, device_index, device_or_first};
use crate::api::Function;
use crate::expr::{Expr, Scalar, Type};
use crate::lowering::{Emit, Family, Field, Kind, Op};

const PEER: Field = Field::required("peer", Kind::Integer, "The index of the device that has the memory.");

pub static FAMILY: Family = Family {
    title: "Between devices",
    ops: &[
        Op {
            name: "can_access_peer",
            doc: "Asks whether a device can reach another's memory.",
            example: "{can_access_peer: {device: 0, peer: 1}, save: can}",
            fields: &[PEER, DEVICE, Field::OUT],
            calls: &[Function::DeviceCanAccessPeer],
            beside: &[Field::save("Whether it can.")],
            lower: |lowering, fields| {
                let (device, peer) = (
                    device_or_first(lowering.read(), fields)?,
                    device_index(lowering.read(), &fields["peer"])?,
                );
                let can = lowering.names().saved_output(fields, Type::Boolean)?;
                lowering.call(Function::DeviceCanAccessPeer, [can, device.into(), peer.into()]);
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "enable_peer_access",
            doc: "Lets the current device reach another's memory.",
            example: "enable_peer_access: 1",
            fields: &[
                PEER,
                Field::optional(
                    "flags",
                    Kind::Integer,
                    "The call's flags. The default is 0, which is the only valid value.",
                ),
            ],
            calls: &[Function::DeviceEnablePeerAccess],
            lower: |lowering, fields| {
                let peer = device_index(lowering.read(), &fields["peer"])?;
                let flags = fields.map("flags", |node| lowering.read().encoded(node, Scalar::U32))?;
                let arguments = [peer.into(), flags.unwrap_or(Expr::Constant(0)).into()];
                lowering.call(Function::DeviceEnablePeerAccess, arguments);
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "disable_peer_access",
            doc: "Undoes `enable_peer_access`.",
            example: "disable_peer_access: 1",
            fields: &[PEER],
            calls: &[Function::DeviceDisablePeerAccess],
            lower: |lowering, fields| {
                let peer = device_index(lowering.read(), &fields["peer"])?;
                lowering.call(Function::DeviceDisablePeerAccess, [peer.into()]);
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "memcpy_peer",
            doc: "Copies from one device to another, with or without peer access.",
            example: "memcpy_peer: {to: dev + 2KiB, to_device: 0, from: dev, from_device: 0, size: 2KiB}",
            fields: &[
                TO,
                Field::required("to_device", Kind::Integer, "The index of its device."),
                FROM,
                Field::required("from_device", Kind::Integer, "The index of its device."),
                SIZE,
                IF_ASYNC,
            ],
            calls: &[Function::MemcpyPeer, Function::MemcpyPeerAsync],
            lower: |lowering, fields| {
                let (to, from) =
                    (lowering.names().buffer(&fields["to"])?, lowering.names().buffer(&fields["from"])?);
                let arguments = vec![
                    to.address().into(),
                    device_index(lowering.read(), &fields["to_device"])?.into(),
                    from.address().into(),
                    device_index(lowering.read(), &fields["from_device"])?.into(),
                    lowering.names().size(fields, &[&to, &from])?.into(),
                ];
                call_either(lowering, fields, [Function::MemcpyPeer, Function::MemcpyPeerAsync], arguments)
            },
            ..Op::PLAIN
        },
    ],
};
