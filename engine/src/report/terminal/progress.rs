//! The live part of a terminal: a line for each running case, above a bar.

use std::collections::HashMap;
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use super::text::{harmless, rate};
use crate::outcome::{CaseHeading, Event};

const TICK: Duration = Duration::from_millis(100);

/// Dropping it clears the lines.
pub struct Progress {
    lines: MultiProgress,
    total: ProgressBar,
    running: HashMap<usize, ProgressBar>,
}

impl Progress {
    pub fn on_a_terminal(cases: usize) -> Option<Self> {
        let target = Some(ProgressDrawTarget::stdout()).filter(|target| !target.is_hidden())?;
        let lines = MultiProgress::with_draw_target(target);
        let total = line("{elapsed:>6.dim} {bar:30.cyan/dim} {human_pos}/{human_len}");
        total.set_length(cases as u64);
        let total = lines.add(total);
        total.enable_steady_tick(TICK);
        Some(Self { lines, total, running: HashMap::new() })
    }

    pub fn update(&mut self, event: &Event, headings: &[CaseHeading]) {
        match event {
            Event::Started { case } => {
                let running = line("     {spinner:.cyan} {prefix} {elapsed:.dim}  {wide_msg}")
                    .with_prefix(harmless(&headings[*case].id));
                let running = self.lines.insert_before(&self.total, running);
                running.enable_steady_tick(TICK);
                self.running.insert(*case, running);
            }
            Event::Worker { case, pid } => {
                if let Some(running) = self.running.get(case) {
                    running.set_prefix(format!("{}, PID {pid}", harmless(&headings[*case].id)));
                }
            }
            Event::Rates { case, rates } => {
                let rates = rates.iter().map(|(name, metric)| format!("{name} {}", rate(metric)));
                if let Some(running) = self.running.get(case) {
                    running.set_message(harmless(&rates.collect::<Vec<_>>().join("  ")));
                }
            }
            Event::Finished { case, .. } => {
                if let Some(running) = self.running.remove(case) {
                    self.lines.remove(&running);
                }
                self.total.inc(1);
            }
            Event::Notice(_) | Event::Output { .. } | Event::Timeline { .. } | Event::Interrupted(_) => {}
        }
    }

    /// Clears the lines while `print` runs.
    pub fn suspend(&self, print: impl FnOnce()) {
        self.lines.suspend(print);
    }
}

fn line(template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the templates above are valid");
    ProgressBar::hidden().with_style(style.progress_chars("━╸─")).with_finish(ProgressFinish::AndClear)
}
