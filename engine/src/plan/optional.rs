//! Reads the optional keys of a file and of its thread groups.

use std::time::Duration;

use crate::expr::Type;
use crate::lowering::{Emit, Fields, Lowering};
use crate::span::Checked;
use crate::spec::Node;

/// Reads an optional key. One that is refused reads as absent, and the fault is kept.
pub fn optional<'a, 'n, T>(
    lowering: &mut Lowering<'a>,
    fields: &Fields<'n>,
    key: &str,
    read: impl FnOnce(&mut Lowering<'a>, &'n Node) -> Checked<T>,
) -> Option<T> {
    let node = fields.get(key)?;
    lowering.attempt(|lowering| read(lowering, node))
}

pub fn holds(lowering: &mut Lowering, condition: &Node) -> Checked<bool> {
    Ok(lowering.read().constant(condition, Type::Boolean)? != 0)
}

/// `None` is `forever`.
pub fn duration(lowering: &mut Lowering, node: &Node) -> Checked<Option<Duration>> {
    lowering.read().constant_duration(node)
}
