//! One piece of text, and how YAML has to spell it.

use std::fmt::Write;

use serde::{Deserialize, Serialize};

/// Quotes are kept, since they make a number in a matrix into text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scalar {
    text: String,
    /// Always true for a text that needs quotes, so that a scalar reads back as it was written.
    is_quoted: bool,
}

impl Scalar {
    /// It has quotes only if it needs them.
    pub fn plain(text: impl Into<String>) -> Self {
        let text = text.into();
        Self { is_quoted: needs_quotes(&text), text }
    }

    pub fn quoted(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_quoted: true }
    }

    /// Other readers of YAML would take keys such as `1` and `0x1` for the same one.
    pub(super) fn key(text: &str) -> Self {
        let is_word = text.starts_with(|first: char| first.is_alphabetic() || first == '_')
            && !["null", "true", "false"].iter().any(|typed| text.eq_ignore_ascii_case(typed));
        if is_word { Self::plain(text) } else { Self::quoted(text) }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// A spelling that holds anywhere, inside brackets or not.
    pub(super) fn on_one_line(&self) -> String {
        let text = &self.text;
        if !self.is_quoted {
            return text.clone();
        }
        if text.contains(['"', '\\']) && !text.contains('\'') && text.chars().all(is_visible) {
            return format!("'{text}'");
        }
        let mut spelt = String::from('"');
        for character in text.chars() {
            match character {
                '"' | '\\' | '\n' | '\t' => spelt.extend(character.escape_default()),
                _ if is_visible(character) => spelt.push(character),
                _ => _ = write!(spelt, "\\u{:04x}", u32::from(character)),
            }
        }
        spelt + "\""
    }

    /// Whether it is whole lines, such as a kernel's code, that can stand under a `|` as they are.
    pub(super) fn is_block(&self) -> bool {
        let text = &self.text;
        text.ends_with('\n')
            && !text.ends_with("\n\n")
            && !text.starts_with([' ', '\t', '\n'])
            && !text.contains(" \n")
            && text.chars().all(|character| matches!(character, '\n' | '\t') || is_visible(character))
    }
}

/// The others are spelt as escapes: YAML forbids them, takes them for the end of a line, or a person cannot see them.
fn is_visible(character: char) -> bool {
    !character.is_control()
        && !matches!(character, '\u{a0}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

fn needs_quotes(text: &str) -> bool {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let starts_well = unsigned.starts_with(|first: char| first.is_alphanumeric() || "_(./".contains(first));
    let is_harmless = |character| {
        is_visible(character) && !matches!(character, ',' | '[' | ']' | '{' | '}' | ':' | '#' | '?')
    };
    // The reader takes an open parenthesis before a comma for a value that was cut short.
    let is_open = text.matches('(').count() > text.matches(')').count();
    !starts_well || text.ends_with(' ') || !text.chars().all(is_harmless) || is_open
}
