//! The way to one value in a scenario, which holds in every copy of it that still has that value.

use super::outline::outline;
use crate::tree::{Map, Op, Origin, Scenario, Step, Value};

#[derive(Clone, PartialEq)]
pub struct Path {
    pub root: Root,
    pub turns: Vec<Turn>,
}

#[derive(Clone, PartialEq)]
pub enum Root {
    /// Its keys, which the first turn picks from.
    Keys(Holder),
    /// Those of a step's op.
    Fields(Origin),
}

#[derive(Clone, PartialEq)]
pub enum Holder {
    File,
    Ending,
    Group(String),
    Routine(String),
    Step(Origin),
}

#[derive(Clone, PartialEq)]
pub enum Turn {
    Key(String),
    Item(usize),
}

pub struct Part<'a> {
    pub path: Path,
    /// The key or the op that it stands under. An item of a list has none.
    pub key: Option<&'a str>,
    pub value: &'a Value,
}

impl Path {
    pub fn step(&self) -> Option<Origin> {
        match self.root {
            Root::Keys(Holder::Step(origin)) | Root::Fields(origin) => Some(origin),
            Root::Keys(_) => None,
        }
    }

    /// The key of the file or of a group that it lies under.
    pub fn section(&self) -> Option<&str> {
        match (self.step(), self.turns.first()) {
            (None, Some(Turn::Key(key))) => Some(key),
            _ => None,
        }
    }

    fn then(&self, turn: Turn) -> Self {
        Self { root: self.root.clone(), turns: self.turns.iter().cloned().chain([turn]).collect() }
    }

    pub fn value<'a>(&self, scenario: &'a mut Scenario) -> Option<&'a mut Value> {
        let (first, turns) = match (&self.root, &self.turns[..]) {
            (Root::Keys(holder), [Turn::Key(key), rest @ ..]) => (holder.keys(scenario)?.get_mut(key)?, rest),
            (Root::Keys(_), _) => return None,
            (&Root::Fields(origin), turns) => match &mut find_step(scenario, origin)?.op {
                Op::Named { fields, .. } => (fields, turns),
                Op::Group | Op::Call { .. } => return None,
            },
        };
        turns.iter().try_fold(first, |value, turn| match (value, turn) {
            (Value::Map(map), Turn::Key(key)) => map.get_mut(key),
            (Value::List(items), &Turn::Item(position)) => items.get_mut(position),
            _ => None,
        })
    }

    pub fn remove(&self, scenario: &mut Scenario) -> Option<()> {
        let (last, turns) = self.turns.split_last()?;
        let parent = Self { root: self.root.clone(), turns: turns.to_vec() };
        match (&self.root, last) {
            (Root::Keys(holder), Turn::Key(key)) if turns.is_empty() => holder.keys(scenario)?.remove(key),
            (_, Turn::Key(key)) => parent.value(scenario)?.as_map()?.remove(key),
            (_, &Turn::Item(position)) => match parent.value(scenario)? {
                Value::List(items) if position < items.len() => _ = items.remove(position),
                _ => return None,
            },
        }
        Some(())
    }
}

impl Holder {
    fn keys<'a>(&self, scenario: &'a mut Scenario) -> Option<&'a mut Map> {
        Some(match self {
            Self::File => &mut scenario.keys,
            Self::Ending => &mut scenario.ending,
            Self::Group(name) => &mut scenario.threads.iter_mut().find(|it| it.name == *name)?.keys,
            Self::Routine(name) => &mut scenario.routines.iter_mut().find(|it| it.name == *name)?.keys,
            Self::Step(origin) => &mut find_step(scenario, *origin)?.keys,
        })
    }
}

pub fn find_step(scenario: &mut Scenario, origin: Origin) -> Option<&mut Step> {
    fn among(steps: &mut [Step], origin: Origin) -> Option<&mut Step> {
        steps.iter_mut().find_map(|step| match step.origin == origin {
            true => Some(step),
            false => step.inner_lists().into_iter().find_map(|inner| among(inner, origin)),
        })
    }

    let Scenario { routines, threads, setup, steps, teardown, .. } = scenario;
    let bodies = routines.iter_mut().chain(threads).map(|body| &mut body.steps);
    bodies.chain([setup, steps, teardown]).find_map(|steps| among(steps, origin))
}

/// Every value that an edit may change. The steps' come first, since they keep the declarations in use.
///
/// A value comes before those inside it. Later items of a list come first, so that a removal moves none that is to come.
pub fn parts(scenario: &Scenario) -> Vec<Part<'_>> {
    let mut all = Vec::new();
    for step in outline(scenario).into_iter().rev().map(|entry| entry.step) {
        add_keys(Holder::Step(step.origin), &step.keys, &mut all);
        // Arguments stay as they are, in a `call` and in a direct call. Without one it would be another call.
        if let Op::Named { name, fields } = &step.op
            && name != "call"
        {
            let path = Path { root: Root::Fields(step.origin), turns: Vec::new() };
            add(Part { path, key: Some(name), value: fields }, &mut all);
        }
    }
    scenario.routines.iter().for_each(|it| add_keys(Holder::Routine(it.name.clone()), &it.keys, &mut all));
    scenario.threads.iter().for_each(|it| add_keys(Holder::Group(it.name.clone()), &it.keys, &mut all));
    add_keys(Holder::Ending, &scenario.ending, &mut all);
    add_keys(Holder::File, &scenario.keys, &mut all);
    all
}

fn add_keys<'a>(holder: Holder, keys: &'a Map, all: &mut Vec<Part<'a>>) {
    add_fields(&Path { root: Root::Keys(holder), turns: Vec::new() }, keys, all);
}

fn add_fields<'a>(path: &Path, fields: &'a Map, all: &mut Vec<Part<'a>>) {
    // Without one of its arguments, a compiled kernel would read past those that it was given.
    for (key, value) in fields.0.iter().rev().filter(|(key, _)| key != "args") {
        add(Part { path: path.then(Turn::Key(key.clone())), key: Some(key), value }, all);
    }
}

fn add<'a>(part: Part<'a>, all: &mut Vec<Part<'a>>) {
    let (path, value) = (part.path.clone(), part.value);
    all.push(part);
    match value {
        Value::Map(fields) => add_fields(&path, fields, all),
        Value::List(items) => {
            for (position, value) in items.iter().enumerate().rev() {
                add(Part { path: path.then(Turn::Item(position)), key: None, value }, all);
            }
        }
        Value::Empty | Value::Scalar(_) | Value::HostFunction(_) => {}
    }
}
