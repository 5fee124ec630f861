//! Numbers as people read them, and text that cannot steer a terminal.

use indicatif::HumanCount;

use crate::outcome::Metric;

/// Replaces each control character but a tab with one visible character, so that columns hold.
pub fn harmless(text: &str) -> String {
    const CONTROL_PICTURES: u32 = 0x2400;
    let visible = |character: char| match character {
        '\t' => character,
        '\0'..' ' => char::from_u32(CONTROL_PICTURES + character as u32).unwrap_or_default(),
        // The last two ranges change the direction of the text that follows.
        '\u{7f}'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            char::REPLACEMENT_CHARACTER
        }
        _ => character,
    };
    text.chars().map(visible).collect()
}

/// A harmless line of about this many characters at most.
pub fn shortened(line: &str, widest: usize) -> String {
    match line.char_indices().nth(widest) {
        Some((end, _)) => harmless(&line[..end]) + "…",
        None => harmless(line),
    }
}

/// `a, b, c and 40 more`.
pub fn first_few(items: impl IntoIterator<Item: ToString, IntoIter: ExactSizeIterator>) -> String {
    const NAMED: usize = 3;
    let mut items = items.into_iter();
    let named = Vec::from_iter(items.by_ref().take(NAMED).map(|item| item.to_string())).join(", ");
    match items.len() {
        0 => named,
        rest => format!("{named} and {} more", HumanCount(rest as u64)),
    }
}

/// The first and last lines of a text, each harmless and cut to a readable width.
pub fn abridged(text: &str, lines_at_each_end: usize) -> Vec<String> {
    const WIDEST: usize = 400;
    let shown = |line| shortened(line, WIDEST);
    let left_out = text.lines().count().saturating_sub(2 * lines_at_each_end);
    if left_out <= 1 {
        return text.lines().map(shown).collect();
    }
    let first = text.lines().take(lines_at_each_end).map(shown);
    let last = text.lines().skip(lines_at_each_end + left_out).map(shown);
    first.chain([format!("… {} …", counted(left_out, "more line"))]).chain(last).collect()
}

/// About this many bytes from each end of a text.
pub fn both_ends(text: &str, bytes: usize) -> String {
    match (text.floor_char_boundary(bytes), text.ceil_char_boundary(text.len().saturating_sub(bytes))) {
        (first, last) if last > first => {
            format!("{}\n[more is in the JSON report]\n{}", &text[..first], &text[last..])
        }
        _ => text.to_owned(),
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", HumanCount(count as u64), if count == 1 { "" } else { "s" })
}

fn integer(value: i64) -> String {
    format!("{}{}", if value < 0 { "-" } else { "" }, HumanCount(value.unsigned_abs()))
}

pub fn seconds(seconds: f64) -> String {
    format!("{seconds:.3}s")
}

/// To three significant digits, in powers of 1,000, as bandwidths are quoted.
fn bytes(amount: f64) -> String {
    let (mut scaled, mut prefixes) = (amount, &["", "k", "M", "G", "T", "P", "E"][..]);
    while scaled.abs() >= 999.5 && prefixes.len() > 1 {
        (scaled, prefixes) = (scaled / 1000.0, &prefixes[1..]);
    }
    let decimals = [99.95, 9.995].into_iter().filter(|&bound| scaled.abs() < bound).count();
    let decimals = if scaled == amount && amount.fract() == 0.0 { 0 } else { decimals };
    format!("{scaled:.decimals$} {}B", prefixes[0])
}

fn is_in_bytes(metric: &Metric) -> bool {
    metric.unit.as_deref() == Some(Metric::BYTES)
}

pub fn total(metric: &Metric) -> String {
    if is_in_bytes(metric) { bytes(metric.count as f64) } else { integer(metric.count) }
}

pub fn rate(metric: &Metric) -> String {
    let per_second = metric.rate;
    if is_in_bytes(metric) {
        format!("{}/s", bytes(per_second))
    } else if per_second.abs() < 100.0 {
        format!("{per_second:.2}/s")
    } else {
        format!("{}/s", integer(per_second.round() as i64))
    }
}

/// To three significant digits.
pub fn latency(nanoseconds: u64) -> String {
    let step = 10u64.pow(nanoseconds.max(1).ilog10().saturating_sub(2));
    crate::expr::format_duration(((nanoseconds + step / 2) / step * step) as i64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_sequences_become_visible() {
        assert_eq!(harmless("\x1b[2Ja\rb\u{9b}\tç"), "␛[2Ja␍b\u{fffd}\tç");
    }

    #[test]
    fn long_text_keeps_both_ends() {
        assert_eq!(abridged("1\n2\n3\n4\n5\n", 1), ["1", "… 3 more lines …", "5"]);
        assert_eq!(abridged("1\n2\n3\n", 1), ["1", "2", "3"]);
    }

    #[test]
    fn bytes_have_three_digits_and_a_decimal_prefix() {
        let shown = [0.0, 64.0, 0.5, 999_600.0, 12.34e9, -2e12].map(bytes);
        assert_eq!(shown, ["0 B", "64 B", "0.50 B", "1.00 MB", "12.3 GB", "-2.00 TB"]);
    }

    #[test]
    fn latencies_have_three_digits() {
        assert_eq!([0, 87, 12_345, 999_600].map(latency), ["0s", "87ns", "12.3us", "1ms"]);
    }
}
