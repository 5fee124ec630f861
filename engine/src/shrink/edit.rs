//! The edits that make a scenario smaller. They know only its tree: the planner refuses what makes no sense.

use std::collections::HashSet;

use super::outline::is_declaration;
use super::path::{Path, find_step};
use crate::tree::{Op, Origin, Owner, Scenario, Step, Value};

/// It names what it changes, so it still applies once other edits have been made. What has gone meanwhile is passed over.
#[derive(Clone, PartialEq)]
pub enum Edit {
    /// Steps, and groups of threads.
    Remove(Vec<Owner>),
    RemoveRoutine(String),
    /// Takes the declarations of these names away, from the file and from its groups.
    Undeclare(Vec<String>),
    /// Puts the steps of a loop, a group, a callback or a host function in its place.
    Unwrap(Origin),
    /// Takes a step's op away, which leaves a group under the step's `when`.
    Ungroup(Origin),
    RemoveValue(Path),
    Set(Path, Value),
    /// Takes a handle out of a direct call's list, and lowers the argument that counts the list.
    RemoveHandle {
        step: Origin,
        list: usize,
        count: usize,
        handle: Value,
    },
    All(Vec<Edit>),
}

impl Edit {
    pub fn apply(&self, scenario: &mut Scenario) {
        match self {
            Self::Remove(owners) => {
                let owners: HashSet<_> = owners.iter().collect();
                scenario.threads.retain(|group| !owners.contains(&Owner::Group(group.name.clone())));
                scenario
                    .for_each_list(&mut |steps| steps.retain(|it| !owners.contains(&Owner::Step(it.origin))));
            }
            Self::RemoveRoutine(name) => scenario.routines.retain(|routine| routine.name != *name),
            Self::Undeclare(names) => {
                let groups = scenario.threads.iter_mut().map(|group| &mut group.keys);
                for keys in groups.chain([&mut scenario.keys]) {
                    keys.0.retain_mut(|(key, value)| !is_declaration(key) || declares_others(value, names));
                }
            }
            Self::Unwrap(origin) => scenario.for_each_list(&mut |steps| {
                if let Some(position) = steps.iter().position(|step| step.origin == *origin) {
                    let inner = steps[position].inner_lists().into_iter().flat_map(std::mem::take);
                    let inner: Vec<Step> = inner.collect();
                    steps.splice(position..=position, inner);
                }
            }),
            Self::Ungroup(origin) => {
                find_step(scenario, *origin).into_iter().for_each(|it| it.op = Op::Group)
            }
            Self::RemoveValue(path) => _ = path.remove(scenario),
            Self::Set(path, new) => path.value(scenario).into_iter().for_each(|old| *old = new.clone()),
            Self::RemoveHandle { step, list, count, handle } => {
                if let Some(Step { op: Op::Call { arguments, .. }, .. }) = find_step(scenario, *step)
                    && let Value::List(items) = &mut arguments[*list]
                {
                    items.retain(|item| item != handle);
                    arguments[*count] = Value::plain(items.len().to_string());
                }
            }
            Self::All(edits) => edits.iter().for_each(|edit| edit.apply(scenario)),
        }
    }

    pub fn removes_parts(&self) -> bool {
        self.parts().iter().all(|part| matches!(part, Self::Remove(_) | Self::Undeclare(_)))
    }

    /// Itself, or the edits that it is made of.
    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::All(edits) => edits.iter().flat_map(Self::parts).collect(),
            only => vec![only],
        }
    }
}

/// Takes the names out of a declaration, and says whether any is left.
fn declares_others(declaration: &mut Value, names: &[String]) -> bool {
    let stays = |name: &str| names.iter().all(|unwanted| unwanted != name);
    match declaration {
        Value::Map(map) => {
            map.0.retain(|(name, _)| stays(name));
            !map.0.is_empty()
        }
        Value::List(items) => {
            items.retain(|item| item.text().is_none_or(stays));
            !items.is_empty()
        }
        only => only.text().is_some_and(stays),
    }
}
