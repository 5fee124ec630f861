//! Finds reads and writes of the same bytes that can happen at the same time.

use super::overlaps::Overlaps;
use super::pairs::Pairs;
use crate::races::order::Order;
use crate::races::replay::Access;
use crate::races::script::Manner;

/// `accesses` are all those of one object, by rank.
pub fn find(pairs: &mut Pairs, order: &mut Order, accesses: &[Access]) {
    let of_bytes = |access: &&Access| matches!(access.touch.manner, Manner::Read | Manner::Write);
    let accesses: Vec<_> = accesses.iter().filter(of_bytes).collect();
    if accesses.array_windows().all(|[earlier, later]| order.stands_for(later.doer.node, earlier.doer.node)) {
        return;
    }
    // Kernels are kept apart, so that many warnings cannot crowd out an error.
    let kinds = [(Manner::Write, false), (Manner::Write, true), (Manner::Read, false), (Manner::Read, true)];
    let kind_of = |access: &Access| (access.touch.manner, access.is_kernel);
    let mut earlier = kinds.map(|kind| {
        (
            kind,
            Overlaps::new(pairs.script, accesses.iter().copied().filter(|it| kind_of(it) == kind).collect()),
        )
    });
    for access in accesses {
        for (kind, earlier) in &mut earlier {
            if kind.0 == Manner::Write || access.touch.manner == Manner::Write {
                for other in earlier.racing_with(order, access, &|site| pairs.has([site, access.site])) {
                    if !pairs.has([other.site, access.site]) {
                        report(pairs, order, other, access);
                    }
                }
            }
            if *kind == kind_of(access) {
                earlier.admit_next();
            }
        }
    }
}

fn report(pairs: &mut Pairs, order: &Order, earlier: &Access, later: &Access) {
    let (left, right) = (&earlier.touch.bytes, &later.touch.bytes);
    let bytes = left.start.max(right.start)..left.end.min(right.end);
    let kind = if earlier.is_kernel && later.is_kernel { "kernels may race" } else { "a race" };
    let [first, second] = in_intended_order(order, earlier, later);
    let title = format!("{kind} on bytes {bytes:?} of `{}`", pairs.name(earlier.touch.object));
    pairs.add(title, [first, second], pairs.cure(order, first, second));
}

/// The order of their steps if there is one, and else a write before a read.
fn in_intended_order<'a>(order: &Order, left: &'a Access, right: &'a Access) -> [&'a Access<'a>; 2] {
    let precedence =
        |access: &Access| (access.touch.manner != Manner::Write, access.site, access.doer.thread);
    let keeps = match [(left, right), (right, left)]
        .map(|(one, other)| order.precedes(one.doer.step, other.doer.step))
    {
        // One launch of a graph queued both.
        [true, true] => left.doer.node < right.doer.node,
        [false, false] => precedence(left) <= precedence(right),
        [is_first, _] => is_first,
    };
    if keeps { [left, right] } else { [right, left] }
}
