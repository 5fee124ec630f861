//! Routines, and the values that are passed to them. A `use` is expanded in place.

use crate::expr::{Expr, Place, Type, Typed};
use crate::lowering::{Emit, Emitter, Field, Fields, Kind, Lowering, Op, Routine, lower_steps};
use crate::program::Holds;
use crate::scope::{Binding, Owner};
use crate::span::Checked;
use crate::spec::Node;

pub const ROUTINE_KEYS: &[Field] = &[
    Field::required(
        "steps",
        Kind::Steps,
        "What the routine does. It sees its caller's names, and keeps its own.",
    ),
    Field::optional(
        "params",
        Kind::Either(&[Kind::OneOrMany(&Kind::Name), Kind::Map(&Kind::Value)]),
        "A list of names, or a map of names and defaults.",
    ),
    Field::optional("description", Kind::Text, "What it is for."),
];

pub const USE: Op = Op {
    name: "use",
    doc: "Runs a routine's steps here.",
    example: "{use: upload, with: {target: dev}}",
    fields: &[Field::required("routine", Kind::Handle("routine"), "The routine.")],
    beside: &[Field::optional(
        "with",
        Kind::Map(&Kind::Value),
        "Its params: values, `{text: …}`, or handles.",
    )],
    lower: |lowering, fields| {
        let (name, routine) = lowering.routines.find(lowering.emitter.read(), &fields["routine"])?;
        let arguments = arguments(&mut lowering.emitter, name, routine, fields)?;
        expand(lowering, name, routine, arguments, fields)
    },
    ..Op::PLAIN
};

/// What `with` and the defaults give each param, in their order.
pub fn arguments(
    emitter: &mut Emitter,
    name: &str,
    routine: &Routine,
    fields: &Fields,
) -> Checked<Vec<Binding>> {
    let given = fields.map("with", |node| node.map("a map of params and values"))?.unwrap_or_default();
    let names: Vec<_> =
        routine.params.iter().filter_map(|(param, _)| Some(param.as_scalar()?.text)).collect();
    if let Some(extra) = given.iter().map(|entry| entry.name()).find(|key| !names.contains(&key.text)) {
        return extra
            .fault(format!("`{name}` has no param `{}`", extra.text))
            .suggest(extra.text, names)
            .into();
    }
    let argument = |(param, default): &(Node, Node)| {
        let param = param.scalar("a name")?.text;
        let node =
            given.iter().find(|entry| entry.name().text == param).map_or(default, |entry| &entry.value);
        if node.is_empty() {
            let fault = fields.fault(format!("`{name}` needs its param `{param}`"));
            return fault.help(format!("write `with: {{{param}: …}}`")).into();
        }
        let binding = emitter.read().passed(node)?;
        frozen(emitter, binding, param)
    };
    routine.params.iter().map(argument).collect()
}

pub fn expand<'a>(
    lowering: &mut Lowering<'a>,
    name: &'a str,
    routine: &Routine,
    arguments: Vec<Binding>,
    fields: &Fields,
) -> Checked<()> {
    lowering.routines.enter(name, fields.span)?;
    lowering.scope().enter(Owner::Inner);
    let lowered = lowering.in_routine(|lowering| {
        for ((param, _), binding) in routine.params.iter().zip(arguments) {
            lowering.scope().declare(param.scalar("a name")?, binding)?;
        }
        lower_steps(lowering, &routine.steps)
    });
    lowering.scope().leave();
    lowering.routines.leave();
    lowered
}

/// Evaluates now whatever in a binding could change while a routine runs.
fn frozen(emitter: &mut Emitter, binding: Binding, label: &str) -> Checked<Binding> {
    let mut freeze = |value_type, value: Expr| -> Checked<Expr> {
        if value.as_constant().is_some() {
            return Ok(value);
        }
        let slot = emitter.temporary(label, Holds::Value(value_type))?;
        emitter.set(Place::Slot(slot), value);
        Ok(Expr::Slot(slot))
    };
    let mut value =
        |value_type, value| Ok(Binding::Value(Typed::new(value_type, freeze(value_type, value)?)));
    match binding {
        Binding::Value(typed) => value(typed.value_type, typed.expr),
        Binding::Variable(value_type, slot) => value(value_type, Expr::Slot(slot)),
        Binding::Resource(mut resource) => {
            resource.index = resource.index.map(|index| freeze(Type::Integer, index)).transpose()?;
            resource.offset = freeze(Type::Integer, resource.offset)?;
            Ok(Binding::Resource(resource))
        }
        Binding::Threads(mut targets) => {
            targets.index = targets.index.map(|index| freeze(Type::Integer, index)).transpose()?;
            Ok(Binding::Threads(targets))
        }
        other => Ok(other),
    }
}
