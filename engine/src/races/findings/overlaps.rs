//! An index of the accesses to one buffer, which finds those that race with another without a look at the rest.
//!
//! It is a balanced tree with the accesses as its leaves. A search passes over a whole branch if its summary shows
//! that the accesses there lie elsewhere, are over, take turns with the new one, or have been reported.

use std::ops::{Range, RangeInclusive};

use crate::effects::Role;
use crate::races::order::{Clock, Node, Order};
use crate::races::replay::Access;
use crate::races::script::{Home, Object, Script};

/// One search stops at this many. More would name the same mistake again.
const MOST_FOUND: usize = 16;

/// What makes work take turns with other work, whichever is queued first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Turns {
    stream: Option<Object>,
    /// The device whose default stream it is in.
    in_default: Option<Home>,
    /// The device whose default stream waits for it.
    blocks_default: Option<Home>,
}

impl Turns {
    fn of(script: &Script, access: &Access) -> Self {
        let Some(own) = access.doer.stream else { return Self::default() };
        let trunk = script.stream(own).trunk.unwrap_or(own);
        let stream = script.stream(trunk);
        Self {
            stream: Some(trunk),
            in_default: (stream.role == Role::Default).then_some(stream.home),
            blocks_default: stream.role.follows().map(|_| stream.home),
        }
    }

    fn are_taken_with(self, other: Self) -> bool {
        shared(self.stream, other.stream).is_some()
            || shared(self.in_default, other.blocks_default).is_some()
            || shared(self.blocks_default, other.in_default).is_some()
    }
}

fn shared<T: PartialEq>(left: Option<T>, right: Option<T>) -> Option<T> {
    left.filter(|left| Some(left) == right.as_ref())
}

/// What a node must follow, to follow all the accesses of a branch.
#[derive(Clone, Copy)]
enum Last {
    One(Node),
    Several(Clock),
}

/// Of the admitted accesses in one branch.
#[derive(Clone)]
struct Summary {
    /// From the first start to the last end.
    hull: Range<u64>,
    /// From the last start to the first end, which may run backwards.
    core: Range<u64>,
    /// What they all have in common.
    site: Option<u32>,
    turns: Turns,
    /// Holds the steps that queued them.
    steps: RangeInclusive<Node>,
    /// It is worked out when a search needs it.
    last: Option<Last>,
}

impl Summary {
    fn and(&self, other: &Self) -> Self {
        Self {
            hull: self.hull.start.min(other.hull.start)..self.hull.end.max(other.hull.end),
            core: self.core.start.max(other.core.start)..self.core.end.min(other.core.end),
            site: shared(self.site, other.site),
            turns: Turns {
                stream: shared(self.turns.stream, other.turns.stream),
                in_default: shared(self.turns.in_default, other.turns.in_default),
                blocks_default: shared(self.turns.blocks_default, other.turns.blocks_default),
            },
            steps: *self.steps.start().min(other.steps.start())..=*self.steps.end().max(other.steps.end()),
            last: None,
        }
    }
}

pub struct Overlaps<'a> {
    script: &'a Script<'a>,
    /// Those that are alike stand together. Each comes with its position in the order of admission.
    leaves: Vec<(usize, &'a Access<'a>)>,
    /// The leaves that are yet to be admitted, last first.
    waiting: Vec<usize>,
    /// The root is at 1, the two halves of `n` at `2n` and `2n + 1`, and the leaves in the second half.
    tree: Vec<Option<Summary>>,
}

impl<'a> Overlaps<'a> {
    /// It starts empty, and [`Self::admit_next`] adds these in turn.
    pub fn new(script: &'a Script, accesses: Vec<&'a Access>) -> Self {
        let mut leaves: Vec<_> = accesses.into_iter().enumerate().collect();
        leaves.sort_by_cached_key(|(_, access)| {
            let Range { start, end } = access.touch.bytes;
            ((end - start).leading_zeros(), start, end, access.site, Turns::of(script, access))
        });
        let mut waiting: Vec<_> = (0..leaves.len()).collect();
        waiting.sort_by_key(|&leaf| std::cmp::Reverse(leaves[leaf].0));
        Self { script, tree: vec![None; 2 * leaves.len().next_power_of_two()], leaves, waiting }
    }

    pub fn admit_next(&mut self) {
        let Some(leaf) = self.waiting.pop() else { return };
        let (access, mut at) = (self.leaves[leaf].1, self.tree.len() / 2 + leaf);
        let own = Summary {
            hull: access.touch.bytes.clone(),
            core: access.touch.bytes.clone(),
            site: Some(access.site),
            turns: Turns::of(self.script, access),
            steps: access.doer.step..=access.doer.step,
            last: Some(Last::One(access.doer.node)),
        };
        while at > 0 {
            self.tree[at] =
                Some(self.tree[at].as_ref().map_or_else(|| own.clone(), |others| others.and(&own)));
            at /= 2;
        }
    }

    /// The admitted accesses that overlap this one and may happen beside it, but for those of reported sites.
    pub fn racing_with(
        &mut self,
        order: &mut Order,
        access: &Access,
        is_reported: &dyn Fn(u32) -> bool,
    ) -> Vec<&'a Access<'a>> {
        let (bytes, turns) = (&access.touch.bytes, Turns::of(self.script, access));
        let overlaps = |range: &Range<u64>| range.start < bytes.end && bytes.start < range.end;
        let (mut found, mut pending) = (Vec::<&Access>::new(), vec![1]);
        while let Some(at) = pending.pop().filter(|_| found.len() < MOST_FOUND) {
            let Some(summary) = self.tree[at].as_ref().filter(|summary| overlaps(&summary.hull)) else {
                continue;
            };
            // The branches of one launch of a graph share a stream, and do not take turns.
            let takes_turns =
                summary.turns.are_taken_with(turns) && !summary.steps.contains(&access.doer.step);
            let is_known = |site| is_reported(site) || found.iter().any(|other| other.site == site);
            if takes_turns
                || summary.site.is_some_and(is_known)
                || overlaps(&summary.core) && self.is_over(order, at, access.doer.node)
            {
                continue;
            }
            match at.checked_sub(self.tree.len() / 2) {
                Some(leaf) => found.push(self.leaves[leaf].1),
                None => pending.extend([2 * at + 1, 2 * at]),
            }
        }
        found
    }

    fn is_over(&mut self, order: &mut Order, at: usize, node: Node) -> bool {
        match self.last(order, at) {
            None => true,
            Some(Last::One(last)) => order.precedes(last, node),
            Some(Last::Several(lasts)) => {
                let known = order.clock(node);
                order.clocks.intersection(lasts, known) == lasts
            }
        }
    }

    fn last(&mut self, order: &mut Order, at: usize) -> Option<Last> {
        if let Some(last) = self.tree[at].as_ref()?.last {
            return Some(last);
        }
        let last = match [2 * at, 2 * at + 1].map(|half| self.last(order, half)) {
            [only, None] | [None, only] => only?,
            [Some(Last::One(left)), Some(Last::One(right))] if order.stands_for(right, left) => {
                Last::One(right)
            }
            [Some(Last::One(left)), Some(Last::One(right))] if order.stands_for(left, right) => {
                Last::One(left)
            }
            [Some(left), Some(right)] => {
                let [left, right] = [left, right].map(|last| match last {
                    Last::Several(lasts) => lasts,
                    Last::One(node) => {
                        let (lane, position) = order.seat(node);
                        order.clocks.with(Clock::EMPTY, lane, position)
                    }
                });
                Last::Several(order.clocks.union(left, right))
            }
        };
        self.tree[at].as_mut()?.last = Some(last);
        Some(last)
    }
}
