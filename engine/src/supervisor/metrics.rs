//! Counters and histograms, less the warm-up, and the values that top-level assertions read.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::board::{Board, HistogramSnapshot};
use crate::expr::{Environment, Fault, Input, Slot};
use crate::os;
use crate::outcome::{Durations, Metric};
use crate::program::Program;

const LIVE_RATE_INTERVAL: Duration = Duration::from_millis(500);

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

/// Reads the counters while a worker runs. Histograms need no reading: the worker skips their warm-up.
pub struct Meter<'a> {
    program: &'a Program,
    board: &'a Board,
    after_warmup: Option<Reading>,
    last_shown: Reading,
}

impl<'a> Meter<'a> {
    pub fn new(program: &'a Program, board: &'a Board) -> Self {
        Self { program, board, after_warmup: None, last_shown: Reading::take(program, board) }
    }

    /// Nothing unless a warm-up is under way.
    pub fn warmup_left(&self) -> Option<Duration> {
        let is_awaited = !self.program.warmup.is_zero() && self.after_warmup.is_none();
        let begun = self.board.clock().begin.get().filter(|_| is_awaited)?;
        Some(self.program.warmup.saturating_sub(Duration::from_nanos(os::now().saturating_sub(begun))))
    }

    /// Now and then, gives each counter's recent rate.
    pub fn look(&mut self) -> Option<Vec<(String, f64)>> {
        if self.warmup_left() == Some(Duration::ZERO) {
            self.after_warmup = Some(Reading::take(self.program, self.board));
        }
        if Duration::from_nanos(os::now() - self.last_shown.time) < LIVE_RATE_INTERVAL {
            return None;
        }
        let earlier = std::mem::replace(&mut self.last_shown, Reading::take(self.program, self.board));
        let (counts, time) = self.last_shown.since(&earlier);
        let rates = counts.into_iter().map(|count| per_second(count, time));
        Some(self.program.counters.iter().cloned().zip(rates).collect())
    }

    pub fn finish(self) -> Metrics {
        let (program, clock) = (self.program, self.board.clock());
        let mut last = Reading::take(program, self.board);
        last.time = clock.end.get().unwrap_or(last.time);
        let zeroes = vec![0; last.counts.len()];
        let first = match program.warmup {
            Duration::ZERO => {
                Some(Reading { time: clock.first_ready.get().unwrap_or(last.time), counts: zeroes.clone() })
            }
            _ => self.after_warmup.filter(|first| first.time < last.time),
        };
        let (counts, time) = first.as_ref().map_or((zeroes, Duration::ZERO), |first| last.since(first));
        let histograms =
            (0..program.histograms.len() as u32).map(|histogram| self.board.histogram(histogram));
        Metrics { counts, histograms: histograms.collect(), time, ended_in_warmup: first.is_none() }
    }
}

pub struct Metrics {
    counts: Vec<i64>,
    pub histograms: Vec<HistogramSnapshot>,
    /// What rates are measured over.
    time: Duration,
    pub ended_in_warmup: bool,
}

impl Metrics {
    pub fn by_name(&self, program: &Program) -> BTreeMap<String, Metric> {
        let metric = |count, durations| Metric { count, rate: per_second(count, self.time), durations };
        let counters = self.counts.iter().map(|&count| metric(count, None));
        let histograms =
            self.histograms.iter().map(|samples| metric(samples.samples() as i64, durations(samples)));
        let names = program.counters.iter().chain(program.histograms.iter().map(|histogram| &histogram.name));
        names.cloned().zip(counters.chain(histograms)).collect()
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

fn durations(samples: &HistogramSnapshot) -> Option<Durations> {
    Some(Durations {
        mean_ns: samples.mean()?,
        min_ns: samples.fastest()?,
        p50_ns: samples.percentile(50.0)?,
        p90_ns: samples.percentile(90.0)?,
        p99_ns: samples.percentile(99.0)?,
        p999_ns: samples.percentile(99.9)?,
        slowest_ns: samples.slowest()?,
    })
}
