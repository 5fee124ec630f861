//! Ops with which a stream writes a word of memory, or waits for one.

use crate::api::Function;
use crate::api::constants::wait_condition;
use crate::expr::Scalar;
use crate::lowering::{Emit, Field, Fields, Kind, Lowering, Op};
use crate::ops::common::{STREAM, driver_stream};
use crate::program::Argument;
use crate::span::Checked;

const TYPES: [&str; 2] = ["u32", "u64"];
const BUFFER: Field = Field::required(
    "buffer",
    Kind::Handle("buffer"),
    "The word's address: a buffer, with an offset if you need one.",
);
const VALUE: Field = Field::required("value", Kind::Integer, "The value.");
const TYPE: Field = Field::optional("type", Kind::Choice(&TYPES), "The word's type. The default is `u32`.");

pub const WRITE: Op = Op {
    name: "write_value",
    doc: "Queues a write of one 32-bit or 64-bit word to memory.",
    example: "write_value: {buffer: dev, value: 1, stream: s}",
    fields: &[BUFFER, VALUE, TYPE, STREAM],
    calls: &[Function::StreamWriteValue32, Function::StreamWriteValue64],
    lower: |lowering, fields| {
        let (scalar, mut arguments) = word(lowering, fields)?;
        arguments.push(Argument::Constant(0));
        let function =
            if scalar == Scalar::U32 { Function::StreamWriteValue32 } else { Function::StreamWriteValue64 };
        lowering.call(function, arguments);
        Ok(())
    },
    ..Op::PLAIN
};

pub const WAIT: Op = Op {
    name: "wait_value",
    doc: "Makes a stream's later work wait until a word in memory meets a condition. On HIP, the runner \
          passes a mask of all ones.",
    example: "wait_value: {buffer: dev, value: 1, condition: equal, stream: s}",
    fields: &[
        BUFFER,
        VALUE,
        Field::optional(
            "condition",
            Kind::Constant(wait_condition::ALL),
            "How the word must compare with the value. `and` waits until some bit is set in both, and `nor` \
             until some bit is set in neither. The default is `at_least`.",
        ),
        TYPE,
        STREAM,
    ],
    calls: &[
        Function::StreamWaitMasked32,
        Function::StreamWaitMasked64,
        Function::StreamWaitValue32,
        Function::StreamWaitValue64,
    ],
    lower: |lowering, fields| {
        let (scalar, mut arguments) = word(lowering, fields)?;
        let condition = fields
            .map("condition", |node| lowering.read().enumerator(node, "condition", wait_condition::ALL))?;
        arguments.push(condition.unwrap_or(lowering.named(&wait_condition::AT_LEAST)));
        let function =
            if scalar == Scalar::U32 { Function::StreamWaitValue32 } else { Function::StreamWaitValue64 };
        lowering.call(function, arguments);
        Ok(())
    },
    ..Op::PLAIN
};

/// The word's type, and the stream, address and value that each of these calls starts with.
fn word(lowering: &mut Lowering, fields: &Fields) -> Checked<(Scalar, Vec<Argument>)> {
    let width = fields.map("type", |node| lowering.read().choice(node, "type", &TYPES))?;
    let scalar = [Scalar::U32, Scalar::U64][width.unwrap_or(0)];
    let address = lowering.names().buffer(&fields["buffer"])?.device_address();
    let value = lowering.read().encoded(&fields["value"], scalar)?;
    Ok((scalar, vec![driver_stream(lowering, fields)?, address.into(), value.into()]))
}
