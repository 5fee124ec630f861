//! The names that come from the vendors' headers: their constants and statuses, and the fields of their structs.
//!
//! They are looked up only after the scenario's own, so they take no name away from it.

use super::binding::{Binding, ResourceKind};
use crate::api::types::Stream;
use crate::api::{Leaf, Release, StructKind, Type as CType, constants, status};
use crate::expr::{Expr, Input, Scalar, Slot, Type, Typed, Unary};

/// A name's meaning, or else why this runtime has none for it.
pub type Found = Result<Binding, String>;

pub fn constant(name: &str, release: Release) -> Option<Found> {
    Some(Ok(match name {
        "legacy" | "hipStreamLegacy" | "cudaStreamLegacy" => Binding::StandardStream(Stream::LEGACY),
        "hipStreamPerThread" | "cudaStreamPerThread" => Binding::StandardStream(Stream::PER_THREAD),
        _ if let Some(named) = status::of_a_vendor(name) => match named.names_of(release.vendor()).next() {
            Some(_) => Binding::constant(Type::Integer, named.on(release.vendor()).0 as u64),
            None => return Some(Err(no_counterpart(release, name))),
        },
        _ if let Some(number) = constants::number_of(name, release) => {
            Binding::constant(Type::Integer, number as u64)
        }
        _ => return constants::find(name).map(|_| Err(no_counterpart(release, name))),
    }))
}

pub fn constant_names() -> impl Iterator<Item = &'static str> {
    let members = constants::ENUMERATIONS.iter().flat_map(|enumeration| *enumeration.members);
    let statuses = status::all().flat_map(|named| named.vendors_names).copied();
    members.flat_map(|member| member.names()).chain(statuses)
}

pub fn no_counterpart(release: Release, name: &str) -> String {
    format!("{release} has no counterpart of {name}")
}

/// Nothing if no release has a field at that path. One that only this release lacks is empty, with the reason.
pub fn field(
    kind: StructKind,
    first: Slot,
    path: &str,
    release: Release,
) -> Option<(Binding, Option<String>)> {
    if let Some(leaf) = kind.leaf(release, path) {
        return Some((binding_of(first, &leaf, release), None));
    }
    let zero =
        |kind: CType| Typed::new(kind.scalar().map_or(Type::Integer, Scalar::value_type), Expr::Constant(0));
    let empty = match kind.possible_leaves().iter().find(|leaf| leaf.is_at(path))?.kind {
        CType::Handle(kind) => Binding::Handle(ResourceKind::of_handle(kind), Expr::Constant(0)),
        text if text.is_text_field() => Binding::constant(Type::Text, 0),
        CType::Array(&element, length) => Binding::Fields(vec![zero(element); length as usize].into()),
        number => Binding::Value(zero(number)),
    };
    Some((empty, Some(format!("{} has no field {path} on {release}", kind.c_name(release.vendor())))))
}

fn binding_of(first: Slot, leaf: &Leaf, release: Release) -> Binding {
    match leaf.kind {
        CType::Handle(kind) => Binding::Handle(ResourceKind::of_handle(kind), read_field(first, leaf).expr),
        CType::Array(_, length) if leaf.kind.is_text_field() => Binding::Value(Typed::new(
            Type::Text,
            Expr::Input(Input::TextIn { first, offset: leaf.offset, length }),
        )),
        CType::Array(..) => Binding::Fields(
            (0..).map_while(|index| Some(read_field(first, &leaf.element(index, release)?))).collect(),
        ),
        _ => Binding::Value(read_field(first, leaf)),
    }
}

/// A field of the struct that starts at a slot.
pub fn read_field(first: Slot, leaf: &Leaf) -> Typed {
    const WORD: u32 = size_of::<u64>() as u32;
    let scalar = leaf.kind.scalar().unwrap_or(Scalar::U64);
    let word = Expr::Slot(first.after(leaf.offset / WORD));
    Typed::new(scalar.value_type(), word.unary(Unary::Field((leaf.offset % WORD) as u8, scalar)))
}
