//! The page's data, as `types.d.ts` describes it. It is bounded, so that a browser can always open it.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::mem::take;

use serde::Serialize;
use serde_json::json;

use super::differences;
use crate::outcome::{CaseResult, Invocation, Tally, Verdict, Warning};
use crate::report::file::Contents;
use crate::report::platform::{self, Platforms};
use crate::report::terminal::{both_ends, thread_rows};

/// Kept from each end of a case's output, and of its message.
const TEXT_BYTES: usize = 16 << 10;
/// The same, of a message that stands for a whole case or attempt.
const BRIEF_BYTES: usize = 200;
const LISTED_WARNINGS: usize = 1000;

/// What is left for some of the cases. Past the bytes a case is brief, and past the cases it is only counted.
#[derive(Clone, Copy)]
struct Room {
    bytes: usize,
    cases: usize,
}

const ROOM: Room = Room { bytes: 24 << 20, cases: 100_000 };

#[derive(Serialize)]
struct Case {
    #[serde(flatten)]
    result: CaseResult,
    column: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    thread_rows: Vec<ThreadRow>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warning_lines: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    brief: bool,
}

#[derive(Serialize)]
struct ThreadRow {
    at_fault: bool,
    cells: [String; 5],
}

pub fn write(contents: &Contents, out: &mut dyn Write) -> io::Result<()> {
    let platforms = Platforms::of(contents.invocations);
    let mut tallies = vec![Tally::new(); platforms.all.len()];
    // No number of passes may crowd out a failure.
    let (mut quiet_room, mut alarming_room) = (ROOM, ROOM);
    let mut warnings: BTreeSet<_> =
        contents.invocations.iter().flat_map(|run| run.warnings.clone()).collect();
    let mut separator = "";
    write!(out, r#"{{"cases":["#)?;
    for result in contents.cases() {
        let result = result?;
        let column = platforms.of_invocation[result.invocation];
        *tallies[column].entry(result.verdict).or_default() += 1;
        warnings.extend(result.warnings.iter().cloned());
        let is_alarming = result.verdict.went_wrong() || result.verdict == Verdict::Flaky;
        let room = if is_alarming { &mut alarming_room } else { &mut quiet_room };
        if room.cases > 0 {
            let case =
                inert(&if room.bytes > 0 { in_full(result, column) } else { in_brief(&result, column) })?;
            *room = Room { bytes: room.bytes.saturating_sub(case.len()), cases: room.cases - 1 };
            write!(out, "{}{case}", std::mem::replace(&mut separator, ",\n"))?;
        }
    }
    write!(out, r#"],"contrasts":["#)?;
    write_contrasts(contents, &platforms, out)?;
    let columns = platforms.all.iter().zip(tallies).map(|(platform, tally)| {
        json!({"name": platform.name, "devices": platform::devices(platform.invocations[0]), "summary": tally})
    });
    let invocations = contents.invocations.iter().zip(&platforms.of_invocation);
    let invocations = invocations.map(|(run, column)| json!({"column": column, "facts": facts(run)}));
    write!(
        out,
        r#"],"platforms":{},"invocations":{},"summary":{},"warnings":{},"warning_count":{}}}"#,
        inert(&columns.collect::<Vec<_>>())?,
        inert(&invocations.collect::<Vec<_>>())?,
        inert(contents.tally)?,
        inert(&lines(warnings.iter().take(LISTED_WARNINGS)))?,
        warnings.len()
    )
}

fn write_contrasts(contents: &Contents, platforms: &Platforms, out: &mut dyn Write) -> io::Result<()> {
    let (mut bytes, mut separator) = (ROOM.bytes, "");
    for contrast in differences::contrasts(contents, platforms).take(ROOM.cases) {
        let contrast = inert(&if bytes > 0 { contrast } else { contrast.in_brief() })?;
        bytes = bytes.saturating_sub(contrast.len());
        write!(out, "{}{contrast}", std::mem::replace(&mut separator, ",\n"))?;
    }
    Ok(())
}

/// JSON in which no `</script>` or `<!--` can end or change the element around it.
fn inert(value: &impl Serialize) -> io::Result<String> {
    Ok(serde_json::to_string(value)?.replace('<', "\\u003c"))
}

fn lines<'a>(warnings: impl Iterator<Item = &'a Warning>) -> Vec<String> {
    warnings.map(ToString::to_string).collect()
}

fn facts(invocation: &Invocation) -> Vec<(&'static str, String)> {
    let mut facts = platform::facts(invocation);
    facts.push(("started_at", invocation.started_at.clone()));
    facts
}

fn in_full(mut result: CaseResult, column: usize) -> Case {
    let rows = thread_rows(&take(&mut result.threads), &result.heading.file);
    let thread_rows = rows.into_iter().map(|(at_fault, cells)| ThreadRow { at_fault, cells }).collect();
    result.observations = None;
    result.output = both_ends(&result.output, TEXT_BYTES);
    result.message = both_ends(&result.message, TEXT_BYTES);
    result.attempts = result.attempts.iter().map(gist).collect();
    let warning_lines = lines(take(&mut result.warnings).iter());
    Case { result, column, thread_rows, warning_lines, brief: false }
}

fn in_brief(result: &CaseResult, column: usize) -> Case {
    Case { result: gist(result), column, thread_rows: Vec::new(), warning_lines: Vec::new(), brief: true }
}

fn gist(result: &CaseResult) -> CaseResult {
    let gist = CaseResult::new(&result.heading, result.verdict, both_ends(&result.message, BRIEF_BYTES));
    CaseResult { invocation: result.invocation, seconds: result.seconds, ..gist }
}
