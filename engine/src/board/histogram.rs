//! Histograms of durations in nanoseconds. A bucket is at most 1/64 as wide as its values are large.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::expr::{Fault, Statistic};

/// Each power of two is cut into two to the power of this many buckets.
const PRECISION: u32 = 6;
const BUCKETS: usize = bucket_of(u64::MAX) + 1;

#[inline(always)]
const fn bucket_of(value: u64) -> usize {
    let shift = (value | 1 << PRECISION).ilog2() - PRECISION;
    ((shift as usize) << PRECISION) + (value >> shift) as usize
}

fn middle_of(bucket: usize) -> u64 {
    let shift = (bucket >> PRECISION).saturating_sub(1);
    (((bucket - (shift << PRECISION)) as u64) << shift) + (1 << shift) / 2
}

/// The part of a histogram that one thread, or a few, write.
#[repr(C, align(128))]
pub struct HistogramShard {
    sum: AtomicU64,
    /// Inverted, so that zeroed memory is an empty shard.
    inverted_fastest: AtomicU64,
    slowest: AtomicU64,
    buckets: [AtomicU64; BUCKETS],
}

/// Which shard the thread in each slot writes. The first threads have one each, and the rest share.
#[derive(Clone, Copy)]
pub(super) struct Sharding {
    private: u32,
    /// A power of two.
    shared: u32,
}

impl Sharding {
    const MOST: u32 = 64;

    /// Callbacks and exit handlers come after the threads, and always share.
    pub fn for_threads(threads: u32) -> Self {
        let private = threads.min(Self::MOST + 1);
        Self { private, shared: (threads - private).next_power_of_two().min(Self::MOST) }
    }

    #[inline(always)]
    pub fn shards(self) -> usize {
        (self.private + self.shared) as usize
    }

    #[inline(always)]
    pub fn record(self, shards: &[HistogramShard], slot: u32, nanoseconds: u64) {
        if slot < self.private {
            shards[slot as usize].record_alone(nanoseconds);
        } else {
            shards[(self.private + (slot & (self.shared - 1))) as usize].record(nanoseconds);
        }
    }
}

impl HistogramShard {
    /// For a shard's only writer, who can do without locked instructions.
    #[inline(always)]
    fn record_alone(&self, nanoseconds: u64) {
        for (extreme, value) in [(&self.inverted_fastest, !nanoseconds), (&self.slowest, nanoseconds)] {
            extreme.store(value.max(extreme.load(Relaxed)), Relaxed);
        }
        for (total, more) in [(&self.sum, nanoseconds), (&self.buckets[bucket_of(nanoseconds)], 1)] {
            total.store(total.load(Relaxed).wrapping_add(more), Relaxed);
        }
    }

    fn record(&self, nanoseconds: u64) {
        for (extreme, value) in [(&self.inverted_fastest, !nanoseconds), (&self.slowest, nanoseconds)] {
            if value > extreme.load(Relaxed) {
                extreme.fetch_max(value, Relaxed);
            }
        }
        self.sum.fetch_add(nanoseconds, Relaxed);
        self.buckets[bucket_of(nanoseconds)].fetch_add(1, Relaxed);
    }
}

/// A copy of a histogram. Only its percentiles are approximate. Without samples it has no statistics.
#[derive(Clone, Debug)]
pub struct HistogramSnapshot {
    samples: u64,
    sum: u128,
    fastest: u64,
    slowest: u64,
    buckets: Vec<u64>,
}

impl HistogramSnapshot {
    pub(super) fn merge<'a>(shards: impl Iterator<Item = &'a HistogramShard>) -> Self {
        let mut all = Self { samples: 0, sum: 0, fastest: u64::MAX, slowest: 0, buckets: vec![0; BUCKETS] };
        for shard in shards {
            let (fastest, slowest) = (!shard.inverted_fastest.load(Relaxed), shard.slowest.load(Relaxed));
            // Reading a shared page allocates it, so the empty ends are left alone.
            for bucket in bucket_of(fastest)..=bucket_of(slowest) {
                let samples = shard.buckets[bucket].load(Relaxed);
                all.buckets[bucket] += samples;
                all.samples += samples;
            }
            all.sum += u128::from(shard.sum.load(Relaxed));
            all.fastest = all.fastest.min(fastest);
            all.slowest = all.slowest.max(slowest);
        }
        all
    }

    pub fn samples(&self) -> u64 {
        self.samples
    }

    pub fn mean(&self) -> Option<u64> {
        self.sum.checked_div(self.samples.into()).map(|mean| mean as u64)
    }

    pub fn fastest(&self) -> Option<u64> {
        (self.samples > 0).then_some(self.fastest)
    }

    pub fn slowest(&self) -> Option<u64> {
        (self.samples > 0).then_some(self.slowest)
    }

    /// The smallest sample that `percent` of them do not exceed, to within 0.8%.
    pub fn percentile(&self, percent: f64) -> Option<u64> {
        // 99.9 is a little more than that as a float, which must not push 999 of 1,000 up to the next rank.
        let rank = (percent / 100.0 * self.samples as f64 * (1.0 - 4.0 * f64::EPSILON)).ceil() as u64;
        if rank >= self.samples {
            return self.slowest();
        }
        if rank <= 1 {
            return self.fastest();
        }
        let mut reached = 0;
        let bucket = self.buckets.iter().position(|samples| {
            reached += samples;
            reached >= rank
        })?;
        Some(middle_of(bucket).max(self.fastest).min(self.slowest))
    }

    /// As an expression's value.
    pub fn statistic(&self, statistic: Statistic) -> Result<u64, Fault> {
        match statistic {
            Statistic::Samples => Some(self.samples),
            Statistic::Mean => self.mean(),
            Statistic::Percentile(percent) => self.percentile(percent),
            Statistic::Slowest => self.slowest(),
        }
        .ok_or(Fault::NoSamples)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn snapshot_of(samples: &[u64]) -> HistogramSnapshot {
        let shards: [HistogramShard; 3] = std::array::from_fn(|_| HistogramShard {
            sum: 0.into(),
            inverted_fastest: 0.into(),
            slowest: 0.into(),
            buckets: std::array::from_fn(|_| 0.into()),
        });
        let sharding = Sharding::for_threads(2);
        samples.iter().zip((0..5).cycle()).for_each(|(&sample, slot)| sharding.record(&shards, slot, sample));
        HistogramSnapshot::merge(shards.iter())
    }

    #[test]
    fn an_empty_histogram_has_no_statistics() {
        let empty = snapshot_of(&[]);
        assert_eq!(empty.statistic(Statistic::Samples), Ok(0));
        for statistic in [Statistic::Mean, Statistic::Percentile(50.0), Statistic::Slowest] {
            assert_eq!(empty.statistic(statistic), Err(Fault::NoSamples));
        }
    }

    #[test]
    fn one_outlier_in_a_thousand_is_beyond_the_99_9th_percentile() {
        let samples = [vec![10; 999], vec![1_000_000]].concat();
        assert_eq!(snapshot_of(&samples).percentile(99.9), Some(10));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn statistics_match_the_sorted_samples(
            mut samples in prop::collection::vec((any::<u64>(), 9..64).prop_map(|(bits, shift)| bits >> shift), 1..300),
            percent in 0..=100usize,
        ) {
            let snapshot = snapshot_of(&samples);
            samples.sort_unstable();
            prop_assert_eq!(snapshot.samples(), samples.len() as u64);
            prop_assert_eq!(snapshot.mean(), Some(samples.iter().sum::<u64>() / samples.len() as u64));
            prop_assert_eq!(snapshot.fastest(), samples.first().copied());
            prop_assert_eq!(snapshot.slowest(), samples.last().copied());
            let exact = samples[(percent * samples.len()).div_ceil(100).max(1) - 1];
            prop_assert!(snapshot.percentile(percent as f64).unwrap().abs_diff(exact) <= exact / 128);
        }
    }
}
