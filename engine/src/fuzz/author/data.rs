//! The bytes that programs start with, and the `check` steps for those that they end with.

use crate::tree::Step;
use crate::tree::build::{fields, op};

/// A prime, so that bytes which land at a wrong offset differ from the right ones.
const PERIOD: usize = 251;
/// Past this many, the rest of a buffer is not spelled out.
const MOST_PIECES: usize = 200;

/// The step that fills a buffer with rising bytes, and those bytes.
pub fn ramp(buffer: &str, size: usize, first: u8) -> (Step, Vec<u8>) {
    let bytes = (0..size).map(|offset| ((offset + usize::from(first)) % PERIOD) as u8).collect();
    (op("fill", fields([("buffer", buffer.to_owned()), ("value", rising_from(first))])), bytes)
}

fn rising_from(first: u8) -> String {
    format!("(element + {first}) % {PERIOD}")
}

/// Each is as long as it can be, so that it still passes when `shrink` has removed the writes around it.
pub fn checks(buffer: &str, bytes: &[u8]) -> Vec<Step> {
    let (mut steps, mut offset) = (Vec::new(), 0);
    while offset < bytes.len() && steps.len() < MOST_PIECES {
        let rest = &bytes[offset..];
        let run = |expected: &dyn Fn(usize) -> usize| {
            (0..rest.len()).take_while(|&it| usize::from(rest[it]) == expected(it)).count()
        };
        let equal = run(&|_| rest[0].into());
        let rising = run(&|position| (usize::from(rest[0]) + position) % PERIOD);
        let words = run(&|position| rest[position % 4].into()) / 4;
        let (kind, count, equals) = if words > 1 && 4 * words > equal {
            ("u32", words, u32::from_le_bytes([rest[0], rest[1], rest[2], rest[3]]).to_string())
        } else if rising > equal {
            ("u8", rising, rising_from(rest[0]))
        } else {
            ("u8", equal, rest[0].to_string())
        };
        let start = if offset == 0 { buffer.to_owned() } else { format!("{buffer} + {offset}") };
        steps.push(op(
            "check",
            fields([
                ("buffer", start),
                ("type", kind.to_owned()),
                ("count", count.to_string()),
                ("equals", equals),
            ]),
        ));
        offset += if kind == "u32" { 4 * count } else { count };
    }
    steps
}
