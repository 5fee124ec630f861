//! Reads an argument or a field that fits a word: a number, an enum, flags, a handle or an address.

use crate::api::constants::{self, Enumeration};
use crate::api::types::HandleKind;
use crate::api::{Release, Status, Type as CType, status};
use crate::expr::{self, Domain, Expr, Operator, Scalar, Type};
use crate::lowering::{Emit, Lowering, handle_argument};
use crate::ops::kernels::{self, arguments};
use crate::program::Argument;
use crate::scope::{Binding, Column, Kernel, Resource, ResourceKind};
use crate::span::{Checked, Excerpt};
use crate::spec::Node;

/// An argument, and what is known of it.
pub struct Read {
    pub argument: Argument,
    /// The one that it names.
    pub resource: Option<Resource>,
    /// What it says of a module or a kernel that the call gives.
    pub gives: Option<ResourceKind>,
    /// That of the `__device__` variable that it names.
    pub size: Option<Expr>,
}

impl From<Argument> for Read {
    fn from(argument: Argument) -> Self {
        Self { argument, resource: None, gives: None, size: None }
    }
}

/// `null`, or a name for it, such as a routine's param.
pub fn is_null(lowering: &mut Lowering, node: &Node) -> bool {
    let word = node.as_scalar().filter(|_| !node.is_quoted());
    word.is_some_and(|word| matches!(lowering.scope().find(word.text), Some(Binding::Null)))
}

/// The bits of an `int` or of an `unsigned int`.
pub fn int_of_either_sign(lowering: &mut Lowering, node: &Node) -> Checked<Expr> {
    let value = lowering.read().value(node, Type::Integer)?;
    let apply =
        |left: Expr, operator, right: u64| left.binary(operator, Domain::Integer, Expr::Constant(right));
    let is_unsigned = apply(apply(value.clone(), Operator::ShiftRight, 31), Operator::Equal, 1);
    let signed = is_unsigned.choose(apply(value.clone(), Operator::Subtract, 1 << 32), value);
    lowering.read().encode(signed, Scalar::I32, node.scalar("a number")?)
}

/// Constants get the numbers that `release` has for them.
pub fn read(lowering: &mut Lowering, node: &Node, kind: CType, release: Release) -> Checked<Read> {
    match kind {
        CType::Enum(enumeration) => Ok(members(lowering, node, enumeration, release)?.into()),
        CType::Device => {
            let device = members(lowering, node, &constants::device_id::TYPE, release)?;
            lowering.scope().sees_every_device |= device.as_constant().is_none_or(|index| index as i64 > 0);
            Ok(device.into())
        }
        CType::Descriptor
            if let Ok(Some(file)) =
                lowering.names().resource(node, "file", |it| *it == ResourceKind::File) =>
        {
            Ok(Argument::from(file.load(Column::Handle)).into())
        }
        CType::Status if let Some(status) = portable_status(lowering, node) => {
            Ok(Argument::from(Expr::integer(status.0.into())).into())
        }
        CType::Handle(kind) => handle(lowering, node, kind),
        _ => match kind.scalar() {
            Some(scalar) => Ok(Argument::from(arguments::number(lowering, node, scalar)?).into()),
            None => address(lowering, node),
        },
    }
}

/// A vendor's name for one is a constant like any other.
fn portable_status(lowering: &mut Lowering, node: &Node) -> Option<Status> {
    let word = node.as_scalar().filter(|word| lowering.scope().find(word.text).is_none())?;
    let named = status::all().find(|named| named.portable() == word.text)?;
    Some(named.on(lowering.backend().vendor()))
}

/// Either vendor's names and integers, joined by `|`.
fn members(
    lowering: &mut Lowering,
    node: &Node,
    enumeration: &Enumeration,
    release: Release,
) -> Checked<Argument> {
    let (mut bits, mut spellings) = (Expr::Constant(0), Vec::new());
    for word in lowering.read().words(node, "a name or an integer")? {
        let whole = word.excerpt();
        let mut parts = Vec::new();
        split_at_bars(&expr::parse(whole)?, &mut parts);
        for part in parts {
            let value = match member(lowering, part, enumeration, release)? {
                Some((word, spelling)) => {
                    spellings.push(spelling);
                    Expr::Constant(word)
                }
                None => {
                    let value = lowering.read().typed(part)?.into_type(Type::Integer, part)?;
                    spellings.extend(value.as_constant().map(|raw| (raw as i64).to_string()));
                    integer(lowering, value, enumeration.scalar(), part)?
                }
            };
            bits = match bits {
                Expr::Constant(0) => value,
                _ => bits.binary(Operator::BitOr, Domain::Integer, value),
            };
        }
    }
    let has_a_name = spellings.iter().any(|spelling| spelling.starts_with(char::is_alphabetic));
    Ok(match bits {
        Expr::Constant(word) if has_a_name => Argument::Named(word, spellings.join(" | ")),
        bits => bits.into(),
    })
}

/// An integer is passed as it is, so 32 bits may be written with either sign.
fn integer(lowering: &mut Lowering, value: Expr, scalar: Scalar, written: Excerpt) -> Checked<Expr> {
    match value.as_constant() {
        Some(word) if (i64::from(i32::MIN)..=u32::MAX.into()).contains(&(word as i64)) => {
            Ok(Expr::Constant(scalar.decode(word)))
        }
        _ => lowering.read().encode(value, scalar, written),
    }
}

fn split_at_bars<'a>(syntax: &expr::Syntax<'a>, parts: &mut Vec<Excerpt<'a>>) {
    match &syntax.form {
        expr::Form::Binary(Operator::BitOr, sides) => {
            sides.iter().for_each(|side| split_at_bars(side, parts))
        }
        _ => parts.push(syntax.written),
    }
}

/// The number and the spelling of the constant that a word names. Nothing if it is some other expression.
fn member(
    lowering: &mut Lowering,
    word: Excerpt,
    enumeration: &Enumeration,
    release: Release,
) -> Checked<Option<(u64, String)>> {
    if !expr::is_name(word.text) {
        return Ok(None);
    }
    let names = || enumeration.members.iter().flat_map(|member| member.names());
    match (lowering.scope().find(word.text), enumeration.member_called(word.text)) {
        (Some(Binding::Value(value)), _) if value.value_type == Type::Text => {
            lowering.read().unknown_word(word, "constant", &Vec::from_iter(names())).into()
        }
        (Some(_), _) => Ok(None),
        (None, Some(_)) => Ok(lowering.scope().spelled_member(enumeration, word.text, release)),
        (None, None) if constants::find(word.text).is_some() || status::of_a_vendor(word.text).is_some() => {
            let own_vendor = |name: &&str| name.starts_with(['h', 'H']) == word.text.starts_with(['h', 'H']);
            let fault = word.fault(format!("`{}` belongs to another kind of argument", word.text));
            fault
                .help(format!("this one takes names like `{}`", names().find(own_vendor).unwrap_or_default()))
                .into()
        }
        (None, None) if constants::looks_like_one(word.text) => {
            let fault = word.fault(format!("unknown constant `{}`", word.text));
            fault.suggest(word.text, names()).or_an_integer().into()
        }
        (None, None) => {
            // The likely mistake is an op's spelling, such as `device_to_host`.
            let ending = word.text.replace('_', "").to_lowercase();
            let fault = word.fault(format!("unknown name `{}`", word.text));
            match names().find(|name| ending.len() > 3 && name.to_lowercase().ends_with(&ending)) {
                Some(name) => fault
                    .help(format!("a direct call takes the vendors' names: write `{name}`"))
                    .or_an_integer()
                    .into(),
                None => {
                    let is_value =
                        |known: &Binding| matches!(known, Binding::Value(_) | Binding::Variable(..));
                    lowering.scope().unknown(word, "name", is_value).or_an_integer().into()
                }
            }
        }
    }
}

fn handle(lowering: &mut Lowering, node: &Node, kind: HandleKind) -> Checked<Read> {
    let fits = |known: &Binding| match known.resource_kind() {
        Some(ResourceKind::File) => kind == HandleKind::FileHandle,
        Some(found) => found.noun() == kind.noun(),
        None => matches!(known, Binding::Null),
    };
    match lowering.names().reference(node, kind.noun(), &fits)? {
        Binding::Resource(resource) => {
            let argument = match &resource.kind {
                ResourceKind::Kernel(kernel) if kernel.is_registered => {
                    kernels::look_up(lowering, Argument::Symbol(kernel.entry))?
                }
                ResourceKind::File => resource.load(Column::Companion).into(),
                _ => resource.load(Column::Handle).into(),
            };
            let gives = match &resource.kind {
                ResourceKind::Kernel(kernel) => {
                    Some(ResourceKind::Kernel(Kernel { is_registered: false, ..kernel.clone() }))
                }
                _ => None,
            };
            Ok(Read { resource: Some(resource), gives, ..argument.into() })
        }
        standard => Ok(handle_argument(lowering.backend(), &standard).into()),
    }
}

/// A buffer with its offset, `null`, or an integer such as a struct's pointer.
fn address(lowering: &mut Lowering, node: &Node) -> Checked<Read> {
    let fits = |known: &Binding| match known {
        Binding::Value(expr::Typed { value_type, .. }) | Binding::Variable(value_type, _) => {
            value_type.is_integer()
        }
        _ => matches!(known, Binding::Null) || matches!(known.resource_kind(), Some(ResourceKind::Buffer(_))),
    };
    Ok(match lowering.names().reference(node, "buffer", &fits)? {
        Binding::Resource(buffer) => {
            let address = Argument::from(buffer.address(Column::Handle));
            Read { resource: Some(buffer), ..address.into() }
        }
        Binding::Value(value) => {
            Argument::from(lowering.read().settled(value.expr, node.scalar("an address")?)?).into()
        }
        Binding::Variable(_, slot) => Argument::Slot(slot).into(),
        _ => Argument::Constant(0).into(),
    })
}
