//! Each thread's steps so far, which may still be changed, and the latches between the threads.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::loops::{Items, Number};
use super::order::Wait;
use crate::record::call::MAIN_THREAD;
use crate::tree::Step;
use crate::tree::build::{fields, op};

/// In place of a step that has gone. Positions must stay as they are.
const GONE: Number = Number::MAX;
/// After so many polls in vain, a thread that was ended from outside counts as waiting.
const LEAST_SPIN: usize = 100;

#[derive(Default)]
struct Strand {
    steps: Vec<Number>,
    waits: Vec<Wait>,
    /// The polls that have found nothing since its last other step, by their positions.
    in_vain: HashMap<Number, Vec<usize>>,
    /// The position of each poll's latest success, unless a replay waits for that already.
    successes: HashMap<Number, usize>,
    is_in_a_call: bool,
}

#[derive(Default)]
pub struct Strands {
    items: Items,
    threads: BTreeMap<usize, Strand>,
    waits: usize,
}

/// A thread of the scenario.
pub struct Thread {
    /// Nothing for the main thread.
    pub name: Option<String>,
    pub steps: Vec<Step>,
    pub is_in_a_call: bool,
}

impl Strands {
    /// Whether they are over a limit, however well they fold.
    pub fn are_full(&self) -> bool {
        self.items.len() + 2 * self.waits > crate::limits::STEPS
            || self.items.bytes > crate::limits::FILE_BYTES
            || self.threads.len() >= crate::limits::THREADS as usize
    }

    pub fn position(&mut self, thread: usize) -> usize {
        self.threads.entry(thread).or_default().steps.len()
    }

    pub fn push(&mut self, thread: usize, step: Step) {
        let strand = self.threads.entry(thread).or_default();
        strand.steps.push(self.items.add(step));
        strand.in_vain.clear();
    }

    /// An application that has asked until the work was over becomes a loop that does the same.
    pub fn push_poll(&mut self, thread: usize, poll: Step, has_succeeded: bool) {
        let (strand, number) = (self.threads.entry(thread).or_default(), self.items.add(poll));
        let position = strand.steps.len();
        strand.steps.push(number);
        if !has_succeeded {
            strand.in_vain.entry(number).or_default().push(position);
        } else if let Some(earlier) = strand.in_vain.remove(&number) {
            earlier.into_iter().for_each(|position| strand.steps[position] = GONE);
            strand.steps[position] = until_success(&mut self.items, number);
        } else {
            strand.successes.insert(number, position);
        }
    }

    /// For when something depends on the polls that have succeeded.
    pub fn insist_on_polls(&mut self, thread: usize) {
        let strand = self.threads.entry(thread).or_default();
        for (number, position) in strand.successes.drain() {
            strand.steps[position] = until_success(&mut self.items, number);
        }
    }

    pub fn note_unreturned(&mut self, thread: usize) {
        self.threads.entry(thread).or_default().is_in_a_call = true;
    }

    pub fn wait(&mut self, thread: usize, wait: Wait) {
        if wait.needs_polls {
            self.insist_on_polls(wait.source);
        }
        self.waits += 1;
        self.threads.entry(thread).or_default().waits.push(wait);
    }

    pub fn remove(&mut self, thread: usize, positions: Range<usize>) {
        self.threads.entry(thread).or_default().steps[positions].fill(GONE);
    }

    /// For an application that was ended from outside.
    pub fn keep_spinning(&mut self) {
        for strand in self.threads.values_mut() {
            for (number, positions) in strand.in_vain.drain().filter(|(_, it)| it.len() >= LEAST_SPIN) {
                positions.iter().for_each(|&position| strand.steps[position] = GONE);
                strand.steps[positions[0]] = until_success(&mut self.items, number);
            }
        }
    }

    /// Gives the threads that have steps, and the latches. The error is how many steps there are, if that is too many.
    pub fn finish(mut self) -> Result<(Vec<Thread>, Vec<String>), usize> {
        for strand in self.threads.values_mut() {
            // Of two waits in a row for one thread, the longer is enough.
            strand.waits.sort_by_key(|it| (it.at, it.source, Reverse(it.steps)));
            strand.waits.dedup_by_key(|it| (it.at, it.source));
        }
        let mut latches = BTreeMap::from_iter(
            self.threads.values().flat_map(|it| &it.waits).map(|it| ((it.source, it.steps), String::new())),
        );
        let has_steps = |(&thread, strand): (&usize, &Strand)| {
            let raises = latches.range((thread, 0)..(thread + 1, 0)).next().is_some();
            (thread != MAIN_THREAD && (raises || strand.steps.iter().any(|&it| it != GONE))).then_some(thread)
        };
        let names: HashMap<_, _> = self
            .threads
            .iter()
            .filter_map(has_steps)
            .zip(1..)
            .map(|(it, number)| (it, format!("thread{number}")))
            .collect();
        let mut counts = HashMap::<usize, usize>::new();
        for (&(thread, _), name) in &mut latches {
            let count = counts.entry(thread).or_default();
            *count += 1;
            *name = format!("{}_point{count}", names.get(&thread).map_or("main", String::as_str));
        }

        let mut folded = Vec::new();
        for (thread, strand) in
            self.threads.into_iter().filter(|(it, _)| *it == MAIN_THREAD || names.contains_key(it))
        {
            let raises = latches
                .range((thread, 0)..(thread + 1, 0))
                .map(|(&(_, at), name)| (at, op("raise", name.as_str())));
            let waits =
                strand.waits.iter().map(|it| (it.at, op("wait", latches[&(it.source, it.steps)].as_str())));
            let mut inserted =
                Vec::from_iter(raises.chain(waits).map(|(at, step)| (at, self.items.add(step))));
            inserted.sort_by_key(|&(at, _)| at);
            let (mut numbers, mut done) = (Vec::new(), 0);
            for (at, number) in inserted.into_iter().chain([(strand.steps.len(), GONE)]) {
                numbers.extend(strand.steps[done..at].iter().chain([&number]).filter(|&&it| it != GONE));
                done = at;
            }
            folded.push((names.get(&thread).cloned(), self.items.fold(numbers), strand.is_in_a_call));
        }
        let steps = folded.iter().map(|(_, numbers, _)| self.items.count_steps(numbers)).sum();
        if steps > crate::limits::STEPS {
            return Err(steps);
        }
        let thread = |(name, numbers, is_in_a_call): (_, Vec<Number>, _)| Thread {
            name,
            steps: numbers.into_iter().map(|number| self.items.step(number)).collect(),
            is_in_a_call,
        };
        Ok((folded.into_iter().map(thread).collect(), latches.into_values().collect()))
    }
}

fn until_success(items: &mut Items, poll: Number) -> Number {
    let poll = items.step(poll).with("save_status", "polled");
    items.add(op("repeat", fields([("until", "polled == success")])).around(vec![poll]))
}
