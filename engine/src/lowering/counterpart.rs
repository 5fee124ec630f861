//! Turns a call that a runtime lacks into the one that its description says to make instead.

use crate::api::constants::{Constant, device_id, location_type};
use crate::api::{Backend, Function, Mapped, Mapping, Release, StructKind, Type};
use crate::cpu;
use crate::expr::{Domain, Expr, Operator, Place};
use crate::program::{Argument, CValue, Struct, StructField};
use crate::scope::{no_counterpart, read_field};

/// Why a call cannot be made, if the condition holds.
pub struct Obstacle {
    pub condition: Expr,
    pub reason: String,
}

/// The call to make, and what may stand in its way.
pub struct Counterpart {
    pub function: Function,
    pub arguments: Vec<Argument>,
    pub obstacles: Vec<Obstacle>,
}

/// The mappings that lead to a function which the runtime has. Nothing if there is no way.
fn route(mut function: Function, release: Release) -> Option<Vec<&'static Mapping>> {
    let runs = |function: Function| match release.backend {
        Backend::Cpu => cpu::is_modelled(function),
        _ => function.description().exists_on(release),
    };
    let mut route: Vec<&Mapping> = Vec::new();
    while !runs(function) {
        let mapping = function.description().instead.as_ref()?;
        if route.iter().any(|earlier| std::ptr::eq(*earlier, mapping)) {
            return None;
        }
        route.push(mapping);
        function = mapping.function;
    }
    Some(route)
}

/// The function that a step calls on a runtime, if that has it or a counterpart.
pub fn called_for(function: Function, release: Release) -> Option<Function> {
    Some(route(function, release)?.last().map_or(function, |mapping| mapping.function))
}

/// The call itself, unless the runtime lacks it and has a counterpart.
pub fn of(function: Function, arguments: Vec<Argument>, release: Release) -> Counterpart {
    let mut call = Counterpart { function, arguments, obstacles: Vec::new() };
    let lacking = || no_counterpart(release, function.description().names().next().unwrap_or_default());
    match route(function, release) {
        Some(route) => route.into_iter().for_each(|mapping| call.follow(mapping, &lacking(), release)),
        // The worker says what `cpu` lacks, or has the function from elsewhere.
        None if release.backend == Backend::Cpu => {}
        None => call.obstacles.push(Obstacle { condition: Expr::Constant(1), reason: lacking() }),
    }
    call
}

impl Counterpart {
    fn follow(&mut self, mapping: &Mapping, lacking: &str, release: Release) {
        self.note_obstacles(mapping, lacking, release);
        let own = self.function.description().parameters;
        let mut given: Vec<_> = std::mem::take(&mut self.arguments).into_iter().map(Some).collect();
        for (source, parameter) in mapping.arguments.iter().zip(mapping.function.description().parameters) {
            let mut take =
                |position: usize| given[position].take().expect("a mapping uses each argument once");
            self.arguments.push(match *source {
                Mapped::Same(position) => respelled(take(position), parameter.kind, release),
                Mapped::Fixed(0) => Argument::Constant(0),
                Mapped::Fixed(word) => Argument::Named(word, format!("{word:#x}")),
                Mapped::LocationOf(position) => location_of(take(position), release),
                Mapped::DeviceOf(position) => device_of(&take(position), release),
                Mapped::Unread => Argument::Output(None),
                Mapped::Fields(fields) => gathered(
                    fields.iter().map(|&(path, position)| (path, take(position))),
                    parameter.kind,
                    release,
                ),
                Mapped::Field(position, path) => output_in(
                    given[position].as_ref().expect("it is only looked at"),
                    own[position].kind,
                    path,
                ),
            });
        }
        self.function = mapping.function;
    }

    fn note_obstacles(&mut self, mapping: &Mapping, lacking: &str, release: Release) {
        let differs =
            |value: Expr, word| value.binary(Operator::NotEqual, Domain::Integer, Expr::Constant(word));
        for &(position, word) in mapping.conditions {
            let parameter = &self.function.description().parameters[position];
            let wanted =
                if parameter.kind.scalar().is_some() { format!("{word:#x}") } else { "null".to_owned() };
            self.obstacles.push(Obstacle {
                condition: self.arguments[position]
                    .as_expr()
                    .map_or(Expr::Constant(1), |value| differs(value, word)),
                reason: format!("{lacking} unless `{}` is {wanted}", parameter.name),
            });
        }
        for source in mapping.arguments {
            let &Mapped::DeviceOf(position) = source else { continue };
            let kind = field_of(&self.arguments[position], StructKind::Location, "type", release);
            let [no_device, not_the_host] = [location_type::DEVICE, location_type::HOST]
                .map(|known| differs(kind.clone(), known.word(Release::CPU.backend)));
            self.obstacles.push(Obstacle {
                condition: no_device.binary(Operator::And, Domain::Integer, not_the_host),
                reason: format!("{lacking} unless its location is a device or the host"),
            });
        }
    }
}

/// The struct that takes the place of several outputs. It is null if any of them is.
fn gathered(
    outputs: impl Iterator<Item = (&'static str, Argument)>,
    parameter: Type,
    release: Release,
) -> Argument {
    let kind = parameter.inner().and_then(Type::as_struct).expect("it is the address of a struct");
    let mut fields = Vec::new();
    for (path, output) in outputs {
        let Argument::Output(save) = output else { return Argument::Constant(0) };
        let leaf = kind.leaf(release, path).expect("it has the field");
        fields.push(StructField {
            path: leaf.path,
            offset: leaf.offset,
            value: CValue::word(leaf.kind.scalar(), Argument::Constant(0), save),
        });
    }
    Argument::Reference(Box::new(CValue::Struct(Struct {
        kind: Some(kind),
        size: kind.layout(release).size,
        from: None,
        fields,
    })))
}

/// The output that takes the place of one field of a struct. Each such field has a word to itself.
fn output_in(output: &Argument, parameter: Type, path: &str) -> Argument {
    let kind = parameter.inner().and_then(Type::as_struct).expect("it is the address of a struct");
    let offset = kind.leaf(Release::CPU, path).expect("it has the field").offset;
    match output {
        Argument::Held(first) => {
            Argument::Output(Some(Place::Slot(first.after(offset / size_of::<u64>() as u32))))
        }
        Argument::Reference(value) if let CValue::Struct(it) = &**value => Argument::Output(
            it.fields
                .iter()
                .find(|field| field.offset == offset)
                .and_then(|field| field.value.save().cloned()),
        ),
        _ => Argument::Constant(0),
    }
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

/// The location has `cpu`'s numbers, since this runtime may have none.
fn device_of(location: &Argument, release: Release) -> Argument {
    let [kind, id] = ["type", "id"].map(|path| field_of(location, StructKind::Location, path, release));
    choose(
        &kind,
        location_type::HOST.word(Release::CPU.backend),
        [named(&device_id::HOST, release), id.into()],
    )
}

/// A number in a struct that is passed by value.
pub fn field_of(argument: &Argument, kind: StructKind, path: &str, release: Release) -> Expr {
    let (given, from) = match argument {
        Argument::Copy(value) if let CValue::Struct(it) = &**value => (&it.fields[..], it.from),
        Argument::Held(first) => (&[][..], Some(*first)),
        _ => unreachable!("it is a struct"),
    };
    match (given.iter().find(|field| field.path == path).map(|field| &field.value), from) {
        (Some(CValue::Number { value, .. }), _) => value.as_expr().expect("its fields are numbers"),
        (_, Some(first)) => read_field(first, &kind.leaf(release, path).expect("it has it")).expr,
        _ => Expr::Constant(0),
    }
}
