//! The steps that differ between the platforms of a merged report, as `compare` finds them.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::report::compare::{Difference, Edits, Run, Steps};
use crate::report::file::Contents;
use crate::report::platform::Platforms;

/// Of the steps of one case, of each kind.
const MOST_STEPS: usize = 200;

/// How one case differs between two platforms.
#[derive(Serialize)]
pub struct Contrast<'a> {
    id: &'a str,
    columns: [usize; 2],
    /// Each count may be more than are listed.
    change_count: usize,
    timing_count: usize,
    changes: Vec<Difference>,
    timing: Vec<Difference>,
    edited_files: Vec<String>,
}

impl Contrast<'_> {
    /// For a page that has no room for more than the count.
    pub fn in_brief(self) -> Self {
        Self { changes: Vec::new(), timing: Vec::new(), ..self }
    }
}

/// Each platform is compared with the first that observed the case, so the work grows with the platforms and not
/// with their pairs.
pub fn contrasts<'a>(contents: &Contents<'a>, platforms: &Platforms) -> impl Iterator<Item = Contrast<'a>> {
    let mut rows: BTreeMap<&str, BTreeMap<usize, Run>> = BTreeMap::new();
    for result in contents.merged_cases().iter().filter(|case| case.observations.is_some()) {
        let run = Run { result, invocation: &contents.invocations[result.invocation] };
        rows.entry(&result.heading.id).or_default().insert(platforms.of_invocation[result.invocation], run);
    }
    let pairs = rows.into_values().flat_map(|mut runs| {
        let first = runs.pop_first().expect("a row has a case");
        runs.into_iter().map(move |other| [first, other])
    });
    let mut edits = Edits::default();
    pairs.filter_map(move |pair| {
        let mut steps = Steps::default();
        steps.add(pair.map(|(_, run)| run), &mut edits);
        let contrast = Contrast {
            id: &pair[0].1.result.heading.id,
            columns: pair.map(|(column, _)| column),
            change_count: steps.change_count(),
            timing_count: steps.timing().count(),
            changes: steps.changes().take(MOST_STEPS).collect(),
            timing: steps.timing().take(MOST_STEPS).collect(),
            edited_files: steps.edited_files.into_iter().collect(),
        };
        (contrast.change_count + contrast.timing_count > 0).then_some(contrast)
    })
}
