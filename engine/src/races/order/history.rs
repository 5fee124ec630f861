//! The work that a stream or a device was given, by the steps that queued it.

use std::collections::HashMap;

use super::clocks::BRANCHES;
use super::{Clock, Node, Order};

/// A tree of the same shape as a clock, so that one answer serves all the clocks that share a branch.
#[derive(Default)]
pub struct History {
    /// Of the thread at this fork: each queuing step's position, and a node that follows its work so far.
    queued: Vec<(u32, Node)>,
    branches: [Option<Box<History>>; BRANCHES],
    answers: HashMap<Clock, Option<Node>>,
}

impl History {
    /// For work that follows all that the same thread added before.
    pub fn add(&mut self, order: &Order, step: Node, work: Node) {
        let position = order.seat(step).1;
        self.of_thread(order, step).push((position, work));
    }

    /// For work in any stream.
    pub fn gather(&mut self, order: &mut Order, step: Node, work: Node) {
        let earlier = self.of_thread(order, step).last().map(|&(_, earlier)| earlier);
        let both = earlier.map_or(work, |earlier| order.all_of([earlier, work]));
        self.add(order, step, both);
    }

    fn of_thread(&mut self, order: &Order, step: Node) -> &mut Vec<(u32, Node)> {
        let route = order.seat(step).0.route();
        &mut route.fold(self, |fork, branch| fork.branches[branch].get_or_insert_default()).queued
    }

    /// What follows all the work that was certainly queued before a thread's latest step.
    pub fn before(&mut self, order: &mut Order, step: Node) -> Vec<Node> {
        let own = self.of_thread(order, step).last().map(|&(_, work)| work);
        own.into_iter().chain(self.known_to(order, order.past(step))).collect()
    }

    fn known_to(&mut self, order: &mut Order, clock: Clock) -> Option<Node> {
        if clock == Clock::EMPTY {
            return None;
        }
        if let Some(&answer) = self.answers.get(&clock) {
            return answer;
        }
        let fork = order.clocks.fork(clock);
        let known = &self.queued[..self.queued.partition_point(|&(position, _)| position <= fork.count)];
        let mut works = Vec::from_iter(known.last().map(|&(_, work)| work));
        for (history, clock) in self.branches.iter_mut().zip(fork.branches) {
            works.extend(history.as_mut().and_then(|history| history.known_to(order, clock)));
        }
        let answer = if works.len() > 1 { Some(order.all_of(works)) } else { works.pop() };
        self.answers.insert(clock, answer);
        answer
    }
}
