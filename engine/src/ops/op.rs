//! How an op is declared.

use super::{Fields, Lowering};
use crate::api::Function;
use crate::api::constants::Constant;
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
    /// Keys that it takes beside its name, such as `save` and `steps`.
    pub beside: &'static [Field],
    pub lower: fn(&mut Lowering, &Fields) -> Checked<()>,
}

impl Op {
    /// Supplies the parts that most ops leave out.
    pub const PLAIN: Self =
        Self { name: "", doc: "", example: "", fields: &[], calls: &[], beside: &[], lower: |_, _| Ok(()) };

    pub fn makes_calls(&self) -> bool {
        !self.calls.is_empty() || self.name == super::native::CALL.name
    }
}

#[derive(Clone, Copy)]
pub struct Field {
    pub name: &'static str,
    pub kind: Kind,
    pub doc: &'static str,
    pub is_required: bool,
}

impl Field {
    pub const fn required(name: &'static str, kind: Kind, doc: &'static str) -> Self {
        Self { name, kind, doc, is_required: true }
    }

    pub const fn optional(name: &'static str, kind: Kind, doc: &'static str) -> Self {
        Self { name, kind, doc, is_required: false }
    }

    /// `save`, for an op that has this result.
    pub const fn save(result: &'static str) -> Self {
        Self::optional("save", Kind::Name, result)
    }

    pub const OUT: Self = Self::optional("out", Kind::Null, "`null` passes a null output pointer.");
}

/// What a field holds.
#[derive(Clone, Copy)]
pub enum Kind {
    Integer,
    /// An integer of bytes.
    Size,
    Number,
    Duration,
    Condition,
    /// An expression of any type, `{text: …}`, or a list of them.
    Value,
    /// A number, text, a list or a map, with nothing computed.
    Literal,
    Text,
    /// A name that this defines.
    Name,
    /// The name of such a thing.
    Handle(&'static str),
    Choice(&'static [&'static str]),
    /// One of these by name, or a raw integer.
    Constant(&'static [Constant]),
    /// Any of these by name, or raw integers.
    Flags(&'static [Constant]),
    /// What `expect` takes.
    Statuses,
    Null,
    Steps,
    List(&'static Kind),
    OneOrMany(&'static Kind),
    /// From names that the user picks.
    Map(&'static Kind),
    Fields(&'static [Field]),
    /// A list of names, or a map from each name to these options.
    Declarations(&'static [Field]),
    /// The same, where the options are `count` and all but the first of these fields.
    Resources(&'static [Field]),
    Either(&'static [Kind]),
    /// One of these, or a map from back ends and their versions to one each.
    ByBackend(&'static Kind),
}
