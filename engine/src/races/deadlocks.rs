//! Explains a run that hung: who waits for whom.

use std::collections::HashSet;

use super::order::Node;
use super::replay::{Condition, Hold, Replay};
use super::{Finding, Severity};
use crate::board::Role;
use crate::expr::{Expr, Input};
use crate::program::{Action, ProcessAction};
use crate::span::Location;

/// A thread that is in a step which others must end.
struct Wait {
    thread: usize,
    site: u32,
    /// Such as "for latch `done`".
    reason: String,
    /// The threads that could end it, each with the site of the step that would, if it is a step.
    enders: Vec<(usize, Option<u32>)>,
}

pub fn find(replay: &Replay) -> Option<Finding> {
    let mut waits: Vec<_> = (0..replay.threads.len()).filter_map(|thread| wait_of(replay, thread)).collect();
    // One that a running thread could end is no part of a deadlock.
    while let Some(free) =
        waits.iter().position(|wait| wait.enders.iter().any(|&(ender, _)| is_running(replay, &waits, ender)))
    {
        waits.remove(free);
    }
    let mut chain: Vec<(&Wait, Option<u32>)> = Vec::new();
    let mut next = waits.first();
    while let Some(wait) = next {
        if let Some(start) = chain.iter().position(|(earlier, _)| earlier.thread == wait.thread) {
            return describe(replay, &chain[start..], true);
        }
        let blocked = wait
            .enders
            .iter()
            .find_map(|&(ender, site)| Some((waits.iter().find(|it| it.thread == ender)?, site)));
        chain.push((wait, blocked.and_then(|(_, site)| site)));
        next = blocked.map(|(wait, _)| wait);
    }
    describe(replay, &chain, false)
}

fn is_running(replay: &Replay, waits: &[Wait], thread: usize) -> bool {
    replay.threads[thread].inside.is_some() && waits.iter().all(|wait| wait.thread != thread)
}

fn describe(replay: &Replay, chain: &[(&Wait, Option<u32>)], is_cycle: bool) -> Option<Finding> {
    if chain.iter().any(|(wait, _)| replay.program.sites[wait.site as usize].is_racy) {
        return None;
    }
    let place = |&(wait, ending): &(&Wait, Option<u32>)| -> (Location, String) {
        let ending = ending
            .map(|site| format!(", which needs the `{}` at {}", replay.op(site), replay.location(site)));
        let (thread, op) = (replay.thread_name(wait.thread), replay.op(wait.site));
        (
            replay.location(wait.site),
            format!("{thread} waits in `{op}` {}{}", wait.reason, ending.unwrap_or_default()),
        )
    };
    let pairs = chain.iter().zip(chain.iter().cycle().skip(1));
    let moves = pairs.filter_map(|((_, ending), (next, _))| {
        Some(format!("move {} ahead of {}", replay.location((*ending)?), replay.location(next.site)))
    });
    let (title, help) = match moves.collect::<Vec<_>>().join(", or ") {
        _ if !is_cycle => (
            "a wait that never ends",
            format!("add the step that ends the wait at {}", replay.location(chain.last()?.0.site)),
        ),
        moves if moves.is_empty() => ("a deadlock", "take one of these waits out".to_owned()),
        moves => ("a deadlock", moves),
    };
    Some(Finding {
        severity: Severity::Error,
        title: title.to_owned(),
        places: chain.iter().map(place).collect(),
        help,
    })
}

fn wait_of(replay: &Replay, thread: usize) -> Option<Wait> {
    let (program, who) = (replay.program, replay.threads[thread].who);
    let (site, work) = replay.threads[thread].inside.as_ref()?;
    let others = || replay.threads.iter().enumerate().filter(|(_, other)| other.who.process == who.process);
    let with_step = |wanted: &dyn Fn(&Action) -> bool| -> Vec<(usize, Option<u32>)> {
        let first = |role: Role| {
            let spawned = who.origin.and_then(|origin| program.children[origin.child as usize].body.as_ref());
            let steps = spawned.or(role.body(program))?.every_step();
            Some(
                steps
                    .into_iter()
                    .filter(|step| wanted(&step.action))
                    .map(|step| step.site)
                    .collect::<Vec<_>>(),
            )
        };
        let ender = |(number, other): (usize, &super::replay::Thread)| {
            let (sites, now) = (first(other.who.role)?, other.inside.as_ref().map_or(0, |inside| inside.0));
            let coming =
                sites.iter().find(|&&site| site > now).or(sites.first().filter(|&&site| site != now))?;
            Some((number, Some(*coming)))
        };
        others().filter_map(ender).collect()
    };
    let (reason, enders) = match replay.steps[site].0 {
        Action::Call(_) => {
            let hold = unended_hold(replay, work, who.process)?;
            let place = replay.location(hold.site);
            match hold.condition {
                Condition::Gate(_, gate, _) => (
                    format!("for the hold on `{}` at {place}", program.gates[gate as usize].name),
                    with_step(&|action| matches!(action, Action::Release(released) if *released == gate)),
                ),
                Condition::Word(..) => (
                    format!("for the `wait_value` at {place}"),
                    with_step(&|action| matches!(action, Action::Fill { .. })),
                ),
            }
        }
        Action::WaitForLatch(latch) => (
            format!("for latch `{}`", program.latches[*latch as usize]),
            with_step(&|action| matches!(action, Action::Raise(raised) if raised == latch)),
        ),
        Action::WaitUntil(condition) => {
            let reads = |input| condition.any(&|part| *part == Expr::Input(input));
            let changes = |action: &Action| match action {
                Action::Raise(latch) => reads(Input::Latch(*latch)),
                Action::Increment { counter, .. } => reads(Input::Counter(*counter)),
                _ => false,
            };
            ("for its condition".to_owned(), with_step(&changes))
        }
        Action::Barrier(barrier) => {
            let is_this = |action: &Action| matches!(action, Action::Barrier(other) if other == barrier);
            let has_come = |other: usize| {
                replay.threads[other].inside.as_ref().is_some_and(|(at, _)| is_this(replay.steps[at].0))
            };
            let absent = with_step(&is_this).into_iter().filter(|&(other, _)| !has_come(other));
            (format!("at `{}`", program.barriers[*barrier as usize].name), absent.collect())
        }
        Action::Join { group, .. } => {
            let members = others().filter(
                |(_, other)| matches!(other.who.role, Role::Member { group: its, .. } if its == *group),
            );
            (
                format!("for `{}` to end", program.groups[*group as usize].name),
                members.map(|(number, _)| (number, None)).collect(),
            )
        }
        Action::Process(action) if let ProcessAction::Join(child) = **action => {
            let is_child = |(_, other): &(usize, &super::replay::Thread)| {
                other.who.origin.is_some_and(|origin| (origin.parent, origin.child) == (who.process, child))
            };
            let children = replay.threads.iter().enumerate().filter(is_child);
            ("for its child to end".to_owned(), children.map(|(number, _)| (number, None)).collect())
        }
        _ => return None,
    };
    Some(Wait { thread, site: *site, reason, enders })
}

/// A hold that the awaited work follows. A call such as a module's load waits for any on `cpu`.
fn unended_hold<'a>(replay: &'a Replay, work: &[Node], process: u32) -> Option<&'a Hold> {
    let (mut seen, mut pending) = (HashSet::new(), work.to_vec());
    while let Some(node) = pending.pop() {
        if !replay.order.is_settled(node) && seen.insert(node) {
            pending.extend(replay.order.directly_before(node));
        }
    }
    let holds = || replay.holds.iter().filter(|hold| !hold.is_over);
    let is_here = |hold: &&Hold| matches!(hold.condition, Condition::Gate(its, ..) if its == process);
    holds().find(|hold| seen.contains(&hold.node)).or_else(|| holds().find(is_here))
}
