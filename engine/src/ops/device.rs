//! Ops on the runtime and its devices.

use super::{Family, Field, Fields, Kind, Lowering, Op};
use crate::api::constants::{attribute, device_flag, limit};
use crate::api::{Backend, Function};
use crate::expr::{Expr, Place, Scalar, Type, Unary};
use crate::program::{Action, Argument, Holds};
use crate::span::Checked;
use crate::spec::Node;

pub const DEVICE: Field = Field::optional("device", Kind::Integer, "The device's index. The default is 0.");

pub static FAMILY: Family = Family {
    title: "Devices",
    ops: &[
        Op {
            name: "init",
            doc: "Initializes the runtime. Any other call does so too.",
            example: "init",
            fields: &[Field::optional("flags", Kind::Integer, "The default, 0, is the only valid value.")],
            calls: &[Function::Init],
            lower: |lowering, fields| {
                let flags = fields.map("flags", |node| lowering.encoded(node, Scalar::U32))?;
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
        },
        Op {
            name: "set_device_flags",
            doc: "Sets how the current device's waits are scheduled.",
            example: "set_device_flags: [schedule_spin]",
            fields: &[Field::required("flags", Kind::Flags(device_flag::ALL), "The flags.")],
            calls: &[Function::SetDeviceFlags],
            lower: |lowering, fields| {
                let flags = lowering.flags(&fields["flags"], "flag", device_flag::ALL)?;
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
            doc: "Destroys all that this process has on the current device. The thread's declared resources are then not destroyed at its end.",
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
                lowering.scope.sees_every_device = true;
                integer_query(lowering, fields, Function::GetDeviceCount)
            },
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
                let name = lowering.enumerator(&fields["name"], "attribute", attribute::ALL)?;
                let device = lowering.device_or_first(fields)?;
                let value = lowering.saved_output(fields, Type::Integer)?;
                lowering.call(Function::DeviceGetAttribute, [value, name, device.into()]);
                Ok(())
            },
        },
        Op {
            name: "mem_info",
            doc: "Asks how much memory the current device has.",
            example: "{mem_info: free, save: bytes}",
            fields: &[
                Field::optional(
                    "of",
                    Kind::Choice(&MEMORY_FACTS),
                    "Which figure to save. The default is `free`.",
                ),
                Field::OUT,
            ],
            calls: &[Function::MemGetInfo],
            beside: &[Field::save("The figure, in bytes.")],
            lower: |lowering, fields| {
                let saved =
                    fields.map("of", |node| lowering.choice(node, "figure", &MEMORY_FACTS))?.unwrap_or(0);
                let mut outputs = [Argument::Output(None), Argument::Output(None)];
                outputs[saved] = lowering.saved_output(fields, Type::Unsigned)?;
                lowering.call(Function::MemGetInfo, outputs);
                Ok(())
            },
        },
        Op {
            name: "limit",
            doc: "Asks for one of the current device's limits.",
            example: "{limit: stack_size, save: bytes}",
            fields: &[LIMIT, Field::OUT],
            calls: &[Function::DeviceGetLimit],
            beside: &[Field::save("The limit, in bytes.")],
            lower: |lowering, fields| {
                let name = lowering.enumerator(&fields["name"], "limit", limit::ALL)?;
                let value = lowering.saved_output(fields, Type::Unsigned)?;
                lowering.call(Function::DeviceGetLimit, [value, name]);
                Ok(())
            },
        },
        Op {
            name: "set_limit",
            doc: "Sets one of the current device's limits. The runtime may round it.",
            example: "set_limit: {name: stack_size, value: 2KiB}",
            fields: &[LIMIT, Field::required("value", Kind::Size, "Bytes.")],
            calls: &[Function::DeviceSetLimit],
            lower: |lowering, fields| {
                let name = lowering.enumerator(&fields["name"], "limit", limit::ALL)?;
                let value = lowering.value(&fields["value"], Type::Integer)?;
                lowering.call(Function::DeviceSetLimit, [name, value.into()]);
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "last_error",
            doc: "Takes and clears the calling thread's last error, which `expect` judges.",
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
    let device = lowering.device(device)?;
    lowering.call(Function::SetDevice, [device.into()]);
    lowering.note_context();
    Ok(())
}

fn reset_device(lowering: &mut Lowering, fields: &Fields) -> Checked<()> {
    let has_reset = match lowering.thread.reset {
        Some((slot, _)) => slot,
        None => lowering.temporary("has_reset", Holds::Value(Type::Boolean))?,
    };
    let then = lowering.collect(|lowering| {
        lowering.set(Place::Slot(has_reset), Expr::Constant(1));
        if let Some(is_bound) = lowering.thread.context_flag {
            lowering.set(Place::Slot(is_bound), Expr::Constant(0));
        }
        Ok(())
    });
    lowering.call(Function::DeviceReset, []).then = then;
    if !lowering.scope.is_dead {
        (lowering.thread.reset, lowering.thread.has_context) = (Some((has_reset, fields.span)), false);
    }
    Ok(())
}

fn integer_query(lowering: &mut Lowering, fields: &Fields, function: Function) -> Checked<()> {
    let output = lowering.saved_output(fields, Type::Integer)?;
    lowering.call(function, [output]);
    Ok(())
}

impl Lowering<'_> {
    /// A device's index.
    pub(super) fn device(&mut self, node: &Node) -> Checked<Expr> {
        let device = self.encoded(node, Scalar::I32)?;
        self.scope.sees_every_device |= device != Expr::Constant(0);
        Ok(device)
    }

    /// What [`DEVICE`] gives.
    pub(super) fn device_or_first(&mut self, fields: &Fields) -> Checked<Expr> {
        Ok(fields.map("device", |node| self.device(node))?.unwrap_or(Expr::Constant(0)))
    }

    /// The step's call binds a CUDA context to the thread, provided that it must succeed.
    pub(super) fn note_context(&mut self) {
        self.thread.has_context |= self.expectation.is_none();
    }

    /// CUDA's driver functions fail on a thread that the runtime has bound no context to. HIP's do not.
    pub(super) fn bind_context(&mut self) -> Checked<()> {
        if self.backend() != Backend::Cuda || self.thread.has_context {
            return Ok(());
        }
        let device = self.temporary("current_device", Holds::Value(Type::Integer))?;
        let mut steps = self.collect(|lowering| {
            lowering.call(Function::GetDevice, [Argument::Output(Some(Place::Slot(device)))]);
            lowering.call(Function::SetDevice, [Argument::Slot(device)]);
            Ok(())
        });
        self.thread.has_context = true;
        if self.scope.block == 0 {
            self.emit_all(steps);
            return Ok(());
        }
        // In a loop, only the first pass binds.
        let is_bound = match self.thread.context_flag {
            Some(flag) => flag,
            None => self.temporary("has_context", Holds::Value(Type::Boolean))?,
        };
        self.thread.context_flag = Some(is_bound);
        steps.extend(self.collect(|lowering| {
            lowering.set(Place::Slot(is_bound), Expr::Constant(1));
            Ok(())
        }));
        self.emit(Action::If { condition: Expr::Slot(is_bound).unary(Unary::Not), steps });
        Ok(())
    }
}
