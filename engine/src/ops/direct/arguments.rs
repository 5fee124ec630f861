//! Reads each of a direct call's arguments, by its parameter's type.

use super::composites::Composites;
use super::inputs;
use super::outputs::Outputs;
use super::siblings::Siblings;
use super::words::{self, Read, is_null};
use crate::api::{Description, Direction, Release, StructKind, Type as CType};
use crate::expr::{self, Expr, Scalar, Unary};
use crate::limits;
use crate::lowering::{Emit, Lowering};
use crate::program::{Argument, CValue};
use crate::span::Checked;
use crate::spec::Node;

/// Gives each argument, and what the call's outputs become.
pub fn read(
    lowering: &mut Lowering,
    description: &Description,
    given: &[Node],
) -> Checked<(Vec<Read>, Outputs)> {
    let kinds = || description.parameters.iter().map(|parameter| parameter.kind);
    let (siblings, mut outputs) =
        (Siblings(kinds().zip(given.iter().map(Some)).collect()), Outputs::default());
    let (release, api) = (lowering.release(), description.api(lowering.backend().vendor()));
    let mut reader = Composites { lowering, outputs: &mut outputs, release, api };
    // An output's name may be an input too, and what it becomes may depend on the inputs. So those come first.
    let mut arguments = Vec::new();
    for position in 0..given.len() {
        arguments.push(input(&mut reader, description, &siblings, position)?);
    }
    reader.outputs.expect_from(&arguments);
    for (position, (kind, node)) in kinds().zip(given).enumerate() {
        if is_written(kind) && !is_null(reader.lowering, node) {
            arguments[position] = output(&mut reader, node, kind, &siblings)?.into();
        }
    }
    for (position, kind) in kinds().enumerate() {
        keep_within_room(&mut arguments, position, kind, given)?;
    }
    Ok((arguments, outputs))
}

fn is_written(kind: CType) -> bool {
    kind.output().is_some() || matches!(kind, CType::List { direction: Direction::Out, .. } | CType::Chars(_))
}

/// Null for an output.
fn input(
    reader: &mut Composites,
    description: &Description,
    siblings: &Siblings,
    position: usize,
) -> Checked<Read> {
    let (kind, node) =
        (description.parameters[position].kind, siblings.node(position).expect("each is given"));
    let release = reader.release;
    let argument = match kind {
        _ if is_written(kind) => Argument::Constant(0),
        _ if description.is_unsigned_on_cuda_alone(position) => {
            words::int_of_either_sign(reader.lowering, node)?.into()
        }
        // It is only mapped to a device's index, and need not be one that this runtime has.
        CType::Struct(kind @ StructKind::Location) if !description.exists_on(release) => {
            let mut mapped = Composites {
                lowering: reader.lowering,
                outputs: reader.outputs,
                release: Release::CPU,
                api: reader.api,
            };
            mapped.pass_struct(node, kind, Argument::Copy)?
        }
        CType::Struct(kind) => reader.pass_struct(node, kind, Argument::Copy)?,
        CType::List { .. } => reader.pass_list(node, kind, siblings)?,
        CType::Pointer { to, is_used_later, .. } if !is_null(reader.lowering, node) => {
            match siblings.resolved(reader.lowering, *to, 0, release) {
                CType::Struct(kind) => reader.pass_struct(node, kind, Argument::Reference)?,
                to => match words::read(reader.lowering, node, to, release)?.argument {
                    value if is_used_later => Argument::Lasting(value.as_expr().expect("it fits a word")),
                    value => Argument::Reference(Box::new(CValue::word(to.scalar(), value, None))),
                },
            }
        }
        _ => return inputs::read(reader.lowering, node, kind, siblings, release),
    };
    Ok(argument.into())
}

fn output(reader: &mut Composites, node: &Node, kind: CType, siblings: &Siblings) -> Checked<Argument> {
    let mut constant = |position| {
        let count = siblings.integer(reader.lowering, position)?.as_constant()?;
        u32::try_from(count).ok().filter(|count| (1..=limits::SLOTS / 4).contains(count))
    };
    let (direction, to, is_used_later) = match kind {
        CType::Chars(size) => {
            let size = constant(size);
            return reader.outputs.name_chars(reader.lowering, node, size).map(Argument::Elements);
        }
        CType::List { of, count, .. } if node.as_scalar().is_some() && of.as_struct().is_none() => {
            let length = constant(count);
            return reader.outputs.name_array(reader.lowering, node, *of, length).map(Argument::Elements);
        }
        CType::List { of, .. } if node.as_scalar().is_some() => {
            let fault =
                node.fault(format!("expected a list with a map for each `{}`", of.c_name(reader.api)));
            return fault.help("name the fields that you want: `[{FIELD: {save: NAME}}]`").into();
        }
        CType::List { .. } => return reader.pass_list(node, kind, siblings),
        CType::Pointer { direction, to, is_used_later } => (direction, *to, is_used_later),
        _ => unreachable!("it is written"),
    };
    let to = siblings.resolved(reader.lowering, to, 0, reader.release);
    if let Some(kind) = to.as_struct()
        && (direction == Direction::Inout || node.as_map().is_some())
    {
        return reader.pass_struct(node, kind, Argument::Reference);
    }
    let (lowering, outputs) = (&mut *reader.lowering, &mut *reader.outputs);
    Ok(match to {
        CType::Struct(_) | CType::Pitched(_) => Argument::Held(outputs.name_struct(lowering, node, to)?),
        CType::Array(of, length) => {
            Argument::Elements(outputs.name_array(lowering, node, *of, Some(length))?)
        }
        _ if direction == Direction::Inout => {
            let first = Box::new(set_by_let(lowering, node, to)?.into());
            Argument::Exchanged(first, Some(outputs.name(lowering, node, to)?))
        }
        _ if is_used_later => Argument::LateOutput(outputs.name(lowering, node, to)?),
        _ => Argument::Output(Some(outputs.name(lowering, node, to)?)),
    })
}

/// Has the step fail, if its count would take the call past the end of this list.
fn keep_within_room(arguments: &mut [Read], position: usize, kind: CType, given: &[Node]) -> Checked<()> {
    let (count, room) = match (kind, &arguments[position].argument) {
        (CType::Chars(size), Argument::Elements(words)) => (size, words.length * size_of::<u64>() as u32),
        (CType::List { count, .. }, Argument::Elements(elements)) => (count, elements.length),
        (CType::List { count, .. }, Argument::Reference(value)) if let CValue::List(list) = &**value => {
            (count, list.length)
        }
        _ => return Ok(()),
    };
    let argument = match &mut arguments[count].argument {
        Argument::Exchanged(first, _) => &mut **first,
        plain => plain,
    };
    let Some(value) = argument.as_expr() else { return Ok(()) };
    if let Some(Err(fault)) = value.as_constant().map(|word| Unary::Room(room).apply(word)) {
        return given[count].fault(fault.to_string()).into();
    }
    *argument = value.unary(Unary::Room(room)).into();
    Ok(())
}

fn set_by_let(lowering: &mut Lowering, node: &Node, kind: CType) -> Checked<Expr> {
    let name = node.scalar("a name that `let` has set")?;
    if !expr::is_name(name.text) || lowering.scope().find(name.text).is_none() {
        let fault =
            name.fault("the call reads this argument and writes it too, so it must be a name with a value");
        return fault.help("set one first: `let: {NAME: VALUE}`").into();
    }
    lowering.read().encoded(node, kind.scalar().unwrap_or(Scalar::U64))
}
