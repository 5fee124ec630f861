//! Ops that loop, name values, judge and print.

mod leaks;
pub mod routines;

use crate::expr::{Expr, Place, Slot, Template, Type};
use crate::lowering::{Emit, Family, Field, Fields, Kind, Lowering, Op, Reader, lower_steps};
use crate::program::{Action, Assertion, Holds, Repeat};
use crate::scope::Binding;
use crate::span::{Checked, Excerpt};
use crate::spec::Node;

pub static FAMILY: Family = Family {
    title: "Control",
    ops: &[
        Op {
            name: "repeat",
            doc: "Runs its steps in a loop. Each run through them is a pass. If you give several limits, the \
                  loop ends at the first that is reached.",
            example: "{repeat: {times: 100, until: stop, index: n}, steps: [{sync: s}]}",
            fields: &[
                Field::optional("times", Kind::Integer, "How many passes to make."),
                Field::optional(
                    "for",
                    Kind::Duration,
                    "How long to keep looping. The time is checked after each pass.",
                ),
                Field::optional(
                    "until",
                    Kind::Condition,
                    "A condition that ends the loop. It is checked after each pass.",
                ),
                Field::optional(
                    "over",
                    Kind::Value,
                    "A list or an array to loop over. The name under `index` then holds each item in turn.",
                ),
                Field::optional(
                    "index",
                    Kind::Name,
                    "A name for the number of the current pass, counted from 0. After the loop, it keeps its \
                     last value.",
                ),
            ],
            beside: &[Field::required("steps", Kind::Steps, "The steps to repeat.")],
            lower: repeat,
            ..Op::PLAIN
        },
        Op {
            name: "let",
            doc: "Assigns values to names, in the order written. If the thread or routine already has a \
                  name, that name gets the new value.",
            example: "let: {half: len(dev) / 2}",
            fields: &[Field::required("values", Kind::Map(&Kind::Value), "Each name with its value.")],
            lower: |lowering, fields| {
                for entry in fields["values"].map("a map of names and values")? {
                    let mut value = lowering.read().assigned_value(&entry.value)?;
                    // `let: {n: 0}` under a `when` must not give a `u64` a sign.
                    if let Some(Binding::Variable(Type::Unsigned, _)) =
                        lowering.scope().find(entry.name().text)
                        && (value.value_type.is_integer() && value.is_never_negative())
                    {
                        value.value_type = Type::Unsigned;
                    }
                    let slot = lowering.scope().variable(entry.name(), value.value_type)?;
                    lowering.set(Place::Slot(slot), value.expr);
                }
                Ok(())
            },
            ..Op::PLAIN
        },
        routines::USE,
        leaks::OP,
        Op {
            name: "assert",
            doc: "Fails unless a condition is true. The failure's message shows the values that the \
                  condition uses.",
            example: "assert: jobs <= 100",
            fields: &[Field::required(
                "that",
                Kind::OneOrMany(&Kind::Condition),
                "A condition, or a list of them.",
            )],
            lower: |lowering, fields| {
                for node in conditions(lowering.read(), &fields["that"]) {
                    let assertion = Box::new(assertion(lowering.read(), node)?);
                    lowering.at(node.span, "assert", |lowering| lowering.emit(Action::Assert(assertion)));
                }
                Ok(())
            },
            ..Op::PLAIN
        },
        Op {
            name: "skip",
            doc: "Ends the case as skipped.",
            example: "{skip: this needs two devices, when: devices < 2}",
            fields: &[Field::required("text", Kind::Text, "The reason.")],
            lower: |lowering, fields| say(lowering, fields, Action::Skip),
            ..Op::PLAIN
        },
        Op {
            name: "fail",
            doc: "Ends the case as failed.",
            example: "{fail: \"only ${jobs} jobs ran\", when: jobs < 10}",
            fields: &[Field::required("text", Kind::Text, "The reason.")],
            lower: |lowering, fields| say(lowering, fields, Action::Fail),
            ..Op::PLAIN
        },
        Op {
            name: "print",
            doc: "Writes a line to the case's output.",
            example: "print: \"thread ${thread} is done\"",
            fields: &[Field::required("text", Kind::Text, "The line.")],
            lower: |lowering, fields| say(lowering, fields, Action::Print),
            ..Op::PLAIN
        },
    ],
};

fn say(lowering: &mut Lowering, fields: &Fields, action: fn(Template) -> Action) -> Checked<()> {
    let text = lowering.read().template(&fields["text"])?;
    lowering.emit(action(text));
    Ok(())
}

fn repeat(lowering: &mut Lowering, fields: &Fields) -> Checked<()> {
    let name = fields.map("index", |node| node.scalar("a name"))?;
    if let Some(over) = fields.get("over") {
        return repeat_over(lowering, fields, over, name);
    }
    if ["times", "for", "until"].iter().all(|limit| fields.get(limit).is_none()) {
        let fault = fields.fault("`repeat` needs a limit: `times`, `for`, `until` or `over`");
        return fault.help("to loop until the case ends, write `for: forever`").into();
    }
    let mut limit = |key, wanted| {
        lowering.attempt(|lowering| fields.map(key, |node| lowering.read().value(node, wanted))).flatten()
    };
    let (times, duration) = (limit("times", Type::Integer), limit("for", Type::Duration));
    let index = match name {
        Some(name) => lowering.scope().variable(name, Type::Integer)?,
        None => lowering.temporary("pass", Holds::Value(Type::Integer))?,
    };
    emit_loop(lowering, fields, times, duration, index)
}

fn emit_loop(
    lowering: &mut Lowering,
    fields: &Fields,
    times: Option<Expr>,
    duration: Option<Expr>,
    index: Slot,
) -> Checked<()> {
    let steps = lowering.collect_block(|lowering| lower_steps(lowering, &fields["steps"]));
    let until = fields.map("until", |node| lowering.read().value(node, Type::Boolean))?;
    lowering.emit(Action::Repeat(Box::new(Repeat { times, duration, until, index, steps })));
    Ok(())
}

/// A list is unrolled, so that its items can be choices and handles. An array is a plain loop.
fn repeat_over(lowering: &mut Lowering, fields: &Fields, over: &Node, name: Option<Excerpt>) -> Checked<()> {
    let name = name.ok_or_else(|| over.fault("`over` needs `index`, to name each item"))?;
    if let Some(limit) = ["times", "for", "until"].into_iter().find_map(|limit| fields.get(limit)) {
        return limit.fault("`over` takes no other limit").into();
    }
    let collection = match over.as_list() {
        Some(items) => {
            Binding::List(items.iter().map(|item| lowering.read().item(item)).collect::<Checked<_>>()?)
        }
        None => lowering.read().passed(over)?,
    };
    match collection {
        Binding::List(items) if items.is_empty() => over.fault("this list is empty").into(),
        Binding::List(items) => items.iter().try_for_each(|item| {
            if lowering.budget.is_spent(&lowering.emitter) {
                return Ok(());
            }
            lowering.budget.count_step(over.span)?;
            with_item(lowering, name, item.clone(), |lowering| lower_steps(lowering, &fields["steps"]))
        }),
        Binding::Array(array) => {
            let index = lowering.temporary(name.text, Holds::Value(Type::Integer))?;
            let (item, times) =
                (array.element(Expr::Slot(index)), array.length.map(|length| Expr::Constant(length.into())));
            with_item(lowering, name, Binding::Resource(item), |lowering| {
                emit_loop(lowering, fields, times, None, index)
            })
        }
        other => over.fault(format!("expected a list or an array, found {}", other.described())).into(),
    }
}

fn with_item(
    lowering: &mut Lowering,
    name: Excerpt,
    item: Binding,
    action: impl FnOnce(&mut Lowering) -> Checked<()>,
) -> Checked<()> {
    let hidden = lowering.scope().hide(name, item)?;
    let lowered = action(lowering);
    lowering.scope().reveal(name.text, hidden);
    lowered
}

/// Those of an `assert`.
pub fn conditions<'n>(read: &mut Reader, node: &'n Node) -> &'n [Node] {
    if node.one_or_many().is_empty() {
        read.scope.warn(node.fault("this list is empty, so it asserts nothing"));
    }
    node.one_or_many()
}

pub fn assertion(read: &mut Reader, node: &Node) -> Checked<Assertion> {
    read.scope.operands = Some(Vec::new());
    let condition = read.value(node, Type::Boolean);
    let written = node.scalar("a condition")?.text.trim().to_owned();
    let operands = read.scope.operands.take().unwrap_or_default();
    operands.iter().for_each(|(_, value)| read.scope.note_asserted(node.span, &value.expr));
    let operands = operands.into_iter().filter(|(name, _)| *name != written);
    let operands = operands.map(|(name, value)| (name, value.value_type, value.expr)).collect();
    Ok(Assertion { condition: condition?, written, operands })
}
