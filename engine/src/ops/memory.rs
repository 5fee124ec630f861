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
        Field::optional(
            "stream",
            Kind::Handle("stream"),
            "Takes `device` memory from a pool, in this stream's order.",
        ),
        Field::optional("pool", Kind::Handle("pool"), "That pool, in place of the device's current one."),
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
            doc: "Frees a buffer. The name keeps the stale address.",
            example: "free: dev",
            fields: &[
                BUFFER,
                Field::optional(
                    "memory",
                    Kind::Choice(&Memory::NAMES),
                    "Free it as this kind, whatever it is.",
                ),
                Field::optional("stream", Kind::Handle("stream"), "Frees it in this stream's order."),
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
