//! Ops on streams and events.

mod values;

use crate::api::constants::{event_flag, stream_flag};
use crate::api::types::HandleKind::{self, Event, Graph, GraphExec, Stream};
use crate::api::{Function, Status};
use crate::expr::{Domain, Expr, Operator, Place, Scalar, Type, Unary};
use crate::lowering::{Emit, Family, Field, Fields, Kind, Lowering, Op, handle_argument, is_handle};
use crate::ops::common::STREAM;
use crate::program::{Argument, Expectation, Holds};
use crate::scope::{Binding, ResourceKind};
use crate::span::Checked;

const EVENT: Field = Field::required("event", Kind::Handle("event"), "The event.");
const STREAM_OR_EVENT: &[Field] = &[
    Field::optional(
        "target",
        Kind::Handle("stream or event"),
        "A stream or an event. `null` is taken as a null stream.",
    ),
    Field::optional(
        "stream",
        Kind::Handle("stream"),
        "An alternative to `target` that accepts only a stream.",
    ),
    Field::optional(
        "event",
        Kind::Handle("event"),
        "An alternative to `target` that accepts only an event. Use it to pass a null event.",
    ),
];

const DESTROYERS: [(HandleKind, Function); 4] = [
    (Stream, Function::StreamDestroy),
    (Event, Function::EventDestroy),
    (Graph, Function::GraphDestroy),
    (GraphExec, Function::GraphExecDestroy),
];

const PRIORITY_ENDS: [&str; 2] = ["least", "greatest"];
/// Both vendors clamp a priority to their own range, in which lower numbers go first.
const PRIORITIES: [(&str, i64); 3] = [("high", -1), ("normal", 0), ("low", 1)];

pub const CREATE_STREAM: Op = Op {
    name: "create_stream",
    doc: "Creates a stream on the current device.",
    example: "create_stream: {name: fast, flags: [non_blocking], priority: high}",
    fields: &[
        Field::optional("name", Kind::Name, "The stream's name."),
        Field::optional("flags", Kind::Flags(stream_flag::ALL), "The stream's flags."),
        Field::optional(
            "priority",
            Kind::Integer,
            "The stream's priority: a number, or `high` (-1), `normal` (0) or `low` (1).",
        ),
        Field::OUT,
    ],
    calls: &[Function::StreamCreate, Function::StreamCreateWithFlags, Function::StreamCreateWithPriority],
    lower: create_stream,
    ..Op::PLAIN
};

pub const CREATE_EVENT: Op = Op {
    name: "create_event",
    doc: "Creates an event on the current device.",
    example: "create_event: {name: done, flags: [disable_timing]}",
    fields: &[
        Field::optional("name", Kind::Name, "The event's name."),
        Field::optional("flags", Kind::Flags(event_flag::ALL), "The event's flags."),
        Field::OUT,
    ],
    calls: &[Function::EventCreate, Function::EventCreateWithFlags],
    lower: |lowering, fields| {
        let flags = fields.map("flags", |node| lowering.read().flags(node, "flag", event_flag::ALL))?;
        let function = if flags.is_some() { Function::EventCreateWithFlags } else { Function::EventCreate };
        let event = lowering.resources().create(fields, ResourceKind::Handle(Event))?;
        lowering.resources().call_to_create(fields, &event, function, flags, |_| Ok(()))
    },
    ..Op::PLAIN
};

pub static FAMILY: Family = Family {
    title: "Streams and events",
    ops: &[
        CREATE_STREAM,
        CREATE_EVENT,
        Op {
            name: "destroy",
            doc: "Destroys a stream, an event, a graph or an executable graph. The name keeps the old \
                  handle, so that you can test its use afterwards.",
            example: "destroy: s",
            fields: &[
                Field::optional(
                    "target",
                    Kind::Handle("stream, event or graph"),
                    "What to destroy. `null` is taken as a null stream.",
                ),
                STREAM_OR_EVENT[1],
                STREAM_OR_EVENT[2],
                Field::optional(
                    "graph",
                    Kind::Handle("graph"),
                    "An alternative to `target` that accepts only a graph or an executable graph.",
                ),
            ],
            calls: &[
                Function::StreamDestroy,
                Function::EventDestroy,
                Function::GraphDestroy,
                Function::GraphExecDestroy,
            ],
            lower: |lowering, fields| {
                let (function, target) = target(lowering, fields, &DESTROYERS)?;
                let resource = if let Binding::Resource(resource) = &target { Some(resource) } else { None };
                let handle = handle_argument(lowering.backend(), &target);
                lowering.resources().call_to_destroy(function, handle, resource);
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "sync",
            doc: "Waits for a stream or an event.",
            example: "sync: s",
            fields: STREAM_OR_EVENT,
            calls: &[Function::StreamSynchronize, Function::EventSynchronize],
            lower: |lowering, fields| {
                let (function, target) = target(
                    lowering,
                    fields,
                    &[(Stream, Function::StreamSynchronize), (Event, Function::EventSynchronize)],
                )?;
                lowering.call(function, [handle_argument(lowering.backend(), &target)]);
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "query",
            doc: "Asks whether a stream or an event has finished.",
            example: "{query: s, expect: not_ready}",
            fields: STREAM_OR_EVENT,
            calls: &[Function::StreamQuery, Function::EventQuery],
            beside: &[Field::save(
                "Whether it has finished. With `save`, the step accepts `not_ready` as well as `success`.",
            )],
            lower: |lowering, fields| {
                let (function, target) = target(
                    lowering,
                    fields,
                    &[(Stream, Function::StreamQuery), (Event, Function::EventQuery)],
                )?;
                let is_ready = lowering.names().saved(fields, Type::Boolean)?;
                if is_ready.is_some() {
                    lowering.expect_by_default(Expectation::OneOf(vec![Status::SUCCESS, Status::NOT_READY]));
                }
                lowering.call(function, [handle_argument(lowering.backend(), &target)]).succeeded = is_ready;
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "record",
            doc: "Records an event in a stream.",
            example: "record: {event: e, stream: s}",
            fields: &[EVENT, STREAM],
            calls: &[Function::EventRecord],
            lower: |lowering, fields| {
                let arguments =
                    [lowering.names().handle(&fields["event"], Event)?, lowering.names().stream(fields)?];
                lowering.call(Function::EventRecord, arguments);
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "wait_event",
            doc: "Makes a stream's later work wait for an event.",
            example: "wait_event: {stream: s, event: e}",
            fields: &[
                EVENT,
                STREAM,
                Field::optional("flags", Kind::Integer, "The call's flags. The default is 0."),
            ],
            calls: &[Function::StreamWaitEvent],
            lower: |lowering, fields| {
                let flags = fields
                    .map("flags", |node| lowering.read().encoded(node, Scalar::U32))?
                    .unwrap_or(Expr::Constant(0));
                let arguments = [
                    lowering.names().stream(fields)?,
                    lowering.names().handle(&fields["event"], Event)?,
                    flags.into(),
                ];
                lowering.call(Function::StreamWaitEvent, arguments);
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "elapsed",
            doc: "Asks for the time between two events.",
            example: "{elapsed: {from: e, to: e}, save: took}",
            fields: &[
                Field::required("from", Kind::Handle("event"), "The earlier event."),
                Field::required("to", Kind::Handle("event"), "The later event."),
                Field::OUT,
            ],
            calls: &[Function::EventElapsedTime],
            beside: &[Field::save("The interval, as a duration.")],
            lower: |lowering, fields| {
                let (from, to) = (
                    lowering.names().handle(&fields["from"], Event)?,
                    lowering.names().handle(&fields["to"], Event)?,
                );
                elapsed(lowering, fields, [from, to])
            },
            ..Op::PLAIN
        },
        values::WRITE,
        values::WAIT,
        Op {
            name: "stream_flags",
            doc: "Asks for a stream's flags.",
            example: "{stream_flags: s, save: bits}",
            fields: &[STREAM, Field::OUT],
            calls: &[Function::StreamGetFlags],
            beside: &[Field::save("The flags, as an integer. `non_blocking` is 1.")],
            lower: |lowering, fields| describe_stream(lowering, fields, Function::StreamGetFlags),
            ..Op::PLAIN
        },
        Op {
            name: "stream_priority",
            doc: "Asks for a stream's priority.",
            example: "{stream_priority: s, save: level}",
            fields: &[STREAM, Field::OUT],
            calls: &[Function::StreamGetPriority],
            beside: &[Field::save("The priority.")],
            lower: |lowering, fields| describe_stream(lowering, fields, Function::StreamGetPriority),
            ..Op::PLAIN
        },
        Op {
            name: "priority_range",
            doc: "Asks for the current device's range of stream priorities. The greatest priority has the \
                  lowest number.",
            example: "{priority_range: greatest, save: urgent}",
            fields: &[
                Field::required("end", Kind::Choice(&PRIORITY_ENDS), "Which end of the range to save."),
                Field::OUT,
            ],
            calls: &[Function::DeviceGetStreamPriorityRange],
            beside: &[Field::save("The priority.")],
            lower: |lowering, fields| {
                let saved = lowering.read().choice(&fields["end"], "end", &PRIORITY_ENDS)?;
                let mut outputs = [Argument::Output(None), Argument::Output(None)];
                outputs[saved] = lowering.names().saved_output(fields, Type::Integer)?;
                lowering.call(Function::DeviceGetStreamPriorityRange, outputs);
                Ok(())
            },
            ..Op::PLAIN
        },
    ],
};

fn create_stream(lowering: &mut Lowering, fields: &Fields) -> Checked<()> {
    let flags = fields.map("flags", |node| lowering.read().flags(node, "flag", stream_flag::ALL))?;
    let priority = fields.map("priority", |node| {
        let word = lowering.read().word(node, "a priority")?;
        let word = word.excerpt();
        match PRIORITIES
            .iter()
            .find(|(name, _)| *name == word.text && lowering.scope().find(name).is_none_or(is_no_number))
        {
            Some((_, priority)) => Ok(Expr::integer(*priority)),
            None => {
                let priority = lowering.read().typed(word)?.into_type(Type::Integer, word)?;
                lowering.read().encode(priority, Scalar::I32, word)
            }
        }
    })?;
    let (function, arguments) = match (flags, priority) {
        (None, None) => (Function::StreamCreate, vec![]),
        (Some(flags), None) => (Function::StreamCreateWithFlags, vec![flags]),
        (flags, Some(priority)) => (
            Function::StreamCreateWithPriority,
            vec![flags.unwrap_or(Argument::Constant(0)), priority.into()],
        ),
    };
    let stream = lowering.resources().create(fields, ResourceKind::Handle(Stream))?;
    lowering.resources().call_to_create(fields, &stream, function, arguments, |_| Ok(()))?;
    lowering.context.note_binding_call(&lowering.emitter);
    Ok(())
}

fn is_no_number(binding: &Binding) -> bool {
    !matches!(binding, Binding::Value(_) | Binding::Variable(..))
}

/// A call that outputs one fact about a stream.
fn describe_stream(lowering: &mut Lowering, fields: &Fields, function: Function) -> Checked<()> {
    let arguments = [lowering.names().stream(fields)?, lowering.names().saved_output(fields, Type::Integer)?];
    lowering.call(function, arguments);
    Ok(())
}

/// The handle that a step names, and the function for its kind. `null` is of the first kind that its key allows.
fn target(
    lowering: &mut Lowering,
    fields: &Fields,
    functions: &[(HandleKind, Function)],
) -> Checked<(Function, Binding)> {
    let key_of = |kind: HandleKind| if kind == GraphExec { Graph } else { kind }.noun();
    let mut keys = vec!["target"];
    keys.extend(functions.iter().map(|&(kind, _)| key_of(kind)));
    keys.dedup();
    let (key, node) = fields.one_of(&keys)?;
    let allowed: Vec<_> =
        functions.iter().filter(|&&(kind, _)| key == "target" || key == key_of(kind)).collect();
    let function_for = |known: &Binding| {
        allowed
            .iter()
            .find(|(kind, _)| matches!(known, Binding::Null) || is_handle(known, *kind))
            .map(|row| row.1)
    };
    let noun = match &keys[1..] {
        [others @ .., last] if key == "target" => format!("{} or {last}", others.join(", ")),
        _ => key.to_owned(),
    };
    let target = lowering.names().reference(node, &noun, &|known| function_for(known).is_some())?;
    Ok((function_for(&target).expect("it fits"), target))
}

fn elapsed(lowering: &mut Lowering, fields: &Fields, [from, to]: [Argument; 2]) -> Checked<()> {
    const NANOSECONDS_PER_MILLISECOND: f64 = 1e6;
    let saved = lowering.names().saved(fields, Type::Duration)?;
    let milliseconds = Place::Slot(lowering.temporary("milliseconds", Holds::Value(Type::Float))?);
    let scale = Expr::Constant(NANOSECONDS_PER_MILLISECOND.to_bits());
    let nanoseconds =
        milliseconds.load().binary(Operator::Multiply, Domain::Float, scale).unary(Unary::Round);
    let then = lowering.collect(|lowering| {
        if let Some(saved) = saved {
            lowering.set(saved, nanoseconds);
        }
        Ok(())
    });
    let output = lowering.names().output(fields, Some(milliseconds))?;
    lowering.call(Function::EventElapsedTime, [output, from, to]).then = then;
    Ok(())
}
