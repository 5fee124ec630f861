//! Collects the findings that name two steps, and says what would order them.

use std::collections::BTreeMap;

use super::{Finding, Severity};
use crate::races::order::Order;
use crate::races::replay::{Access, InGraph};
use crate::races::script::{Manner, Object, Script};
use crate::span::Span;

pub struct Pairs<'a> {
    pub script: &'a Script<'a>,
    /// By the two steps' places in the file, since a routine's step has a site for each use.
    findings: BTreeMap<(Span, Span), Finding>,
}

impl<'a> Pairs<'a> {
    pub fn new(script: &'a Script) -> Self {
        Self { script, findings: BTreeMap::new() }
    }

    fn key(&self, sites: [u32; 2]) -> (Span, Span) {
        let [one, other] = sites.map(|site| self.script.site(site).span);
        (one.min(other), one.max(other))
    }

    pub fn has(&self, sites: [u32; 2]) -> bool {
        self.findings.contains_key(&self.key(sites))
    }

    pub fn add(&mut self, title: String, sides: [&Access; 2], cure: String) {
        let severity =
            if sides.iter().all(|side| side.is_kernel) { Severity::Warning } else { Severity::Error };
        self.add_steps(severity, title, sides.map(|side| (side.site, self.describe(side))), cure);
    }

    /// Each step is a site, and what happens there.
    pub fn add_steps(&mut self, severity: Severity, title: String, steps: [(u32, String); 2], cure: String) {
        let key = self.key([steps[0].0, steps[1].0]);
        let places = steps
            .map(|(site, what)| (self.script.location(site), format!("`{}` {what}", self.script.op(site))));
        let help = format!("{cure}; if this is on purpose, give either step `racy: true`");
        self.findings.insert(key, Finding { severity, title, places: places.into(), help });
    }

    /// Errors first.
    pub fn into_findings(self) -> Vec<Finding> {
        let mut findings: Vec<_> = self.findings.into_values().collect();
        findings.sort_by_key(|finding| finding.severity);
        findings
    }

    pub fn name(&self, object: Object) -> &'a str {
        &self.script.objects[object].name
    }

    fn describe(&self, access: &Access) -> String {
        let verb = match access.touch.manner {
            Manner::Use => "uses it",
            Manner::Read => "reads",
            Manner::Write => "writes",
            Manner::Create if self.script.objects[access.touch.object].size > 0 => "allocates it",
            Manner::Create => "creates it",
            Manner::End => "ends it",
        };
        let thread = self.script.thread_name(access.doer.thread);
        let whose = match (access.doer.stream, access.doer.in_graph) {
            (Some(stream), Some(InGraph { definition, launch })) => {
                // A host function's steps are not the step that defined its node, and several nodes may share them.
                let node = (definition != access.site)
                    .then(|| format!("in the node of {}, ", self.script.location(definition)));
                format!(
                    "{}in the graph that {thread} launches into stream `{}` at {}",
                    node.unwrap_or_default(),
                    self.name(stream),
                    self.script.location(launch)
                )
            }
            (Some(stream), None) => format!("in stream `{}`, queued by {thread}", self.name(stream)),
            (None, _) => format!("on {thread}"),
        };
        format!("{verb}, {whose}")
    }

    /// What would make the first precede the second.
    pub fn cure(&self, order: &Order, first: &Access, second: &Access) -> String {
        let are_steps_ordered = order.precedes(first.doer.step, second.doer.step);
        if let (Some(from), Some(to)) = (first.doer.in_graph, second.doer.in_graph)
            && first.doer.step == second.doer.step
        {
            let [from, to] = [from, to].map(|node| self.script.location(node.definition));
            return format!("make the node of {to} depend on that of {from}");
        }
        let sites = [first, second].map(|access| access.doer.in_graph.map_or(access.site, |it| it.launch));
        let [after, before] = sites.map(|site| self.script.location(site));
        match (first.doer.stream, second.doer.stream) {
            (Some(from), Some(to)) if are_steps_ordered => format!(
                "`record` an event in `{}` after {after}, and `wait_event` for it in `{}` before {before}",
                self.name(from),
                self.name(to)
            ),
            (Some(stream), None) if are_steps_ordered => {
                format!("put `sync: {}` before {before}", self.name(stream))
            }
            (Some(stream), other) if other != Some(stream) => format!(
                "put `sync: {}` and a `barrier` after {after}, and the same `barrier` before {before}",
                self.name(stream)
            ),
            _ if are_steps_ordered => format!("move {before} ahead of {after}"),
            _ => self.barrier_between(sites[0], sites[1]),
        }
    }

    pub fn barrier_between(&self, first: u32, second: u32) -> String {
        let [after, before] = [first, second].map(|site| self.script.location(site));
        format!("put a `barrier` after {after}, and the same `barrier` before {before}")
    }
}
