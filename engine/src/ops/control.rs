//! Ops that loop, name values, judge and print.

use super::{Family, Field, Fields, Kind, Lowering, Op, routines};
use crate::expr::{Expr, Place, Slot, Template, Type};
use crate::program::{Action, Assertion, Holds, Repeat};
use crate::scope::Binding;
use crate::span::{Checked, Excerpt};
use crate::spec::Node;

pub static FAMILY: Family = Family {
    title: "Control",
    ops: &[
        Op {
            name: "repeat",
            doc: "Runs its steps until the first of its limits is reached.",
            example: "{repeat: {times: 100, until: stop, index: n}, steps: [{sync: s}]}",
            fields: &[
                Field::optional("times", Kind::Integer, "How many passes."),
                Field::optional("for", Kind::Duration, "How long. It is tested after each pass."),
                Field::optional("until", Kind::Condition, "When to stop. It is tested after each pass."),
                Field::optional(
                    "over",
                    Kind::Value,
                    "A list or an array. `index` then names each item in turn.",
                ),
                Field::optional(
                    "index",
                    Kind::Name,
                    "Names the pass, counted from 0. It keeps its last value.",
                ),
            ],
            beside: &[Field::required("steps", Kind::Steps, "One pass.")],
            lower: repeat,
            ..Op::PLAIN
        },
        Op {
            name: "let",
            doc: "Names values, in order. A name that the thread or routine already has is assigned again.",
            example: "let: {half: len(dev) / 2}",
            fields: &[Field::required("values", Kind::Map(&Kind::Value), "Each name with its value.")],
            lower: |lowering, fields| {
                for entry in fields["values"].map("a map of names and values")? {
                    let mut value = lowering.assigned_value(&entry.value)?;
                    // `let: {n: 0}` under a `when` must not give a `u64` a sign.
                    if let Some(Binding::Variable(Type::Unsigned, _)) = lowering.scope.find(entry.name().text)
                        && (value.value_type.is_integer() && value.is_never_negative())
                    {
                        value.value_type = Type::Unsigned;
                    }
                    let slot = lowering.scope.variable(entry.name(), value.value_type)?;
                    lowering.set(Place::Slot(slot), value.expr);
                }
                Ok(())
            },
            ..Op::PLAIN
        },
        routines::USE,
        super::leaks::OP,
        Op {
            name: "assert",
            doc: "Fails unless a condition holds, and shows the values in it.",
            example: "assert: jobs <= 100",
            fields: &[Field::required(
                "that",
                Kind::OneOrMany(&Kind::Condition),
                "A condition, or a list of them.",
            )],
            lower: |lowering, fields| {
                for node in lowering.conditions(&fields["that"]) {
                    let assertion = Box::new(lowering.assertion(node)?);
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
    let text = lowering.template(&fields["text"])?;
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
        lowering.attempt(|lowering| fields.map(key, |node| lowering.value(node, wanted))).flatten()
    };
    let (times, duration) = (limit("times", Type::Integer), limit("for", Type::Duration));
    let index = match name {
        Some(name) => lowering.scope.variable(name, Type::Integer)?,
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
    let steps = lowering.collect_block(|lowering| lowering.steps(&fields["steps"]));
    let until = fields.map("until", |node| lowering.value(node, Type::Boolean))?;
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
        Some(items) => Binding::List(items.iter().map(|item| lowering.item(item)).collect::<Checked<_>>()?),
        None => lowering.passed(over)?,
    };
    match collection {
        Binding::List(items) if items.is_empty() => over.fault("this list is empty").into(),
        Binding::List(items) => items.iter().try_for_each(|item| {
            if lowering.is_overwhelmed() {
                return Ok(());
            }
            lowering.count_step(over.span)?;
            lowering.with_item(name, item.clone(), |lowering| lowering.steps(&fields["steps"]))
        }),
        Binding::Array(array) => {
            let index = lowering.temporary(name.text, Holds::Value(Type::Integer))?;
            let (item, times) =
                (array.element(Expr::Slot(index)), array.length.map(|length| Expr::Constant(length.into())));
            lowering.with_item(name, Binding::Resource(item), |lowering| {
                emit_loop(lowering, fields, times, None, index)
            })
        }
        other => over.fault(format!("expected a list or an array, found {}", other.described())).into(),
    }
}

impl Lowering<'_> {
    fn with_item(
        &mut self,
        name: Excerpt,
        item: Binding,
        action: impl FnOnce(&mut Self) -> Checked<()>,
    ) -> Checked<()> {
        let hidden = self.scope.hide(name, item)?;
        let lowered = action(self);
        self.scope.reveal(name.text, hidden);
        lowered
    }

    /// Those of an `assert`.
    pub fn conditions<'n>(&mut self, node: &'n Node) -> &'n [Node] {
        if node.one_or_many().is_empty() {
            self.scope.warn(node.fault("this list is empty, so it asserts nothing"));
        }
        node.one_or_many()
    }

    pub fn assertion(&mut self, node: &Node) -> Checked<Assertion> {
        self.scope.operands = Some(Vec::new());
        let condition = self.value(node, Type::Boolean);
        let written = node.scalar("a condition")?.text.trim().to_owned();
        let operands = self.scope.operands.take().unwrap_or_default();
        operands.iter().for_each(|(_, value)| self.scope.note_asserted(node.span, &value.expr));
        let operands = operands.into_iter().filter(|(name, _)| *name != written);
        let operands = operands.map(|(name, value)| (name, value.value_type, value.expr)).collect();
        Ok(Assertion { condition: condition?, written, operands })
    }
}
