//! How an op is declared.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::field::Field;
use super::fields::Fields;
use super::state::Lowering;
use crate::api::Function;
use crate::span::Checked;

pub struct Family {
    pub title: &'static str,
    pub ops: &'static [Op],
}

#[derive(Clone, Copy)]
pub struct Op {
    pub name: &'static str,
    pub doc: &'static str,
    /// One step, in YAML. A test checks it.
    pub example: &'static str,
    /// A value that is not a map goes to the first, as does a map if that field is one.
    pub fields: &'static [Field],
    /// The functions that it may call.
    pub calls: &'static [Function],
    /// Those of them that are only a means to its end, so that it is no short form of theirs.
    pub means: &'static [Function],
    /// Whether its fields choose the function, so that `calls` cannot list it.
    pub calls_any: bool,
    /// Keys that it takes beside its name, such as `save` and `steps`.
    pub beside: &'static [Field],
    pub lower: fn(&mut Lowering, &Fields) -> Checked<()>,
}

impl Op {
    /// Supplies the parts that most ops leave out.
    pub const PLAIN: Self = Self {
        name: "",
        doc: "",
        example: "",
        fields: &[],
        calls: &[],
        means: &[],
        calls_any: false,
        beside: &[],
        lower: |_, _| Ok(()),
    };

    pub fn makes_calls(&self) -> bool {
        !self.calls.is_empty() || self.calls_any
    }
}

/// Every op.
#[derive(Clone, Copy)]
pub struct Catalog {
    pub families: &'static [&'static Family],
    /// One for each name of a function that a step may call directly.
    pub direct: &'static LazyLock<BTreeMap<&'static str, Op>>,
}

impl Catalog {
    /// Those of the families.
    pub fn short(self) -> impl Iterator<Item = &'static Op> {
        self.families.iter().flat_map(|family| family.ops)
    }

    pub fn all(self) -> impl Iterator<Item = &'static Op> {
        self.short().chain(self.direct.values())
    }

    pub fn short_form_of(self, function: Function) -> Option<&'static Op> {
        self.short().find(|op| op.calls.contains(&function) && !op.means.contains(&function))
    }

    /// A scenario with no direct call does not pay for their table.
    pub fn find(self, name: &str) -> Option<&'static Op> {
        if is_a_functions_name(name) {
            self.direct.get(name)
        } else {
            self.short().find(|op| op.name == name)
        }
    }
}

/// Each of the vendors' functions has a capital in its name, and no op or other key of a step has.
pub fn is_a_functions_name(key: &str) -> bool {
    key.contains(|letter: char| letter.is_ascii_uppercase())
}
