//! Joins reports, once it is sure that every platform ran each of its cases exactly once.

use std::collections::{BTreeMap, HashMap};

use super::json::{Report, VERSION};
use crate::outcome::{CaseResult, Invocation, Shard, Tally, Verdict};

/// One use of `run`. A report that was merged before has several.
struct Part {
    file: String,
    invocation: Invocation,
    cases: Vec<CaseResult>,
}

/// Each report comes with its file's name. The error lists every fault.
pub fn merge(reports: Vec<(String, Report)>, fail_on_skip: bool) -> Result<Report, Vec<String>> {
    let mut platforms: BTreeMap<String, Vec<Vec<Part>>> = BTreeMap::new();
    for part in reports.into_iter().flat_map(|(file, report)| parts(&file, report)) {
        let suites = platforms.entry(part.invocation.platform()).or_default();
        match suites.iter_mut().find(|shards| shards[0].is_of_one_run_with(&part)) {
            Some(shards) => shards.push(part),
            None => suites.push(vec![part]),
        }
    }
    platforms.values_mut().flatten().for_each(|shards| shards.sort_by_key(|part| part.shard().index));

    let mut faults = Vec::new();
    for (platform, suites) in &platforms {
        let unfinished = suites.iter().flatten().filter_map(|part| part.unfinished(fail_on_skip));
        let found = unfinished.chain(doubled(suites)).chain(missing(suites));
        faults.extend(found.map(|fault| format!("{platform}: {fault}")));
    }
    if platforms.values().filter(|suites| !missing(suites).is_empty()).count() > 1 {
        faults
            .push("if one run was spread over these platforms, give its shards the same --label".to_owned());
    }
    if !faults.is_empty() {
        return Err(faults);
    }
    let merged = joined(platforms.into_values().flatten());
    if merged.cases.is_empty() {
        Err(vec!["there is no case in these reports".to_owned()])
    } else {
        Ok(merged)
    }
}

fn parts(file: &str, report: Report) -> Vec<Part> {
    let part = |invocation| Part { file: file.to_owned(), invocation, cases: Vec::new() };
    let mut parts: Vec<Part> = report.invocations.into_iter().map(part).collect();
    report.cases.into_iter().for_each(|case| parts[case.invocation].cases.push(case));
    parts
}

/// Each suite's cases come in the order that one run would have given them.
fn joined(suites: impl Iterator<Item = Vec<Part>>) -> Report {
    let (mut invocations, mut cases, mut summary) = (Vec::new(), Vec::new(), Tally::new());
    for shards in suites {
        let first = cases.len();
        for part in shards {
            let invocation = invocations.len();
            for mut case in part.cases {
                *summary.entry(case.verdict).or_default() += 1;
                case.invocation = invocation;
                case.attempts.iter_mut().for_each(|attempt| attempt.invocation = invocation);
                cases.push(case);
            }
            invocations.push(part.invocation);
        }
        cases[first..].sort_by_key(|case| case.heading.position);
    }
    Report { version: VERSION, merged: true, invocations, summary, cases }
}

/// One fault for each pair of parts that have a shard or a case in common.
fn doubled(suites: &[Vec<Part>]) -> Vec<String> {
    const ADVICE: &str = "leave one out, or give each run its own --label";
    let (mut faults, mut owners) = (Vec::new(), HashMap::new());
    for shards in suites {
        for alike in shards.chunk_by(|left, right| left.shard() == right.shard()) {
            let part = &alike[0];
            if alike.len() > 1 {
                let files = alike.iter().map(|part| part.file.as_str()).collect::<Vec<_>>().join(" and ");
                faults.push(format!("{} is doubled, in {files}; {ADVICE}", part.name()));
            }
            let taken =
                part.cases.iter().filter_map(|case| Some((case, owners.insert(&case.heading.id, part)?)));
            if let Some((case, other)) = taken.collect::<Vec<_>>().first() {
                faults.push(format!("`{}` is in both {other} and {part}; {ADVICE}", case.heading.id));
            }
        }
    }
    faults
}

/// Where several suites each lack shards, they were likely meant to be one.
fn missing(suites: &[Vec<Part>]) -> Vec<String> {
    const NAMED: usize = 20;
    let mut incomplete = Vec::new();
    for shards in suites {
        let count = shards[0].shard().count;
        let is_absent = |index: &u32| shards.binary_search_by_key(index, |part| part.shard().index).is_err();
        let absent = (1..=count).filter(is_absent).map(|index| Shard { index, count }.to_string());
        match &absent.take(NAMED + 1).collect::<Vec<_>>()[..] {
            [] => {}
            [one] => incomplete.push((shards, format!("shard {one} is missing"))),
            [named @ .., _] if named.len() == NAMED => {
                incomplete.push((shards, format!("shards {} and more are missing", named.join(", "))));
            }
            all => incomplete.push((shards, format!("shards {} are missing", all.join(", ")))),
        }
    }
    incomplete.sort_by_key(|(shards, _)| std::cmp::Reverse(shards.len()));
    let Some(((largest, fault), others)) = incomplete.split_first() else { return Vec::new() };
    let strangers = others.iter().flat_map(|(shards, _)| shards.iter()).map(|part| {
        format!("{part} is of another suite than {}: {}", largest[0], part.difference_from(&largest[0]))
    });
    strangers.chain([fault.clone()]).collect()
}

impl Part {
    fn shard(&self) -> Shard {
        self.invocation.request.shard.unwrap_or(Shard { index: 1, count: 1 })
    }

    fn name(&self) -> String {
        self.invocation.request.shard.map_or("the run".to_owned(), |shard| format!("shard {shard}"))
    }

    fn is_of_one_run_with(&self, other: &Self) -> bool {
        self.invocation.request.suite == other.invocation.request.suite
            && self.shard().count == other.shard().count
    }

    fn difference_from(&self, other: &Self) -> &'static str {
        if self.shard().count != other.shard().count {
            "the number of shards differs"
        } else if self.invocation.seed != other.invocation.seed {
            "the seed differs"
        } else if self.invocation.request.set != other.invocation.request.set {
            "--set differs"
        } else {
            "the files or the selection differ"
        }
    }

    /// Stopping at a failure, as `--fail-fast` asks, is a finish.
    fn unfinished(&self, fail_on_skip: bool) -> Option<String> {
        let left = self.cases.iter().filter(|case| case.verdict == Verdict::NotRun).count();
        let has_failed = self.cases.iter().any(|case| case.verdict.spoils_a_run(fail_on_skip));
        (left > 0 && !(self.invocation.request.fail_fast && has_failed)).then(|| {
            let (host, cases) = (&self.invocation.host, self.cases.len());
            format!("{self} did not finish on {host}: {left} of its {cases} cases did not run")
        })
    }
}

impl std::fmt::Display for Part {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} ({})", self.name(), self.file)
    }
}
