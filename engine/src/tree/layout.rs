//! The lists and maps that stand for a scenario in YAML.

use super::model::{Body, Map, Op, Origin, Scenario, Step, Value};
use super::scalar::Scalar;

pub enum Yaml<'a> {
    Empty,
    Scalar(Scalar),
    List(Vec<Yaml<'a>>),
    Map(Entries<'a>),
    /// A list that takes a line for each item.
    Steps(Vec<(Origin, Yaml<'a>)>),
}

pub type Entries<'a> = Vec<(&'a str, Yaml<'a>)>;

pub fn of_scenario(scenario: &Scenario) -> Entries<'_> {
    let Scenario { keys, routines, setup, threads, steps, teardown, ending } = scenario;
    let parts = [
        ("routines", routines.is_empty(), Yaml::Map(routines.iter().map(of_routine).collect())),
        ("setup", setup.is_empty(), of_steps(setup)),
        ("threads", threads.is_empty(), Yaml::Map(threads.iter().map(of_body).collect())),
        ("steps", steps.is_empty(), of_steps(steps)),
        ("teardown", teardown.is_empty(), of_steps(teardown)),
    ];
    let mut entries = of_map(keys);
    if parts.iter().all(|(_, is_empty, _)| *is_empty) {
        // A file with nothing in it is refused.
        entries.push(("steps", of_steps(steps)));
    }
    entries.extend(parts.into_iter().filter(|(_, is_empty, _)| !is_empty).map(|(key, _, part)| (key, part)));
    entries.extend(of_map(ending));
    entries
}

fn of_routine(routine: &Body) -> (&str, Yaml<'_>) {
    if routine.keys.0.is_empty() { (&routine.name, of_steps(&routine.steps)) } else { of_body(routine) }
}

fn of_body(body: &Body) -> (&str, Yaml<'_>) {
    let mut entries = of_map(&body.keys);
    entries.push(("steps", of_steps(&body.steps)));
    (&body.name, Yaml::Map(entries))
}

fn of_steps(steps: &[Step]) -> Yaml<'_> {
    Yaml::Steps(steps.iter().map(|step| (step.origin, of_step(step))).collect())
}

fn of_step(step: &Step) -> Yaml<'_> {
    let (op, needs_nothing) = match &step.op {
        Op::Group => (None, false),
        Op::Named { name, fields } => (Some((name.as_str(), of_value(fields))), *fields == Value::Empty),
        Op::Call { function, arguments } => {
            (Some((function.as_str(), of_list(arguments))), arguments.is_empty())
        }
    };
    let inner = step.steps.as_deref().map(|steps| ("steps", of_steps(steps)));
    let entries: Entries = op.into_iter().chain(of_map(&step.keys)).chain(inner).collect();
    match entries[..] {
        [(name, _)] if needs_nothing => Yaml::Scalar(Scalar::plain(name)),
        _ => Yaml::Map(entries),
    }
}

fn of_map(map: &Map) -> Entries<'_> {
    map.0.iter().map(|(key, value)| (key.as_str(), of_value(value))).collect()
}

fn of_list(items: &[Value]) -> Yaml<'_> {
    Yaml::List(items.iter().map(of_value).collect())
}

fn of_value(value: &Value) -> Yaml<'_> {
    match value {
        Value::Empty => Yaml::Empty,
        Value::Scalar(scalar) => Yaml::Scalar(scalar.clone()),
        Value::List(items) => of_list(items),
        Value::Map(map) => Yaml::Map(of_map(map)),
        Value::HostFunction(steps) => Yaml::Map(vec![("steps", of_steps(steps))]),
    }
}
