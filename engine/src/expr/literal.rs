//! Number literals, with their units.

use super::Type;
use crate::span::{Checked, Excerpt};

const SIZES: [(&str, i128); 6] =
    [("B", 1), ("KiB", 1 << 10), ("MiB", 1 << 20), ("GiB", 1 << 30), ("TiB", 1 << 40), ("PiB", 1 << 50)];
const SECOND: i128 = 1_000_000_000;
const DURATIONS: [(&str, i128); 8] = [
    ("ns", 1),
    ("us", 1_000),
    ("µs", 1_000),
    ("μs", 1_000),
    ("ms", 1_000_000),
    ("s", SECOND),
    ("min", 60 * SECOND),
    ("h", 3600 * SECOND),
];

/// Without a plural's `s`.
const MISSPELT_UNITS: [&str; 10] =
    ["nsec", "usec", "msec", "sec", "second", "min", "minute", "hr", "hour", "byte"];

/// Reads the number that `rest` starts with. Gives its type, its word, and its length in bytes.
pub fn read(rest: Excerpt) -> Checked<(Type, u64, usize)> {
    let text = rest.text;
    let word_end =
        |from: usize| from + prefix_length(&text[from..], |next| next.is_alphanumeric() || next == '_');
    let radix = match text.get(..2) {
        Some("0x" | "0X") => 16,
        Some("0o") => 8,
        Some("0b") => 2,
        _ => 10,
    };
    if radix != 10 {
        let written = rest.part(0..word_end(0));
        return match u64::from_str_radix(&written.text[2..].replace('_', ""), radix) {
            Ok(word) => Ok((Type::Integer, word, written.text.len())),
            Err(_) => {
                written.fault(format!("`{}` is not a 64-bit number in base {radix}", written.text)).into()
            }
        };
    }

    let digits_end = decimal_length(text);
    let unit_start = digits_end + prefix_length(&text[digits_end..], |next| next == ' ' || next == '\u{a0}');
    let unit = &text[unit_start..word_end(unit_start)];
    let has_unit = !matches!(unit, "" | "and" | "or");
    let written = rest.part(0..if has_unit { unit_start + unit.len() } else { digits_end });
    let digits = text[..digits_end].replace('_', "");
    if matches!(digits.as_bytes(), [b'0', b'0'..=b'9', ..]) {
        let fault = written.fault(format!("`{}` could be decimal or octal", written.text));
        return fault.help("leave out the leading zero, or write `0o` for octal").into();
    }
    let (value_type, word) =
        if has_unit { with_unit(written, &digits, unit)? } else { plain(written, &digits)? };
    Ok((value_type, word, written.text.len()))
}

/// Whether a word starts with digits and goes on with no unit, not even a misspelt one, as `2d` and `16x16` do.
pub fn is_digits_then_text(word: &str) -> bool {
    let is_a_word = word.chars().all(|it| it.is_alphanumeric() || "_-.".contains(it));
    let (digits, rest) = word.split_at(decimal_length(word));
    let is_a_unit = SIZES.iter().chain(&DURATIONS).any(|(unit, _)| unit.eq_ignore_ascii_case(rest))
        || MISSPELT_UNITS.contains(&rest.to_lowercase().trim_end_matches('s'))
        || matches!(rest.to_uppercase().trim_end_matches('B'), "K" | "M" | "G" | "T");
    let has_a_radix = digits == "0" && rest.starts_with(['x', 'X', 'o', 'b']);
    let is_a_difference = rest.strip_prefix('-').is_some_and(|it| it.starts_with(char::is_numeric));
    is_a_word && !(digits.is_empty() || rest.is_empty() || is_a_unit || has_a_radix || is_a_difference)
}

fn prefix_length(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|next| !belongs(next)).unwrap_or(text.len())
}

/// The length of digits, a fraction and an exponent.
fn decimal_length(text: &str) -> usize {
    let digits_from =
        |from: usize| from + prefix_length(&text[from..], |next| next.is_ascii_digit() || next == '_');
    let mut end = digits_from(0);
    if text[end..].starts_with('.') {
        end = digits_from(end + 1);
    }
    match text.as_bytes()[end..] {
        [b'e' | b'E', b'0'..=b'9', ..] => digits_from(end + 1),
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => digits_from(end + 2),
        _ => end,
    }
}

fn plain(written: Excerpt, digits: &str) -> Checked<(Type, u64)> {
    if let Some(integer) = scaled(digits, 1).filter(|_| !digits.contains(['.', '-'])) {
        return Ok((Type::Integer, integer as u64));
    }
    match digits.parse::<f64>() {
        Ok(float) if float.is_finite() && digits.contains(['.', 'e', 'E']) => {
            Ok((Type::Float, float.to_bits()))
        }
        _ => written
            .fault(format!("`{}` is too large", written.text))
            .help("integers are signed 64-bit")
            .into(),
    }
}

fn with_unit(written: Excerpt, digits: &str, unit: &str) -> Checked<(Type, u64)> {
    let find = |units: &[(&str, i128)]| units.iter().find(|(name, _)| *name == unit).map(|(_, scale)| *scale);
    let (value_type, scale, smallest) = match (find(&SIZES), find(&DURATIONS)) {
        (Some(scale), _) => (Type::Integer, scale, "bytes"),
        (_, Some(scale)) => (Type::Duration, scale, "nanoseconds"),
        _ => {
            let upper = unit.to_uppercase();
            return match upper.trim_end_matches('B') {
                _ if unit == "m" => written.fault("`m` is ambiguous").help("write `min`, `ms` or `MiB`"),
                prefix @ ("K" | "M" | "G" | "T") => written
                    .fault(format!("`{unit}` is ambiguous: it could count in 1000s or in 1024s"))
                    .help(format!("write `{digits}{prefix}iB`, or the number in full")),
                _ => {
                    let names =
                        SIZES.iter().chain(&DURATIONS).map(|(name, _)| *name).filter(|name| name.is_ascii());
                    written.fault(format!("unknown unit `{unit}`")).suggest(unit, names)
                }
            }
            .into();
        }
    };
    match scaled(digits, scale) {
        Some(value) => Ok((value_type, value as u64)),
        None => {
            written.fault(format!("`{}` is not a whole 64-bit number of {smallest}", written.text)).into()
        }
    }
}

/// A decimal number times a scale, if that is exactly an `i64`.
fn scaled(digits: &str, scale: i128) -> Option<i64> {
    let (mantissa, exponent) = digits.split_once(['e', 'E']).unwrap_or((digits, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exponent = exponent.parse::<i32>().ok()?.checked_sub(fraction.len().try_into().ok()?)?;
    let value = format!("{whole}{fraction}").parse::<i128>().ok()?.checked_mul(scale)?;
    let power = 10i128.checked_pow(exponent.unsigned_abs())?;
    let value = if exponent >= 0 {
        value.checked_mul(power)?
    } else {
        (value % power == 0).then(|| value / power)?
    };
    value.try_into().ok()
}
