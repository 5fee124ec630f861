//! A function's parameters or a struct's fields, with what a step gives for each. A type may name any of them.

use super::words;
use crate::api::{Release, Type as CType};
use crate::expr::{Expr, Type};
use crate::lowering::{Emit, Lowering};
use crate::scope::{Binding, Kernel, ResourceKind};
use crate::spec::Node;

/// A fault in a sibling is reported where that one is read, so nothing here refuses.
pub struct Siblings<'n>(pub Vec<(CType, Option<&'n Node>)>);

impl<'n> Siblings<'n> {
    pub fn node(&self, position: usize) -> Option<&'n Node> {
        self.0[position].1
    }

    /// Zero if it is left out.
    pub fn integer(&self, lowering: &mut Lowering, position: usize) -> Option<Expr> {
        match self.0[position] {
            (_, None) => Some(Expr::Constant(0)),
            // The call writes it.
            (CType::Pointer { .. }, _) => None,
            (_, Some(node)) => lowering.read().value(node, Type::Integer).ok(),
        }
    }

    pub fn kernel(&self, lowering: &mut Lowering, position: usize) -> Option<Kernel> {
        let is_kernel = |known: &Binding| matches!(known.resource_kind(), Some(ResourceKind::Kernel(_)));
        match lowering.names().reference(self.node(position)?, "kernel", &is_kernel).ok()?.resource_kind()? {
            ResourceKind::Kernel(kernel) => Some(kernel.clone()),
            _ => None,
        }
    }

    /// The type of an attribute's value, in place of `HeldBy`. In a list of attributes, `index` picks one.
    pub fn resolved(&self, lowering: &mut Lowering, kind: CType, index: usize, release: Release) -> CType {
        let CType::HeldBy(position) = kind else { return kind };
        let (attribute, node) = match self.0[position] {
            (CType::List { of, .. }, node) => (*of, node.and_then(|list| list.one_or_many().get(index))),
            single => single,
        };
        let CType::Enum(attributes) = attribute else { unreachable!("an attribute is of an enum") };
        let read = node.and_then(|node| words::read(lowering, node, attribute, release).ok());
        attributes.held_by(read.and_then(|read| read.argument.as_constant()), release)
    }
}
