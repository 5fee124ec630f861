//! What a call or its work reads and writes.

use super::made::Made;
use super::objects::Objects;
use crate::api::Direction;
use crate::effects::Bytes;
use crate::expr::{Expr, Input};
use crate::program::{Code, EntryPoint, WordType, builtin};
use crate::races::script::{Manner, Ticket, Touch, WorkKind};

/// A copy or a fill with more rows counts as touching what lies between them too.
const MOST_ROWS: usize = 1024;

pub fn of_bytes(objects: &Objects, made: Made, bytes: Bytes, manner: Manner) -> Vec<Touch> {
    let touch =
        |address: usize, size: usize| objects.touches(made.process, address as u64, size as u64, manner);
    match bytes.row_count() {
        ..=MOST_ROWS => bytes.rows().flat_map(|row| touch(row, bytes.width)).collect(),
        _ => touch(bytes.address, bytes.span()),
    }
}

pub fn storing(objects: &Objects, made: Made, bytes: Bytes, value: u64) -> Vec<Touch> {
    let writes = of_bytes(objects, made, bytes, Manner::Write).into_iter();
    writes
        .map(|write| if bytes.row_count() == 1 { write.storing(value, bytes.element as u64) } else { write })
        .collect()
}

/// What the description says that the call reads and writes.
pub fn described(objects: &Objects, made: Made) -> Vec<Touch> {
    let touches = made.given.all_bytes().flat_map(|(direction, bytes)| match direction {
        Direction::In => of_bytes(objects, made, bytes, Manner::Read),
        Direction::Out | Direction::Inout => of_bytes(objects, made, bytes, Manner::Write),
        Direction::Watched | Direction::Named => Vec::new(),
    });
    touches.collect()
}

/// The kernel that waits at a gate touches nothing.
pub fn of_launch(objects: &Objects, made: Made, entry: Option<EntryPoint>) -> WorkKind {
    let (arguments, values) = (made.call.kernel_words(), &made.given.words[made.call.arguments.len()..]);
    if let [_, (_, &Expr::Input(Input::GateTicket(gate))), _] = arguments[..] {
        return WorkKind::WaitAtGate(Ticket { process: made.process, gate, release: values[1] });
    }
    let builtin = match entry.map(|entry| &made.notation.program.images[entry.image as usize].code) {
        Some(Code::Builtin(name)) => builtin::find(name),
        _ => None,
    };
    let (reach, mut touches) = (builtin.map_or(u64::MAX, |kernel| kernel.reach(values)), Vec::new());
    for (&(parameter, _), &value) in arguments.iter().zip(values) {
        if let WordType::Pointer { to_const } = parameter {
            let manner = if to_const { Manner::Read } else { Manner::Write };
            touches.extend(objects.touches(made.process, value, reach, manner).into_iter().map(|touch| {
                match builtin {
                    Some(kernel) if kernel.name == "set" => touch.storing(values[1], 4),
                    _ => touch,
                }
            }));
        }
    }
    WorkKind::Command { touches, is_kernel: !arguments.is_empty() }
}
