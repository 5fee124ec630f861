//! Stream capture: work that goes into a graph, and comes out again at each launch.

use std::collections::HashMap;

use super::objects::{Details, Objects};
use crate::races::script::{Actor, Facts, Object, Stream, StreamRole, Work, WorkKind};

struct Capture {
    origin: Object,
    work: Vec<Work>,
    is_open: bool,
}

/// A capture's number, the stream that it is launched into, and the thread that launches it.
pub type Launch = (usize, Object, Actor);

#[derive(Default)]
pub struct Captures {
    captures: Vec<Capture>,
    /// The capture that each stream or event last took part in.
    joined: HashMap<Object, usize>,
    /// The capture that each graph and each executable graph was made from.
    pub graphs: HashMap<Object, usize>,
    stand_ins: HashMap<(Launch, Object), Object>,
}

impl Captures {
    /// The open capture that a stream or an event is part of.
    pub fn of(&self, object: Object) -> Option<usize> {
        self.joined.get(&object).copied().filter(|&capture| self.captures[capture].is_open)
    }

    pub fn begin(&mut self, origin: Object) {
        self.joined.insert(origin, self.captures.len());
        self.captures.push(Capture { origin, work: Vec::new(), is_open: true });
    }

    pub fn end(&mut self, origin: Object) -> Option<usize> {
        let ended = self.of(origin)?;
        self.captures[ended].is_open = false;
        Some(ended)
    }

    /// Gives the work back, unless it is captured.
    pub fn intercept(&mut self, work: Work) -> Option<Work> {
        match (&work.kind, self.of(work.stream)) {
            (&WorkKind::Record(event), Some(capture)) => _ = self.joined.insert(event, capture),
            (WorkKind::Record(event), None) => _ = self.joined.remove(event),
            (&WorkKind::WaitForEvent(event), None) if let Some(capture) = self.of(event) => {
                self.joined.insert(work.stream, capture);
            }
            _ => {}
        }
        let Some(capture) = self.of(work.stream) else { return Some(work) };
        self.captures[capture].work.push(work);
        None
    }

    /// The captured work, with a stand-in for each event and for each stream but the first.
    pub fn launch(&mut self, objects: &mut Objects, launch: Launch) -> Vec<Work> {
        let (Capture { origin, work, .. }, into) = (&self.captures[launch.0], launch.1);
        let mut stand_in = |original: Object| {
            *self.stand_ins.entry((launch, original)).or_insert_with(|| {
                let Facts { name, stream, .. } = &objects.facts[original];
                let stream =
                    stream.map(|it| Stream { role: StreamRole::NonBlocking, trunk: Some(into), ..it });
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
