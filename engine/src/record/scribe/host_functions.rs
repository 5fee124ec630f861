//! How long each host function of a replay takes.

use std::collections::HashMap;
use std::time::Duration;

use crate::expr::format_duration;
use crate::record::call::HostRun;
use crate::tree::Step;
use crate::tree::build::op;

/// A sleep takes about this long at the least.
const SHORTEST_SLEEP: Duration = Duration::from_micros(50);
/// A run that is no further from its function's median gets that, so that the passes of a loop stay alike.
const JITTER: Duration = Duration::from_millis(1);

/// By when the call that queued each began. Those that take no time have no entry.
pub struct HostFunctions(HashMap<u64, Option<Duration>>);

impl HostFunctions {
    pub fn of(runs: &[HostRun]) -> Self {
        let mut by_function = HashMap::<_, Vec<_>>::new();
        runs.iter().for_each(|run| by_function.entry(run.function).or_default().extend(run.took));
        by_function.values_mut().for_each(|times| times.sort());
        let mut times = HashMap::new();
        for run in runs {
            let all = &by_function[&run.function];
            let took = run.took.map(|took| {
                let median = all[all.len() / 2];
                if took.abs_diff(median) > JITTER.max(median / 2) { took } else { median }
            });
            if took.is_none_or(|took| took >= SHORTEST_SLEEP) {
                times.insert(run.call, took);
            }
        }
        Self(times)
    }

    pub fn steps(&self, call: u64) -> Vec<Step> {
        let sleep = |took: &Option<Duration>| match took {
            Some(took) => op("sleep", format_duration(to_two_digits(took.as_nanos() as i64))),
            None => super::Mark::Unreturned.on(op("sleep", "forever")),
        };
        self.0.get(&call).map(sleep).into_iter().collect()
    }
}

fn to_two_digits(number: i64) -> i64 {
    let unit = 10_i64.pow(number.ilog10().saturating_sub(1));
    (number + unit / 2) / unit * unit
}
