//! Latches, counters, gates and barriers: totals that steps add to, and that other steps wait for.

use std::collections::{BTreeMap, HashMap};

use crate::races::order::{Clock, Clocks, Lane, Node, Order};
use crate::races::script::{Condition, Source, Sum};

/// What posts have added, and what they have taken away.
#[derive(Clone, Copy, Default)]
struct Moved {
    up: i128,
    down: i128,
}

impl Moved {
    fn and(self, other: Self) -> Self {
        Self { up: self.up + other.up, down: self.down + other.down }
    }

    /// How far they have moved a sum in which their total has this factor.
    fn times(self, factor: i64) -> Self {
        let (up, down) = if factor < 0 { (self.down, self.up) } else { (self.up, self.down) };
        let scaled =
            |amount: i128| amount.min(i64::MAX.into()) * i128::from(factor).abs().min(i32::MAX.into());
        Self { up: scaled(up), down: scaled(down) }
    }
}

#[derive(Default)]
struct Total {
    posts: Vec<(Clock, Moved)>,
    moved: Moved,
    /// Each post, with all that its lane had moved by then.
    by_lane: BTreeMap<Lane, Vec<(Node, Moved)>>,
}

impl Total {
    fn certainly_before(&self, order: &Order, step: Node) -> Moved {
        let lanes = self.by_lane.values();
        let known =
            lanes.filter_map(|posts| posts[..posts.partition_point(|it| order.precedes(it.0, step))].last());
        known.fold(Moved::default(), |sum, &(_, moved)| sum.and(moved))
    }
}

/// The posts that raise one [`Sum`].
#[derive(Default)]
struct Rises {
    /// For each term, how many of its total's posts have been looked at.
    seen: Vec<usize>,
    weighted: Vec<(Clock, i128)>,
    /// After each post: the sum, and all that it and the earlier posts know.
    running: Vec<(i128, Clock)>,
    /// See [`Clocks::quorums`]. They are worked out once the last post is in.
    quorums: Option<Vec<(i128, Clock)>>,
}

/// Which posts are taken to end a wait.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Posts {
    /// The first in the recording that are enough.
    Earliest,
    /// Any that are enough. The recording must be over.
    Whichever,
}

#[derive(Default)]
pub struct Totals {
    totals: HashMap<Source, Total>,
    rises: HashMap<Sum, Rises>,
}

impl Totals {
    pub fn post(&mut self, order: &mut Order, source: Source, node: Node, amount: i64) {
        let moved = Moved { up: amount.max(0).into(), down: -i128::from(amount.min(0)) };
        let total = self.totals.entry(source).or_default();
        total.posts.push((order.clock(node), moved));
        total.moved = total.moved.and(moved);
        let of_lane = total.by_lane.entry(order.seat(node).0).or_default();
        of_lane.push((node, of_lane.last().map_or(moved, |it| it.1.and(moved))));
    }

    /// All that has been added so far.
    pub fn added(&self, source: Source) -> i128 {
        self.totals.get(&source).map_or(0, |total| total.moved.up)
    }

    /// What has been added before a step in every run.
    pub fn added_before(&self, order: &Order, source: Source, step: Node) -> i128 {
        self.totals.get(&source).map_or(0, |total| total.certainly_before(order, step).up)
    }

    /// How many arrivals a barrier has had, at the least, when it lets this one go.
    pub fn opening(&self, order: &Order, arrivals: Source, parties: u32, arrival: Node) -> i128 {
        let by_lane = &self.totals[&arrivals].by_lane;
        let parties = i128::from(parties);
        if by_lane.len() as i128 <= parties {
            // Each thread so far was at each opening.
            return by_lane[&order.seat(arrival).0].len() as i128 * parties;
        }
        (self.added_before(order, arrivals, arrival) + parties - 1) / parties * parties
    }

    /// The same condition at one step, where rises must also make up for the falls that certainly came before it.
    pub fn at_step(&self, order: &Order, condition: &Condition, step: Node) -> Condition {
        let each = |parts: &[Condition]| parts.iter().map(|part| self.at_step(order, part, step)).collect();
        match condition {
            Condition::All(parts) => Condition::All(each(parts)),
            Condition::Any(parts) => Condition::Any(each(parts)),
            Condition::AtLeast(sum, least) => {
                let terms =
                    || sum.iter().filter_map(|(source, factor)| Some((self.totals.get(source)?, *factor)));
                let moved = terms().fold(Moved::default(), |sum, (total, by)| sum.and(total.moved.times(by)));
                let fallen = match moved {
                    Moved { up: 0, .. } | Moved { down: 0, .. } => 0,
                    _ => terms().map(|(total, by)| total.certainly_before(order, step).times(by).down).sum(),
                };
                Condition::AtLeast(sum.clone(), least.saturating_add(fallen))
            }
        }
    }

    /// What comes before a condition holds. None if the posts so far cannot make it hold.
    pub fn behind(&mut self, clocks: &mut Clocks, condition: &Condition, posts: Posts) -> Option<Clock> {
        match condition {
            Condition::All(parts) => parts.iter().try_fold(Clock::EMPTY, |known, part| {
                let more = self.behind(clocks, part, posts)?;
                Some(clocks.union(known, more))
            }),
            Condition::Any(parts) => {
                let possible: Vec<_> =
                    parts.iter().filter_map(|part| self.behind(clocks, part, posts)).collect();
                possible.into_iter().reduce(|left, right| clocks.intersection(left, right))
            }
            Condition::AtLeast(_, ..=0) => Some(Clock::EMPTY),
            Condition::AtLeast(sum, least) => {
                let rises = self.rises(clocks, sum);
                let &(_, earliest) = rises.running.get(rises.running.partition_point(|it| it.0 < *least))?;
                if posts == Posts::Earliest {
                    return Some(earliest);
                }
                let quorums = rises.quorums.get_or_insert_with(|| clocks.quorums(rises.weighted.clone()));
                Some(quorums[quorums.partition_point(|it| it.0 <= *least) - 1].1)
            }
        }
    }

    fn rises(&mut self, clocks: &mut Clocks, sum: &Sum) -> &mut Rises {
        let rises = self.rises.entry(sum.clone()).or_default();
        rises.seen.resize(sum.len(), 0);
        for (&(source, factor), seen) in sum.iter().zip(&mut rises.seen) {
            let posts = self.totals.get(&source).map_or(&[][..], |total| &total.posts);
            for &(clock, moved) in &posts[std::mem::replace(seen, posts.len())..] {
                let (weight, (reached, known)) =
                    (moved.times(factor).up, rises.running.last().copied().unwrap_or_default());
                if weight > 0 {
                    rises.weighted.push((clock, weight));
                    rises.running.push((reached + weight, clocks.union(known, clock)));
                }
            }
        }
        rises
    }
}
