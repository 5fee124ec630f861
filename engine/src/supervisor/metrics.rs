//! Counters and histograms, less the warm-up, and the values that top-level assertions read.

use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::time::Duration;

use crate::board::{Board, HistogramSnapshot};
use crate::expr::{Environment, Fault, Input, Slot};
use crate::os;
use crate::outcome::{Durations, Interval, Metric, Quantile};
use crate::program::{Counter, Program};

const LIVE_RATE_INTERVAL: Duration = Duration::from_millis(500);
/// A series starts with intervals this long, and doubles them whenever it has the most that it may.
const SHORTEST_INTERVAL: Duration = Duration::from_millis(20);
const MOST_INTERVALS: usize = 64;
/// Closer together in the tail, which is where latencies differ.
const PERCENTS: [f64; 18] =
    [0., 10., 25., 40., 50., 60., 75., 85., 90., 95., 98., 99., 99.5, 99.8, 99.9, 99.99, 99.999, 100.];

/// Every counter's value at one time on [`os::now`]'s clock.
struct Reading {
    time: u64,
    counts: Vec<i64>,
}

impl Reading {
    fn take(program: &Program, board: &Board) -> Self {
        let counts = (0..program.counters.len() as u32).map(|counter| board.counter(counter));
        Self { time: os::now(), counts: counts.collect() }
    }

    /// What was counted since an earlier reading, and in how long.
    fn since(&self, earlier: &Self) -> (Vec<i64>, Duration) {
        let counts = self.counts.iter().zip(&earlier.counts).map(|(now, then)| now.saturating_sub(*then));
        (counts.collect(), Duration::from_nanos(self.time.saturating_sub(earlier.time)))
    }
}

/// Readings from the start of measuring on, about evenly spaced, and few however long that lasts.
struct History {
    /// Never empty.
    readings: Vec<Reading>,
    interval: u64,
}

impl History {
    fn starting_with(first: Reading) -> Self {
        Self { readings: vec![first], interval: SHORTEST_INTERVAL.as_nanos() as u64 }
    }

    fn is_due(&self, now: u64) -> bool {
        self.readings.last().is_some_and(|last| now >= last.time + self.interval)
    }

    fn add(&mut self, reading: Reading) {
        self.readings.push(reading);
        if self.readings.len() > MOST_INTERVALS {
            self.readings = std::mem::take(&mut self.readings).into_iter().step_by(2).collect();
            self.interval *= 2;
        }
    }

    /// A sliver of an interval would have a wild rate, so it joins the one before it.
    fn ending_with(mut self, last: Reading) -> Vec<Reading> {
        let kept = self.readings.partition_point(|reading| reading.time + self.interval / 2 < last.time);
        self.readings.truncate(kept.max(1));
        self.readings.push(last);
        self.readings
    }
}

/// Reads the counters while a worker runs. Histograms need no reading: the worker skips their warm-up.
pub struct Meter<'a> {
    program: &'a Program,
    board: &'a Board,
    /// Absent until measuring starts.
    history: Option<History>,
    last_shown: Reading,
}

impl<'a> Meter<'a> {
    pub fn new(program: &'a Program, board: &'a Board) -> Self {
        Self { program, board, history: None, last_shown: Reading::take(program, board) }
    }

    /// Nothing unless a warm-up is under way.
    pub fn warmup_left(&self) -> Option<Duration> {
        let is_awaited = !self.program.warmup.is_zero() && self.history.is_none();
        let begun = self.board.clock().begin.get().filter(|_| is_awaited)?;
        Some(self.program.warmup.saturating_sub(Duration::from_nanos(os::now().saturating_sub(begun))))
    }

    /// Now and then, gives what each counter has counted since the last time.
    pub fn look(&mut self) -> Option<Vec<(String, Metric)>> {
        let read = || Reading::take(self.program, self.board);
        let clock = self.board.clock();
        if self.warmup_left() == Some(Duration::ZERO) {
            self.history = Some(History::starting_with(read()));
        } else if let Some(history) = &mut self.history {
            if history.is_due(os::now()) && clock.end.get().is_none() {
                history.add(read());
            }
        } else if self.program.warmup.is_zero() {
            self.history = clock.first_ready.get().map(|time| self.history_from_zero(time));
        }
        if Duration::from_nanos(os::now() - self.last_shown.time) < LIVE_RATE_INTERVAL {
            return None;
        }
        let earlier = std::mem::replace(&mut self.last_shown, read());
        let (counts, time) = self.last_shown.since(&earlier);
        let counters = self.program.counters.iter().zip(counts);
        Some(counters.map(|(counter, count)| (counter.name.clone(), counted(counter, count, time))).collect())
    }

    fn history_from_zero(&self, time: u64) -> History {
        History::starting_with(Reading { time, counts: vec![0; self.program.counters.len()] })
    }

    pub fn finish(mut self) -> Metrics {
        let (program, clock) = (self.program, self.board.clock());
        let mut last = Reading::take(program, self.board);
        last.time = clock.end.get().unwrap_or(last.time);
        let history = match (program.warmup, self.history.take()) {
            (Duration::ZERO, None) => {
                Some(self.history_from_zero(clock.first_ready.get().unwrap_or(last.time)))
            }
            (Duration::ZERO, history) => history,
            (_, history) => history.filter(|history| history.readings[0].time < last.time),
        };
        let ended_in_warmup = history.is_none();
        let nothing = (vec![0; last.counts.len()], Duration::ZERO);
        let (counts, time) = history.as_ref().map_or(nothing, |history| last.since(&history.readings[0]));
        let readings = history.map(|history| history.ending_with(last)).unwrap_or_default();
        let histograms =
            (0..program.histograms.len() as u32).map(|histogram| self.board.histogram(histogram));
        Metrics { counts, readings, histograms: histograms.collect(), time, ended_in_warmup }
    }
}

pub struct Metrics {
    counts: Vec<i64>,
    readings: Vec<Reading>,
    pub histograms: Vec<HistogramSnapshot>,
    /// What rates are measured over.
    time: Duration,
    pub ended_in_warmup: bool,
}

impl Metrics {
    pub fn by_name(&self, program: &Program) -> BTreeMap<String, Metric> {
        let counters = program.counters.iter().enumerate().map(|(index, counter)| {
            let series = series(&self.readings, index);
            (counter.name.clone(), Metric { series, ..counted(counter, self.counts[index], self.time) })
        });
        let histograms = program.histograms.iter().zip(&self.histograms).map(|(histogram, samples)| {
            let count = samples.samples() as i64;
            let (rate, durations) = (per_second(count, self.time), durations(samples));
            (histogram.name.clone(), Metric { count, rate, durations, unit: None, series: Vec::new() })
        });
        counters.chain(histograms).collect()
    }
}

impl Environment for Metrics {
    fn load(&self, _: Slot) -> u64 {
        unreachable!("a top-level assertion reads no variable")
    }

    fn input(&self, input: Input) -> Result<u64, Fault> {
        match input {
            // Otherwise `errors == 0` would hold with nothing measured.
            _ if self.ended_in_warmup => Err(Fault::NoSamples),
            Input::Counter(counter) => Ok(self.counts[counter as usize] as u64),
            Input::Rate(counter) => match self.counts[counter as usize] {
                0 => Err(Fault::NoSamples),
                count => Ok(per_second(count, self.time).to_bits()),
            },
            Input::Histogram(histogram, statistic) => {
                self.histograms[histogram as usize].statistic(statistic)
            }
            Input::Thread
            | Input::Pid
            | Input::HostStub(..)
            | Input::TextIn { .. }
            | Input::TextBehind(_)
            | Input::WordBehind { .. }
            | Input::Process
            | Input::Element
            | Input::Latch(_)
            | Input::GateTicket(_) => {
                unreachable!("a top-level assertion reads only metrics")
            }
        }
    }
}

fn per_second(count: i64, time: Duration) -> f64 {
    if time.is_zero() { 0.0 } else { count as f64 / time.as_secs_f64() }
}

fn counted(counter: &Counter, count: i64, time: Duration) -> Metric {
    let (rate, unit) = (per_second(count, time), counter.unit.clone());
    Metric { count, rate, unit, series: Vec::new(), durations: None }
}

fn series(readings: &[Reading], counter: usize) -> Vec<Interval> {
    let intervals = readings.array_windows().map(|[start, end]| {
        let since = |earlier: &Reading| Duration::from_nanos(end.time.saturating_sub(earlier.time));
        let rate = per_second(end.counts[counter].saturating_sub(start.counts[counter]), since(start));
        Interval { seconds: since(&readings[0]).as_secs_f32(), rate: rate as f32 }
    });
    let series: Vec<_> = intervals.collect();
    if series.len() > 1 && series.iter().any(|interval| interval.rate != 0.0) { series } else { Vec::new() }
}

/// The two ends, and each percentile that has a sample on either side.
fn quantiles(samples: &HistogramSnapshot) -> Option<Vec<Quantile>> {
    let is_resolved = |percent: &f64| {
        let beyond = percent.min(100.0 - percent) / 100.0;
        beyond == 0.0 || beyond * samples.samples() as f64 > 0.999
    };
    let percents = PERCENTS.into_iter().filter(is_resolved);
    percents.map(|percent| Some(Quantile { percent, ns: samples.percentile(percent)? })).collect()
}

/// The median time between two readings of the clock.
static CLOCK_COST: LazyLock<u64> = LazyLock::new(|| {
    let readings: [u64; 256] = std::array::from_fn(|_| os::now());
    let mut gaps: Vec<u64> = readings.array_windows().map(|[earlier, later]| later - earlier).collect();
    gaps.sort_unstable();
    gaps[gaps.len() / 2]
});

fn durations(samples: &HistogramSnapshot) -> Option<Durations> {
    Some(Durations {
        mean_ns: samples.mean()?,
        min_ns: samples.fastest()?,
        p50_ns: samples.percentile(50.0)?,
        p90_ns: samples.percentile(90.0)?,
        p99_ns: samples.percentile(99.0)?,
        p999_ns: samples.percentile(99.9)?,
        slowest_ns: samples.slowest()?,
        clock_ns: *CLOCK_COST,
        quantiles: quantiles(samples)?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_hour_makes_a_short_series_that_keeps_its_shape() {
        const HOUR: u64 = 3_600_000_000_000;
        // One count each microsecond, for the first half.
        let at = |time: u64| Reading { time, counts: vec![(time.min(HOUR / 2) / 1000) as i64] };
        let mut history = History::starting_with(at(0));
        for time in (0..HOUR).step_by(10_000_000) {
            if history.is_due(time) {
                history.add(at(time));
            }
        }
        let series = series(&history.ending_with(at(HOUR)), 0);
        assert!((MOST_INTERVALS / 2..=MOST_INTERVALS).contains(&series.len()), "{series:?}");
        let (first, last) = (series[0], series[series.len() - 1]);
        assert_eq!((first.rate, last.rate, last.seconds), (1e6, 0.0, 3600.0));
        assert!(series.iter().all(|interval| interval.rate == 1e6 || interval.seconds > 1800.0));
    }
}
