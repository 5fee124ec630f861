//! What a person sees on stdout: the machine, each case as it ends, and a summary.
//!
//! Every time that differs from run to run is written `0.000s`, where no column depends on its width.

mod case;
mod compared;
mod compared_steps;
mod merged;
mod progress;
mod source;
mod stacks;
mod text;
mod threads;
mod unmatched;
mod warnings;

use std::collections::BTreeSet;
use std::io::Write;
use std::time::Instant;

use console::style;

use crate::api::dotted;
use crate::outcome::{CaseHeading, Event, Invocation, Tally, Verdict, Warning};
pub use case::{plain_description, plain_details};
pub use compared::describe_comparison;
pub use merged::show_merged;
use progress::Progress;
use text::seconds;
pub use text::{abridged, both_ends, counted, first_few, harmless};
pub use threads::{indexed_names, thread_rows};
pub use unmatched::unmatched_entries;
use warnings::warning_count;
pub use warnings::warning_lines;

/// How many failed cases the summary names again.
const RECALLED_FAILURES: usize = 20;

pub struct Terminal<'a> {
    invocation: &'a Invocation,
    headings: &'a [CaseHeading],
    started: Instant,
    /// Absent when stdout is piped.
    progress: Option<Progress>,
    failures: Vec<(usize, Verdict)>,
    /// They are shown at the end, where they do not scroll away.
    warnings: BTreeSet<Warning>,
    after_blank_line: bool,
    is_live: bool,
}

impl<'a> Terminal<'a> {
    pub fn new(invocation: &'a Invocation, headings: &'a [CaseHeading], options: &super::Options) -> Self {
        let mut terminal = Self {
            invocation,
            headings,
            started: Instant::now(),
            progress: None,
            failures: Vec::new(),
            warnings: invocation.warnings.iter().cloned().collect(),
            after_blank_line: true,
            is_live: options.live,
        };
        terminal.print_apart(&introduction(invocation, headings.len()));
        if !options.is_debugged {
            terminal.progress = Progress::on_a_terminal(headings.len());
        }
        terminal
    }

    pub fn show(&mut self, event: &Event) {
        if let Some(progress) = &mut self.progress {
            progress.update(event, self.headings);
        }
        match event {
            Event::Finished { case, result } => {
                self.warnings.extend(result.warnings.iter().cloned());
                if result.verdict.went_wrong() {
                    self.failures.push((*case, result.verdict));
                    self.print_apart(&case::describe(result, !self.is_live));
                } else {
                    self.print(&case::describe(result, !self.is_live));
                }
            }
            Event::Notice(notice) => self.print(&format!("{}\n", style(harmless(notice)).yellow())),
            Event::Interrupted(signal) => {
                self.print_apart(&format!("{}\n", style(format!("Interrupted by {signal}")).yellow().bold()));
            }
            Event::Worker { case, pid } if self.is_live => {
                self.print(&format!(
                    "{}{} has PID {pid}\n",
                    case::INDENT,
                    harmless(&self.headings[*case].id)
                ));
            }
            Event::Output { case, lines } => {
                let lead = style(format!("{}{} │", case::INDENT, harmless(&self.headings[*case].id))).dim();
                self.print(
                    &lines.lines().map(|line| format!("{lead} {}\n", harmless(line))).collect::<String>(),
                );
            }
            Event::Started { .. } | Event::Worker { .. } | Event::Rates { .. } | Event::Timeline { .. } => {}
        }
    }

    pub fn finish(mut self, tally: &Tally) {
        self.progress = None;
        let counts = counts(tally);
        let mut text = format!(
            "{}{}{}{} in {}{}{counts}{}\n",
            self.gap(),
            warning_lines(&self.warnings),
            unmatched_entries(&self.invocation.request.known_failure_lists),
            style(counted(self.headings.len(), "case")).bold(),
            seconds(self.started.elapsed().as_secs_f64()),
            if counts.is_empty() { "" } else { ": " },
            warning_count(&self.warnings),
        );
        if self.headings.len() > 1 {
            self.failures.sort_unstable();
            for &(case, verdict) in self.failures.iter().take(RECALLED_FAILURES) {
                text += &format!("{} {}\n", case::label(verdict), harmless(&self.headings[case].id));
            }
            if self.failures.len() > RECALLED_FAILURES {
                text += &format!("{}and {} more\n", case::INDENT, self.failures.len() - RECALLED_FAILURES);
            }
        }
        self.print(&text);
    }

    /// Between blank lines.
    fn print_apart(&mut self, text: &str) {
        self.print(&format!("{}{text}\n", self.gap()));
    }

    fn gap(&self) -> &'static str {
        if self.after_blank_line { "" } else { "\n" }
    }

    fn print(&mut self, text: &str) {
        self.after_blank_line = text.ends_with("\n\n");
        // A reader that has left, such as `head`, must not end the run or change its exit code.
        let write = || drop(std::io::stdout().write_all(text.as_bytes()));
        match &self.progress {
            Some(progress) => progress.suspend(write),
            None => write(),
        }
    }
}

/// `2 passed, 1 failed`.
fn counts(tally: &Tally) -> String {
    let counts = tally.iter().map(|(&verdict, &count)| {
        case::colour(verdict).apply_to(format!("{count} {}", case::outcome(verdict, count))).to_string()
    });
    counts.collect::<Vec<_>>().join(", ")
}

pub fn plain_counts(tally: &Tally) -> String {
    console::strip_ansi_codes(&counts(tally)).into_owned()
}

/// `Running 3 cases on cuda 13.0: 2 × NVIDIA H100 (sm_90), seed 7`.
fn introduction(invocation: &Invocation, cases: usize) -> String {
    format!(
        "Running {} on {} {}: {}, seed {}{}\n",
        counted(cases, "case"),
        style(invocation.backend).bold(),
        dotted(invocation.runtime_version),
        harmless(&super::platform::devices(invocation)),
        invocation.seed,
        invocation.request.shard.map(|shard| format!(", shard {shard}")).unwrap_or_default()
    )
}
