//! The folder of `--out`: each finding's files, and all that a later run needs to go on.

use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::guide::Guide;
use super::leads::Leads;
use super::report::{Campaign, Finding, FuzzReport};
use crate::report::replace_file;
use crate::trials::Halt;

/// It starts with a dot so that `run` and a listing show only the findings.
const STATE: &str = ".fuzz.json";
/// The folder inside it for failures that could not be made short.
pub const LONG: &str = "long";

#[derive(Serialize, Deserialize)]
pub struct State {
    fuzz_version: u32,
    pub campaign: Campaign,
    /// In the order in which they were confirmed.
    pub findings: Vec<Finding>,
    pub guide: Guide,
    pub leads: Leads,
}

pub struct Folder(PathBuf);

impl State {
    pub fn new(campaign: Campaign) -> Self {
        Self {
            fuzz_version: FuzzReport::VERSION,
            campaign,
            findings: Vec::new(),
            guide: Guide::default(),
            leads: Leads::default(),
        }
    }

    /// How many have been confirmed, apart from those that `--known-failures` lists.
    pub fn failures(&self) -> usize {
        self.findings.iter().filter(|it| it.known_reason.is_none()).count() + self.campaign.long.len()
    }

    pub fn report(&self) -> FuzzReport {
        let [waiting, unconfirmed] = self.leads.without_findings(&self.guide);
        FuzzReport::new(
            vec![Campaign { waiting, unconfirmed, ..self.campaign.clone() }],
            self.findings.clone(),
        )
    }
}

impl Folder {
    pub fn new(path: &Path) -> Self {
        Self(path.to_owned())
    }

    /// Nothing if no run has used the folder.
    pub fn read(&self) -> Result<Option<State>, String> {
        let path = self.0.join(STATE);
        let refusal = |cause: &dyn std::fmt::Display| format!("cannot read {}: {cause}", path.display());
        let state: State = match std::fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Err(error) => return Err(refusal(&error)),
            Ok(bytes) => serde_json::from_slice(&bytes).map_err(|error| refusal(&error))?,
        };
        match state.fuzz_version {
            FuzzReport::VERSION => Ok(Some(state)),
            other => Err(refusal(&format_args!(
                "it has version {other}, and this runner reads version {}",
                FuzzReport::VERSION
            ))),
        }
    }

    pub fn save(&self, state: &State) -> Result<(), Halt> {
        self.write(STATE, &serde_json::to_string(state).expect("all of it is plain data"))
    }

    /// Whether a finding of that name would replace a file.
    pub fn has(&self, name: &str) -> bool {
        ["yaml", "cpp"].iter().any(|extension| self.0.join(format!("{name}.{extension}")).exists())
    }

    /// A known finding has no files.
    pub fn add(&self, finding: &Finding) -> Result<(), Halt> {
        if finding.known_reason.is_none() {
            self.write(&format!("{}.yaml", finding.name), &finding.scenario)?;
            self.write(&format!("{}.cpp", finding.name), &finding.program)?;
        }
        Ok(())
    }

    pub fn write(&self, name: &str, text: &str) -> Result<(), Halt> {
        let path = self.0.join(name);
        let written = std::fs::create_dir_all(path.parent().unwrap_or(&self.0))
            .and_then(|()| replace_file(&path, text));
        written.map_err(|error| Halt::error(format_args!("cannot write {}: {error}", path.display())))
    }
}
