//! Reads a step's `expect`.

use super::by_backend;
use super::reader::Reader;
use crate::api::Status;
use crate::api::status;
use crate::program::Expectation;
use crate::span::Checked;
use crate::spec::Node;

pub fn expectation(read: &mut Reader, node: &Node) -> Checked<Expectation> {
    let named = read.named_backend.name();
    Ok(by_backend::pick(read, "expect", node, Some(named), statuses)?.unwrap_or(Expectation::Success))
}

fn statuses(read: &mut Reader, node: &Node) -> Checked<Expectation> {
    let words = read.words(node, "a status")?;
    let mut statuses = Vec::new();
    for word in &words {
        let word = word.excerpt();
        match word.text {
            "error" | "any" if words.len() > 1 => {
                return word.fault(format!("`{}` cannot be one of a list", word.text)).into();
            }
            "error" => return Ok(Expectation::Error),
            "any" => return Ok(Expectation::Any),
            name => match Status::from_name(name).or_else(|| name.parse().ok().map(Status)) {
                Some(status) => statuses.push(status),
                None => {
                    let names = status::all().flat_map(|named| named.spellings());
                    return read.unknown_word(
                        word,
                        "status",
                        &names.chain(["error".into(), "any".into()]).collect::<Vec<_>>(),
                    );
                }
            },
        }
    }
    match statuses[..] {
        [] => node.fault("no status would satisfy an empty list").into(),
        [Status::SUCCESS] => Ok(Expectation::Success),
        _ => Ok(Expectation::OneOf(statuses)),
    }
}
