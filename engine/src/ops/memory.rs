//! Ops that allocate, free, copy and set memory.

use super::handles::Buffer;
use super::{Family, Field, Fields, Kind, Lowering, Op};
use crate::api::Function;
use crate::api::constants::{Constant, attach_flag, direction, host_flag};
use crate::api::types::HandleKind;
use crate::expr::{Scalar, Type};
use crate::program::Argument;
use crate::scope::{Column, Memory, ResourceKind};
use crate::span::Checked;

/// Enough for `O_DIRECT`.
const PAGEABLE_ALIGNMENT: u64 = 4096;

pub const SIZE: Field =
    Field::optional("size", Kind::Size, "Bytes. The default is the rest of the buffer, the smaller of two.");
pub const IF_ASYNC: Field = Field::optional(
    "stream",
    Kind::Handle("stream"),
    "The stream. Without one, the call is the synchronous one.",
);

pub const ALLOC: Op = Op {
    name: "alloc",
    doc: "Allocates a buffer. Its contents are whatever the runtime left there.",
    example: "alloc: {name: staging, size: 64KiB, memory: pinned}",
    fields: &[
        Field::optional("name", Kind::Name, "The buffer's name."),
        Field::required("size", Kind::Size, "Bytes."),
        Field::optional(
            "memory",
            Kind::Choice(&Memory::NAMES),
            "The kind of memory. The default is `device`.",
        ),
        Field::optional(
            "flags",
            Kind::Flags(host_flag::ALL),
            "For `pinned` and `mapped` memory, in place of the default.",
        ),
        Field::OUT,
    ],
    calls: &[
        Function::Malloc,
        Function::HostAlloc,
        Function::HostGetDevicePointer,
        Function::MallocManaged,
        Function::PageableAlloc,
    ],
    lower: alloc,
    ..Op::PLAIN
};

pub static FAMILY: Family = Family {
    title: "Memory",
    ops: &[
        ALLOC,
        Op {
            name: "free",
            doc: "Frees a buffer. The name keeps the stale address.",
            example: "free: dev",
            fields: &[
                Field::required("buffer", Kind::Handle("buffer"), "The buffer."),
                Field::optional(
                    "memory",
                    Kind::Choice(&Memory::NAMES),
                    "Free it as this kind, whatever it is.",
                ),
            ],
            calls: &[Function::Free, Function::HostFree, Function::PageableFree],
            lower: |lowering, fields| {
                let buffer = lowering.buffer(&fields["buffer"])?;
                let memory = memory_kind(lowering, fields)?.or(buffer.memory()).unwrap_or(Memory::Device);
                lowering.call_to_destroy(free_function(memory), buffer.address().into(), buffer.0.as_ref());
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "memcpy",
            doc: "Copies between buffers, in the direction that their kinds of memory give.",
            example: "memcpy: {to: dev + 256, from: host, size: 4, stream: s}",
            fields: &[
                Field::required("to", Kind::Handle("buffer"), "The destination."),
                Field::required("from", Kind::Handle("buffer"), "The source."),
                SIZE,
                IF_ASYNC,
            ],
            calls: &[Function::Memcpy, Function::MemcpyAsync],
            lower: |lowering, fields| {
                let (to, from) = (lowering.buffer(&fields["to"])?, lowering.buffer(&fields["from"])?);
                let size = lowering.size(fields, &[&to, &from])?;
                let direction = lowering.named(&copy_direction(&to, &from));
                let arguments = vec![to.address().into(), from.address().into(), size.into(), direction];
                call_either(lowering, fields, [Function::Memcpy, Function::MemcpyAsync], arguments)
            },
            ..Op::PLAIN
        },
        Op {
            name: "memset",
            doc: "Sets a buffer's bytes through the runtime.",
            example: "memset: {buffer: dev, value: 0xA5}",
            fields: &[
                Field::required("buffer", Kind::Handle("buffer"), "The buffer."),
                Field::required(
                    "value",
                    Kind::Integer,
                    "The `int` that the call takes. The runtime uses its low byte.",
                ),
                SIZE,
                IF_ASYNC,
            ],
            calls: &[Function::Memset, Function::MemsetAsync],
            lower: |lowering, fields| {
                let buffer = lowering.buffer(&fields["buffer"])?;
                let (value, size) =
                    (lowering.encoded(&fields["value"], Scalar::I32)?, lowering.size(fields, &[&buffer])?);
                let arguments = vec![buffer.address().into(), value.into(), size.into()];
                call_either(lowering, fields, [Function::Memset, Function::MemsetAsync], arguments)
            },
            ..Op::PLAIN
        },
    ],
};

fn memory_kind(lowering: &mut Lowering, fields: &Fields) -> Checked<Option<Memory>> {
    fields.map("memory", |node| Ok(Memory::ALL[lowering.choice(node, "kind of memory", &Memory::NAMES)?]))
}

fn alloc(lowering: &mut Lowering, fields: &Fields) -> Checked<()> {
    let memory = memory_kind(lowering, fields)?.unwrap_or(Memory::Device);
    let size = lowering.value(&fields["size"], Type::Integer)?;
    let flags = fields.map("flags", |node| match memory {
        Memory::Pinned | Memory::Mapped => lowering.flags(node, "flag", host_flag::ALL),
        _ => node.fault(format!("{} memory takes no flags", memory.name())).into(),
    })?;
    let bytes = Argument::from(size.clone());
    let (function, arguments) = match memory {
        Memory::Device => (Function::Malloc, vec![bytes]),
        Memory::Pinned => {
            (Function::HostAlloc, vec![bytes, flags.unwrap_or(lowering.named(&host_flag::DEFAULT))])
        }
        Memory::Mapped => {
            (Function::HostAlloc, vec![bytes, flags.unwrap_or(lowering.named(&host_flag::MAPPED))])
        }
        Memory::Managed => (Function::MallocManaged, vec![bytes, lowering.named(&attach_flag::GLOBAL)]),
        Memory::Pageable => (Function::PageableAlloc, vec![Argument::Constant(PAGEABLE_ALIGNMENT), bytes]),
    };
    let buffer = lowering.create(fields, ResourceKind::Buffer(memory))?;
    lowering.call_to_create(fields, &buffer, function, arguments, |lowering| {
        lowering.set(buffer.place(Column::Size), size);
        if memory == Memory::Mapped {
            let on_device = Argument::Output(Some(buffer.place(Column::Companion)));
            let host = buffer.load(Column::Handle).into();
            lowering.call(Function::HostGetDevicePointer, [on_device, host, Argument::Constant(0)]);
        }
        Ok(())
    })
}

pub(super) fn free_function(memory: Memory) -> Function {
    match memory {
        Memory::Device | Memory::Managed => Function::Free,
        Memory::Pinned | Memory::Mapped => Function::HostFree,
        Memory::Pageable => Function::PageableFree,
    }
}

fn copy_direction(to: &Buffer, from: &Buffer) -> Constant {
    match (from.memory(), to.memory()) {
        (None | Some(Memory::Managed), _) | (_, None | Some(Memory::Managed)) => direction::DEFAULT,
        (Some(Memory::Device), Some(Memory::Device)) => direction::DEVICE_TO_DEVICE,
        (Some(Memory::Device), _) => direction::DEVICE_TO_HOST,
        (_, Some(Memory::Device)) => direction::HOST_TO_DEVICE,
        _ => direction::HOST_TO_HOST,
    }
}

/// Calls the synchronous function, or with a `stream` the asynchronous one, which takes it last.
pub(super) fn call_either(
    lowering: &mut Lowering,
    fields: &Fields,
    [synchronous, asynchronous]: [Function; 2],
    mut arguments: Vec<Argument>,
) -> Checked<()> {
    let stream = fields.map("stream", |node| lowering.handle(node, HandleKind::Stream))?;
    let function = if stream.is_some() { asynchronous } else { synchronous };
    arguments.extend(stream);
    lowering.call(function, arguments);
    Ok(())
}
