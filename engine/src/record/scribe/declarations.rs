//! Puts the keys of a scenario around its threads.

use super::objects::{Kind, Maker};
use super::strands::Thread;
use super::{Manner, Names, spelling};
use crate::api::Memory;
use crate::api::types::HandleKind;
use crate::expr::format_duration;
use crate::tree::build::{fields, map};
use crate::tree::{Body, Map, Scenario, Value};

pub fn scenario(names: &mut Names, manner: Manner, threads: Vec<Thread>, latches: Vec<String>) -> Scenario {
    let mut scenario = Scenario::default();
    let keys = &mut scenario.keys;
    if names.last_device > 0 {
        keys.set("requires", format!("devices > {}", names.last_device).into());
    }
    if let Some(timeout) = manner.timeout {
        keys.set("timeout", format_duration(timeout.as_nanos() as i64).into());
    }
    if !latches.is_empty() {
        keys.set("latches", Value::List(latches.into_iter().map(Value::from).collect()));
    }

    let mut sections =
        ["streams", "events", "buffers", "kernels", "handles"].map(|key| (key, Map::default()));
    for (id, object) in names.objects.needed() {
        let size = || spelling::size(object.size);
        let (key, options) = match (object.maker, object.kind) {
            (Maker::Thread(_), _) if !object.is_common => continue,
            (Maker::Thread(_), Kind::Handle(kind)) => ("handles", fields([("kind", kind.word())])),
            (Maker::Thread(_), Kind::Buffer(memory)) => {
                ("handles", fields([("kind", format!("{}_buffer", memory.name()))]))
            }
            (_, Kind::Buffer(Memory::Device)) => ("buffers", fields([("size", size())])),
            (_, Kind::Buffer(memory)) => {
                ("buffers", fields([("size", size()), ("memory", memory.name().to_owned())]))
            }
            (_, Kind::Handle(HandleKind::Stream)) => ("streams", Value::Map(Map::default())),
            (_, Kind::Handle(HandleKind::Event)) => ("events", Value::Map(Map::default())),
            (_, Kind::Handle(_)) => {
                ("kernels", names.kernels.declarations.remove(&id).expect("only kernels are left"))
            }
        };
        let (_, section) = sections.iter_mut().find(|(it, _)| *it == key).expect("it is one of them");
        section.0.push((object.name.clone(), options));
    }
    let sections = sections.into_iter().filter(|(_, section)| !section.0.is_empty());
    keys.0.extend(sections.map(|(key, section)| (key.to_owned(), Value::Map(section))));

    for Thread { name, steps, is_in_a_call } in threads {
        let keys = if is_in_a_call && manner.has_exited { map([("detach", "true")]) } else { Map::default() };
        match name {
            Some(name) => scenario.threads.push(Body { name, keys, steps }),
            None => scenario.steps = steps,
        }
    }
    scenario
}
