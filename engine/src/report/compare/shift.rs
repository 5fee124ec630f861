//! How far a metric moved between two runs, and how much it wavered within each.

use crate::outcome::{CaseResult, Durations, Interval, Metric};

/// Neighbouring intervals are averaged into about this many, so that a slow counter's steps are not noise.
const BATCHES: usize = 8;
const FEWEST_BATCHES: usize = 3;

#[derive(Clone, Copy)]
pub struct Rules {
    /// The largest change that goes unmentioned, as a share of the first value.
    pub threshold: f64,
    /// Whether a regression must also be clear of the noise.
    pub beyond_noise: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Judgement {
    Steady,
    Improved,
    Regressed,
    /// Worse, but the rules want that to be clear of the noise, and it is not.
    Doubtful,
}

/// A counter's rate, or a histogram's median.
pub struct Figure<'a> {
    pub metric: &'a Metric,
    pub value: f64,
    /// In the value's unit. Absent if too little was measured.
    pub noise: Option<f64>,
}

pub struct Shift<'a> {
    pub id: &'a str,
    pub name: &'a str,
    pub figures: [Figure<'a>; 2],
    /// As a share of the first value.
    pub change: f64,
    /// Whether the two values are further apart than their noise together.
    pub is_clear: Option<bool>,
    pub params_differ: bool,
    pub judgement: Judgement,
}

impl<'a> Shift<'a> {
    /// Nothing unless both measured the same kind of thing under this name, and the first got a value.
    pub fn of([first, second]: [&'a CaseResult; 2], name: &'a str, rules: Rules) -> Option<Self> {
        let [before, after] = [first.metrics.get(name)?, second.metrics.get(name)?].map(Figure::of);
        let is_latency = before.metric.durations.is_some();
        let are_alike =
            is_latency == after.metric.durations.is_some() && before.metric.unit == after.metric.unit;
        if !are_alike || before.value <= 0.0 {
            return None;
        }
        let change = (after.value - before.value) / before.value;
        let noise = before.noise.zip(after.noise).map(|(before, after)| before + after);
        let is_clear = noise.map(|noise| (after.value - before.value).abs() > noise);
        let judgement = match change {
            _ if change.abs() <= rules.threshold => Judgement::Steady,
            _ if (change < 0.0) == is_latency => Judgement::Improved,
            _ if rules.beyond_noise && is_clear != Some(true) => Judgement::Doubtful,
            _ => Judgement::Regressed,
        };
        let (id, params_differ) = (&first.heading.id, first.heading.params != second.heading.params);
        Some(Self { id, name, figures: [before, after], change, is_clear, params_differ, judgement })
    }
}

impl<'a> Figure<'a> {
    fn of(metric: &'a Metric) -> Self {
        match &metric.durations {
            Some(durations) => Self { metric, value: durations.p50_ns as f64, noise: spread(durations) },
            None => Self { metric, value: metric.rate, noise: deviation(&metric.series) },
        }
    }
}

/// Half the range of the middle half of the samples.
fn spread(durations: &Durations) -> Option<f64> {
    let at = |percent| durations.quantiles.iter().find(|quantile| quantile.percent == percent);
    Some(at(75.0)?.ns.abs_diff(at(25.0)?.ns) as f64 / 2.0)
}

/// The standard deviation of the rate, from one part of the run to another.
fn deviation(series: &[Interval]) -> Option<f64> {
    let count = series.len().min(BATCHES);
    if count < FEWEST_BATCHES {
        return None;
    }
    let batch_rate = |index: usize| {
        let batch = &series[index * series.len() / count..(index + 1) * series.len() / count];
        batch.iter().map(|interval| f64::from(interval.rate)).sum::<f64>() / batch.len() as f64
    };
    let rates: Vec<f64> = (0..count).map(batch_rate).collect();
    let mean = rates.iter().sum::<f64>() / count as f64;
    Some((rates.iter().map(|rate| (rate - mean).powi(2)).sum::<f64>() / (count - 1) as f64).sqrt())
}
