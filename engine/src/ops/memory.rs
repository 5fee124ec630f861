//! Ops that allocate and free memory.

use super::common::BUFFER;
use crate::api::Function;
use crate::api::constants::{attach_flag, host_flag};
use crate::api::types::HandleKind;
use crate::expr::Type;
use crate::lowering::{Emit, Family, Field, Fields, Kind, Lowering, Op, free_function};
use crate::program::Argument;
use crate::scope::{Column, Memory, ResourceKind};
use crate::span::Checked;

/// Enough for `O_DIRECT`.
const PAGEABLE_ALIGNMENT: u64 = 4096;

pub const ALLOC: Op = Op {
    name: "alloc",
    doc: "Allocates a buffer. Its contents are whatever the runtime left there.",
    example: "alloc: {name: staging, size: 64KiB, memory: pinned}",
    fields: &[
        Field::optional("name", Kind::Name, "The buffer's name."),
        Field::required("size", Kind::Size, "The size, in bytes."),
        Field::optional(
            "memory",
            Kind::Choice(&Memory::NAMES),
            "The kind of memory. The default is `device`.",
        ),
        Field::optional(
            "flags",
            Kind::Flags(host_flag::ALL),
            "The allocation flags for `pinned` or `mapped` memory. They replace the flags that the runner \
             would pass.",
        ),
        Field::optional(
            "stream",
            Kind::Handle("stream"),
            "Makes a stream-ordered allocation on this stream, from a memory pool. This is only for `device` \
             memory.",
        ),
        Field::optional(
            "pool",
            Kind::Handle("pool"),
            "With `stream`, the pool to allocate from. The default is the device's current pool.",
        ),
        Field::OUT,
    ],
    calls: &[
        Function::Malloc,
        Function::MallocAsync,
        Function::MallocFromPoolAsync,
        Function::HostAlloc,
        Function::HostGetDevicePointer,
        Function::MallocManaged,
        Function::PageableAlloc,
    ],
    means: &[Function::HostGetDevicePointer],
    lower: alloc,
    ..Op::PLAIN
};

pub static FAMILY: Family = Family {
    title: "Memory",
    ops: &[
        ALLOC,
        Op {
            name: "free",
            doc: "Frees a buffer. The name keeps the old address, so that you can test its use afterwards.",
            example: "free: dev",
            fields: &[
                BUFFER,
                Field::optional(
                    "memory",
                    Kind::Choice(&Memory::NAMES),
                    "Calls the function that frees this kind of memory, even if the buffer is of another \
                     kind.",
                ),
                Field::optional(
                    "stream",
                    Kind::Handle("stream"),
                    "Makes a stream-ordered free on this stream.",
                ),
            ],
            calls: &[Function::Free, Function::FreeAsync, Function::HostFree, Function::PageableFree],
            lower: free,
            ..Op::PLAIN
        },
    ],
};

fn memory_kind(lowering: &mut Lowering, fields: &Fields) -> Checked<Option<Memory>> {
    fields.map("memory", |node| {
        Ok(Memory::ALL[lowering.read().choice(node, "kind of memory", &Memory::NAMES)?])
    })
}

fn alloc(lowering: &mut Lowering, fields: &Fields) -> Checked<()> {
    let memory = memory_kind(lowering, fields)?.unwrap_or(Memory::Device);
    let size = lowering.read().value(&fields["size"], Type::Integer)?;
    let flags = fields.map("flags", |node| match memory {
        Memory::Pinned | Memory::Mapped => lowering.read().flags(node, "flag", host_flag::ALL),
        _ => node.fault(format!("{} memory takes no flags", memory.name())).into(),
    })?;
    let bytes = Argument::from(size.clone());
    let (function, arguments) = match memory {
        Memory::Device if let Some(pool) = fields.get("pool") => {
            let pool = lowering.names().handle(pool, HandleKind::Pool)?;
            (Function::MallocFromPoolAsync, vec![bytes, pool, lowering.names().stream(fields)?])
        }
        Memory::Device if fields.get("stream").is_some() => {
            (Function::MallocAsync, vec![bytes, lowering.names().stream(fields)?])
        }
        Memory::Device => (Function::Malloc, vec![bytes]),
        _ if let Some(node) = fields.get("pool").or(fields.get("stream")) => {
            return node.fault(format!("pools hold device memory, and this is {}", memory.name())).into();
        }
        Memory::Pinned => {
            (Function::HostAlloc, vec![bytes, flags.unwrap_or(lowering.named(&host_flag::DEFAULT))])
        }
        Memory::Mapped => {
            (Function::HostAlloc, vec![bytes, flags.unwrap_or(lowering.named(&host_flag::MAPPED))])
        }
        Memory::Managed => (Function::MallocManaged, vec![bytes, lowering.named(&attach_flag::GLOBAL)]),
        Memory::Pageable => (Function::PageableAlloc, vec![Argument::Constant(PAGEABLE_ALIGNMENT), bytes]),
    };
    let buffer = lowering.resources().create(fields, ResourceKind::Buffer(memory))?;
    lowering.resources().call_to_create(fields, &buffer, function, arguments, |lowering| {
        lowering.set(buffer.place(Column::Size), size);
        if memory == Memory::Mapped {
            let on_device = Argument::Output(Some(buffer.place(Column::Companion)));
            let host = buffer.load(Column::Handle).into();
            lowering.call(Function::HostGetDevicePointer, [on_device, host, Argument::Constant(0)]);
        }
        Ok(())
    })
}

fn free(lowering: &mut Lowering, fields: &Fields) -> Checked<()> {
    let buffer = lowering.names().buffer(&fields["buffer"])?;
    let function = if fields.get("stream").is_some() {
        fields.one_of(&["memory", "stream"])?;
        Function::FreeAsync
    } else {
        free_function(memory_kind(lowering, fields)?.or(buffer.memory()).unwrap_or(Memory::Device))
    };
    let stream = fields.map("stream", |node| lowering.names().handle(node, HandleKind::Stream))?;
    let arguments: Vec<_> = std::iter::once(buffer.address().into()).chain(stream).collect();
    lowering.resources().call_to_destroy_with(function, arguments, buffer.0.as_ref());
    Ok(())
}
