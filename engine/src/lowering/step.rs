//! A step: its one op, and the keys beside it.

use super::emitter::Emit;
use super::expect::expectation;
use super::field::{Field, Kind, STATUS_KEYS, STEP_KEYS};
use super::fields::Fields;
use super::op::{Catalog, Op};
use super::saved_status::save_status;
use super::state::Lowering;
use crate::api::constants;
use crate::expr::{self, Expr, Type};
use crate::program::{Action, Expectation};
use crate::scope::Scope;
use crate::span::{self, Checked, Diagnostic, Excerpt, Refusal};
use crate::spec::{Entry, NOTHING, Node};

/// What a step with `steps` and no op is.
const GROUP: Op = Op {
    name: "steps",
    beside: &[Field::required("steps", Kind::Steps, "The steps.")],
    lower: |lowering, fields| lower_steps(lowering, &fields["steps"]),
    ..Op::PLAIN
};

fn unknown_op(ops: Catalog, name: Excerpt, owner: Option<&Op>) -> Diagnostic {
    let keys = STEP_KEYS.iter().chain(owner.unwrap_or(&GROUP).beside).map(|key| key.name);
    let Some(op) = owner else {
        if let Some((function, arguments)) = name.text.strip_suffix(')').and_then(|call| call.split_once('('))
            && ops.direct.contains_key(function)
        {
            let fault = name.fault("a step is not written as a call in C is");
            return fault.help(format!("write `{function}: [{}]`", arguments.replace('&', "")));
        }
        if constants::looks_like_one(name.text) && expr::is_name(name.text) {
            let fault = name.fault(format!("`{}` is not a function that the runner knows", name.text));
            let by_call = "`call` reaches any function, with the signature that the step states";
            let Some(nearest) = span::nearest(name.text, ops.direct.keys().copied()) else {
                return fault.help(by_call);
            };
            let description = ops.direct[nearest].calls[0].description();
            let signature = description.signature_as(nearest);
            return fault
                .help(format!("did you mean `{nearest}`?\nits signature is {signature}\nif not, {by_call}"));
        }
        let fault = name.fault(format!("unknown op `{}`", name.text));
        return match name.text.split_once([':', ' ']) {
            Some((op, rest)) if ops.find(op).is_some() => {
                fault.help(format!("write `{op}: {}`", rest.trim()))
            }
            _ => fault.suggest(name.text, ops.all().map(|op| op.name).chain(keys)),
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
fn read(ops: Catalog, node: &Node) -> Checked<(&'static Op, Fields<'_>)> {
    if let Some(name) = node.as_scalar() {
        let op = ops.find(name.text).ok_or_else(|| unknown_op(ops, name, None))?;
        let mut fields = Fields::read_op(op.name, name.span, &NOTHING, op.fields);
        fields.require(op.name, op.beside);
        return Ok((op, fields));
    }
    let entries = node.map("a step")?;
    let mut named = entries.iter().filter_map(|entry| Some((ops.find(entry.name().text)?, entry)));
    let (op, mut fields) = match (named.next(), named.next()) {
        (Some((op, entry)), None) => (op, Fields::read_op(op.name, entry.key.span, &entry.value, op.fields)),
        (Some((first, _)), Some((second, entry))) => {
            let fault = entry
                .key
                .fault(format!("a step has one op, but this has `{}` and `{}`", first.name, second.name));
            return fault.help("start the second with `- `").into();
        }
        (None, _) => {
            let is_key = |name| {
                STEP_KEYS.iter().chain(ops.short().flat_map(|op| op.beside)).any(|key| key.name == name)
            };
            if let Some(entry) = entries.iter().find(|entry| !is_key(entry.name().text)) {
                return unknown_op(ops, entry.name(), None).into();
            }
            match entries.iter().find(|entry| entry.name().text == GROUP.name) {
                Some(entry) => (&GROUP, Fields::new(entry.key.span)),
                None => return node.fault("this step has no op").into(),
            }
        }
    };
    for entry in entries {
        take_key(ops, op, entry, &mut fields);
    }
    fields.require(op.name, op.beside);
    Ok((op, fields))
}

fn take_key<'a>(ops: Catalog, op: &Op, entry: &'a Entry, fields: &mut Fields<'a>) {
    let name = entry.name();
    match STEP_KEYS.iter().chain(op.beside).find(|key| key.name == name.text) {
        Some(key)
            if !op.makes_calls()
                && let Some((_, verb)) = STATUS_KEYS.iter().find(|(name, _)| *name == key.name) =>
        {
            fields.refuse(
                name.fault(format!("`{}` makes no runtime call, so it has no status to {verb}", op.name)),
            );
        }
        Some(key) => fields.set(key.name, &entry.value),
        None if name.text == op.name => {}
        None => fields.refuse(unknown_op(ops, name, Some(op))),
    }
}

/// Checks the ops and keys of steps that no case uses, whose names therefore mean nothing yet.
pub fn check_shape(ops: Catalog, steps: &Node, faults: &mut Vec<Diagnostic>) {
    let check = |step| -> Checked<()> {
        let (_, fields) = read(ops, step)?;
        let mut inner = Vec::new();
        let arguments = fields.verify()?.get("arguments").map_or(&[][..], Node::one_or_many);
        let host_functions =
            arguments.iter().filter_map(Node::as_single_entry).filter(|it| it.name().text == "steps");
        for steps in fields.get("steps").into_iter().chain(host_functions.map(|entry| &entry.value)) {
            check_shape(ops, steps, &mut inner);
        }
        if inner.is_empty() { Ok(()) } else { Err(Refusal(inner)) }
    };
    match steps.list("a list of steps") {
        Ok(steps) => {
            faults.extend(steps.iter().filter_map(|step| check(step).err()).flat_map(|refusal| refusal.0))
        }
        Err(refusal) => faults.extend(refusal.0),
    }
}

/// Lowers a list of steps. A fault in one does not stop the next from being checked.
pub fn lower_steps(lowering: &mut Lowering, node: &Node) -> Checked<()> {
    let steps = node.list("a list of steps, each starting with `- `")?;
    lowering.budget.enter_list(node.span)?;
    for step in steps {
        if lowering.budget.is_spent(&lowering.emitter) {
            break;
        }
        lowering.attempt(|lowering| lower_step(lowering, step));
    }
    lowering.budget.leave_list();
    Ok(())
}

fn lower_step(lowering: &mut Lowering, node: &Node) -> Checked<()> {
    lowering.budget.count_step(node.span)?;
    let faults_before = lowering.fault_count();
    let lowered = read(lowering.ops, node).and_then(|(op, fields)| {
        lowering.at(fields.span, op.name, |lowering| {
            if fields.verify()?.map("racy", |node| lowering.read().constant(node, Type::Boolean))? == Some(1)
            {
                lowering.note_racy();
            }
            conditional(lowering, op, &fields)
        })
    });
    if lowered.is_err() || lowering.fault_count() > faults_before {
        excuse_names(lowering.ops, lowering.scope(), node);
    }
    lowered
}

/// Whatever a refused step would have defined causes no further errors.
fn excuse_names(ops: Catalog, scope: &mut Scope, step: &Node) {
    for entry in step.as_map().unwrap_or_default() {
        let key = entry.name().text;
        let op = ops.find(key);
        if constants::looks_like_one(key) {
            // Any of a direct call's arguments may have been an output.
            let names = entry.value.one_or_many().iter().filter_map(Node::as_scalar);
            names.filter(|name| expr::is_name(name.text)).for_each(|name| scope.excuse(name.text));
            continue;
        }
        let defines = |name: &str| {
            let mut fields = op.into_iter().flat_map(|op| op.fields);
            fields.any(|field| field.name == name && matches!(field.kind, Kind::Name))
                || op.is_none() && name == "name"
        };
        let is_plain_key =
            !matches!(key, "new_threads" | "save_status") && STEP_KEYS.iter().any(|known| known.name == key);
        let first_defines = op.is_none_or(|op| op.fields.first().is_some_and(|first| defines(first.name)));
        let inner = entry.value.as_map().unwrap_or_default().iter().filter_map(|field| match key {
            "let" => Some(field.name()),
            _ => field.value.as_scalar().filter(|_| defines(field.name().text)),
        });
        let own = if key == "save" { entry.value.one_or_many() } else { std::slice::from_ref(&entry.value) };
        for name in
            own.iter().filter_map(Node::as_scalar).filter(|_| first_defines && !is_plain_key).chain(inner)
        {
            scope.excuse(name.text);
        }
    }
}

fn conditional(lowering: &mut Lowering, op: &Op, fields: &Fields) -> Checked<()> {
    let Some(when) = fields.get("when") else { return watched(lowering, op, fields) };
    match lowering.attempt(|lowering| lowering.read().value(when, Type::Boolean)) {
        Some(Expr::Constant(0)) => lowering.discard(|lowering| watched(lowering, op, fields)),
        Some(Expr::Constant(_)) | None => watched(lowering, op, fields)?,
        Some(condition) => {
            let steps = lowering.collect_block(|lowering| watched(lowering, op, fields));
            lowering.emit(Action::If { condition, steps });
        }
    }
    Ok(())
}

/// Outside the timing, which must not include listing the threads.
fn watched(lowering: &mut Lowering, op: &Op, fields: &Fields) -> Checked<()> {
    let Some(name) = fields.get("new_threads") else { return timed(lowering, op, fields) };
    let steps = lowering.collect(|lowering| timed(lowering, op, fields));
    lowering.thread_faults.name_new_threads(&mut lowering.emitter, name, steps)
}

fn timed(lowering: &mut Lowering, op: &Op, fields: &Fields) -> Checked<()> {
    let histogram =
        fields.map("measure", |node| lowering.histograms.measured(lowering.emitter.read(), node))?;
    let within = fields.map("within", |node| lowering.read().value(node, Type::Duration))?;
    if within.is_none() && histogram.is_none() {
        return judged(lowering, op, fields);
    }
    let steps = lowering.collect(|lowering| judged(lowering, op, fields));
    lowering.emit(Action::Timed { within, histogram, steps });
    Ok(())
}

fn judged(lowering: &mut Lowering, op: &Op, fields: &Fields) -> Checked<()> {
    let expectation =
        lowering.attempt(|lowering| fields.map("expect", |node| expectation(lowering.read(), node)));
    // A status that could only be success would not be worth saving.
    let expectation = expectation.flatten().or(fields.get("save_status").map(|_| Expectation::Any));
    lowering.expecting(expectation, |lowering| {
        (op.lower)(lowering, fields)?;
        save_status(lowering, fields)
    })
}
