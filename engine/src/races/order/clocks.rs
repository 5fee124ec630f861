//! Vector clocks that share their parts, so that a clock over thousands of lanes is cheap to change and to keep.
//!
//! A clock is a tree with one lane's count at each fork. Equal trees are stored once, and so have equal numbers.

use std::collections::HashMap;

pub const BRANCHES: usize = 4;

/// A sequence of nodes: a thread's steps, or the work that one thread gave one stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lane(pub usize);

impl Lane {
    /// The branches that lead from a clock's root to this lane's count.
    pub fn route(self) -> impl Iterator<Item = usize> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let below = rest.checked_sub(1)?;
            rest = below / BRANCHES;
            Some(below % BRANCHES)
        })
    }
}

/// For each lane, how many of its nodes are over. The default knows of none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Clock(u32);

impl Clock {
    pub const EMPTY: Self = Self(0);
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Fork {
    pub count: u32,
    pub branches: [Clock; BRANCHES],
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Keep {
    Greater,
    Lesser,
}

pub struct Clocks {
    forks: Vec<Fork>,
    numbers: HashMap<Fork, Clock>,
    combined: HashMap<(Keep, Clock, Clock), Clock>,
}

impl Default for Clocks {
    fn default() -> Self {
        let empty = Fork::default();
        Self { forks: vec![empty], numbers: [(empty, Clock::EMPTY)].into(), combined: HashMap::new() }
    }
}

impl Clocks {
    pub fn fork(&self, clock: Clock) -> Fork {
        self.forks[clock.0 as usize]
    }

    fn store(&mut self, fork: Fork) -> Clock {
        *self.numbers.entry(fork).or_insert_with(|| {
            self.forks.push(fork);
            Clock(self.forks.len() as u32 - 1)
        })
    }

    pub fn count(&self, clock: Clock, lane: Lane) -> u32 {
        lane.route().fold(self.fork(clock), |fork, branch| self.fork(fork.branches[branch])).count
    }

    /// The same clock with another count for one lane.
    pub fn with(&mut self, clock: Clock, lane: Lane, count: u32) -> Clock {
        self.with_at(clock, &mut lane.route(), count)
    }

    fn with_at(&mut self, clock: Clock, route: &mut impl Iterator<Item = usize>, count: u32) -> Clock {
        let mut fork = self.fork(clock);
        match route.next() {
            Some(branch) => fork.branches[branch] = self.with_at(fork.branches[branch], route, count),
            None => fork.count = count,
        }
        self.store(fork)
    }

    /// What either knows.
    pub fn union(&mut self, left: Clock, right: Clock) -> Clock {
        self.combine(Keep::Greater, left, right)
    }

    /// What both know.
    pub fn intersection(&mut self, left: Clock, right: Clock) -> Clock {
        self.combine(Keep::Lesser, left, right)
    }

    fn combine(&mut self, keep: Keep, left: Clock, right: Clock) -> Clock {
        let (older, newer) = (left.min(right), left.max(right));
        if older == newer || older == Clock::EMPTY {
            return if keep == Keep::Greater { newer } else { older };
        }
        if let Some(&known) = self.combined.get(&(keep, older, newer)) {
            return known;
        }
        let (left, right) = (self.fork(left), self.fork(right));
        let count =
            if keep == Keep::Greater { left.count.max(right.count) } else { left.count.min(right.count) };
        let branches = std::array::from_fn(|at| self.combine(keep, left.branches[at], right.branches[at]));
        let result = self.store(Fork { count, branches });
        self.combined.insert((keep, older, newer), result);
        result
    }

    /// Takes back the change from `before` to `after`, in each lane where `clock` has not moved on since.
    pub fn undo(&mut self, clock: Clock, before: Clock, after: Clock) -> Clock {
        if before == after {
            return clock;
        }
        let [now, before, after] = [clock, before, after].map(|clock| self.fork(clock));
        let count = if now.count == after.count { before.count } else { now.count };
        let branches =
            std::array::from_fn(|at| self.undo(now.branches[at], before.branches[at], after.branches[at]));
        self.store(Fork { count, branches })
    }

    /// For each weight, what is known by every choice of these clocks that weighs at least so much.
    ///
    /// The result lists the weights at which that changes, from 1 up. A lane's count there is the one that is
    /// reached by taking the clocks that know least of the lane first.
    pub fn quorums(&mut self, mut weighted: Vec<(Clock, i128)>) -> Vec<(i128, Clock)> {
        weighted.sort_unstable();
        let alike = weighted.chunk_by(|left, right| left.0 == right.0);
        let weighted: Vec<(Clock, i128)> =
            alike.map(|same| (same[0].0, same.iter().map(|(_, weight)| weight).sum())).collect();
        if let [] | [_] = weighted[..] {
            return weighted.into_iter().map(|(clock, _)| (1, clock)).collect();
        }
        enum Change {
            Count(u32),
            Branch(usize, Clock),
        }
        let mut forks: Vec<_> = weighted.iter().map(|&(clock, weight)| (self.fork(clock), weight)).collect();
        forks.sort_unstable_by_key(|(fork, _)| fork.count);
        let (mut changes, mut lighter) = (Vec::new(), 0);
        for same in forks.chunk_by(|left, right| left.0.count == right.0.count) {
            changes.push((lighter + 1, Change::Count(same[0].0.count)));
            lighter += same.iter().map(|(_, weight)| weight).sum::<i128>();
        }
        for at in 0..BRANCHES {
            let below =
                self.quorums(forks.iter().map(|(fork, weight)| (fork.branches[at], *weight)).collect());
            changes.extend(below.into_iter().map(|(weight, clock)| (weight, Change::Branch(at, clock))));
        }
        changes.sort_by_key(|(weight, _)| *weight);
        let (mut fork, mut quorums) = (Fork::default(), Vec::new());
        for together in changes.chunk_by(|left, right| left.0 == right.0) {
            for (_, change) in together {
                match *change {
                    Change::Count(count) => fork.count = count,
                    Change::Branch(at, clock) => fork.branches[at] = clock,
                }
            }
            quorums.push((together[0].0, self.store(fork)));
        }
        quorums
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One thread syncs a new stream at each step, and another hears of it and syncs one of its own.
    fn entries_stored(steps: usize) -> usize {
        let (mut clocks, mut first, mut second) = (Clocks::default(), Clock::EMPTY, Clock::EMPTY);
        for step in 0..steps {
            first = clocks.with(first, Lane(3 * step), 1);
            second = clocks.union(second, first);
            second = clocks.with(second, Lane(3 * step + 1), 2);
        }
        assert!((0..3 * steps).all(|lane| clocks.count(second, Lane(lane)) == [1, 2, 0][lane % 3]));
        clocks.forks.len() + clocks.combined.len()
    }

    #[test]
    fn four_times_the_streams_take_about_four_times_the_memory() {
        let (few, many) = (entries_stored(500), entries_stored(2000));
        assert!(many < 6 * few, "{few} entries became {many}");
    }
}
