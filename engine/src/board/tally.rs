//! What each step has given so far, for `--observe`. A step's tally has one size, however often the step runs.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU32, AtomicU64};

use super::Board;
use crate::outcome::{Answer, Given, Observation, Timing};

/// How many tallies and how many bytes of answers have been asked for. Either may be more than there is room for.
#[repr(C)]
pub(super) struct TallyCounts {
    tallies: AtomicU64,
    bytes: AtomicU64,
}

/// Whose step a tally is about.
#[derive(Clone, Copy)]
pub struct Observed {
    pub process: u32,
    pub site: u32,
    /// In its group. A callback or an exit handler has that of the thread which queued it.
    pub thread: u32,
}

/// Written by one thread at a time.
#[repr(C)]
pub struct Tally {
    observed: [AtomicU32; 3],
    timing: [AtomicBool; 4],
    count: AtomicU64,
    /// As [`Digests`](crate::outcome::Digests) lists them. They are sums, so those of several processes add up.
    digests: [AtomicU64; 3],
    answers: [KeptAnswer; Observation::MOST_ANSWERS],
}

#[repr(C)]
struct KeptAnswer {
    /// Zero while it is unused. It is written last.
    count: AtomicU64,
    first: AtomicU64,
    status_hash: AtomicU64,
    outputs_hash: AtomicU64,
    /// Where its encoding lies among the board's bytes.
    start: AtomicU32,
    length: AtomicU32,
}

/// A tally, as the supervisor reads it.
pub struct Tallied {
    pub observed: Observed,
    pub timing: Timing,
    pub count: u64,
    pub digests: [u64; 3],
    pub answers: Vec<Answer>,
}

/// A 64-bit hash that takes a word at a time. Reports hold its values, so it must never change.
#[derive(Clone, Copy, Default)]
pub struct Digest(pub u64);

impl Digest {
    /// SplitMix64's step.
    pub fn word(self, word: u64) -> Self {
        let mut mixed = (self.0 ^ word).wrapping_add(0x9e37_79b9_7f4a_7c15);
        mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(mixed ^ mixed >> 31)
    }

    pub fn text(self, text: &str) -> Self {
        self.bytes(text.as_bytes())
    }

    pub fn bytes(self, bytes: &[u8]) -> Self {
        let word = |bytes: &[u8]| bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
        bytes.chunks(size_of::<u64>()).map(word).fold(self.word(bytes.len() as u64), Self::word)
    }
}

impl std::fmt::Display for Digest {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}

impl Board {
    /// Nothing if they are used up.
    pub fn new_tally(&self, Observed { process, site, thread }: Observed) -> Option<&Tally> {
        let number = self.header().tally_counts.tallies.fetch_add(1, Relaxed);
        let tally = self.layout.tallies(&self.memory).get(number as usize)?;
        tally
            .observed
            .iter()
            .zip([process, site, thread])
            .for_each(|(cell, value)| cell.store(value, Relaxed));
        Some(tally)
    }

    pub fn add_to_tally(&self, tally: &Tally, given: &Given, timing: Timing) {
        let status = Digest::default().text(given.status.as_deref().unwrap_or_default());
        let loose_status = Digest::default().text(given.status_apart_from_readiness().unwrap_or_default());
        let outputs =
            given.outputs.iter().fold(Digest::default(), |all, (name, value)| all.text(name).text(value));
        let count = tally.count.load(Relaxed);
        let hashes = [status.word(given.defies_order.into()).0, outputs.0];
        if !self.keep_answer(tally, given, hashes, count) {
            return;
        }
        for (sum, part) in tally.digests.iter().zip([status, loose_status, outputs]) {
            sum.store(sum.load(Relaxed).wrapping_add(part.word(count).0), Relaxed);
        }
        let flags = tally.timing.iter().zip([timing.count, timing.readiness, timing.outputs, timing.racy]);
        flags.filter(|&(_, is_set)| is_set).for_each(|(flag, _)| flag.store(true, Relaxed));
        tally.count.store(count + 1, Release);
    }

    /// Counts it, or lists it if it is new and worth a place. Says whether the board had room for that.
    fn keep_answer(&self, tally: &Tally, given: &Given, [status, outputs]: [u64; 2], first: u64) -> bool {
        let (used, free) =
            tally.answers.split_at(tally.answers.partition_point(|it| it.count.load(Relaxed) > 0));
        let mut alike = used.iter().filter(|kept| kept.status_hash.load(Relaxed) == status).peekable();
        let is_worth_a_place = used.len() < Observation::FIRST_ANSWERS || alike.peek().is_none();
        if let Some(same) = alike.find(|kept| kept.outputs_hash.load(Relaxed) == outputs) {
            same.count.store(same.count.load(Relaxed) + 1, Relaxed);
        } else if let Some(new) = free.first().filter(|_| is_worth_a_place) {
            let Given { status: name, defies_order, outputs: values } = given;
            let encoded =
                postcard::to_stdvec(&(name, defies_order, values)).expect("any text can be encoded");
            let start = self.header().tally_counts.bytes.fetch_add(encoded.len() as u64, Relaxed) as usize;
            let Some(room) = self.answer_bytes().get(start..start + encoded.len()) else { return false };
            room.iter().zip(&encoded).for_each(|(cell, &byte)| cell.store(byte, Relaxed));
            new.start.store(start as u32, Relaxed);
            new.length.store(encoded.len() as u32, Relaxed);
            new.first.store(first, Relaxed);
            new.status_hash.store(status, Relaxed);
            new.outputs_hash.store(outputs, Relaxed);
            new.count.store(1, Release);
        }
        true
    }

    /// Whether something was left out for lack of room.
    pub fn are_tallies_full(&self) -> bool {
        let TallyCounts { tallies, bytes } = &self.header().tally_counts;
        tallies.load(Relaxed) > self.layout.tallies(&self.memory).len() as u64
            || bytes.load(Relaxed) > self.answer_bytes().len() as u64
    }

    /// Those that have counted something.
    pub fn tallied(&self) -> impl Iterator<Item = Tallied> {
        let given_out = self.header().tally_counts.tallies.load(Relaxed) as usize;
        self.layout.tallies(&self.memory).iter().take(given_out).filter_map(|tally| {
            let total = Some(tally.count.load(Acquire)).filter(|&count| count > 0)?;
            let [process, site, thread] = tally.observed.each_ref().map(|cell| cell.load(Relaxed));
            let [count, readiness, outputs, racy] = tally.timing.each_ref().map(|flag| flag.load(Relaxed));
            Some(Tallied {
                observed: Observed { process, site, thread },
                timing: Timing { count, readiness, outputs, racy },
                count: total,
                digests: tally.digests.each_ref().map(|sum| sum.load(Relaxed)),
                answers: tally.answers.iter().map_while(|kept| self.answer(kept)).collect(),
            })
        })
    }

    fn answer(&self, kept: &KeptAnswer) -> Option<Answer> {
        let count = Some(kept.count.load(Acquire)).filter(|&count| count > 0)?;
        let cells = self.answer_bytes().get(kept.start.load(Relaxed) as usize..)?;
        let cells = cells.get(..kept.length.load(Relaxed) as usize)?;
        let encoded = Vec::from_iter(cells.iter().map(|cell| cell.load(Relaxed)));
        let (status, defies_order, outputs) = postcard::from_bytes(&encoded).ok()?;
        Some(Answer {
            given: Given { status, defies_order, outputs },
            count,
            first: kept.first.load(Relaxed),
        })
    }

    fn answer_bytes(&self) -> &[AtomicU8] {
        self.layout.answer_bytes(&self.memory)
    }
}
