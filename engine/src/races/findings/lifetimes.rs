//! Finds uses of a buffer or a handle that may come before its creation, or after its end.

use std::collections::HashSet;

use super::Severity;
use super::pairs::Pairs;
use crate::api::types::HandleKind;
use crate::effects::{Effect, VirtualMemory};
use crate::program::Holds;
use crate::races::order::Order;
use crate::races::replay::Access;
use crate::races::script::{Manner, NullUse};

/// `accesses` are all those of one object, by rank.
pub fn find(pairs: &mut Pairs, order: &Order, accesses: &[Access]) {
    let with = |manner| accesses.iter().filter(move |access| access.touch.manner == manner);
    // The end of a declared resource points at its declaration, as its creation does.
    let script = pairs.script;
    let span = |access: &Access| script.site(access.site).span;
    let declaration = with(Manner::Create).next().map(span);
    let mut sites = HashSet::new();
    for end in with(Manner::End).filter(|end| sites.insert(end.site)) {
        let is_implicit = declaration == Some(span(end));
        // Work that is queued by then never outlasts its context's memory, though the host may not wait for it.
        let is_of_context = matches!(script.effect_at(end.site), Effect::Destroy { handle } if handle.kind == HandleKind::Context);
        // A second end is also a use, so it needs no look of its own.
        for access in accesses.iter().filter(|access| access.touch.manner != Manner::End) {
            let moment = if is_of_context { access.doer.step } else { access.doer.node };
            if !order.precedes(moment, end.doer.node) && !pairs.has([end.site, access.site]) {
                report_late(pairs, order, end, access, is_implicit);
            }
        }
    }
    for creation in with(Manner::Create) {
        // A thread may name a buffer as soon as the call has returned, though its stream allocates it later.
        let needs_it = |access: &&Access| match access.touch.manner {
            Manner::Use => creation.doer.stream.is_none(),
            Manner::Read | Manner::Write => true,
            Manner::Create | Manner::End => false,
        };
        for access in accesses.iter().filter(needs_it) {
            if !order.precedes(creation.doer.node, access.doer.node)
                && !pairs.has([creation.site, access.site])
            {
                report_early(pairs, order, creation, access);
            }
        }
    }
}

pub fn report_null_uses(pairs: &mut Pairs) {
    let script = pairs.script;
    for (&site, &NullUse { actor, variable, made_at }) in &script.null_uses {
        if [site, made_at].iter().all(|&site| !script.site(site).is_racy) {
            let (makes, made) = if variable.holds == Holds::Pointer {
                ("allocates", "allocated")
            } else {
                ("creates", "created")
            };
            let steps = [
                (made_at, format!("{makes} it, on thread main")),
                (site, format!("uses it, on {}", script.thread_name(actor))),
            ];
            let title = format!("`{}` may be used before it is {made}", variable.name);
            pairs.add_steps(Severity::Error, title, steps, pairs.barrier_between(made_at, site));
        }
    }
}

fn report_late(pairs: &mut Pairs, order: &Order, end: &Access, access: &Access, is_implicit: bool) {
    let (script, name) = (pairs.script, pairs.name(end.touch.object));
    let ending = match script.effect_at(end.site) {
        Effect::VirtualMemory(VirtualMemory::Unmap { .. }) => "unmapped",
        Effect::VirtualMemory(VirtualMemory::Release { .. }) => "released",
        _ if script.objects[end.touch.object].size > 0 => "freed",
        _ => "destroyed",
    };
    if !order.precedes(end.doer.node, access.doer.node) {
        let cure = pairs.cure(order, access, end);
        return pairs.add(format!("`{name}` may be used after it is {ending}"), [access, end], cure);
    }
    let cure = if is_implicit {
        format!(
            "a declared resource ends before exit handlers run, so create `{name}` with a step in `setup`"
        )
    } else {
        format!("move {} after its last use", script.location(end.site))
    };
    pairs.add(format!("`{name}` is used after it is {ending}"), [end, access], cure);
}

fn report_early(pairs: &mut Pairs, order: &Order, creation: &Access, access: &Access) {
    let facts = &pairs.script.objects[creation.touch.object];
    let beginning = match creation.doer.stream {
        Some(_) => "its stream allocates it",
        None if matches!(
            pairs.script.effect_at(creation.site),
            Effect::VirtualMemory(VirtualMemory::Map { .. })
        ) =>
        {
            "it is mapped"
        }
        None if facts.size > 0 => "it is allocated",
        None => "it is created",
    };
    let cure = pairs.cure(order, creation, access);
    pairs.add(format!("`{}` may be used before {beginning}", facts.name), [creation, access], cure);
}
