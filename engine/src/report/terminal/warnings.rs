//! Warnings, each shown once however many cases have it.

use std::collections::BTreeSet;

use console::style;

use super::text::{counted, harmless};
use crate::limits::SHOWN_FAULTS;
use crate::outcome::Warning;

/// A line for each of the first few, and then a blank one. Nothing if there are none.
pub fn warning_lines(warnings: &BTreeSet<Warning>) -> String {
    let mut lines =
        Vec::from_iter(warnings.iter().take(SHOWN_FAULTS).map(|warning| harmless(&warning.to_string())));
    if warnings.len() > SHOWN_FAULTS {
        lines.push(format!("and {}", counted(warnings.len() - SHOWN_FAULTS, "more warning")));
    }
    let text: String = lines.iter().map(|line| format!("{}\n", style(line).yellow())).collect();
    if text.is_empty() { text } else { text + "\n" }
}

/// What follows the verdicts' counts: `; 2 warnings`.
pub fn warning_count(warnings: &BTreeSet<Warning>) -> String {
    match warnings.len() {
        0 => String::new(),
        count => format!("; {}", style(counted(count, "warning")).yellow()),
    }
}
