//! How streams and devices order the work that they are given.

use std::collections::HashMap;

use crate::races::order::{History, Lane, Node, Order};
use crate::races::script::{Home, Object, Stream, StreamRole};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Queue {
    Stream(Object),
    /// A device's default stream.
    Default(Home),
    /// That, and its blocking streams.
    Blocking(Home),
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
        match stream.role {
            StreamRole::Default => self.before(order, Queue::Blocking(stream.home), step),
            StreamRole::Blocking | StreamRole::NonBlocking => self.before(order, Queue::Stream(object), step),
        }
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
        let (home, mut after) = (stream.home, self.in_stream(order, (object, stream), step));
        if stream.role == StreamRole::Blocking {
            after.extend(self.before(order, Queue::Default(home), step));
        }
        let lane = *self.lanes.entry((object, order.seat(step).0)).or_insert_with(|| order.new_lane());
        let start = order.add(lane, after.into_iter().chain([step]));
        let end = awaited.map_or(start, |awaited| order.add(lane, [awaited]));

        let own =
            if stream.role == StreamRole::Default { Queue::Default(home) } else { Queue::Stream(object) };
        self.histories.entry(own).or_default().add(order, step, end);
        self.histories.entry(Queue::Device(home)).or_default().gather(order, step, end);
        if stream.role != StreamRole::NonBlocking {
            self.histories.entry(Queue::Blocking(home)).or_default().gather(order, step, end);
        }
        (start, end)
    }
}
