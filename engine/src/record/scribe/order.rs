//! Which of another thread's steps a call must wait for.
//!
//! The application's own locks are not seen. So where a call uses an object after another thread has, and
//! either changes it, the scenario keeps that order.

use std::collections::HashMap;

use super::objects::Id;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// It follows the latest change.
    Use,
    /// It follows the other uses too, as a sync of a stream follows the work in that.
    Observe,
    Change,
}

#[derive(Clone, Copy)]
pub struct Use {
    pub object: Id,
    pub access: Access,
    /// Whether the call has only queued its work on a buffer, so that a later sync is what hands it over.
    pub is_queued: bool,
}

/// A call, by the positions of its steps in its thread.
#[derive(Clone, Copy)]
pub struct Moment {
    pub thread: usize,
    pub start: usize,
    pub end: usize,
    /// By the recording's clock.
    pub began: u64,
    pub returned: u64,
}

/// Before its step at `at`, a thread waits until `source` has done so many of its steps.
pub struct Wait {
    pub at: usize,
    pub source: usize,
    pub steps: usize,
    /// Whether it counts on the source's polls.
    pub needs_polls: bool,
}

#[derive(Default)]
struct History {
    change: Option<(Moment, bool)>,
    /// Each thread's latest since that.
    uses: Vec<(Moment, bool)>,
}

#[derive(Default)]
struct Thread {
    latest: Option<Moment>,
    /// Its latest two calls that have seen work finish. The last may not have returned yet.
    syncs: [Option<Moment>; 2],
    device_syncs: Vec<Moment>,
    /// How many of each other thread's steps it has waited for, and where.
    seen: HashMap<usize, (usize, usize)>,
}

#[derive(Default)]
pub struct Order {
    histories: HashMap<Id, History>,
    threads: HashMap<usize, Thread>,
}

impl Moment {
    /// How many of its thread's steps were over at that time.
    fn steps_by(self, clock: u64) -> usize {
        if self.returned <= clock { self.end } else { self.start }
    }
}

impl Order {
    /// Gives what the call must wait for, and then counts it in.
    pub fn take(&mut self, now: Moment, uses: &[Use]) -> Vec<Wait> {
        let mut sources = Vec::new();
        for used in uses {
            let history = self.histories.entry(used.object).or_default();
            let own = history.uses.iter().position(|(it, _)| it.thread == now.thread);
            let others = history.uses.iter().filter(|_| used.access != Access::Use);
            sources.extend(
                history
                    .change
                    .iter()
                    .filter(|_| own.is_none())
                    .chain(others)
                    .filter(|(it, _)| it.thread != now.thread),
            );
            let entry = (now, used.is_queued);
            match (used.access, own) {
                (Access::Change, _) => (history.change, _) = (Some(entry), history.uses.clear()),
                (_, Some(own)) => history.uses[own] = entry,
                (_, None) => history.uses.push(entry),
            }
        }
        // A crash or a hang may come from anything that had happened by then.
        if now.returned == u64::MAX {
            sources.extend(
                self.threads
                    .values()
                    .filter_map(|it| it.latest)
                    .filter(|it| it.thread != now.thread)
                    .map(|it| (it, false)),
            );
        }
        let mut waits = Vec::new();
        for (source, is_queued) in sources {
            self.add_waits(now, source, is_queued, &mut waits);
        }
        self.threads.entry(now.thread).or_default().latest = Some(now);
        waits
    }

    /// Queued work is handed over by a sync, which either thread may have made.
    fn add_waits(&mut self, now: Moment, source: Moment, is_queued: bool, waits: &mut Vec<Wait>) {
        let mut syncs = self.threads.get(&source.thread).into_iter().flat_map(|it| it.syncs).flatten();
        let sync = syncs.rfind(|sync| is_queued && sync.start >= source.end && sync.returned <= now.began);
        let thread = self.threads.entry(now.thread).or_default();
        let later = thread.device_syncs.partition_point(|sync| sync.began < source.returned);
        let own_sync =
            thread.device_syncs.get(later).filter(|_| is_queued).map(|sync| (sync.start, source.end));
        let own_call = (now.start, sync.unwrap_or(source).steps_by(now.began));
        for (at, steps) in own_sync.into_iter().chain([own_call]) {
            let seen = thread.seen.entry(source.thread).or_default();
            if steps > 0 && (steps > seen.0 || at < seen.1) {
                *seen = (steps, at).max(*seen);
                waits.push(Wait { at, source: source.thread, steps, needs_polls: sync.is_some() });
            }
        }
    }

    pub fn note_sync(&mut self, sync: Moment, is_of_device: bool) {
        let thread = self.threads.entry(sync.thread).or_default();
        thread.syncs = [thread.syncs[1], Some(sync)];
        thread.device_syncs.extend(is_of_device.then_some(sync));
    }
}
