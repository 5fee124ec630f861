//! `--known-failures`: failures that are expected, listed outside the scenarios.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::keys::{FAILURES, PHASES};
use super::lists::{self, Format, PATTERNS, Platforms, choice, each, text};
use super::{Problem, pattern};
use crate::lowering::{Field, Fields, Kind};
use crate::outcome::{KnownFailureList, Phase, UnmatchedId, Verdict};
use crate::program::{KnownFailure, Machine, Outlook};
use crate::span::{Checked, Sources, Span};
use crate::spec::Node;

const EXPECTATIONS: [&str; 3] = ["fails", "flaky", "skip"];

pub const FILE: &[Field] =
    &[lists::VERSION, Field::required("known_failures", Kind::List(&Kind::Fields(ENTRY)), "The entries.")];

const ENTRY: &[Field] = &[
    Field::required("id", PATTERNS, "The cases' ids, in which `*` stands for any text."),
    Field::required("reason", Kind::Text, "Why they fail, such as a link to the bug."),
    lists::BACKEND,
    lists::OS,
    lists::ARCH,
    lists::RUNTIME_VERSION,
    Field::optional("verdict", Kind::Choice(&FAILURES), "How they fail. The default is any of these."),
    Field::optional("phase", Kind::Choice(&PHASES), "When they fail. The default is either."),
    Field::optional(
        "expect",
        Kind::Choice(&EXPECTATIONS),
        "`fails` is the default. `flaky` lets them pass too, and `skip` does not run them.",
    ),
];

const FORMAT: Format = Format { noun: "known-failure list", file: FILE };

#[derive(Debug)]
pub struct KnownList {
    pub path: PathBuf,
    entries: Vec<Entry>,
}

#[derive(Debug)]
struct Entry {
    ids: Vec<(String, Span)>,
    platforms: Platforms,
    failure: KnownFailure,
}

impl KnownList {
    pub fn read(path: &Path) -> Result<Self, Vec<Problem>> {
        Ok(Self { path: path.to_owned(), entries: FORMAT.read(path, Entry::read)? })
    }

    /// The entries that apply to a case, each pointing at the id that matched.
    pub fn of_case(&self, id: &str, machine: &Machine) -> impl Iterator<Item = KnownFailure> {
        self.entries.iter().filter(|entry| entry.platforms.include(machine)).filter_map(move |entry| {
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

impl Entry {
    fn read(node: &Node, sources: &Arc<Sources>) -> Checked<Self> {
        const EXPECTED: [Outlook; 3] = [Outlook::Fails, Outlook::Flaky, Outlook::Skip];
        node.map("a map with `id` and `reason`")?;
        let fields = Fields::read("known_failures", node.span, node, ENTRY);
        let fields = fields.verify()?;
        let outlook = fields.map("expect", |node| choice(node, EXPECTATIONS, EXPECTED))?;
        Ok(Self {
            ids: each(fields, "id", |node| Ok((text(node)?, node.span)))?,
            platforms: Platforms::read(fields)?,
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
}
