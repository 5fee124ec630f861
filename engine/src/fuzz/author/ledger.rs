//! The queued work that may not be over yet, with the bytes that it touches.

use super::objects::Id;
use super::touches::Touch;
use crate::api::types::{Event, Stream};
use crate::effects::{Caller, Effect, Intent, Point, Progress};

#[derive(Default)]
pub struct Ledger {
    progress: Progress,
    pending: Vec<Pending>,
}

struct Pending {
    touch: Touch,
    point: Point,
    origin: Origin,
}

/// Where work was queued.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Origin {
    pub stream: Id,
    pub device: i32,
}

impl Ledger {
    /// That of the latest work which these touches would race with, in that stream or else on the host.
    pub fn rival(&mut self, touches: &[Touch], stream: Option<Stream>, caller: Caller) -> Option<Origin> {
        let Self { progress, pending } = self;
        pending.retain(|it| !progress.is_over(&it.point));
        let mut conflicts =
            pending.iter().rev().filter(|it| touches.iter().any(|touch| touch.conflicts_with(&it.touch)));
        let rival = conflicts
            .find(|it| stream.is_none_or(|stream| !progress.would_follow(stream, caller, &it.point)));
        rival.map(|it| it.origin)
    }

    pub fn is_busy(&self, stream: Id) -> bool {
        self.pending.iter().any(|it| it.origin.stream == stream && !self.progress.is_over(&it.point))
    }

    /// Takes in a call that has returned. Gives the work that it has queued.
    pub fn follow(
        &mut self,
        effect: Effect,
        events: Vec<Event>,
        caller: Caller,
        succeeded: bool,
        made: u64,
    ) -> Option<Point> {
        let intent = Intent { effect: Some(effect), events, hold: None, caller };
        let begun = self.progress.begin(&intent);
        // What a query answers may depend on timing, so nothing is taken from it.
        self.progress.end(&intent, begun, succeeded && !matches!(effect, Effect::Query { .. }), made as usize)
    }

    pub fn add(&mut self, touches: &[Touch], point: &Point, origin: Origin) {
        self.pending.extend(touches.iter().map(|touch| Pending {
            touch: touch.clone(),
            point: point.clone(),
            origin,
        }));
    }
}
