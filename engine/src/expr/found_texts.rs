//! The texts that a runtime gives while a case runs. Their numbers follow those of the program's own.

use std::sync::OnceLock;

use super::Fault;
use crate::limits::FOUND_TEXTS;

/// Each stands once, so equal texts have equal numbers.
static FOUND: [OnceLock<Box<str>>; FOUND_TEXTS] = [const { OnceLock::new() }; _];

pub fn number_of(text: &str, own: &[String]) -> Result<u64, Fault> {
    let all =
        own.iter().map(String::as_str).chain(FOUND.iter().map(|place| &**place.get_or_init(|| text.into())));
    (0..).zip(all).find(|(_, known)| *known == text).map(|(number, _)| number).ok_or(Fault::TooManyTexts)
}

pub fn text(number: u64, own: &[String]) -> &str {
    match own.get(number as usize) {
        Some(text) => text,
        None => FOUND[number as usize - own.len()].get().expect("it got its number here"),
    }
}
