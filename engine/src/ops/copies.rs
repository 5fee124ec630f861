//! Ops that copy and set memory through the runtime.

use super::common::{BUFFER, FROM, IF_ASYNC, SIZE, TO, call_either};
use crate::api::Function;
use crate::api::constants::{Constant, direction};
use crate::expr::{Domain, Expr, Operator, Scalar, Type};
use crate::lowering::{Buffer, Emit, Family, Field, Fields, Kind, Lowering, Op};
use crate::program::Argument;
use crate::scope::Memory;
use crate::span::Checked;
use crate::spec::Node;

const DIRECTION: Field = Field::optional(
    "direction",
    Kind::Constant(direction::ALL),
    "The copy kind to pass to the runtime. By default, the runner derives it from the two buffers' kinds of \
     memory.",
);
/// No runtime sets wider elements.
const TYPES: [&str; 9] = ["u8", "i8", "u16", "i16", "u32", "i32", "f16", "bf16", "f32"];

pub static FAMILY: Family = Family {
    title: "Copies and memsets",
    ops: &[
        Op {
            name: "memcpy",
            doc: "Copies between buffers.",
            example: "memcpy: {to: dev + 256, from: host, size: 4, stream: s}",
            fields: &[TO, FROM, SIZE, DIRECTION, IF_ASYNC],
            calls: &[Function::Memcpy, Function::MemcpyAsync],
            lower: |lowering, fields| {
                let (to, from) =
                    (lowering.names().buffer(&fields["to"])?, lowering.names().buffer(&fields["from"])?);
                let size = lowering.names().size(fields, &[&to, &from])?;
                let direction = stated_direction(lowering, fields, &to, &from)?;
                let arguments = vec![to.address().into(), from.address().into(), size.into(), direction];
                call_either(lowering, fields, [Function::Memcpy, Function::MemcpyAsync], arguments)
            },
            ..Op::PLAIN
        },
        Op {
            name: "memcpy_2d",
            doc: "Copies rows between buffers.",
            example: "memcpy_2d: {to: dev, to_pitch: 256, from: host, width: 100, height: 8}",
            fields: &[
                TO,
                FROM,
                Field::required("width", Kind::Size, "The bytes in a row."),
                Field::required("height", Kind::Integer, "How many rows."),
                Field::optional(
                    "to_pitch",
                    Kind::Size,
                    "The bytes from one row's start to the next in the destination. The default is `width`.",
                ),
                Field::optional(
                    "from_pitch",
                    Kind::Size,
                    "The bytes from one row's start to the next in the source. The default is `width`.",
                ),
                DIRECTION,
                IF_ASYNC,
            ],
            calls: &[Function::Memcpy2D, Function::Memcpy2DAsync],
            lower: copy_rows,
            ..Op::PLAIN
        },
        Op {
            name: "memset",
            doc: "Calls the runtime to set every byte of a buffer to one value. With `type`, it sets \
                  elements of that type instead.",
            example: "memset: {buffer: dev, value: 0xA5}",
            fields: &[
                BUFFER,
                Field::required(
                    "value",
                    Kind::Number,
                    "The value of each element. Without `type`, it is passed as an `int`, and the runtime \
                     uses its low byte.",
                ),
                Field {
                    doc: "The number of bytes to set, if there is no `type`. The default is the rest of the \
                          buffer.",
                    ..SIZE
                },
                Field::optional("type", Kind::Choice(&TYPES), "The elements' type."),
                Field::optional(
                    "count",
                    Kind::Integer,
                    "The number of elements to set, if there is a `type`. The default is as many as the rest \
                     of the buffer holds.",
                ),
                IF_ASYNC,
            ],
            calls: &[
                Function::Memset,
                Function::MemsetAsync,
                Function::MemsetD8,
                Function::MemsetD8Async,
                Function::MemsetD16,
                Function::MemsetD16Async,
                Function::MemsetD32,
                Function::MemsetD32Async,
            ],
            lower: |lowering, fields| match fields.get("type") {
                Some(scalar) => set_elements(lowering, fields, scalar),
                None => set_bytes(lowering, fields),
            },
            ..Op::PLAIN
        },
    ],
};

fn stated_direction(
    lowering: &mut Lowering,
    fields: &Fields,
    to: &Buffer,
    from: &Buffer,
) -> Checked<Argument> {
    let stated =
        fields.map("direction", |node| lowering.read().enumerator(node, "direction", direction::ALL))?;
    Ok(stated.unwrap_or_else(|| lowering.named(&natural_direction(to, from))))
}

fn natural_direction(to: &Buffer, from: &Buffer) -> Constant {
    match (from.memory(), to.memory()) {
        (None | Some(Memory::Managed), _) | (_, None | Some(Memory::Managed)) => direction::DEFAULT,
        (Some(Memory::Device), Some(Memory::Device)) => direction::DEVICE_TO_DEVICE,
        (Some(Memory::Device), _) => direction::DEVICE_TO_HOST,
        (_, Some(Memory::Device)) => direction::HOST_TO_DEVICE,
        _ => direction::HOST_TO_HOST,
    }
}

fn copy_rows(lowering: &mut Lowering, fields: &Fields) -> Checked<()> {
    let (to, from) = (lowering.names().buffer(&fields["to"])?, lowering.names().buffer(&fields["from"])?);
    let width = lowering.read().value(&fields["width"], Type::Integer)?;
    let mut or_width = |key| -> Checked<Argument> {
        Ok(fields
            .map(key, |node| lowering.read().value(node, Type::Integer))?
            .unwrap_or(width.clone())
            .into())
    };
    let mut arguments =
        vec![to.address().into(), or_width("to_pitch")?, from.address().into(), or_width("from_pitch")?];
    arguments.extend([width.into(), lowering.read().value(&fields["height"], Type::Integer)?.into()]);
    arguments.push(stated_direction(lowering, fields, &to, &from)?);
    call_either(lowering, fields, [Function::Memcpy2D, Function::Memcpy2DAsync], arguments)
}

fn set_bytes(lowering: &mut Lowering, fields: &Fields) -> Checked<()> {
    if let Some(count) = fields.get("count") {
        return count.fault("`count` needs a `type`").help("bytes are given as `size`").into();
    }
    let buffer = lowering.names().buffer(&fields["buffer"])?;
    let (value, size) =
        (lowering.read().encoded(&fields["value"], Scalar::I32)?, lowering.names().size(fields, &[&buffer])?);
    let arguments = vec![buffer.address().into(), value.into(), size.into()];
    call_either(lowering, fields, [Function::Memset, Function::MemsetAsync], arguments)
}

fn set_elements(lowering: &mut Lowering, fields: &Fields, scalar: &Node) -> Checked<()> {
    if let Some(size) = fields.get("size") {
        return size.fault("with a `type`, give `count` in place of `size`").into();
    }
    let scalar =
        Scalar::from_name(TYPES[lowering.read().choice(scalar, "type", &TYPES)?]).expect("each is a scalar");
    let buffer = lowering.names().buffer(&fields["buffer"])?;
    let value = lowering.read().encoded(&fields["value"], scalar)?;
    let count = match (fields.get("count"), buffer.remaining()) {
        (Some(count), _) => lowering.read().value(count, Type::Integer)?,
        (None, Some(bytes)) => {
            bytes.binary(Operator::Divide, Domain::Integer, Expr::Constant(scalar.bytes() as u64))
        }
        (None, None) => return fields.fault("`count` is needed, since `null` has no size").into(),
    };
    let functions = match scalar.bytes() {
        1 => [Function::MemsetD8, Function::MemsetD8Async],
        2 => [Function::MemsetD16, Function::MemsetD16Async],
        _ => [Function::MemsetD32, Function::MemsetD32Async],
    };
    lowering.bind_context()?;
    call_either(lowering, fields, functions, vec![buffer.address().into(), value.into(), count.into()])
}
