//! `file_read` and `file_write`: through the file library, in its stream-ordered form, or through POSIX.

use super::file::{FILE, File};
use crate::api::Function;
use crate::api::types::HandleKind;
use crate::expr::{Domain, Expr, Operator, Piece, Place, Template, Type};
use crate::lowering::{Emit, Field, Fields, Kind, Lowering, Op};
use crate::ops::common::IF_ASYNC;
use crate::program::{Action, Argument, Holds};
use crate::scope::{Column, Memory};
use crate::span::Checked;

const WAYS: [&str; 2] = ["library", "posix"];

pub const SIZE: Field = Field::optional(
    "size",
    Kind::Size,
    "The number of bytes. The default is the rest of the buffer after its offset.",
);
const FIELDS: &[Field] = &[
    FILE,
    Field::required(
        "buffer",
        Kind::Handle("buffer"),
        "The buffer. If you write `dev + n`, the call gets `dev` as its base address and `n` as its buffer \
         offset.",
    ),
    SIZE,
    Field::optional("offset", Kind::Size, "The position in the file, in bytes. The default is 0."),
    Field::optional(
        "via",
        Kind::Choice(&WAYS),
        "`library`, the default, uses hipFile or cuFile. `posix` uses `pread` or `pwrite`, which need no \
         registration, but need a buffer that the host can access.",
    ),
    IF_ASYNC,
];
const COUNT: &[Field] = &[Field::save(
    "The number of bytes moved. Without `save`, the step fails if it moves fewer than `size`. With `stream`, \
     `save` is required, and the name gets the count once the stream has done the transfer.",
)];

/// Synchronous, stream-ordered and POSIX.
const READS: [Function; 3] = [Function::FileRead, Function::FileReadAsync, Function::PosixRead];
const WRITES: [Function; 3] = [Function::FileWrite, Function::FileWriteAsync, Function::PosixWrite];

pub const READ: Op = Op {
    name: "file_read",
    doc: "Reads from a file into a buffer.",
    example: "{file_read: {file: f, buffer: dev + 512, offset: 4KiB}, save: got}",
    fields: FIELDS,
    calls: &READS,
    beside: COUNT,
    lower: |lowering, fields| transfer(lowering, fields, "read", READS),
    ..Op::PLAIN
};

pub const WRITE: Op = Op {
    name: "file_write",
    doc: "Writes from a buffer to a file.",
    example: "file_write: {file: f, buffer: host, via: posix}",
    fields: FIELDS,
    calls: &WRITES,
    beside: COUNT,
    lower: |lowering, fields| transfer(lowering, fields, "write", WRITES),
    ..Op::PLAIN
};

fn transfer(
    lowering: &mut Lowering,
    fields: &Fields,
    noun: &str,
    [synchronous, stream_ordered, posix]: [Function; 3],
) -> Checked<()> {
    let (file, buffer) = (File::read(lowering, fields)?, lowering.names().buffer(&fields["buffer"])?);
    let mut size = lowering.names().size(fields, &[&buffer])?;
    if size.any(&|part| matches!(part, Expr::Input(_))) {
        // A counter may move between the call and the look at its count.
        let wanted = Place::Slot(lowering.temporary("wanted", Holds::Value(Type::Integer))?);
        lowering.set(wanted.clone(), std::mem::replace(&mut size, wanted.load()));
    }
    let offset =
        fields.map("offset", |node| lowering.read().value(node, Type::Integer))?.unwrap_or(Expr::Constant(0));
    let is_posix = fields.map("via", |node| lowering.read().choice(node, "way", &WAYS))? == Some(1);
    let (base, buffer_offset) = match &buffer.0 {
        Some(buffer) => (buffer.load(Column::Handle), buffer.offset.clone()),
        None => (Expr::Constant(0), Expr::Constant(0)),
    };
    let saved = lowering.names().saved(fields, Type::Integer)?;

    let (function, arguments) = match fields.get("stream") {
        Some(stream) if is_posix => return stream.fault(format!("a POSIX {noun} takes no stream")).into(),
        Some(stream) => {
            let count = saved.ok_or_else(|| {
                let fault = fields.fault(format!("a {noun} on a stream needs `save`"));
                fault.help("its count arrives later: save it, sync, and `assert` on it")
            })?;
            let mut arguments = vec![file.handle().into(), base.into()];
            arguments.extend([size, offset, buffer_offset].map(Argument::Lasting));
            arguments
                .extend([Argument::LateOutput(count), lowering.names().handle(stream, HandleKind::Stream)?]);
            lowering.call(stream_ordered, arguments);
            return Ok(());
        }
        None if !is_posix => (synchronous, vec![file.handle(), base, size.clone(), offset, buffer_offset]),
        None if buffer.memory() == Some(Memory::Device) && !lowering.is_dead() => {
            let fault = fields["buffer"].fault(format!("a POSIX {noun} cannot reach device memory"));
            return fault.help("leave out `via`, or use a `pinned` or `pageable` buffer").into();
        }
        None => (posix, vec![file.descriptor(), buffer.address(), size.clone(), offset]),
    };
    let (count, then) = match saved {
        Some(count) => (count, Vec::new()),
        None => {
            let count = Place::Slot(lowering.temporary("moved", Holds::Value(Type::Integer))?);
            let then = lowering.collect(|lowering| {
                fail_if_short(lowering, noun, count.load(), size);
                Ok(())
            });
            (count, then)
        }
    };
    let call = lowering.call(function, arguments.into_iter().map(Argument::from).collect::<Vec<_>>());
    (call.returned, call.then) = (Some(count), then);
    Ok(())
}

fn fail_if_short(lowering: &mut Lowering, noun: &str, count: Expr, size: Expr) {
    let message = Template(vec![
        Piece::Literal(format!("the {noun} moved ")),
        Piece::Value(Type::Integer, count.clone()),
        Piece::Literal(" of ".to_owned()),
        Piece::Value(Type::Integer, size.clone()),
        Piece::Literal(" bytes, and no `save` takes the count".to_owned()),
    ]);
    let steps = lowering.collect(|lowering| {
        lowering.emit(Action::Fail(message));
        Ok(())
    });
    lowering.emit(Action::If { condition: count.binary(Operator::NotEqual, Domain::Integer, size), steps });
}
