//! The step summary. Users' text is only ever in an HTML block or a code block, where Markdown means nothing.

use std::collections::BTreeSet;

use crate::outcome::{CaseResult, Tally, Verdict, Warning};
use crate::report::platform::{self, Platform, Platforms};
use crate::report::terminal::{both_ends, counted, harmless, plain_counts, plain_description, warning_lines};

/// GitHub drops a step's whole summary past 1 MiB, and a step may hold several runs.
const CASES_BYTES: usize = 200 << 10;
const FLAKY_BYTES: usize = 50 << 10;
/// Kept from each end of a case's description.
const DESCRIPTION_BYTES: usize = 4 << 10;

pub struct StepSummary<'a> {
    platforms: &'a Platforms<'a>,
    tallies: Vec<Tally>,
    wrong: String,
    flaky: String,
    left_out: usize,
}

impl<'a> StepSummary<'a> {
    pub fn new(platforms: &'a Platforms<'a>) -> Self {
        let tallies = vec![Tally::new(); platforms.all.len()];
        Self { platforms, tallies, wrong: String::new(), flaky: String::new(), left_out: 0 }
    }

    pub fn add(&mut self, result: &CaseResult) {
        let platform = self.platforms.of_invocation[result.invocation];
        *self.tallies[platform].entry(result.verdict).or_default() += 1;
        let (list, room) = match result.verdict {
            Verdict::Flaky => (&mut self.flaky, FLAKY_BYTES),
            verdict if verdict.went_wrong() => (&mut self.wrong, CASES_BYTES),
            _ => return,
        };
        if list.len() < room {
            *list += &case(result, &self.platforms.all[platform].name);
        } else {
            self.left_out += 1;
        }
    }

    pub fn finish(self, tally: &Tally, warnings: &BTreeSet<Warning>) -> String {
        let rows: String = self.platforms.all.iter().zip(&self.tallies).map(row).collect();
        let left_out = match self.left_out {
            0 => String::new(),
            count => format!("There is no room here for {}.\n\n", counted(count, "more case")),
        };
        let cases = counted(tally.values().sum(), "case");
        let title = if tally.is_empty() { cases } else { format!("{cases}: {}", plain_counts(tally)) };
        // It starts with a blank line, since the file may already hold something.
        format!(
            "\n### {title}\n\n<table>\n<tr><th>platform</th><th>cases</th><th>ran with</th></tr>\n{rows}</table>\n\n{}{}{}{left_out}",
            code_block(&both_ends(&console::strip_ansi_codes(&warning_lines(warnings)), FLAKY_BYTES)),
            self.wrong,
            self.flaky
        )
    }
}

fn row((platform, tally): (&Platform, &Tally)) -> String {
    const MOST_VALUES: usize = 8;
    // A platform's shards agree on most facts.
    let mut facts: Vec<(&str, Vec<String>)> = Vec::new();
    for (name, value) in platform.invocations.iter().flat_map(|invocation| platform::facts(invocation)) {
        match facts.iter_mut().find(|(known, _)| *known == name) {
            Some((_, values)) if values.contains(&value) => {}
            Some((_, values)) => values.push(value),
            None if value.is_empty() => {}
            None => facts.push((name, vec![value])),
        }
    }
    let facts = facts.iter().map(|(name, values)| {
        let shown: Vec<_> = values.iter().take(MOST_VALUES).map(|value| code(value)).collect();
        format!("{name}: {}{}", shown.join(", "), if values.len() > MOST_VALUES { ", …" } else { "" })
    });
    format!(
        "<tr><td>{}</td><td>{}</td><td><details><summary>{}</summary>{}</details></td></tr>\n",
        code(&platform.name),
        plain_counts(tally),
        code(&platform::devices(platform.invocations[0])),
        facts.collect::<Vec<_>>().join("<br>")
    )
}

fn case(result: &CaseResult, platform: &str) -> String {
    let params: Vec<_> =
        result.heading.params.iter().map(|(name, value)| format!("{name}={value}")).collect();
    let mut description = plain_description(result);
    if !params.is_empty() {
        description += &harmless(&format!("params: {}", params.join(", ")));
    }
    let description = both_ends(&description, DESCRIPTION_BYTES);
    format!(
        "<details><summary><b>{}</b> {} on {}</summary>\n\n{}\n</details>\n\n",
        result.verdict.name(),
        code(&result.heading.id),
        code(platform),
        code_block(&description)
    )
}

fn code_block(text: &str) -> String {
    text.lines().map(|line| format!("    {line}\n")).collect()
}

/// In `code`, GitHub also makes no link, mention or emoji of it.
fn code(text: &str) -> String {
    format!("<code>{}</code>", harmless(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"))
}
