//! What the lists that users keep beside their scenarios have in common: a version, entries, and where each applies.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::{Problem, pattern};
use crate::api::Backend;
use crate::lowering::{Field, Fields, Kind};
use crate::program::Machine;
use crate::span::{Checked, Sources};
use crate::spec::{self, Node};

const BACKENDS: [&str; 3] = ["hip", "cuda", "cpu"];
const SYSTEMS: [&str; 2] = ["linux", "windows"];
pub const PATTERNS: Kind = Kind::OneOrMany(&Kind::Text);

pub const VERSION: Field = Field::required("version", Kind::Integer, "The version of this format: 1.");
pub const BACKEND: Field =
    Field::optional("backend", Kind::OneOrMany(&Kind::Choice(&BACKENDS)), "Only on these back ends.");
pub const OS: Field =
    Field::optional("os", Kind::OneOrMany(&Kind::Choice(&SYSTEMS)), "Only on these operating systems.");
pub const ARCH: Field =
    Field::optional("arch", PATTERNS, "Only on these architectures, such as `gfx942` or `gfx11*`.");
pub const RUNTIME_VERSION: Field = Field::optional(
    "runtime_version",
    Kind::OneOrMany(&Kind::Either(&[Kind::Text, Kind::Fields(VERSIONS)])),
    "Only on these versions: `6.3`, `6` for any 6.x, or a range.",
);

const VERSIONS: &[Field] = &[
    Field::optional("from", Kind::Text, "The first version that fails."),
    Field::optional("before", Kind::Text, "The first version that no longer does."),
];

/// A kind of list.
pub struct Format {
    /// Such as `known-failure list`.
    pub noun: &'static str,
    /// The version, and then the key of the entries.
    pub file: &'static [Field],
}

impl Format {
    pub fn read<T>(
        &self,
        path: &Path,
        entry: impl Fn(&Node, &Arc<Sources>) -> Checked<T>,
    ) -> Result<Vec<T>, Vec<Problem>> {
        self.parse(path, spec::read_text(path).map_err(|cause| vec![Problem::General(cause)])?, entry)
    }

    pub fn parse<T>(
        &self,
        path: &Path,
        text: String,
        entry: impl Fn(&Node, &Arc<Sources>) -> Checked<T>,
    ) -> Result<Vec<T>, Vec<Problem>> {
        let mut sources = Sources::default();
        let file = sources.add(path.to_owned(), text);
        let sources = Arc::new(sources);
        let (mut entries, mut faults) = (Vec::new(), Vec::new());
        match spec::parse(&sources, file).and_then(|root| self.entry_nodes(&root)) {
            Ok(nodes) => nodes.iter().for_each(|node| match entry(node, &sources) {
                Ok(entry) => entries.push(entry),
                Err(refusal) => faults.extend(refusal.0),
            }),
            Err(refusal) => faults = refusal.0,
        }
        if faults.is_empty() {
            return Ok(entries);
        }
        Err(faults.into_iter().map(|fault| Problem::InFile(Arc::clone(&sources), fault)).collect())
    }

    fn entry_nodes(&self, root: &Node) -> Checked<Vec<Node>> {
        let (key, owner) = (self.file[1].name, format!("a {}", self.noun));
        root.map(&format!("a map with `version` and `{key}`"))?;
        let fields = Fields::read(&owner, root.span, root, self.file);
        // The version comes first, since another one may have other keys.
        if let Some(version) = fields.get("version")
            && version.scalar("a version")?.text != "1"
        {
            return version.fault(format!("this runner reads version 1 of {}s", self.noun)).into();
        }
        match &fields.verify()?[key] {
            none if none.is_empty() => Ok(Vec::new()),
            entries => Ok(entries.list("a list of entries")?.to_vec()),
        }
    }
}

/// Where an entry applies. An empty list of conditions holds everywhere.
#[derive(Debug)]
pub struct Platforms {
    backends: Vec<Backend>,
    systems: Vec<&'static str>,
    architectures: Vec<String>,
    versions: Vec<Range<u32>>,
}

impl Platforms {
    pub fn read(fields: &Fields) -> Checked<Self> {
        Ok(Self {
            backends: each(fields, "backend", |node| choice(node, BACKENDS, Backend::ALL))?,
            systems: each(fields, "os", |node| choice(node, SYSTEMS, SYSTEMS))?,
            architectures: each(fields, "arch", text)?,
            versions: each(fields, "runtime_version", versions)?,
        })
    }

    pub fn include(&self, machine: &Machine) -> bool {
        fn allows<T>(listed: &[T], fits: impl Fn(&T) -> bool) -> bool {
            listed.is_empty() || listed.iter().any(fits)
        }
        allows(&self.backends, |&backend| backend == machine.runtime.backend)
            && allows(&self.systems, |&system| system == std::env::consts::OS)
            && allows(&self.architectures, |arch| pattern::matches(arch, &machine.devices[0].arch))
            && allows(&self.versions, |range| range.contains(&machine.runtime_version))
    }
}

pub fn each<T>(fields: &Fields, key: &str, read: impl Fn(&Node) -> Checked<T>) -> Checked<Vec<T>> {
    match fields.get(key) {
        Some(node) if node.one_or_many().is_empty() => node.fault("an empty list would match nothing").into(),
        node => node.into_iter().flat_map(Node::one_or_many).map(read).collect(),
    }
}

pub fn text(node: &Node) -> Checked<String> {
    match node.scalar("text")?.text {
        blank if blank.trim().is_empty() => node.fault("this cannot be empty").into(),
        text => Ok(text.trim_end_matches('\n').to_owned()),
    }
}

pub fn choice<T: Copy, const N: usize>(node: &Node, words: [&str; N], meanings: [T; N]) -> Checked<T> {
    let written = node.scalar("a word")?.text;
    match words.iter().position(|&word| word == written) {
        Some(position) => Ok(meanings[position]),
        None => node.fault(format!("`{written}` is not a choice here")).suggest(written, words).into(),
    }
}

/// As values of `runtime_version`.
fn versions(node: &Node) -> Checked<Range<u32>> {
    if node.as_map().is_none() {
        return version(node);
    }
    let fields = Fields::read("runtime_version", node.span, node, VERSIONS);
    let bound = |key| fields.verify()?.map(key, |node| Ok(version(node)?.start));
    let range = bound("from")?.unwrap_or(0)..bound("before")?.unwrap_or(u32::MAX);
    if range.is_empty() { node.fault("no version is in this range").into() } else { Ok(range) }
}

fn version(node: &Node) -> Checked<Range<u32>> {
    let parts = node.scalar("a version")?.text.split('.').map(|part| part.parse::<u32>().ok());
    match parts.collect::<Vec<_>>()[..] {
        [Some(major @ ..100)] => Ok(major * 100..(major + 1) * 100),
        [Some(major @ ..100), Some(minor @ ..100)] => Ok(major * 100 + minor..major * 100 + minor + 1),
        _ => node
            .fault("this is not a version")
            .help("write MAJOR or MAJOR.MINOR, such as 6.3, or a range such as {from: 6.2, before: 7}")
            .into(),
    }
}
