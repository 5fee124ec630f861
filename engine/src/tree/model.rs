//! The tree's types.

use serde::{Deserialize, Serialize};

use super::scalar::Scalar;

/// The parts stand in the order in which they are written.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scenario {
    /// The settings and declarations: every top-level key that has no field of its own here.
    pub keys: Map,
    pub routines: Vec<Body>,
    pub setup: Vec<Step>,
    pub threads: Vec<Body>,
    pub steps: Vec<Step>,
    pub teardown: Vec<Step>,
    /// The keys that are judged once the process has ended: `assert` and `expect_exit`.
    pub ending: Map,
}

/// A routine, or a group of threads.
#[derive(Clone, Debug, PartialEq)]
pub struct Body {
    pub name: String,
    /// Such as a routine's `params`, or a group's `count` and `streams`.
    pub keys: Map,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    pub op: Op,
    /// The keys beside the op, such as `when`, `expect` and `save`.
    pub keys: Map,
    /// The steps of a loop, a callback or a group.
    pub steps: Option<Vec<Step>>,
    pub origin: Origin,
}

/// Where a step was read from, which tells it from others like it. It plays no part in comparing trees.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Origin {
    pub file: u32,
    pub offset: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Op {
    /// A step with `steps` and no op.
    Group,
    /// One of the language's ops, such as `memcpy`. Its fields are [`Value::Empty`] if it is a bare name.
    Named { name: String, fields: Value },
    /// A direct call, such as `hipEventRecord`, with its arguments in C's order.
    Call { function: String, arguments: Vec<Value> },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Value {
    /// A key with nothing after it.
    Empty,
    Scalar(Scalar),
    List(Vec<Value>),
    Map(Map),
    /// `{steps: […]}`, anywhere in a direct call's arguments.
    HostFunction(Vec<Step>),
}

/// Its keys differ from each other, and their order counts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Map(pub Vec<(String, Value)>);

impl PartialEq for Step {
    fn eq(&self, other: &Self) -> bool {
        (&self.op, &self.keys, &self.steps) == (&other.op, &other.keys, &other.steps)
    }
}

impl Scenario {
    /// Visits every list of steps, each before the lists inside it.
    pub fn for_each_list(&mut self, visit: &mut impl FnMut(&mut Vec<Step>)) {
        fn descend(steps: &mut Vec<Step>, visit: &mut impl FnMut(&mut Vec<Step>)) {
            visit(steps);
            steps.iter_mut().flat_map(Step::inner_lists).for_each(|inner| descend(inner, visit));
        }

        let bodies = self.routines.iter_mut().chain(&mut self.threads).map(|body| &mut body.steps);
        for steps in bodies.chain([&mut self.setup, &mut self.steps, &mut self.teardown]) {
            descend(steps, visit);
        }
    }
}

impl Step {
    pub fn new(op: Op) -> Self {
        Self { op, keys: Map::default(), steps: None, origin: Origin::default() }
    }

    /// Its own `steps`, and those of the host functions that it passes.
    pub fn inner_lists(&mut self) -> Vec<&mut Vec<Step>> {
        fn collect<'a>(value: &'a mut Value, lists: &mut Vec<&'a mut Vec<Step>>) {
            match value {
                Value::Empty | Value::Scalar(_) => {}
                Value::List(items) => items.iter_mut().for_each(|item| collect(item, lists)),
                Value::Map(map) => map.0.iter_mut().for_each(|(_, field)| collect(field, lists)),
                Value::HostFunction(steps) => lists.push(steps),
            }
        }

        let mut lists = Vec::from_iter(&mut self.steps);
        if let Op::Call { arguments, .. } = &mut self.op {
            arguments.iter_mut().for_each(|argument| collect(argument, &mut lists));
        }
        lists
    }
}

impl Value {
    /// A number, a name or an expression.
    pub fn plain(text: impl Into<String>) -> Self {
        Self::Scalar(Scalar::plain(text))
    }

    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Scalar(scalar) => Some(scalar.text()),
            _ => None,
        }
    }

    pub fn as_map(&mut self) -> Option<&mut Map> {
        match self {
            Self::Map(map) => Some(map),
            _ => None,
        }
    }
}

impl Map {
    pub fn get(&self, wanted: &str) -> Option<&Value> {
        self.0.iter().find(|(key, _)| key == wanted).map(|(_, value)| value)
    }

    pub fn get_mut(&mut self, wanted: &str) -> Option<&mut Value> {
        self.0.iter_mut().find(|(key, _)| key == wanted).map(|(_, value)| value)
    }

    /// A new key goes last.
    pub fn set(&mut self, key: &str, value: Value) {
        match self.get_mut(key) {
            Some(old) => *old = value,
            None => self.0.push((key.to_owned(), value)),
        }
    }

    pub fn remove(&mut self, unwanted: &str) {
        self.0.retain(|(key, _)| key != unwanted);
    }
}
