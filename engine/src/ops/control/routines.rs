//! Routines, and the values that are passed to them and handed back. A `use` is expanded in place.

use crate::api::types::HandleKind;
use crate::expr::{Expr, Place, Type, Typed};
use crate::lowering::{Buffer, Emit, Emitter, Field, Fields, Kind, Lowering, Op, Routine, lower_steps};
use crate::outcome::counted;
use crate::program::Holds;
use crate::scope::{Binding, Column, Owner, Resource, ResourceKind};
use crate::span::{Checked, Excerpt};
use crate::spec::Node;

pub const ROUTINE_KEYS: &[Field] = &[
    Field::required(
        "steps",
        Kind::Steps,
        "What the routine does. It can read its caller's names, but the caller cannot read the names that it makes.",
    ),
    Field::optional(
        "params",
        Kind::Either(&[Kind::OneOrMany(&Kind::Name), Kind::Map(&Kind::Value)]),
        "The names that a caller gives values to: a list, or a map from each name to its default.",
    ),
    Field::optional(
        "returns",
        Kind::OneOrMany(&Kind::Value),
        "What it hands back when its steps are done: a value, a handle or a buffer, or a list of them.",
    ),
    Field::optional("description", Kind::Text, "What it is for."),
];

pub const USE: Op = Op {
    name: "use",
    doc: "Runs a [routine's](sharing.md#routines) steps here.",
    example: "{use: upload, with: {target: dev}}",
    fields: &[Field::required("routine", Kind::Handle("routine"), "The routine.")],
    beside: &[
        Field::optional(
            "with",
            Kind::Map(&Kind::Value),
            "A value, `{text: …}`, a list or a handle for each of the routine's params.",
        ),
        Field::optional(
            "save",
            Kind::OneOrMany(&Kind::Name),
            "A name for each thing that the routine `returns`.",
        ),
    ],
    lower: |lowering, fields| {
        let (name, routine) = lowering.routines.find(lowering.emitter.read(), &fields["routine"])?;
        let names = names_to_save(name, routine, fields)?;
        let arguments = arguments(&mut lowering.emitter, name, routine, fields)?;
        let results = expand(lowering, name, routine, arguments, fields)?;
        let mut saved = names.iter().zip(results).zip(&routine.returns);
        saved.try_for_each(|((name, result), written)| save(lowering, name, result, written))
    },
    ..Op::PLAIN
};

/// For a step that has tried to run a routine in some other way.
pub fn how_to_use(name: &str) -> String {
    format!("`{name}` is a routine: write `use: {name}`, with any `with` and `save` beside it")
}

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

/// Gives what the routine returns.
pub fn expand<'a>(
    lowering: &mut Lowering<'a>,
    name: &'a str,
    routine: &Routine,
    arguments: Vec<Binding>,
    fields: &Fields,
) -> Checked<Vec<Binding>> {
    lowering.routines.enter(name, fields.span)?;
    lowering.scope().enter(Owner::Inner);
    let earlier_faults = lowering.fault_count();
    let lowered = lowering.in_routine(|lowering| {
        for ((param, _), binding) in routine.params.iter().zip(arguments) {
            lowering.scope().declare(param.scalar("a name")?, binding)?;
        }
        lower_steps(lowering, &routine.steps)?;
        let result = |node: &Node| {
            let binding = lowering.read().passed(node)?;
            // Saving one result may change a name that the next one reads.
            match frozen(&mut lowering.emitter, binding, "result")? {
                Binding::Resource(from) if routine.returns.len() > 1 => {
                    let label = Excerpt::derived("result", node.span);
                    let kept = Resource::allocate(lowering.scope().frame(), label, from.kind.clone(), None)?;
                    copy(&mut lowering.emitter, &from, &kept);
                    Ok(Binding::Resource(kept))
                }
                result => Ok(result),
            }
        };
        routine.returns.iter().map(result).collect()
    });
    lowering.scope().leave();
    lowering.routines.leave();
    // A fault in another file's routine usually comes from what its caller has passed.
    if fields.span.file != routine.span().file {
        let caller = format!("in a routine used at {}", lowering.read().sources.location(fields.span));
        lowering.faults_since(earlier_faults).iter_mut().for_each(|fault| fault.add_help(&caller));
    }
    lowered
}

fn names_to_save<'n>(name: &str, routine: &Routine, fields: &Fields<'n>) -> Checked<&'n [Node]> {
    let Some(save) = fields.get("save") else { return Ok(&[]) };
    match (routine.returns.len(), save.one_or_many()) {
        (returned, names) if returned == names.len() => Ok(names),
        (0, _) => {
            let fault = save.fault(format!("`{name}` returns nothing to save"));
            fault.help("write `returns: NAME` beside the routine's `steps`").into()
        }
        (returned, names) => {
            let (returned, given) = (counted(returned, "result"), counted(names.len(), "name"));
            save.fault(format!("`{name}` returns {returned}, and this has {given}")).into()
        }
    }
}

/// Copies a result to the caller's name, as C's assignment does. The caller may therefore save into any name that a
/// step could create.
fn save(lowering: &mut Lowering, name: &Node, result: Binding, written: &Node) -> Checked<()> {
    let mut named = Fields::new(name.span);
    named.set("name", name);
    let (kind, handle) = match result {
        Binding::Value(Typed { value_type, expr }) => {
            let slot = lowering.scope().variable(name.scalar("a name")?, value_type)?;
            lowering.set(Place::Slot(slot), expr);
            return Ok(());
        }
        Binding::Resource(from) => {
            let to = lowering.resources().create(&named, from.kind.clone())?;
            copy(&mut lowering.emitter, &from, &to);
            return Ok(());
        }
        Binding::Handle(kind, handle) => (kind, handle),
        Binding::StandardStream(stream) => {
            (ResourceKind::Handle(HandleKind::Stream), Expr::Constant(stream.0 as u64))
        }
        other => {
            let fault = written.fault(format!("a routine cannot return {}", other.described()));
            return fault
                .help("it can return a value, a handle or a buffer, such as one field or element")
                .into();
        }
    };
    let to = lowering.resources().create(&named, kind)?;
    lowering.set(to.place(Column::Handle), handle);
    Ok(())
}

/// A buffer's offset becomes a part of its address and its size.
fn copy(emitter: &mut Emitter, from: &Resource, to: &Resource) {
    for column in from.columns() {
        let value = match column {
            Column::Handle | Column::Companion => from.address(column),
            Column::Size => Buffer(Some(from.clone())).remaining().expect("it is not null"),
            Column::Live => from.load(column),
        };
        emitter.set(to.place(column), value);
    }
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
