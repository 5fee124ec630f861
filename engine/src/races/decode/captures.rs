//! Stream capture: work that goes into a graph, and comes out again at each launch.

use std::collections::HashMap;

use super::objects::{Details, Objects};
use crate::effects::Role;
use crate::effects::capture::{self, Position, StreamFacts};
use crate::races::script::{Actor, Facts, Object, Stream, Work, WorkKind};

/// One that has ended.
struct Capture {
    origin: Object,
    work: Vec<Work>,
}

/// A capture's number, the stream that it is launched into, and the thread that launches it.
pub type Launch = (usize, Object, Actor);

/// Only calls that succeeded come here, so the rules refuse none of them.
#[derive(Default)]
pub struct Captures {
    open: capture::Captures<Work>,
    /// Of each event whose latest recording was captured.
    positions: HashMap<Object, Position>,
    captures: Vec<Capture>,
    /// The capture that each graph and each executable graph was made from.
    pub graphs: HashMap<Object, usize>,
    stand_ins: HashMap<(Launch, Object), Object>,
}

fn facts(objects: &Objects, identity: Object) -> StreamFacts {
    let Stream { home: (process, device), role, .. } =
        objects.facts[identity].stream.expect("it is a stream");
    StreamFacts { identity, device: (process as usize) << 32 | device as usize, role }
}

impl Captures {
    pub fn holds(&self, objects: &Objects, stream: Object) -> bool {
        self.open.holds(facts(objects, stream))
    }

    pub fn begin(&mut self, objects: &Objects, origin: Object, mode: i32, actor: Actor) {
        _ = self.open.begin(facts(objects, origin), mode, actor);
    }

    /// Gives the capture's number. This call does come here after a refusal, which may have ended the capture too.
    pub fn end(&mut self, objects: &Objects, origin: Object, actor: Actor) -> Option<usize> {
        let ended = self.open.end(facts(objects, origin), actor).ok()?;
        self.captures.push(Capture { origin, work: ended.work });
        Some(self.captures.len() - 1)
    }

    /// Gives the work back, unless it is captured.
    pub fn intercept(&mut self, objects: &Objects, work: Work) -> Option<Work> {
        let stream = facts(objects, work.stream);
        match work.kind {
            WorkKind::Record(event) => match self.open.position(stream) {
                Ok(Some(position)) => _ = self.positions.insert(event, position),
                _ => _ = self.positions.remove(&event),
            },
            WorkKind::WaitForEvent(event) if let Some(position) = self.positions.get(&event) => {
                _ = self.open.join(stream, position);
            }
            _ => {}
        }
        let mut work = Some(work);
        _ = self.open.offer(stream, &mut work);
        work
    }

    /// The captured work, with a stand-in for each event and for each stream but the first.
    pub fn launch(&mut self, objects: &mut Objects, launch: Launch) -> Vec<Work> {
        let (Capture { origin, work }, into) = (&self.captures[launch.0], launch.1);
        let mut stand_in = |original: Object| {
            *self.stand_ins.entry((launch, original)).or_insert_with(|| {
                let Facts { name, stream, .. } = &objects.facts[original];
                let stream = stream.map(|it| Stream { role: Role::NonBlocking, trunk: Some(into), ..it });
                objects.add(Facts { name: name.clone(), size: 0, stream }, Details::default())
            })
        };
        let again = |Work { site, stream, kind }| {
            let kind = match kind {
                WorkKind::Record(event) => WorkKind::Record(stand_in(event)),
                WorkKind::WaitForEvent(event) => WorkKind::WaitForEvent(stand_in(event)),
                other => other,
            };
            Work { site, stream: if stream == *origin { into } else { stand_in(stream) }, kind }
        };
        work.iter().cloned().map(again).collect()
    }
}
