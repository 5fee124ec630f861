//! The mistakes that an order shows, and the words for them.

mod conflicts;
pub mod deadlocks;
mod lifetimes;
mod overlaps;
mod pairs;

use std::fmt::Write;

use super::order::Order;
use super::replay::Access;
use super::script::Script;
use crate::span::Location;
use pairs::Pairs;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Debug)]
pub struct Finding {
    pub severity: Severity,
    pub title: String,
    /// Each with what happens there.
    pub places: Vec<(Location, String)>,
    pub help: String,
}

impl std::fmt::Display for Finding {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let severity = if self.severity == Severity::Error { "error" } else { "warning" };
        let mut places = String::new();
        for (location, what) in &self.places {
            writeln!(places, "    {location}: {what}")?;
        }
        writeln!(formatter, "  {severity}: {}\n{places}    help: {}", self.title, self.help)
    }
}

/// One finding for each pair of steps whose accesses lack an order, errors first.
pub fn among(script: &Script, order: &mut Order, mut accesses: Vec<Access>) -> Vec<Finding> {
    accesses.retain(|access| !script.site(access.site).is_racy);
    accesses.sort_by_key(|access| (access.touch.object, order.rank(access.doer.node)));
    let mut pairs = Pairs::new(script);
    lifetimes::report_null_uses(&mut pairs);
    for of_object in accesses.chunk_by(|left, right| left.touch.object == right.touch.object) {
        lifetimes::find(&mut pairs, order, of_object);
        conflicts::find(&mut pairs, order, of_object);
    }
    pairs.into_findings()
}
