//! Ops on the runtime and its devices.

use super::common::{DEVICE, device_index, device_or_first};
use crate::api::Function;
use crate::api::constants::{attribute, device_flag, limit};
use crate::expr::{Scalar, Type};
use crate::lowering::{Emit, Family, Field, Fields, Kind, Lowering, Op};
use crate::program::Argument;
use crate::span::Checked;
use crate::spec::Node;

pub static FAMILY: Family = Family {
    title: "Devices",
    ops: &[
        Op {
            name: "init",
            doc: "Initializes the runtime. Any other call does so too.",
            example: "init",
            fields: &[Field::optional(
                "flags",
                Kind::Integer,
                "The call's flags. The default is 0, which is the only valid value.",
            )],
            calls: &[Function::Init],
            lower: |lowering, fields| {
                let flags = fields.map("flags", |node| lowering.read().encoded(node, Scalar::U32))?;
                lowering.call(Function::Init, [flags.map_or(Argument::Constant(0), Argument::from)]);
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "set_device",
            doc: "Sets the calling thread's device.",
            example: "set_device: 0",
            fields: &[Field::required("device", Kind::Integer, "The device's index.")],
            calls: &[Function::SetDevice],
            lower: |lowering, fields| set_device(lowering, &fields["device"]),
            ..Op::PLAIN
        },
        Op {
            name: "get_device",
            doc: "Asks for the calling thread's device.",
            example: "{get_device: , save: current}",
            fields: &[Field::OUT],
            calls: &[Function::GetDevice],
            beside: &[Field::save("The device's index.")],
            lower: |lowering, fields| integer_query(lowering, fields, Function::GetDevice),
            ..Op::PLAIN
        },
        Op {
            name: "set_device_flags",
            doc: "Sets the current device's flags, such as how a host thread waits for it.",
            example: "set_device_flags: [schedule_spin]",
            fields: &[Field::required("flags", Kind::Flags(device_flag::ALL), "The flags.")],
            calls: &[Function::SetDeviceFlags],
            lower: |lowering, fields| {
                let flags = lowering.read().flags(&fields["flags"], "flag", device_flag::ALL)?;
                lowering.call(Function::SetDeviceFlags, [flags]);
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "sync_device",
            doc: "Waits for all work on the current device.",
            example: "sync_device",
            calls: &[Function::DeviceSynchronize],
            lower: |lowering, _| {
                lowering.call(Function::DeviceSynchronize, []);
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "reset_device",
            doc: "Destroys everything that this process has on the current device. The runner then does not \
                  destroy the thread's declared resources when the thread ends.",
            example: "reset_device",
            calls: &[Function::DeviceReset],
            lower: reset_device,
            ..Op::PLAIN
        },
        Op {
            name: "device_count",
            doc: "Asks how many devices there are.",
            example: "{device_count: , save: count}",
            fields: &[Field::OUT],
            calls: &[Function::GetDeviceCount],
            beside: &[Field::save("The count.")],
            lower: |lowering, fields| {
                lowering.scope().sees_every_device = true;
                integer_query(lowering, fields, Function::GetDeviceCount)
            },
            ..Op::PLAIN
        },
        Op {
            name: "attribute",
            doc: "Asks for one of a device's attributes.",
            example: "{attribute: warp_size, save: width}",
            fields: &[
                Field::required("name", Kind::Constant(attribute::ALL), "The attribute."),
                DEVICE,
                Field::OUT,
            ],
            calls: &[Function::DeviceGetAttribute],
            beside: &[Field::save("The attribute's value.")],
            lower: |lowering, fields| {
                let name = lowering.read().enumerator(&fields["name"], "attribute", attribute::ALL)?;
                let device = device_or_first(lowering.read(), fields)?;
                let value = lowering.names().saved_output(fields, Type::Integer)?;
                lowering.call(Function::DeviceGetAttribute, [value, name, device.into()]);
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "mem_info",
            doc: "Asks how much memory the current device has.",
            example: "{mem_info: free, save: bytes}",
            fields: &[
                Field::optional(
                    "of",
                    Kind::Choice(&MEMORY_FACTS),
                    "Whether to save the free or the total memory. The default is `free`.",
                ),
                Field::OUT,
            ],
            calls: &[Function::MemGetInfo],
            beside: &[Field::save("The amount of memory, in bytes.")],
            lower: |lowering, fields| {
                let saved = fields
                    .map("of", |node| lowering.read().choice(node, "figure", &MEMORY_FACTS))?
                    .unwrap_or(0);
                let mut outputs = [Argument::Output(None), Argument::Output(None)];
                outputs[saved] = lowering.names().saved_output(fields, Type::Unsigned)?;
                lowering.call(Function::MemGetInfo, outputs);
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "limit",
            doc: "Asks for one of the current device's limits.",
            example: "{limit: stack_size, save: bytes}",
            fields: &[LIMIT, Field::OUT],
            calls: &[Function::DeviceGetLimit],
            beside: &[Field::save("The limit, in bytes.")],
            lower: |lowering, fields| {
                let name = lowering.read().enumerator(&fields["name"], "limit", limit::ALL)?;
                let value = lowering.names().saved_output(fields, Type::Unsigned)?;
                lowering.call(Function::DeviceGetLimit, [value, name]);
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "set_limit",
            doc: "Sets one of the current device's limits. The runtime may round it.",
            example: "set_limit: {name: stack_size, value: 2KiB}",
            fields: &[LIMIT, Field::required("value", Kind::Size, "The size, in bytes.")],
            calls: &[Function::DeviceSetLimit],
            lower: |lowering, fields| {
                let name = lowering.read().enumerator(&fields["name"], "limit", limit::ALL)?;
                let value = lowering.read().value(&fields["value"], Type::Integer)?;
                lowering.call(Function::DeviceSetLimit, [name, value.into()]);
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "last_error",
            doc: "Gets and clears the calling thread's last error. The step's `expect` is compared with that \
                  error.",
            example: "{last_error: , expect: success}",
            calls: &[Function::GetLastError],
            lower: |lowering, _| {
                lowering.call(Function::GetLastError, []);
                Ok(())
            },
            ..Op::PLAIN
        },
    ],
};

const LIMIT: Field = Field::required("name", Kind::Constant(limit::ALL), "The limit.");
const MEMORY_FACTS: [&str; 2] = ["free", "total"];

pub(super) fn set_device(lowering: &mut Lowering, device: &Node) -> Checked<()> {
    let device = device_index(lowering.read(), device)?;
    lowering.call(Function::SetDevice, [device.into()]);
    lowering.context.note_binding_call(&lowering.emitter);
    Ok(())
}

fn reset_device(lowering: &mut Lowering, _: &Fields) -> Checked<()> {
    let then = lowering.context.note_reset(&mut lowering.emitter)?;
    lowering.call(Function::DeviceReset, []).then = then;
    Ok(())
}

fn integer_query(lowering: &mut Lowering, fields: &Fields, function: Function) -> Checked<()> {
    let output = lowering.names().saved_output(fields, Type::Integer)?;
    lowering.call(function, [output]);
    Ok(())
}
