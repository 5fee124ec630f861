//! Explains a run that hung: who waits for whom.

use super::{Finding, Severity};
use crate::board::{Performer, Role};
use crate::expr::{Expr, Input};
use crate::program::{Action, ProcessAction};
use crate::races::order::Node;
use crate::races::replay::{Hold, Replayed, Until};
use crate::races::script::{Script, Ticket};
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

pub fn find(script: &Script, replayed: &Replayed) -> Option<Finding> {
    let mut waits: Vec<_> =
        (0..script.actors.len()).filter_map(|thread| wait_of(script, replayed, thread)).collect();
    // One that a running thread could end is no part of a deadlock.
    while let Some(free) = waits
        .iter()
        .position(|wait| wait.enders.iter().any(|&(ender, _)| is_running(replayed, &waits, ender)))
    {
        waits.remove(free);
    }
    let mut chain: Vec<(&Wait, Option<u32>)> = Vec::new();
    let mut next = waits.first();
    while let Some(wait) = next {
        if let Some(start) = chain.iter().position(|(earlier, _)| earlier.thread == wait.thread) {
            return describe(script, &chain[start..], true);
        }
        let blocked = wait
            .enders
            .iter()
            .find_map(|&(ender, site)| Some((waits.iter().find(|it| it.thread == ender)?, site)));
        chain.push((wait, blocked.and_then(|(_, site)| site)));
        next = blocked.map(|(wait, _)| wait);
    }
    describe(script, &chain, false)
}

fn is_running(replayed: &Replayed, waits: &[Wait], thread: usize) -> bool {
    replayed.stuck[thread].is_some() && waits.iter().all(|wait| wait.thread != thread)
}

fn describe(script: &Script, chain: &[(&Wait, Option<u32>)], is_cycle: bool) -> Option<Finding> {
    if chain.iter().any(|(wait, _)| script.site(wait.site).is_racy) {
        return None;
    }
    let place = |&(wait, ending): &(&Wait, Option<u32>)| -> (Location, String) {
        let ending = ending
            .map(|site| format!(", which needs the `{}` at {}", script.op(site), script.location(site)));
        let (thread, op) = (script.thread_name(wait.thread), script.op(wait.site));
        (
            script.location(wait.site),
            format!("{thread} waits in `{op}` {}{}", wait.reason, ending.unwrap_or_default()),
        )
    };
    let pairs = chain.iter().zip(chain.iter().cycle().skip(1));
    let moves = pairs.filter_map(|((_, ending), (next, _))| {
        Some(format!("move {} ahead of {}", script.location((*ending)?), script.location(next.site)))
    });
    let (title, help) = match moves.collect::<Vec<_>>().join(", or ") {
        _ if !is_cycle => (
            "a wait that never ends",
            format!("add the step that ends the wait at {}", script.location(chain.last()?.0.site)),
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

fn wait_of(script: &Script, replayed: &Replayed, thread: usize) -> Option<Wait> {
    let (program, who) = (&script.case.program, script.actors[thread]);
    let (site, work) = replayed.stuck[thread].as_ref()?;
    let threads = || script.actors.iter().enumerate().filter(|(_, other)| other.role != Role::Callback);
    let others = || threads().filter(|(_, other)| other.process == who.process);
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
        let ender = |(number, other): (usize, &Performer)| {
            let (sites, now) =
                (first(other.role)?, replayed.stuck[number].as_ref().map_or(0, |inside| inside.0));
            let coming =
                sites.iter().find(|&&site| site > now).or(sites.first().filter(|&&site| site != now))?;
            Some((number, Some(*coming)))
        };
        others().filter_map(ender).collect()
    };
    let (reason, enders) = match script.actions[site] {
        Action::Call(_) => {
            let hold = unended_hold(replayed, work, who.process)?;
            let place = script.location(hold.site);
            match hold.until {
                Until::Released(Ticket { gate, .. }) => (
                    format!("for the hold on `{}` at {place}", program.gates[gate as usize].name),
                    with_step(&|action| matches!(action, Action::Release(released) if *released == gate)),
                ),
                Until::Written(_) => (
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
                replayed.stuck[other].as_ref().is_some_and(|(at, _)| is_this(script.actions[at]))
            };
            let absent = with_step(&is_this).into_iter().filter(|&(other, _)| !has_come(other));
            (format!("at `{}`", program.barriers[*barrier as usize].name), absent.collect())
        }
        Action::Join { group, .. } => {
            let members = others()
                .filter(|(_, other)| matches!(other.role, Role::Member { group: its, .. } if its == *group));
            (
                format!("for `{}` to end", program.groups[*group as usize].name),
                members.map(|(number, _)| (number, None)).collect(),
            )
        }
        Action::Process(action) if let ProcessAction::Join(child) = **action => {
            let is_child = |(_, other): &(usize, &Performer)| {
                other.origin.is_some_and(|origin| (origin.parent, origin.child) == (who.process, child))
            };
            let children = threads().filter(is_child);
            ("for its child to end".to_owned(), children.map(|(number, _)| (number, None)).collect())
        }
        _ => return None,
    };
    Some(Wait { thread, site: *site, reason, enders })
}

/// A hold that the awaited work follows. A call such as a module's load waits for any on `cpu`.
fn unended_hold<'a>(replayed: &'a Replayed, work: &[Node], process: u32) -> Option<&'a Hold> {
    let is_awaited = |hold: &&Hold| work.iter().any(|&node| replayed.order.precedes(hold.node, node));
    let is_here = |hold: &&Hold| matches!(hold.until, Until::Released(ticket) if ticket.process == process);
    replayed.holds.iter().find(is_awaited).or_else(|| replayed.holds.iter().find(is_here))
}
