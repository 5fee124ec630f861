//! A step: its one op, and the keys beside it.

use super::{Field, Fields, Kind, Lowering, Op};
use crate::expr::{Expr, Type};
use crate::limits;
use crate::program::Action;
use crate::scope::{Binding, Shared};
use crate::span::{Checked, Diagnostic, Excerpt, Refusal, Span};
use crate::spec::{Entry, NOTHING, Node};

/// The keys that any step may have. An op adds its own, such as `save`.
pub const STEP_KEYS: &[Field] = &[
    Field::optional("when", Kind::Condition, "Run the step only if this is true."),
    Field::optional(
        "expect",
        Kind::Statuses,
        "The statuses that the step's call may return. The default is `success`.",
    ),
    Field::optional("within", Kind::Duration, "Fail if the step took longer."),
    Field::optional("measure", Kind::Name, "Add the step's duration to this histogram."),
    Field::optional(
        "new_threads",
        Kind::Name,
        "Name the OS threads that appeared during the step, apart from the scenario's own.",
    ),
    Field::optional(
        "racy",
        Kind::Condition,
        "The step is a misuse on purpose, which `races` should leave out.",
    ),
];

/// What a step with `steps` and no op is.
const GROUP: Op = Op {
    name: "steps",
    beside: &[Field::required("steps", Kind::Steps, "The steps.")],
    lower: |lowering, fields| lowering.steps(&fields["steps"]),
    ..Op::PLAIN
};

fn unknown_op(name: Excerpt, owner: Option<&Op>) -> Diagnostic {
    let keys = STEP_KEYS.iter().chain(owner.unwrap_or(&GROUP).beside).map(|key| key.name);
    let Some(op) = owner else {
        let fault = name.fault(format!("unknown op `{}`", name.text));
        return match name.text.split_once([':', ' ']) {
            Some((op, rest)) if super::find(op).is_some() => {
                fault.help(format!("write `{op}: {}`", rest.trim()))
            }
            _ => fault.suggest(name.text, super::all().map(|op| op.name).chain(keys)),
        };
    };
    let fault = name.fault(format!("a `{}` step has no key `{}`", op.name, name.text));
    if op.fields.iter().any(|field| field.name == name.text) {
        fault.help(format!("it goes inside the op: `{}: {{{}: …}}`", op.name, name.text))
    } else if name.text == "save" {
        fault.help(format!("`{}` has no result to save", op.name))
    } else {
        fault.suggest(name.text, keys)
    }
}

/// Finds a step's op, and reads its fields together with the keys beside it.
fn read(node: &Node) -> Checked<(&'static Op, Fields<'_>)> {
    if let Some(name) = node.as_scalar() {
        let op = super::find(name.text).ok_or_else(|| unknown_op(name, None))?;
        let mut fields = Fields::read(op.name, name.span, &NOTHING, op.fields);
        fields.require(op.name, op.beside);
        return Ok((op, fields));
    }
    let entries = node.map("a step")?;
    let mut ops = entries.iter().filter_map(|entry| Some((super::find(entry.name().text)?, entry)));
    let (op, mut fields) = match (ops.next(), ops.next()) {
        (Some((op, entry)), None) => (op, Fields::read(op.name, entry.key.span, &entry.value, op.fields)),
        (Some((first, _)), Some((second, entry))) => {
            let fault = entry
                .key
                .fault(format!("a step has one op, but this has `{}` and `{}`", first.name, second.name));
            return fault.help("start the second with `- `").into();
        }
        (None, _) => {
            let is_key = |name| {
                STEP_KEYS.iter().chain(super::all().flat_map(|op| op.beside)).any(|key| key.name == name)
            };
            if let Some(entry) = entries.iter().find(|entry| !is_key(entry.name().text)) {
                return unknown_op(entry.name(), None).into();
            }
            match entries.iter().find(|entry| entry.name().text == GROUP.name) {
                Some(entry) => (&GROUP, Fields::new(entry.key.span)),
                None => return node.fault("this step has no op").into(),
            }
        }
    };
    for entry in entries {
        take_key(op, entry, &mut fields);
    }
    fields.require(op.name, op.beside);
    Ok((op, fields))
}

fn take_key<'a>(op: &Op, entry: &'a Entry, fields: &mut Fields<'a>) {
    let name = entry.name();
    match STEP_KEYS.iter().chain(op.beside).find(|key| key.name == name.text) {
        Some(key) if key.name == "expect" && !op.makes_calls() => {
            fields.refuse(
                name.fault(format!("`{}` makes no runtime call, so it has no status to expect", op.name)),
            );
        }
        Some(key) => fields.set(key.name, &entry.value),
        None if name.text == op.name => {}
        None => fields.refuse(unknown_op(name, Some(op))),
    }
}

/// Checks the ops and keys of steps that no case uses, whose names therefore mean nothing yet.
pub fn check_shape(steps: &Node, faults: &mut Vec<Diagnostic>) {
    let check = |step| -> Checked<()> {
        let (_, fields) = read(step)?;
        let mut inner = Vec::new();
        fields.verify()?.get("steps").inspect(|steps| check_shape(steps, &mut inner));
        if inner.is_empty() { Ok(()) } else { Err(Refusal(inner)) }
    };
    match steps.list("a list of steps") {
        Ok(steps) => {
            faults.extend(steps.iter().filter_map(|step| check(step).err()).flat_map(|refusal| refusal.0))
        }
        Err(refusal) => faults.extend(refusal.0),
    }
}

impl Lowering<'_> {
    /// Lowers a list of steps. A fault in one does not stop the next from being checked.
    pub fn steps(&mut self, node: &Node) -> Checked<()> {
        let steps = node.list("a list of steps, each starting with `- `")?;
        if self.nesting == limits::YAML_DEPTH {
            let limit = limits::YAML_DEPTH;
            return node
                .fault(format!("with routines expanded, this is past the depth limit of {limit}"))
                .into();
        }
        self.nesting += 1;
        for step in steps {
            if self.is_overwhelmed() {
                break;
            }
            self.attempt(|lowering| lowering.step(step));
        }
        self.nesting -= 1;
        Ok(())
    }

    /// Whether going on would only add to faults that nobody will read.
    pub(super) fn is_overwhelmed(&self) -> bool {
        const MOST_FAULTS: usize = 1000;
        self.steps_lowered > limits::STEPS || self.faults.len() > MOST_FAULTS
    }

    pub(super) fn count_step(&mut self, span: Span) -> Checked<()> {
        self.steps_lowered += 1;
        if self.steps_lowered > limits::STEPS {
            let message = format!(
                "with routines and lists expanded, this is past the limit of {} steps",
                limits::STEPS
            );
            return Diagnostic::new(span, message).into();
        }
        Ok(())
    }

    fn step(&mut self, node: &Node) -> Checked<()> {
        self.count_step(node.span)?;
        let faults_before = self.faults.len();
        let lowered = read(node).and_then(|(op, fields)| {
            self.at(fields.span, op.name, |lowering| {
                let is_racy = fields.verify()?.map("racy", |node| lowering.constant(node, Type::Boolean))?;
                lowering.origin.is_racy |= is_racy == Some(1);
                lowering.conditional(op, &fields)
            })
        });
        if lowered.is_err() || self.faults.len() > faults_before {
            self.excuse_names(node);
        }
        lowered
    }

    /// Whatever a refused step would have defined causes no further errors.
    fn excuse_names(&mut self, step: &Node) {
        for entry in step.as_map().unwrap_or_default() {
            let key = entry.name().text;
            let op = super::find(key);
            let defines = |name: &str| {
                let mut fields = op.into_iter().flat_map(|op| op.fields);
                fields.any(|field| field.name == name && matches!(field.kind, Kind::Name))
                    || op.is_none() && name == "name"
            };
            let is_plain_key = key != "new_threads" && STEP_KEYS.iter().any(|known| known.name == key);
            let first_defines =
                op.is_none_or(|op| op.fields.first().is_some_and(|first| defines(first.name)));
            let inner = entry.value.as_map().unwrap_or_default().iter().filter_map(|field| match key {
                "let" => Some(field.name()),
                _ => field.value.as_scalar().filter(|_| defines(field.name().text)),
            });
            for name in
                entry.value.as_scalar().filter(|_| first_defines && !is_plain_key).into_iter().chain(inner)
            {
                self.scope.excuse(name.text);
            }
        }
    }

    fn conditional(&mut self, op: &Op, fields: &Fields) -> Checked<()> {
        let Some(when) = fields.get("when") else { return self.watched(op, fields) };
        match self.attempt(|lowering| lowering.value(when, Type::Boolean)) {
            Some(Expr::Constant(0)) => self.discard(|lowering| lowering.watched(op, fields)),
            Some(Expr::Constant(_)) | None => self.watched(op, fields)?,
            Some(condition) => {
                let steps = self.collect_block(|lowering| lowering.watched(op, fields));
                self.emit(Action::If { condition, steps });
            }
        }
        Ok(())
    }

    /// Outside the timing, which must not include listing the threads.
    fn watched(&mut self, op: &Op, fields: &Fields) -> Checked<()> {
        let Some(name) = fields.get("new_threads") else { return self.timed(op, fields) };
        let steps = self.collect(|lowering| lowering.timed(op, fields));
        self.name_new_threads(name, steps)
    }

    fn timed(&mut self, op: &Op, fields: &Fields) -> Checked<()> {
        let histogram = fields.map("measure", |node| self.histogram(node))?;
        let within = fields.map("within", |node| self.value(node, Type::Duration))?;
        if within.is_none() && histogram.is_none() {
            return self.judged(op, fields);
        }
        let steps = self.collect(|lowering| lowering.judged(op, fields));
        self.emit(Action::Timed { within, histogram, steps });
        Ok(())
    }

    fn judged(&mut self, op: &Op, fields: &Fields) -> Checked<()> {
        let expectation = self.attempt(|lowering| fields.map("expect", |node| lowering.expectation_of(node)));
        let outer = std::mem::replace(&mut self.expectation, expectation.flatten());
        let lowered = (op.lower)(self, fields);
        self.expectation = outer;
        lowered
    }

    fn histogram(&mut self, node: &Node) -> Checked<u32> {
        let word = self.word(node, "a histogram's name")?;
        let name = word.excerpt();
        if !crate::expr::is_name(name.text) {
            return name.fault(format!("`{}` cannot be a histogram's name", name.text)).into();
        }
        if let Some(Binding::Shared(Shared::Counter, _)) = self.scope.find(name.text) {
            return name.fault(format!("`{}` is already a counter", name.text)).into();
        }
        let index = *self.scope.histograms.entry(name.text.to_owned()).or_insert_with(|| {
            self.measured_at.push(None);
            self.measured_at.len() as u32 - 1
        });
        if !self.scope.is_dead {
            self.measured_at[index as usize].get_or_insert(name.span);
        }
        Ok(index)
    }
}
