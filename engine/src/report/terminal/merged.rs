//! A merged report: the cases that need a look, and a count for each platform.

use std::collections::BTreeMap;
use std::io::Write;

use console::style;

use super::text::{counted, harmless};
use super::{case, counts, unmatched_entries, warning_count, warning_lines};
use crate::outcome::{Invocation, Tally, Verdict};
use crate::report::json::Report;

pub fn show_merged(report: &Report) {
    let platforms: Vec<_> = report.invocations.iter().map(Invocation::platform).collect();
    let (mut text, mut tallies) = (String::new(), BTreeMap::<_, Tally>::new());
    for result in &report.cases {
        let (platform, invocation) = (&platforms[result.invocation], &report.invocations[result.invocation]);
        *tallies.entry(platform).or_default().entry(result.verdict).or_default() += 1;
        if result.verdict.went_wrong() || result.verdict == Verdict::Flaky {
            let shard = invocation.request.shard.map(|shard| format!(", shard {shard}")).unwrap_or_default();
            let place = harmless(&format!("on {platform}{shard}, host {}", invocation.host));
            text += &format!("{}{}{}\n\n", case::describe(result, true), case::INDENT, style(place).dim());
        }
    }
    let lists = report.invocations.iter().flat_map(|invocation| &invocation.request.known_failure_lists);
    let warnings = report.warnings();
    text += &warning_lines(&warnings);
    text += &unmatched_entries(lists);
    for (platform, tally) in &tallies {
        text += &format!("{}: {}\n", harmless(platform), counts(tally));
    }
    let (cases, runs) = (counted(report.cases.len(), "case"), counted(report.invocations.len(), "run"));
    text += &format!(
        "{} from {runs}: {}{}\n",
        style(cases).bold(),
        counts(&report.summary),
        warning_count(&warnings)
    );
    // A reader that has left must not change the exit code.
    let _ = std::io::stdout().write_all(text.as_bytes());
}
