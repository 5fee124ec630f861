//! What a case measured.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A counter or a histogram, without what it counted during the warm-up.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Metric {
    /// A counter's value, or a histogram's number of samples.
    pub count: i64,
    /// `count` per second of measured time; 0 if no time was measured.
    pub rate: f64,
    /// What a counter counts, if its scenario says: `bytes`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
    /// A counter's rate over the measured time, in 2 to 64 intervals. Absent for a short or idle one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub series: Vec<Interval>,
    /// Present for a histogram that has samples.
    #[serde(flatten)]
    pub durations: Option<Durations>,
}

impl Metric {
    pub const BYTES: &str = "bytes";
}

/// A stretch of the measured time. It starts where the one before it ends.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Interval {
    /// Its end, from the start of measuring.
    pub seconds: f32,
    /// What was counted in it, per second.
    pub rate: f32,
}

/// A histogram's statistics. Percentiles are as precise as its buckets.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Durations {
    /// The mean, in nanoseconds.
    pub mean_ns: u64,
    /// The shortest sample, in nanoseconds.
    pub min_ns: u64,
    /// The median, in nanoseconds.
    pub p50_ns: u64,
    /// The 90th percentile, in nanoseconds.
    pub p90_ns: u64,
    /// The 99th percentile, in nanoseconds.
    pub p99_ns: u64,
    /// The 99.9th percentile, in nanoseconds.
    pub p999_ns: u64,
    /// The longest sample, in nanoseconds.
    pub slowest_ns: u64,
    /// What an empty step would measure on that machine, in nanoseconds. Every sample includes it.
    #[serde(default)]
    pub clock_ns: u64,
    /// The distribution, from 0 to 100 percent, in as much detail as the number of samples allows.
    #[serde(default)]
    pub quantiles: Vec<Quantile>,
}

/// A point of a histogram's distribution.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Quantile {
    /// The share of the samples that took no longer than `ns`.
    pub percent: f64,
    /// In nanoseconds.
    pub ns: u64,
}
