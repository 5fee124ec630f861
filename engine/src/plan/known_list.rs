//! `--known-failures`: failures that are expected, listed outside the scenarios.

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::keys::{FAILURES, PHASES};
use super::{Problem, pattern};
use crate::api::Backend;
use crate::lowering::{Field, Fields, Kind};
use crate::outcome::{KnownFailureList, Phase, UnmatchedId, Verdict};
use crate::program::{KnownFailure, Machine, Outlook};
use crate::span::{Checked, Sources, Span};
use crate::spec::{self, Node};

const BACKENDS: [&str; 3] = ["hip", "cuda", "cpu"];
const SYSTEMS: [&str; 2] = ["linux", "windows"];
const EXPECTATIONS: [&str; 3] = ["fails", "flaky", "skip"];
const PATTERNS: Kind = Kind::OneOrMany(&Kind::Text);

pub const FILE: &[Field] = &[
    Field::required("version", Kind::Integer, "The version of this format: 1."),
    Field::required("known_failures", Kind::List(&Kind::Fields(ENTRY)), "The entries."),
];

const ENTRY: &[Field] = &[
    Field::required("id", PATTERNS, "The cases' ids, in which `*` stands for any text."),
    Field::required("reason", Kind::Text, "Why they fail, such as a link to the bug."),
    Field::optional("backend", Kind::OneOrMany(&Kind::Choice(&BACKENDS)), "Only on these back ends."),
    Field::optional("os", Kind::OneOrMany(&Kind::Choice(&SYSTEMS)), "Only on these operating systems."),
    Field::optional("arch", PATTERNS, "Only on these architectures, such as `gfx942` or `gfx11*`."),
    Field::optional(
        "runtime_version",
        Kind::OneOrMany(&Kind::Either(&[Kind::Text, Kind::Fields(VERSIONS)])),
        "Only on these versions: `6.3`, `6` for any 6.x, or a range.",
    ),
    Field::optional("verdict", Kind::Choice(&FAILURES), "How they fail. The default is any of these."),
    Field::optional("phase", Kind::Choice(&PHASES), "When they fail. The default is either."),
    Field::optional(
        "expect",
        Kind::Choice(&EXPECTATIONS),
        "`fails` is the default. `flaky` lets them pass too, and `skip` does not run them.",
    ),
];

const VERSIONS: &[Field] = &[
    Field::optional("from", Kind::Text, "The first version that fails."),
    Field::optional("before", Kind::Text, "The first version that no longer does."),
];

#[derive(Debug)]
pub struct KnownList {
    pub path: PathBuf,
    entries: Vec<Entry>,
}

/// An empty list of conditions holds everywhere.
#[derive(Debug)]
struct Entry {
    ids: Vec<(String, Span)>,
    backends: Vec<Backend>,
    systems: Vec<&'static str>,
    architectures: Vec<String>,
    versions: Vec<Range<u32>>,
    failure: KnownFailure,
}

impl KnownList {
    pub fn read(path: &Path) -> Result<Self, Vec<Problem>> {
        let text = spec::read_text(path).map_err(|cause| vec![Problem::General(cause)])?;
        let mut sources = Sources::default();
        let file = sources.add(path.to_owned(), text);
        let sources = Arc::new(sources);
        let (mut entries, mut faults) = (Vec::new(), Vec::new());
        match spec::parse(&sources, file).and_then(|root| entry_nodes(&root)) {
            Ok(nodes) => nodes.iter().for_each(|node| match Entry::read(node, &sources) {
                Ok(entry) => entries.push(entry),
                Err(refusal) => faults.extend(refusal.0),
            }),
            Err(refusal) => faults = refusal.0,
        }
        if faults.is_empty() {
            return Ok(Self { path: path.to_owned(), entries });
        }
        Err(faults.into_iter().map(|fault| Problem::InFile(Arc::clone(&sources), fault)).collect())
    }

    /// The entries that apply to a case, each pointing at the id that matched.
    pub fn of_case(&self, id: &str, machine: &Machine) -> impl Iterator<Item = KnownFailure> {
        self.entries.iter().filter(|entry| entry.applies_to(machine)).filter_map(move |entry| {
            let &(_, span) = entry.ids.iter().find(|(written, _)| pattern::matches(written, id))?;
            Some(KnownFailure { span, ..entry.failure.clone() })
        })
    }

    /// Also looks at entries for other machines, since ids are the same everywhere.
    pub fn audit(&self, ids: &HashSet<&str>) -> KnownFailureList {
        let is_matched = |written: &str| {
            ids.contains(written)
                || written.contains('*') && ids.iter().any(|id| pattern::matches(written, id))
        };
        let unmatched = self.entries.par_iter().flat_map_iter(|entry| {
            entry.ids.iter().filter(|(id, _)| !is_matched(id)).map(|(id, span)| UnmatchedId {
                id: id.clone(),
                line: entry.failure.sources.location(*span).line,
            })
        });
        KnownFailureList { file: self.path.display().to_string(), unmatched: unmatched.collect() }
    }
}

fn entry_nodes(root: &Node) -> Checked<Vec<Node>> {
    root.map("a map with `version` and `known_failures`")?;
    let fields = Fields::read("a known-failure list", root.span, root, FILE);
    // The version comes first, since another one may have other keys.
    if let Some(version) = fields.get("version")
        && version.scalar("a version")?.text != "1"
    {
        return version.fault("this runner reads version 1 of known-failure lists").into();
    }
    match &fields.verify()?["known_failures"] {
        all_fixed if all_fixed.is_empty() => Ok(Vec::new()),
        entries => Ok(entries.list("a list of entries")?.to_vec()),
    }
}

impl Entry {
    fn read(node: &Node, sources: &Arc<Sources>) -> Checked<Self> {
        const EXPECTED: [Outlook; 3] = [Outlook::Fails, Outlook::Flaky, Outlook::Skip];
        node.map("a map with `id` and `reason`")?;
        let fields = Fields::read("known_failures", node.span, node, ENTRY);
        let fields = fields.verify()?;
        let outlook = fields.map("expect", |node| choice(node, EXPECTATIONS, EXPECTED))?;
        Ok(Self {
            ids: each(fields, "id", |node| Ok((text(node)?, node.span)))?,
            backends: each(fields, "backend", |node| choice(node, BACKENDS, Backend::ALL))?,
            systems: each(fields, "os", |node| choice(node, SYSTEMS, SYSTEMS))?,
            architectures: each(fields, "arch", text)?,
            versions: each(fields, "runtime_version", versions)?,
            failure: KnownFailure {
                sources: Arc::clone(sources),
                span: node.span,
                verdict: fields.map("verdict", |node| choice(node, FAILURES, Verdict::OF_A_BAD_RUN))?,
                phase: fields.map("phase", |node| choice(node, PHASES, Phase::ALL))?,
                reason: text(&fields["reason"])?,
                outlook: outlook.unwrap_or(Outlook::Fails),
            },
        })
    }

    fn applies_to(&self, machine: &Machine) -> bool {
        fn allows<T>(listed: &[T], fits: impl Fn(&T) -> bool) -> bool {
            listed.is_empty() || listed.iter().any(fits)
        }
        allows(&self.backends, |&backend| backend == machine.runtime.backend)
            && allows(&self.systems, |&system| system == std::env::consts::OS)
            && allows(&self.architectures, |arch| pattern::matches(arch, &machine.devices[0].arch))
            && allows(&self.versions, |range| range.contains(&machine.runtime_version))
    }
}

fn each<T>(fields: &Fields, key: &str, read: impl Fn(&Node) -> Checked<T>) -> Checked<Vec<T>> {
    match fields.get(key) {
        Some(node) if node.one_or_many().is_empty() => node.fault("an empty list would match nothing").into(),
        node => node.into_iter().flat_map(Node::one_or_many).map(read).collect(),
    }
}

fn text(node: &Node) -> Checked<String> {
    match node.scalar("text")?.text {
        blank if blank.trim().is_empty() => node.fault("this cannot be empty").into(),
        text => Ok(text.trim_end_matches('\n').to_owned()),
    }
}

fn choice<T: Copy, const N: usize>(node: &Node, words: [&str; N], meanings: [T; N]) -> Checked<T> {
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
