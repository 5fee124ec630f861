//! Reads a scenario into the tree. It checks the structure alone, so a tree may still be refused by the planner.

use super::model::{Body, Map, Op, Origin, Scenario, Step, Value};
use super::scalar::Scalar;
use crate::lowering::{STEP_KEYS, is_a_functions_name};
use crate::ops::CATALOG;
use crate::span::Checked;
use crate::spec::{self, Entry, Node};

/// Aliases are expanded, and comments are lost. The files that it includes are not read.
pub fn read(root: &Node) -> Checked<Scenario> {
    let mut scenario = Scenario::default();
    for entry in root.map("a scenario")? {
        let node = &entry.value;
        match entry.name().text {
            "routines" => scenario.routines = bodies(node)?,
            "setup" => scenario.setup = steps(node)?,
            "threads" => scenario.threads = bodies(node)?,
            "steps" => scenario.steps = steps(node)?,
            "teardown" => scenario.teardown = steps(node)?,
            "assert" | "expect_exit" => scenario.ending.0.push(field(entry)),
            _ => scenario.keys.0.push(field(entry)),
        }
    }
    Ok(scenario)
}

fn bodies(node: &Node) -> Checked<Vec<Body>> {
    if node.is_empty() {
        return Ok(Vec::new());
    }
    node.map("names, each with its steps")?.iter().map(body).collect()
}

fn body(entry: &Entry) -> Checked<Body> {
    let mut body = Body { name: entry.name().text.to_owned(), keys: Map::default(), steps: Vec::new() };
    let Some(entries) = entry.value.as_map() else {
        return Ok(Body { steps: steps(&entry.value)?, ..body });
    };
    for entry in entries {
        match entry.name().text {
            "steps" => body.steps = steps(&entry.value)?,
            _ => body.keys.0.push(field(entry)),
        }
    }
    Ok(body)
}

fn steps(node: &Node) -> Checked<Vec<Step>> {
    if node.is_empty() {
        return Ok(Vec::new());
    }
    node.list("a list of steps")?.iter().map(step).collect()
}

fn step(node: &Node) -> Checked<Step> {
    let mut step = Step::new(Op::Group);
    step.origin = Origin { file: node.span.file, offset: node.span.start };
    if let Some(name) = node.as_scalar() {
        step.op = op(name.text, &spec::NOTHING)?;
        return Ok(step);
    }
    for entry in node.map("a step")? {
        match entry.name().text {
            "steps" => step.steps = Some(steps(&entry.value)?),
            name if step.op == Op::Group && !goes_beside_an_op(name) => step.op = op(name, &entry.value)?,
            _ => step.keys.0.push(field(entry)),
        }
    }
    Ok(step)
}

fn goes_beside_an_op(name: &str) -> bool {
    let mut keys = STEP_KEYS.iter().chain(CATALOG.short().flat_map(|op| op.beside));
    keys.any(|key| key.name == name) && CATALOG.find(name).is_none()
}

fn op(name: &str, node: &Node) -> Checked<Op> {
    if !is_a_functions_name(name) {
        return Ok(Op::Named { name: name.to_owned(), fields: value(node) });
    }
    let arguments = if node.is_empty() { &[] } else { node.one_or_many() };
    Ok(Op::Call {
        function: name.to_owned(),
        arguments: arguments.iter().map(argument).collect::<Checked<_>>()?,
    })
}

fn argument(node: &Node) -> Checked<Value> {
    Ok(match &node.value {
        _ if let Some(only) = node.as_single_entry()
            && only.name().text == "steps" =>
        {
            Value::HostFunction(steps(&only.value)?)
        }
        spec::Value::List(items) => Value::List(items.iter().map(argument).collect::<Checked<_>>()?),
        spec::Value::Map(entries) => {
            let field = |entry: &Entry| Ok((entry.name().text.to_owned(), argument(&entry.value)?));
            Value::Map(Map(entries.iter().map(field).collect::<Checked<_>>()?))
        }
        spec::Value::Empty | spec::Value::Scalar { .. } => value(node),
    })
}

fn field(entry: &Entry) -> (String, Value) {
    (entry.name().text.to_owned(), value(&entry.value))
}

fn value(node: &Node) -> Value {
    match &node.value {
        spec::Value::Empty => Value::Empty,
        spec::Value::Scalar { text, quoted: true, .. } => Value::Scalar(Scalar::quoted(&**text)),
        spec::Value::Scalar { text, .. } => Value::plain(&**text),
        spec::Value::List(items) => Value::List(items.iter().map(value).collect()),
        spec::Value::Map(entries) => Value::Map(Map(entries.iter().map(field).collect())),
    }
}
