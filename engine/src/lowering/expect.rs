//! Reads a step's `expect`.

use super::by_backend;
use super::reader::Reader;
use crate::api::Status;
use crate::api::status;
use crate::expr::Type;
use crate::program::Expectation;
use crate::span::{Checked, Excerpt};
use crate::spec::Node;

pub fn expectation(read: &mut Reader, node: &Node) -> Checked<Expectation> {
    let named = by_backend::keys_of(read.named);
    Ok(by_backend::pick(read, "expect", node, &named, statuses)?.unwrap_or(Expectation::Success))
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
            _ => statuses.push(one_status(read, word)?),
        }
    }
    match statuses[..] {
        [] => node.fault("no status would satisfy an empty list").into(),
        [Status::SUCCESS] => Ok(Expectation::Success),
        _ => Ok(Expectation::OneOf(statuses)),
    }
}

fn one_status(read: &mut Reader, word: Excerpt) -> Checked<Status> {
    if let Some(status) = Status::from_name(word.text, read.backend()).or(word.text.parse().ok().map(Status))
    {
        return Ok(status);
    }
    if word.text.starts_with(|first: char| first.is_ascii_digit() || first == '-') {
        let number = read.typed(word)?.into_type(Type::Integer, word)?.as_constant();
        return match number.and_then(|number| i32::try_from(number as i64).ok()) {
            Some(number) => Ok(Status(number)),
            None => word.fault("a status must fit in an `int`, and be known before the run").into(),
        };
    }
    let names = status::all().flat_map(|named| named.spellings());
    let names: Vec<_> = names.chain(["error".into(), "any".into()]).collect();
    read.unknown_word(word, "status", &names).or_an_integer().into()
}
