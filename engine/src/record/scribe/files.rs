//! The names of the files that go in a folder beside the scenario.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::record::call::Blob;
use crate::tree::Value;

const STEMS: [&str; 2] = ["code", "data"];
const EXTENSION: &str = ".bin";

pub struct Files {
    /// As a scenario's text spells it.
    folder: String,
    names: HashMap<Blob, String>,
    counts: [usize; 2],
}

impl Files {
    pub fn folder_beside(scenario: &Path) -> PathBuf {
        scenario.with_extension("files")
    }

    pub fn beside(scenario: &Path) -> Self {
        let folder = Self::folder_beside(scenario)
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .replace("${", "$${");
        Self { folder, names: HashMap::new(), counts: [0; 2] }
    }

    /// Whether a recording could have a file of that name.
    pub fn is_own(name: &str) -> bool {
        let number = |stem| name.strip_prefix(stem)?.strip_suffix(EXTENSION)?.parse::<u64>().ok();
        STEMS.into_iter().any(|stem| number(stem).is_some())
    }

    pub fn code(&mut self, blob: &Blob) -> Value {
        self.path(0, blob)
    }

    pub fn data(&mut self, blob: &Blob) -> Value {
        self.path(1, blob)
    }

    fn path(&mut self, stem: usize, blob: &Blob) -> Value {
        let name = self.names.entry(blob.clone()).or_insert_with(|| {
            self.counts[stem] += 1;
            format!("{}{}{EXTENSION}", STEMS[stem], self.counts[stem])
        });
        format!("{}/{name}", self.folder).into()
    }

    pub fn into_list(self) -> Vec<(String, Blob)> {
        self.names.into_iter().map(|(blob, name)| (name, blob)).collect()
    }
}
