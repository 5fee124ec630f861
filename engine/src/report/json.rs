//! The JSON report and its schema.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;

use schemars::JsonSchema;
use serde::ser::{Error, SerializeSeq};
use serde::{Deserialize, Serialize, Serializer};

use super::file::Contents;
use crate::api::{Backend, Status};
use crate::outcome::{CaseResult, Invocation, Tally, Warning};

/// Raised only if a field is removed or changes its meaning.
pub const VERSION: u32 = 1;

/// The results of `scenario-runner run`. Later releases may add fields.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(title = "scenario-runner report")]
pub struct Report<Cases = Vec<CaseResult>> {
    /// The version of this format.
    #[schemars(extend("const" = VERSION))]
    pub version: u32,
    /// Whether `merge` wrote it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub merged: bool,
    /// Where and when the cases ran. `run` writes one, and `merge` one for each run that it joined.
    pub invocations: Vec<Invocation>,
    /// How many cases have each verdict. One that no case has is absent.
    pub summary: Tally,
    /// Every selected case, in the order of `list`.
    pub cases: Cases,
}

impl Report {
    /// Its runs' and its cases', each once.
    pub fn warnings(&self) -> BTreeSet<Warning> {
        let of_runs = self.invocations.iter().flat_map(|invocation| &invocation.warnings);
        of_runs.chain(self.cases.iter().flat_map(|case| &case.warnings)).cloned().collect()
    }
}

pub fn schema() -> schemars::Schema {
    schemars::schema_for!(Report)
}

/// Reads a report of this version, whichever release wrote it. An error names the file.
pub fn read(path: &Path) -> Result<Report, String> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let name = path.display();
    let bytes = std::fs::read(path).map_err(|cause| format!("cannot read {name}: {cause}"))?;
    // PowerShell saves what is piped through it with a byte order mark.
    let (text, _, _) = encoding_rs::UTF_8.decode(&bytes);
    let refuse = |cause: serde_json::Error| match cause.is_data() {
        true => format!("{name} is not a report of scenario-runner: {cause}"),
        false => format!("{name} is not JSON: {cause}"),
    };
    // The version comes first, since another one may differ anywhere.
    let Versioned { version } = serde_json::from_str(&text).map_err(refuse)?;
    if version != VERSION {
        let advice = if version > VERSION { "; use a newer scenario-runner" } else { "" };
        return Err(format!(
            "{name} is a version {version} report, and this runner reads version {VERSION}{advice}"
        ));
    }
    let mut report: Report = serde_json::from_str(&text).map_err(refuse)?;
    let mut shards = report.invocations.iter().filter_map(|invocation| invocation.request.shard);
    if let Some(shard) = shards.find(|shard| !shard.is_valid()) {
        return Err(format!("{name} is of shard {shard}, which cannot exist"));
    }
    for case in &mut report.cases {
        let Some(invocation) = report.invocations.get(case.invocation) else {
            return Err(format!("{name} lacks the invocation that its case `{}` names", case.heading.id));
        };
        name_statuses(case, invocation.backend);
    }
    Ok(report)
}

/// An earlier release wrote `status 910` for a status that has a name now.
fn name_statuses(case: &mut CaseResult, backend: Backend) {
    if let Some(status) = case.status.as_deref().and_then(Status::from_unnamed) {
        case.status = Some(status.name(backend));
    }
    case.attempts.iter_mut().for_each(|attempt| name_statuses(attempt, backend));
}

pub(super) fn write(contents: &Contents, out: &mut dyn Write) -> io::Result<()> {
    let report = Report {
        version: VERSION,
        merged: contents.is_merged(),
        invocations: contents.invocations.to_vec(),
        summary: contents.tally.clone(),
        cases: Streamed(contents),
    };
    serde_json::to_writer_pretty(&mut *out, &report)?;
    writeln!(out)
}

/// The cases as a list, with one in memory at a time.
struct Streamed<'a>(&'a Contents<'a>);

impl Serialize for Streamed<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(None)?;
        for case in self.0.cases() {
            list.serialize_element(&case.map_err(S::Error::custom)?)?;
        }
        list.end()
    }
}
