//! Finds accesses that nothing orders, and says what would.

use std::collections::{BTreeMap, HashMap};

use super::objects::{Access, Manner};
use super::order::Lane;
use super::replay::Replay;
use super::{Finding, Severity};

/// The latest access of each kind. One that came earlier in its lane races only if this one does.
///
/// Keys start with the length's bit count, so that a search for overlaps knows how far back to look.
#[derive(Default)]
struct Latest<'a>(BTreeMap<(u32, u64), HashMap<Alike, &'a Access>>);

/// An access's end, lane, site and manner.
type Alike = (u64, Lane, u32, Manner);

impl<'a> Latest<'a> {
    fn insert(&mut self, lane: Lane, access: &'a Access) {
        let bytes = &access.touch.bytes;
        let class = u64::BITS - (bytes.end - bytes.start).leading_zeros();
        self.0
            .entry((class, bytes.start))
            .or_default()
            .insert((bytes.end, lane, access.site, access.touch.manner), access);
    }

    fn overlapping(&self, access: &Access) -> Vec<&'a Access> {
        let (bytes, mut found, mut class) = (&access.touch.bytes, Vec::new(), 0);
        while let Some((&(next, _), _)) = self.0.range((class + 1, 0)..).next() {
            class = next;
            let earliest = bytes.start.saturating_sub(u64::MAX >> (u64::BITS - class));
            let near =
                self.0.range((class, earliest)..(class, bytes.end)).flat_map(|(_, same)| same.values());
            found.extend(near.filter(|other| other.touch.bytes.end > bytes.start));
        }
        found
    }
}

/// One finding for each pair of steps, errors first.
pub fn find(replay: &mut Replay) -> Vec<Finding> {
    let mut accesses = std::mem::take(&mut replay.accesses);
    accesses.retain(|access| !replay.program.sites[access.site as usize].is_racy);
    accesses.sort_by_cached_key(|access| (access.touch.object, replay.order.rank(access.doer.node)));
    let mut findings = BTreeMap::new();
    for of_object in accesses.chunk_by(|left, right| left.touch.object == right.touch.object) {
        // Reads and uses are looked at only by what can conflict with them.
        let (mut passive, mut active) = (Latest::default(), Latest::default());
        for access in of_object {
            let is_passive = access.touch.manner <= Manner::Read;
            let mut earlier = active.overlapping(access);
            if !is_passive {
                earlier.extend(passive.overlapping(access));
            }
            earlier.sort_by_key(|other| other.doer.node);
            for other in earlier {
                let spans = [other, access].map(|side| replay.program.sites[side.site as usize].span);
                let key = (spans[0].min(spans[1]), spans[0].max(spans[1]));
                if !findings.contains_key(&key) {
                    findings.extend(judge(replay, other, access).map(|finding| (key, finding)));
                }
            }
            if is_passive { &mut passive } else { &mut active }
                .insert(replay.order.lane_of(access.doer.node), access);
        }
    }
    let mut findings: Vec<_> = findings.into_values().collect();
    findings.sort_by_key(|finding| finding.severity);
    findings
}

/// `later` cannot come before `earlier` in every run.
fn judge(replay: &mut Replay, earlier: &Access, later: &Access) -> Option<Finding> {
    let is_ordered = replay.order.precedes(earlier.doer.node, later.doer.node);
    let facts = &replay.objects.facts[earlier.touch.object];
    let (name, ending) = (facts.name.clone(), if facts.size > 0 { "freed" } else { "destroyed" });
    let (title, first, second) = match (earlier.touch.manner, later.touch.manner) {
        (Manner::End, _) if is_ordered && earlier.doer.step != later.doer.step => {
            let help = format!("move {} after its last use", replay.location(earlier.site));
            return Some(finding(
                replay,
                format!("`{name}` is used after it is {ending}"),
                [earlier, later],
                help,
            ));
        }
        _ if is_ordered => return None,
        (Manner::End, _) => (format!("`{name}` may be used after it is {ending}"), later, earlier),
        (_, Manner::End) => (format!("`{name}` may be used after it is {ending}"), earlier, later),
        (Manner::Use, _) | (_, Manner::Use) => return None,
        (Manner::Create, _) => {
            (format!("`{name}` may be used before its stream allocates it"), earlier, later)
        }
        (_, Manner::Create) => {
            (format!("`{name}` may be used before its stream allocates it"), later, earlier)
        }
        _ => {
            let (left, right) = (&earlier.touch.bytes, &later.touch.bytes);
            let bytes = left.start.max(right.start)..left.end.min(right.end);
            let kind = if earlier.is_kernel && later.is_kernel { "kernels may race" } else { "a race" };
            let [first, second] = in_intended_order(replay, earlier, later);
            (format!("{kind} on bytes {bytes:?} of `{name}`"), first, second)
        }
    };
    let help = cure(replay, first, second);
    Some(finding(replay, title, [first, second], help))
}

/// The order of their steps if there is one, and else a write before a read.
fn in_intended_order<'a>(replay: &mut Replay, left: &'a Access, right: &'a Access) -> [&'a Access; 2] {
    let precedence =
        |access: &Access| (access.touch.manner != Manner::Write, access.site, access.doer.thread);
    let keeps = match [(left, right), (right, left)]
        .map(|(one, other)| replay.order.precedes(one.doer.step, other.doer.step))
    {
        // One launch of a graph queued both.
        [true, true] => left.doer.node < right.doer.node,
        [false, false] => precedence(left) <= precedence(right),
        [is_first, _] => is_first,
    };
    if keeps { [left, right] } else { [right, left] }
}

fn cure(replay: &mut Replay, first: &Access, second: &Access) -> String {
    let are_steps_ordered = replay.order.precedes(first.doer.step, second.doer.step);
    let (after, before) = (replay.location(first.site), replay.location(second.site));
    let name = |stream: usize| &replay.objects.facts[stream].name;
    match (first.doer.stream, second.doer.stream) {
        (Some(from), Some(to)) if are_steps_ordered => format!(
            "`record` an event in `{}` after {after}, and `wait_event` for it in `{}` before {before}",
            name(from),
            name(to)
        ),
        (Some(stream), None) if are_steps_ordered => format!("put `sync: {}` before {before}", name(stream)),
        (Some(stream), other) if other != Some(stream) => {
            format!(
                "put `sync: {}` and a `barrier` after {after}, and the same `barrier` before {before}",
                name(stream)
            )
        }
        _ if are_steps_ordered => format!("move {before} ahead of {after}"),
        _ => format!("put a `barrier` after {after}, and the same `barrier` before {before}"),
    }
}

fn finding(replay: &Replay, title: String, sides: [&Access; 2], help: String) -> Finding {
    let place = |access: &Access| {
        let verb = match access.touch.manner {
            Manner::Use => "uses it",
            Manner::Read => "reads",
            Manner::Write => "writes",
            Manner::Create => "allocates it",
            Manner::End => "ends it",
        };
        let thread = replay.thread_name(access.doer.thread);
        let whose = match access.doer.stream {
            Some(stream) => format!("in stream `{}`, queued by {thread}", replay.objects.facts[stream].name),
            None => format!("on {thread}"),
        };
        (replay.location(access.site), format!("`{}` {verb}, {whose}", replay.op(access.site)))
    };
    let severity = if sides.iter().all(|side| side.is_kernel) { Severity::Warning } else { Severity::Error };
    Finding { severity, title, places: sides.map(place).into(), help }
}
