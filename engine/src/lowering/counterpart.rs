//! Turns a call that a runtime lacks into the one that its description says to make instead.

use crate::api::constants::{Constant, device_id, location_type};
use crate::api::{Function, Mapped, Release, StructKind, Type};
use crate::expr::{Domain, Expr, Operator};
use crate::program::{Argument, CValue};
use crate::scope::{no_counterpart, read_field};

/// Why a call cannot be made, if the condition holds.
pub struct Obstacle {
    pub condition: Expr,
    pub reason: String,
}

pub fn obstacles(function: Function, arguments: &[Argument], release: Release) -> Vec<Obstacle> {
    let description = function.description();
    if description.exists_on(release) {
        return Vec::new();
    }
    let lacking = no_counterpart(release, description.names().next().unwrap_or_default());
    let Some(mapping) = &description.instead else {
        return vec![Obstacle { condition: Expr::Constant(1), reason: lacking }];
    };
    let differs = |value: Expr, word| value.binary(Operator::NotEqual, Domain::Integer, Expr::Constant(word));
    let dropped = mapping.conditions.iter().map(|&(position, word)| Obstacle {
        condition: differs(arguments[position].as_expr().expect("a condition is on a number"), word),
        reason: format!("{lacking} unless `{}` is {word:#x}", description.parameters[position].name),
    });
    let unnamed_locations = mapping.arguments.iter().filter_map(|source| {
        let &Mapped::DeviceOf(position) = source else { return None };
        let kind = location_field(&arguments[position], "type", release);
        let [no_device, not_the_host] = [location_type::DEVICE, location_type::HOST]
            .map(|known| differs(kind.clone(), known.word(Release::CPU.backend)));
        Some(Obstacle {
            condition: no_device.binary(Operator::And, Domain::Integer, not_the_host),
            reason: format!("{lacking} unless its location is a device or the host"),
        })
    });
    dropped.chain(unnamed_locations).collect()
}

/// The call itself, unless the runtime lacks it and has a counterpart.
pub fn of(function: Function, arguments: Vec<Argument>, release: Release) -> (Function, Vec<Argument>) {
    let description = function.description();
    let Some(mapping) = description.instead.as_ref().filter(|_| !description.exists_on(release)) else {
        return (function, arguments);
    };
    let mut given: Vec<_> = arguments.into_iter().map(Some).collect();
    let mut take = |position: usize| given[position].take().expect("a mapping uses each argument once");
    let mapped = mapping.arguments.iter().zip(mapping.function.description().parameters);
    let mapped = mapped.map(|(source, parameter)| match *source {
        Mapped::Same(position) => respelled(take(position), parameter.kind, release),
        Mapped::Fixed(0) => Argument::Constant(0),
        Mapped::Fixed(word) => Argument::Named(word, format!("{word:#x}")),
        Mapped::LocationOf(position) => location_of(take(position), release),
        Mapped::DeviceOf(position) => device_of(&take(position), release),
    });
    (mapping.function, mapped.collect())
}

/// A constant of one enum, under the name that its number has in the counterpart's.
fn respelled(argument: Argument, kind: Type, release: Release) -> Argument {
    match (&argument, kind) {
        (&Argument::Named(word, _), Type::Enum(enumeration)) if !enumeration.is_flags => {
            let member = enumeration.member_with(word, release).and_then(|it| it.spelled_for(release));
            member.map_or(Argument::Constant(word), |(word, name)| Argument::Named(word, name))
        }
        _ => argument,
    }
}

pub fn named(constant: &Constant, release: Release) -> Argument {
    Argument::Named(constant.word(release.backend), constant.spelling(release.backend))
}

/// `then` if the value is the constant's number. A choice that is known before the run keeps its name.
fn choose(value: &Expr, wanted: u64, [then, otherwise]: [Argument; 2]) -> Argument {
    let condition = value.clone().binary(Operator::Equal, Domain::Integer, Expr::Constant(wanted));
    match (condition.as_constant(), then.as_expr().zip(otherwise.as_expr())) {
        (Some(0), _) => otherwise,
        (None, Some((then, otherwise))) => condition.choose(then, otherwise).into(),
        _ => then,
    }
}

fn location_of(device: Argument, release: Release) -> Argument {
    let (index, host) =
        (device.as_expr().expect("a device is a number"), device_id::HOST.word(release.backend));
    let kinds = [&location_type::HOST, &location_type::DEVICE].map(|kind| named(kind, release));
    let fields = [
        ("type", choose(&index, host, kinds)),
        ("id", choose(&index, host, [Argument::Constant(0), device])),
    ];
    Argument::Copy(Box::new(CValue::described_struct(StructKind::Location, release, fields)))
}

fn device_of(location: &Argument, release: Release) -> Argument {
    let [kind, id] = ["type", "id"].map(|path| location_field(location, path, release));
    choose(
        &kind,
        location_type::HOST.word(Release::CPU.backend),
        [named(&device_id::HOST, release), id.into()],
    )
}

/// The location has `cpu`'s numbers, since this runtime may have none.
fn location_field(location: &Argument, path: &str, release: Release) -> Expr {
    let (given, from) = match location {
        Argument::Copy(value) if let CValue::Struct(it) = &**value => (&it.fields[..], it.from),
        Argument::Held(first) => (&[][..], Some(*first)),
        _ => unreachable!("a location is a struct"),
    };
    match (given.iter().find(|field| field.path == path).map(|field| &field.value), from) {
        (Some(CValue::Number { value, .. }), _) => value.as_expr().expect("its fields are numbers"),
        (_, Some(first)) => {
            read_field(first, &StructKind::Location.leaf(release, path).expect("it has it")).expr
        }
        _ => Expr::Constant(0),
    }
}
