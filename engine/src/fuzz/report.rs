//! What a campaign has reached and found, as `--json` gives it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::outcome::Shard;
use crate::spec;

/// What `fuzz` has reached and found in one folder, or what `merge` has made of several.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct FuzzReport {
    /// The version of this format: 1.
    pub fuzz_version: u32,
    /// One for each folder.
    pub campaigns: Vec<Campaign>,
    /// The gravest first.
    pub findings: Vec<Finding>,
}

/// All the runs of `fuzz` in one folder.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Campaign {
    pub runner_version: String,
    /// Such as `simulated hip 7.2`.
    pub runtime: String,
    /// What it was compared with.
    pub control: String,
    /// That of its latest run.
    pub seed: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// How many functions its programs could call.
    pub callable_functions: usize,
    /// The functions that they did call.
    pub functions: BTreeSet<String>,
    /// Each as a function and a status that it gave, such as `hipStreamQuery: not_ready`.
    pub statuses: BTreeSet<String>,
    /// Its totals over time. The last is the present.
    pub samples: Vec<Sample>,
    /// The failures that were confirmed, and stayed too long to be findings: the steps of each, by its name in `long/`.
    pub long: BTreeMap<String, usize>,
    /// The symptoms that did not come back in a fresh process, or that the control has too.
    pub unconfirmed: Vec<Symptom>,
    /// Those that there was no time to confirm and shrink. The next run goes on with them.
    pub waiting: Vec<Symptom>,
    /// Why some programs could not be judged.
    pub warnings: BTreeSet<String>,
}

/// A campaign's totals at one moment.
#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
pub struct Sample {
    /// How long it had run.
    pub seconds: f64,
    /// The part of that which went into writing, running and judging programs.
    pub fuzzing_seconds: f64,
    pub programs: u64,
    /// The processes that ran them on the runtime under test.
    pub processes: u64,
    pub functions: usize,
    pub statuses: usize,
    /// The pairs of a function and a state that had been judged.
    pub pairs: usize,
    pub findings: usize,
}

/// Something that some programs showed, and that is not a finding.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Symptom {
    /// The name that its finding would have.
    pub name: String,
    /// How many programs showed it.
    pub programs: u64,
    /// One of them that was tried in vain.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scenario: Option<String>,
}

/// One cause, confirmed in a fresh process.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    /// That of its files, and the id of its case.
    pub name: String,
    pub class: Class,
    /// The runtime that has it.
    pub runtime: String,
    /// What goes wrong, in one line.
    pub message: String,
    /// The innermost frame of a crash, where `eu-stack` is installed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<String>,
    /// The functions in which it has shown.
    pub functions: BTreeSet<String>,
    /// Two findings with the same signature are taken to have one cause.
    pub signature: String,
    /// How long its campaign had run when it first showed.
    pub seconds: f64,
    /// The `reason` of its entry in `--known-failures`. Such a finding is not shrunk, and has no files.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub known_reason: Option<String>,
    /// How many steps its scenario has. 0 for a known finding.
    pub steps: usize,
    /// The text of `NAME.yaml`, or for a known finding the program that showed it.
    pub scenario: String,
    /// The text of `NAME.cpp`.
    pub program: String,
}

/// What kind of thing goes wrong, from the gravest to the least grave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Class {
    Crash,
    Hang,
    WrongData,
    /// Work is over although a gate ahead of it is shut.
    WrongOrder,
    /// The runner stops the program for another reason, such as a host function that runs twice.
    Failure,
    /// A call fails that succeeds on the control.
    Refusal,
    WrongOutput,
    LastError,
    /// A call succeeds that fails on the control.
    Acceptance,
    /// A call fails on both, with different statuses.
    OtherError,
}

impl Class {
    pub fn is_grave(self) -> bool {
        self <= Self::Failure
    }
}

impl FuzzReport {
    pub const VERSION: u32 = 1;

    pub fn new(campaigns: Vec<Campaign>, mut findings: Vec<Finding>) -> Self {
        findings.sort_by(|left, right| (left.class, &left.name).cmp(&(right.class, &right.name)));
        Self { fuzz_version: Self::VERSION, campaigns, findings }
    }

    /// Nothing if the file is no report of `fuzz` at all.
    pub fn read(path: &Path) -> Option<Result<Self, String>> {
        let json: serde_json::Value = serde_json::from_str(&spec::read_text(path).ok()?).ok()?;
        let refuse = |cause: &dyn std::fmt::Display| format!("cannot read {}: {cause}", path.display());
        if *json.get("fuzz_version")? != Self::VERSION {
            return Some(Err(refuse(&format_args!(
                "this runner reads version {} of these reports",
                Self::VERSION
            ))));
        }
        Some(serde_json::from_value(json).map_err(|error| refuse(&error)).and_then(|report: Self| {
            // It becomes part of a path.
            let is_plain = |name: &str| {
                !name.is_empty() && name.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it))
            };
            match report.findings.iter().find(|it| !is_plain(&it.name)) {
                Some(finding) => Err(refuse(&format_args!("`{}` is no name for a finding", finding.name))),
                None => Ok(report),
            }
        }))
    }

    /// Of the findings that have one cause on one runtime, it keeps the shortest.
    pub fn join(reports: Vec<Self>) -> Self {
        let (campaigns, all): (Vec<_>, Vec<_>) =
            reports.into_iter().map(|it| (it.campaigns, it.findings)).unzip();
        let (mut all, mut findings) = (all.concat(), Vec::<Finding>::new());
        all.sort_by_key(|finding| finding.steps);
        for finding in all {
            match findings
                .iter_mut()
                .find(|it| (&it.runtime, &it.signature) == (&finding.runtime, &finding.signature))
            {
                Some(kept) => kept.functions.extend(finding.functions),
                None => {
                    let name = unused_name(&finding.name, |name| findings.iter().any(|it| it.name == name));
                    // The first line of a program names its file.
                    let program = finding.program.replace(&finding.name, &name);
                    findings.push(Finding { name, program, ..finding });
                }
            }
        }
        Self::new(campaigns.concat(), findings)
    }

    pub fn json(&self) -> String {
        serde_json::to_string_pretty(self).expect("all of it is plain data") + "\n"
    }
}

impl Campaign {
    pub fn totals(&self) -> Sample {
        self.samples.last().copied().unwrap_or_default()
    }
}

/// The wanted one, or else that with a number.
pub fn unused_name(wanted: &str, is_used: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{wanted}-{number}"));
    [wanted.to_owned()]
        .into_iter()
        .chain(numbered)
        .find(|name| !is_used(name))
        .expect("there is no end of them")
}
