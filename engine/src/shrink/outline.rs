//! A scenario's steps as one list, and the words that each of them uses.

use crate::lowering::Kind;
use crate::plan::keys;
use crate::tree::{Body, Map, Op, Scenario, Step, Value};

/// The list of steps that a step is in, however deep.
#[derive(Clone, Copy)]
pub enum Home<'a> {
    /// `setup`, `steps` or `teardown`.
    Main,
    Group(&'a Body),
    Routine(&'a Body),
}

impl<'a> Home<'a> {
    pub fn name(self) -> Option<&'a str> {
        match self {
            Self::Main => None,
            Self::Group(body) | Self::Routine(body) => Some(&body.name),
        }
    }

    pub fn is(self, other: Self) -> bool {
        match (self, other) {
            (Self::Main, Self::Main) => true,
            (Self::Group(own), Self::Group(other)) | (Self::Routine(own), Self::Routine(other)) => {
                own.name == other.name
            }
            _ => false,
        }
    }
}

pub struct Entry<'a> {
    pub step: &'a Step,
    pub home: Home<'a>,
    /// The position of the step that holds it.
    pub parent: Option<usize>,
    pub depth: usize,
}

/// Each step comes before those inside it, and each thread's come in their order.
pub fn outline(scenario: &Scenario) -> Vec<Entry<'_>> {
    fn add<'a>(steps: &'a [Step], home: Home<'a>, parent: Option<usize>, all: &mut Vec<Entry<'a>>) {
        for step in steps {
            let (position, depth) = (all.len(), parent.map_or(0, |parent| all[parent].depth + 1));
            all.push(Entry { step, home, parent, depth });
            let host_functions =
                op_values(step).iter().flat_map(descendants).filter_map(|value| match value {
                    Value::HostFunction(steps) => Some(steps),
                    _ => None,
                });
            step.steps.iter().chain(host_functions).for_each(|inner| add(inner, home, Some(position), all));
        }
    }

    let mut all = Vec::new();
    scenario.routines.iter().for_each(|body| add(&body.steps, Home::Routine(body), None, &mut all));
    add(&scenario.setup, Home::Main, None, &mut all);
    scenario.threads.iter().for_each(|body| add(&body.steps, Home::Group(body), None, &mut all));
    add(&scenario.steps, Home::Main, None, &mut all);
    add(&scenario.teardown, Home::Main, None, &mut all);
    all
}

/// The positions of the steps that hold a step, innermost first.
pub fn ancestors(entries: &[Entry], position: usize) -> impl Iterator<Item = usize> + Clone {
    std::iter::successors(entries[position].parent, |&parent| entries[parent].parent)
}

pub fn op_name(step: &Step) -> Option<&str> {
    match &step.op {
        Op::Named { name, .. } => Some(name),
        Op::Group | Op::Call { .. } => None,
    }
}

/// An op's fields, or a direct call's arguments.
fn op_values(step: &Step) -> &[Value] {
    match &step.op {
        Op::Group => &[],
        Op::Named { fields, .. } => std::slice::from_ref(fields),
        Op::Call { arguments, .. } => arguments,
    }
}

/// One of an op's fields.
pub fn field<'a>(step: &'a Step, name: &str) -> Option<&'a Value> {
    match &step.op {
        Op::Named { fields: Value::Map(fields), .. } => fields.get(name),
        _ => None,
    }
}

/// A value, and every value inside it.
fn descendants(value: &Value) -> Vec<&Value> {
    let inner: Vec<&Value> = match value {
        Value::List(items) => items.iter().flat_map(descendants).collect(),
        Value::Map(map) => map.0.iter().flat_map(|(_, value)| descendants(value)).collect(),
        Value::Empty | Value::Scalar(_) | Value::HostFunction(_) => Vec::new(),
    };
    [value].into_iter().chain(inner).collect()
}

/// Every name that a value may use, among other words.
pub fn words(value: &Value) -> impl Iterator<Item = &str> {
    let texts = descendants(value).into_iter().filter_map(Value::text);
    texts
        .flat_map(|text| text.split(|it: char| !it.is_alphanumeric() && it != '_'))
        .filter(|it| !it.is_empty())
}

/// The same for a step, without the steps inside it.
pub fn words_of_step(step: &Step) -> impl Iterator<Item = &str> {
    let values = op_values(step).iter().chain(step.keys.0.iter().map(|(_, value)| value));
    let named = op_values(step).iter().filter(|_| op_name(step) == Some("let")).flat_map(members);
    values.flat_map(words).chain(named)
}

/// The names that a key such as `streams` or `buffers` declares.
pub fn members(value: &Value) -> Vec<&str> {
    match value {
        Value::Map(map) => map.0.iter().map(|(name, _)| name.as_str()).collect(),
        Value::List(items) => items.iter().filter_map(Value::text).collect(),
        _ => Vec::from_iter(value.text()),
    }
}

/// Whether a key of the file or of a group declares resources, latches or the like.
pub fn is_declaration(key: &str) -> bool {
    keys::FILE
        .iter()
        .any(|field| field.name == key && matches!(field.kind, Kind::Declarations(_) | Kind::Resources(_)))
}

/// Of the file and of its groups.
pub fn declared_names(scenario: &Scenario) -> Vec<&str> {
    let holders = [&scenario.keys].into_iter().chain(scenario.threads.iter().map(|group| &group.keys));
    let declarations = holders.flat_map(|Map(keys)| keys).filter(|(key, _)| is_declaration(key));
    declarations.flat_map(|(_, value)| members(value)).collect()
}
