//! How streams and devices order the work that they are given.

use std::collections::HashMap;

use crate::effects::Role;
use crate::races::order::{History, Lane, Node, Order};
use crate::races::script::{Home, Object, Stream};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Queue {
    Stream(Object),
    /// A device's streams of one role.
    Role(Home, Role),
    Device(Home),
}

#[derive(Default)]
pub struct Streams {
    histories: HashMap<Queue, History>,
    /// By stream, and the lane of the steps that queue.
    lanes: HashMap<(Object, Lane), Lane>,
}

impl Streams {
    /// What synchronizing a device at this step waits for.
    pub fn on_device(&mut self, order: &mut Order, home: Home, step: Node) -> Vec<Node> {
        self.before(order, Queue::Device(home), step)
    }

    /// What synchronizing a stream at this step waits for.
    pub fn in_stream(
        &mut self,
        order: &mut Order,
        (object, stream): (Object, Stream),
        step: Node,
    ) -> Vec<Node> {
        self.in_stream_and(order, (object, stream), stream.role.answers_for(), step)
    }

    /// The stream's own work, and that of its device's streams of another role.
    fn in_stream_and(
        &mut self,
        order: &mut Order,
        (object, stream): (Object, Stream),
        others: Option<Role>,
        step: Node,
    ) -> Vec<Node> {
        let mut work = self.before(order, Queue::Stream(object), step);
        if let Some(role) = others {
            work.extend(self.before(order, Queue::Role(stream.home, role), step));
        }
        work
    }

    fn before(&mut self, order: &mut Order, queue: Queue, step: Node) -> Vec<Node> {
        self.histories.get_mut(&queue).map(|history| history.before(order, step)).unwrap_or_default()
    }

    /// Gives the nodes at which the work starts and ends. They differ only if it waits for `awaited` in between.
    pub fn queue(
        &mut self,
        order: &mut Order,
        (object, stream): (Object, Stream),
        step: Node,
        awaited: Option<Node>,
    ) -> (Node, Node) {
        let (home, after) =
            (stream.home, self.in_stream_and(order, (object, stream), stream.role.follows(), step));
        let lane = *self.lanes.entry((object, order.seat(step).0)).or_insert_with(|| order.new_lane());
        let start = order.add(lane, after.into_iter().chain([step]));
        let end = awaited.map_or(start, |awaited| order.add(lane, [awaited]));

        self.histories.entry(Queue::Stream(object)).or_default().add(order, step, end);
        self.histories.entry(Queue::Device(home)).or_default().gather(order, step, end);
        if stream.role.follows().is_some() {
            self.histories.entry(Queue::Role(home, stream.role)).or_default().gather(order, step, end);
        }
        (start, end)
    }
}
