//! What a person sees on stdout: the machine, each case as it ends, and a summary.
//!
//! Every time that differs from run to run is written `0.000s`, where no column depends on its width.

mod case;
mod progress;
mod source;
mod stacks;
mod text;
mod threads;

use std::io::Write;
use std::time::Instant;

use console::style;

use crate::outcome::{CaseHeading, Event, Invocation, Tally, Verdict};
pub use case::plain_details;
use progress::Progress;
pub use text::harmless;
use text::{counted, seconds};

/// How many failed cases the summary names again.
const RECALLED_FAILURES: usize = 20;

pub struct Terminal<'a> {
    headings: &'a [CaseHeading],
    started: Instant,
    /// Absent when stdout is piped.
    progress: Option<Progress>,
    failures: Vec<(usize, Verdict)>,
    after_blank_line: bool,
    is_live: bool,
}

impl<'a> Terminal<'a> {
    pub fn new(invocation: &Invocation, headings: &'a [CaseHeading], is_live: bool) -> Self {
        let mut terminal = Self {
            headings,
            started: Instant::now(),
            progress: None,
            failures: Vec::new(),
            after_blank_line: true,
            is_live,
        };
        terminal.print_apart(&introduction(invocation, headings.len()));
        terminal.progress = Progress::on_a_terminal(headings.len());
        terminal
    }

    pub fn show(&mut self, event: &Event) {
        if let Some(progress) = &mut self.progress {
            progress.update(event, self.headings);
        }
        match event {
            Event::Finished { case, result } => {
                if case::is_alarming(result.verdict) {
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
        let counts = tally.iter().map(|(&verdict, &count)| {
            case::colour(verdict).apply_to(format!("{count} {}", case::outcome(verdict, count))).to_string()
        });
        let counts: Vec<String> = counts.collect();
        let mut text = format!(
            "{}{} in {}{}{}\n",
            self.gap(),
            style(counted(self.headings.len(), "case")).bold(),
            seconds(self.started.elapsed().as_secs_f64()),
            if counts.is_empty() { "" } else { ": " },
            counts.join(", ")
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

/// `Running 3 cases on cuda 13.0: 2 × NVIDIA H100 (sm_90), seed 7`.
fn introduction(invocation: &Invocation, cases: usize) -> String {
    let kinds = invocation.devices.chunk_by(|left, right| left.name == right.name && left.arch == right.arch);
    let devices = kinds.map(|alike| match alike.len() {
        1 => format!("{} ({})", alike[0].name, alike[0].arch),
        count => format!("{count} × {} ({})", alike[0].name, alike[0].arch),
    });
    let version = invocation.runtime_version;
    format!(
        "Running {} on {} {}.{}: {}, seed {}\n",
        counted(cases, "case"),
        style(invocation.backend).bold(),
        version / 100,
        version % 100,
        harmless(&devices.collect::<Vec<_>>().join(", ")),
        invocation.seed
    )
}
