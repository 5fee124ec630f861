//! The `wait_inside` op.

use crate::api::Function;
use crate::expr::{Expr, Type};
use crate::lowering::{Emit, Field, Kind, Lowering, Op};
use crate::program::{Action, Inside, NamedCalls, Targets, ThreadSource};
use crate::scope::{Binding, Shared};
use crate::span::Checked;
use crate::spec::Node;

pub const OP: Op = Op {
    name: "wait_inside",
    doc: "Waits until other threads [are blocked in a runtime call](assertions.md#a-call-that-blocks). It \
          fails if one of them ends first.",
    example: "wait_inside: {threads: helpers, op: sync}",
    fields: &[
        Field::required(
            "threads",
            Kind::Handle("thread"),
            "A thread group, one of its threads such as `workers(0)`, or `main`.",
        ),
        Field::optional(
            "op",
            Kind::Text,
            "The name of the op or the function that the threads must be in. By default, any runtime call \
             counts.",
        ),
        Field::optional("for", Kind::Duration, "How long one call must have lasted. The default is 20 ms."),
    ],
    lower: |lowering, fields| {
        const USUAL_NANOSECONDS: u64 = 20_000_000;
        let members = members(lowering, &fields["threads"])?;
        let calls = fields.map("op", |node| named_calls(lowering, node))?;
        let lasting = fields.map("for", |node| lowering.read().value(node, Type::Duration))?;
        let lasting = lasting.unwrap_or(Expr::Constant(USUAL_NANOSECONDS));
        lowering.emit(Action::WaitInside(Box::new(Inside { members, calls, lasting })));
        Ok(())
    },
    ..Op::PLAIN
};

fn members(lowering: &mut Lowering, node: &Node) -> Checked<Option<(u32, Option<Expr>)>> {
    if node.as_scalar().is_some_and(|name| name.text == "main") && lowering.scope().find("main").is_none() {
        return Ok(None);
    }
    let fits = |known: &Binding| matches!(known, Binding::Threads(_) | Binding::Shared(Shared::Group, _));
    match lowering.names().reference(node, "thread group", &fits)? {
        Binding::Threads(Targets { source: ThreadSource::Group(group), index }) => Ok(Some((group, index))),
        Binding::Shared(..) => Ok(Some((lowering.names().shared(node, Shared::Group)?, None))),
        _ => node.fault("only the scenario's own threads can be watched").into(),
    }
}

fn named_calls(lowering: &mut Lowering, node: &Node) -> Checked<NamedCalls> {
    let names: Vec<_> = lowering.ops.all().filter(|op| op.makes_calls()).map(|op| op.name).collect();
    let chosen = lowering.read().choice(node, "op that makes a call", &names)?;
    let with_counterpart = |function: Function| {
        [function].into_iter().chain(function.description().instead.as_ref().map(|it| it.function))
    };
    let functions = Function::called(names[chosen]).filter(|function| function.description().is_direct());
    Ok(NamedCalls {
        name: lowering.scope().text(names[chosen]),
        functions: functions.flat_map(with_counterpart).collect(),
    })
}
