//! What `cpu` has given the author, in the form in which `--observe` shows it.

use std::collections::BTreeMap;

use super::arguments::Composed;
use super::device::contents;
use crate::api::{Backend, Release, Scalar, Status, Type};
use crate::board::Digest;
use crate::fuzz::seen::{Answer, SUCCESS};

/// It has only the outputs that are numbers and constants.
pub fn of_call(composed: &Composed, status: Status, has_outputs: bool) -> Answer {
    let (parameters, mut outputs) = (composed.function.description().parameters, BTreeMap::new());
    for &(position, _) in composed.outputs.iter().filter(|_| has_outputs && status == Status::SUCCESS) {
        let (name, address) = (parameters[position].name, composed.words[position]);
        match parameters[position].kind.output().expect("it is an output") {
            Type::Struct(kind) => {
                for leaf in kind.leaves(Release::CPU) {
                    let shown = show(leaf.kind, address + u64::from(leaf.offset));
                    outputs.extend(shown.map(|value| (format!("{name}.{}", leaf.path), value)));
                }
            }
            Type::HeldBy(attribute) if let Type::Enum(enumeration) = parameters[attribute].kind => {
                let kind = enumeration.held_by(Some(composed.words[attribute]), Release::CPU);
                outputs.extend(show(kind, address).map(|value| (name.to_owned(), value)));
            }
            kind => outputs.extend(show(kind, address).map(|value| (name.to_owned(), value))),
        }
    }
    // Whether a poll finds the work over is timing, which must not change what the author writes.
    let status = if status == Status::NOT_READY { Status::SUCCESS } else { status };
    Answer { status: status.name(Backend::Cpu), outputs, ..Answer::default() }
}

fn show(kind: Type, address: u64) -> Option<String> {
    let scalar: Scalar = kind.scalar()?;
    let bits =
        contents(address, scalar.bytes()).iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
    let number = scalar.decode(bits);
    let member = match kind {
        Type::Enum(enumeration) if !enumeration.is_flags => enumeration.member_with(number, Release::CPU),
        _ => None,
    };
    Some(member.and_then(|it| it.names().next()).map_or_else(|| scalar.show(number), str::to_owned))
}

/// That of a `hash` step.
pub fn of_bytes(bytes: &[u8]) -> Answer {
    let outputs = [("hash".to_owned(), Digest::default().bytes(bytes).to_string())].into();
    Answer { status: SUCCESS.to_owned(), outputs, ..Answer::default() }
}
