//! Gives names and lines to what a worker has noted of a stray kernel.
//!
//! The note comes from memory that the kernel may have scribbled on, so no number in it is trusted.

use crate::api::Backend;
use crate::expr::{Expr, Place, Slot};
use crate::outcome::{
    NotedBuffer, NotedStray, Occasion, Rivals, Stray, StrayAccess, StrayBuffer, StrayKind, counted,
};
use crate::program::{Action, Call, Case, Holds, Step};
use crate::span::Location;

/// The report's field, and the sentence that says the same.
pub fn describe(case: &Case, noted: &NotedStray) -> (Stray, String) {
    let buffer = noted.buffer.map(|buffer| StrayBuffer {
        name: buffer.allocated.and_then(|step| name_given_at(case, step)),
        size: buffer.size as u64,
        offset: offset_in(buffer, noted.address),
        allocated_at: buffer.allocated.and_then(|step| location(case, step.site)),
        freed_at: buffer.freed.and_then(|site| location(case, site)),
    });
    let stray = Stray {
        kind: noted.kind,
        access: noted.access,
        kernel: noted.kernel.clone(),
        graph_launched_at: noted.graph_launch.and_then(|step| location(case, step.site)),
        buffer,
    };
    let sentence = sentence(case, noted, &stray);
    (stray, sentence)
}

fn offset_in(buffer: NotedBuffer, address: Option<usize>) -> i64 {
    address.unwrap_or_default().wrapping_sub(buffer.address) as i64
}

fn location(case: &Case, site: u32) -> Option<Location> {
    Some(case.sources.location(case.program.sites.get(site as usize)?.span))
}

fn sentence(case: &Case, noted: &NotedStray, stray: &Stray) -> String {
    let own_file = noted.step.and_then(|step| location(case, step.site)).map(|place| place.file);
    let line = |place: &Location| match own_file.as_ref() == Some(&place.file) {
        true => format!("line {}", place.line),
        false => place.to_string(),
    };
    let mut text = match &stray.kernel {
        Some(kernel) => format!("kernel `{kernel}`"),
        None => "an earlier kernel".to_owned(),
    };
    if let Some(place) = &stray.graph_launched_at {
        text += &format!(", in the graph launched at {},", line(place));
    }
    text += &format!(" {}", deed(stray, noted.address, case.program.backend));

    if let Some(buffer) = &stray.buffer {
        let mut facts = vec![counted(buffer.size as usize, "byte")];
        facts.extend(buffer.allocated_at.iter().map(|place| format!("allocated at {}", line(place))));
        facts.extend(buffer.freed_at.iter().map(|place| format!("freed at {}", line(place))));
        text += &format!(" ({})", facts.join(", "));
    }
    match noted.rivals {
        Rivals::None if stray.kernel.is_none() => text + "; this step found the damage",
        Rivals::None => text,
        Rivals::One { site } if let Some(place) = location(case, site) => {
            format!("{text}, unless the launch at {} did, which had it at the same time", line(&place))
        }
        Rivals::One { .. } | Rivals::Several => {
            text + ", unless another launch did that had it at the same time"
        }
    }
}

fn deed(stray: &Stray, address: Option<usize>, backend: Backend) -> String {
    let (touched, used) = match stray.access {
        Some(StrayAccess::Read) => ("read", "read"),
        Some(StrayAccess::Write) => ("wrote", "wrote to"),
        None => ("reached", "used"),
    };
    let Some(StrayBuffer { name, size, offset, .. }) = &stray.buffer else {
        return match (stray.kind, address) {
            (StrayKind::StackOverflow, _) => "overflowed its stack".to_owned(),
            (StrayKind::Instruction, _) => "ran an instruction that failed".to_owned(),
            (StrayKind::Freed, _) => format!("{used} a buffer that was freed long ago"),
            (StrayKind::Null, Some(address)) => format!("{used} a null pointer, at offset {address}"),
            // The simulated device does not know HIP's buffers.
            (_, Some(address)) if backend != Backend::Cpu => {
                format!("{used} the address {address:#x}, which it has no access to")
            }
            (_, Some(address)) => format!("{used} the address {address:#x}, which is in no buffer"),
            (_, None) => format!("{used} an address that is invalid or misaligned"),
        };
    };
    let name = name.as_ref().map_or("a buffer".to_owned(), |name| format!("`{name}`"));
    let bytes = |count: u64| counted(count as usize, "byte");
    match stray.kind {
        StrayKind::Overrun => match (*offset as u64).wrapping_sub(*size) {
            0 => format!("{touched} just past the end of {name}"),
            gap => format!("{touched} {} past the end of {name}", bytes(gap)),
        },
        StrayKind::Underrun => {
            format!("{touched} {} before the start of {name}", bytes(offset.unsigned_abs()))
        }
        StrayKind::Freed => format!("{used} freed memory, at offset {offset} of {name}"),
        _ => format!("{used} memory that it has no access to, at offset {offset} of {name}"),
    }
}

/// The name in which a step saves a new buffer's address.
fn name_given_at(case: &Case, step: Occasion) -> Option<String> {
    case.program.bodies().find_map(|(main, body)| {
        let (call, loop_index) = find_call(&mut body.steps.iter(), step.site, None)?;
        call.places_saved().find_map(|place| {
            let first = match &place {
                Place::Slot(slot) => *slot,
                Place::Element(element) => element.first,
            };
            let variable = if first.in_main_frame { main } else { body }.variable(first);
            let index = match &place {
                Place::Slot(slot) => Some(u64::from(slot.index - variable.first.index)),
                Place::Element(element) => {
                    step.pass.filter(|_| Some(&element.index) == loop_index.map(Expr::Slot).as_ref())
                }
            };
            match (variable.holds, variable.length, index) {
                (Holds::Pointer, None, _) | (Holds::Struct(_), ..) => Some(variable.name.clone()),
                (Holds::Pointer, Some(_), Some(index)) => Some(format!("{}({index})", variable.name)),
                (Holds::Pointer, Some(_), None) => Some(format!("{}(…)", variable.name)),
                _ => None,
            }
        })
    })
}

/// With the index of the innermost loop around it.
fn find_call<'a>(
    steps: &mut dyn Iterator<Item = &'a Step>,
    site: u32,
    loop_index: Option<Slot>,
) -> Option<(&'a Call, Option<Slot>)> {
    for step in steps {
        let found = match &step.action {
            Action::Call(call) if step.site == site => Some((call, loop_index)),
            Action::Repeat(repeat) => find_call(&mut step.inner(), site, Some(repeat.index)),
            _ => find_call(&mut step.inner(), site, loop_index),
        };
        if found.is_some() {
            return found;
        }
    }
    None
}
