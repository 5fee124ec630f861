//! Ops that capture a stream's work in a graph, and replay it.

use super::common::{STREAM, name_of_number};
use crate::api::Function;
use crate::api::constants::{Constant, capture_mode, capture_status, instantiate_flag};
use crate::api::types::HandleKind::{Graph, GraphExec};
use crate::expr::{Expr, Place, Type};
use crate::lowering::{Emit, Family, Field, Fields, Kind, Lowering, Op};
use crate::program::{Argument, Holds, Steps};
use crate::scope::ResourceKind;
use crate::span::Checked;

const MODES: Kind = Kind::Constant(capture_mode::ALL);

pub static FAMILY: Family = Family {
    title: "Capture and graphs",
    ops: &[
        Op {
            name: "begin_capture",
            doc: "Starts to capture a stream's work into a graph, instead of running it. Another stream \
                  joins the capture by waiting for an event that was recorded in this stream.",
            example: "begin_capture: {stream: s, mode: thread_local}",
            fields: &[
                STREAM,
                Field::optional(
                    "mode",
                    MODES,
                    "The capture mode, which decides which threads are forbidden to make unsafe calls during \
                     the capture. The default is `global`.",
                ),
            ],
            calls: &[Function::StreamBeginCapture],
            lower: |lowering, fields| {
                let mode =
                    fields.map("mode", |node| lowering.read().enumerator(node, "mode", capture_mode::ALL))?;
                let arguments =
                    [lowering.names().stream(fields)?, mode.unwrap_or(lowering.named(&capture_mode::GLOBAL))];
                lowering.call(Function::StreamBeginCapture, arguments);
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "end_capture",
            doc: "Ends the capture that began on a stream.",
            example: "end_capture: {stream: s, name: captured}",
            fields: &[
                STREAM,
                Field::optional("name", Kind::Name, "The graph's name. Without one, the graph is leaked."),
                Field::OUT,
            ],
            calls: &[Function::StreamEndCapture],
            lower: |lowering, fields| {
                let stream = lowering.names().stream(fields)?;
                if fields.get("name").is_none() {
                    let graph = lowering.names().output(fields, None)?;
                    lowering.call(Function::StreamEndCapture, [stream, graph]);
                    return Ok(());
                }
                let graph = lowering.resources().create(fields, ResourceKind::Handle(Graph))?;
                lowering.resources().call_to_create(
                    fields,
                    &graph,
                    Function::StreamEndCapture,
                    [stream],
                    |_| Ok(()),
                )
            },
            ..Op::PLAIN
        },
        Op {
            name: "capture_status",
            doc: "Asks whether a stream is being captured.",
            example: "{capture_status: s, save: state}",
            fields: &[STREAM, Field::OUT],
            calls: &[Function::StreamIsCapturing],
            beside: &[Field::save("The text `none`, `active` or `invalidated`.")],
            lower: |lowering, fields| {
                let stream = lowering.names().stream(fields)?;
                let (number, then) = saved_as_text(lowering, fields, capture_status::ALL)?;
                let status = lowering.names().output(fields, number)?;
                lowering.call(Function::StreamIsCapturing, [stream, status]).then = then;
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "exchange_capture_mode",
            doc: "Sets the calling thread's capture mode, which decides whether it may make unsafe calls \
                  during a capture. A thread starts in the mode `global`.",
            example: "{exchange_capture_mode: relaxed, save: before}",
            fields: &[Field::required("mode", MODES, "The new mode.")],
            calls: &[Function::ThreadExchangeStreamCaptureMode],
            beside: &[Field::save("The thread's previous mode, as text.")],
            lower: |lowering, fields| {
                let mode = lowering.read().enumerator(&fields["mode"], "mode", capture_mode::ALL)?;
                let (number, then) = saved_as_text(lowering, fields, capture_mode::ALL)?;
                let mode = Argument::Exchanged(Box::new(mode), number);
                lowering.call(Function::ThreadExchangeStreamCaptureMode, [mode]).then = then;
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "instantiate",
            doc: "Makes an executable graph from a graph. It stays valid after that graph is destroyed.",
            example: "instantiate: {name: replay, graph: graph}",
            fields: &[
                Field::optional("name", Kind::Name, "The executable graph's name."),
                Field::required("graph", Kind::Handle("graph"), "The graph."),
                Field::optional(
                    "flags",
                    Kind::Flags(instantiate_flag::ALL),
                    "The instantiation flags. By default there are none.",
                ),
                Field::OUT,
            ],
            calls: &[Function::GraphInstantiate],
            lower: |lowering, fields| {
                let flags =
                    fields.map("flags", |node| lowering.read().flags(node, "flag", instantiate_flag::ALL))?;
                let arguments = [
                    lowering.names().handle(&fields["graph"], Graph)?,
                    flags.unwrap_or(Argument::Constant(0)),
                ];
                let executable = lowering.resources().create(fields, ResourceKind::Handle(GraphExec))?;
                lowering.resources().call_to_create(
                    fields,
                    &executable,
                    Function::GraphInstantiate,
                    arguments,
                    |_| Ok(()),
                )
            },
            ..Op::PLAIN
        },
        Op {
            name: "launch_graph",
            doc: "Launches an executable graph. The captured steps use the values that they had during the \
                  capture, and captured callbacks run at each launch.",
            example: "launch_graph: {graph: executable, stream: s}",
            fields: &[
                Field::required(
                    "graph",
                    Kind::Handle("executable graph"),
                    "The executable graph, as made by `instantiate`.",
                ),
                STREAM,
            ],
            calls: &[Function::GraphLaunch],
            lower: |lowering, fields| {
                let arguments =
                    [lowering.names().handle(&fields["graph"], GraphExec)?, lowering.names().stream(fields)?];
                lowering.call(Function::GraphLaunch, arguments);
                Ok(())
            },
            ..Op::PLAIN
        },
    ],
};

/// Where a call should store an enumerator, and the steps that then save its portable name.
fn saved_as_text(
    lowering: &mut Lowering,
    fields: &Fields,
    known: &[Constant],
) -> Checked<(Option<Place>, Steps)> {
    let Some(saved) = lowering.names().saved(fields, Type::Text)? else { return Ok((None, Steps::new())) };
    let number = lowering.temporary("number", Holds::Value(Type::Integer))?;
    let backend = lowering.backend();
    let names = known.iter().map(|constant| (constant.value(backend).into(), constant.portable()));
    let name = name_of_number(lowering.scope(), Some(&saved), &Expr::Slot(number), names, "unknown");
    let then = lowering.collect(|lowering| {
        lowering.set(saved, name);
        Ok(())
    });
    Ok((Some(Place::Slot(number)), then))
}
