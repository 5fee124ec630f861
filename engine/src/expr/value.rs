//! The types of values, and how values read as text.

use std::fmt::Write;

use serde::{Deserialize, Serialize};

use super::{Environment, Expr, Fault, found_texts};
use crate::api::{Backend, Status};

/// The duration that never ends, in nanoseconds.
pub const FOREVER: i64 = i64::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Type {
    Integer,
    /// An integer that came from a `u64`, and so is never negative.
    Unsigned,
    Float,
    /// 0 or 1.
    Boolean,
    /// Nanoseconds.
    Duration,
    /// An index into the program's texts, where each text stands once.
    Text,
    /// An integer that `hex` has marked for printing.
    Hex,
    /// What a call returned, in that back end's numbers.
    Status(Backend),
}

impl Type {
    pub fn is_integer(self) -> bool {
        matches!(self, Self::Integer | Self::Unsigned)
    }

    pub fn described(self) -> &'static str {
        match self {
            Self::Integer | Self::Unsigned => "an integer",
            Self::Float => "a float",
            Self::Boolean => "a condition",
            Self::Duration => "a duration",
            Self::Text => "text",
            Self::Hex => "hex text",
            Self::Status(_) => "a status",
        }
    }

    /// Appends a value of this type, spelled so that an expression would read it back.
    pub fn write(self, word: u64, texts: &[String], out: &mut String) {
        let written = match self {
            Self::Integer => write!(out, "{}", word as i64),
            Self::Unsigned => write!(out, "{word}"),
            Self::Float => write!(out, "{:?}", f64::from_bits(word)),
            Self::Boolean => write!(out, "{}", word != 0),
            Self::Duration => out.write_str(&format_duration(word as i64)),
            Self::Text => out.write_str(found_texts::text(word, texts)),
            Self::Hex => write!(out, "{word:#x}"),
            Self::Status(backend) => out.write_str(&Status(word as i32).name(backend)),
        };
        written.expect("a String takes any text");
    }

    pub fn format(self, word: u64, texts: &[String]) -> String {
        let mut text = String::new();
        self.write(word, texts, &mut text);
        text
    }
}

/// Nanoseconds, exactly, in the largest unit up to seconds that they fill.
pub fn format_duration(nanoseconds: i64) -> String {
    const UNITS: [(&str, u32); 3] = [("s", 9), ("ms", 6), ("us", 3)];
    if nanoseconds == FOREVER {
        return "forever".to_owned();
    }
    let (sign, size) = (if nanoseconds < 0 { "-" } else { "" }, nanoseconds.unsigned_abs());
    let fits = |&(_, digits): &(&str, u32)| size == 0 || size >= 10u64.pow(digits);
    let (unit, digits) = UNITS.into_iter().find(fits).unwrap_or(("ns", 0));
    let scale = 10u64.pow(digits);
    let fraction = format!(".{:01$}", size % scale, digits as usize);
    format!("{sign}{}{}{unit}", size / scale, fraction.trim_end_matches('0').trim_end_matches('.'))
}

/// Text with `${…}` in it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Template(pub Vec<Piece>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Piece {
    Literal(String),
    Value(Type, Expr),
}

impl Template {
    pub fn literal(text: impl Into<String>) -> Self {
        Self(vec![Piece::Literal(text.into())])
    }

    /// The whole text, if none of it waits for the run.
    pub fn as_literal(&self) -> Option<&str> {
        match &self.0[..] {
            [] => Some(""),
            [Piece::Literal(text)] => Some(text),
            _ => None,
        }
    }

    /// Appends the text, so that a loop can reuse one buffer.
    pub fn write(
        &self,
        environment: &impl Environment,
        texts: &[String],
        out: &mut String,
    ) -> Result<(), Fault> {
        for piece in &self.0 {
            match piece {
                Piece::Literal(text) => out.push_str(text),
                Piece::Value(value_type, value) => value_type.write(value.evaluate(environment)?, texts, out),
            }
        }
        Ok(())
    }
}

/// Two digits for each byte.
pub fn format_hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
