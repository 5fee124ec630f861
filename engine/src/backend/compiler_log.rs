//! Finds the first error in the log of GCC, Clang (which hipRTC is) or NVRTC.

use super::toolchain::{ENTRIES_NAME, Unit};
use crate::program::BuildError;

/// What stands between an error's place and its message. NVRTC may add a number, as in `error #20-D:`,
/// and its assembler pads.
const SEVERITIES: [&str; 6] =
    [": error: ", ": fatal error: ", ": catastrophic error: ", ": error #", " error   : ", " fatal   : "];

/// The error for a compilation of [`Unit::source`] that failed with this log.
pub fn rejection(unit: &Unit, log: &str) -> BuildError {
    let mut lines = log.lines();
    let (message, position) = match lines.by_ref().find_map(split_error) {
        Some((place, message)) => match place.strip_prefix(&unit.name()) {
            Some(numbers) => (message, position(unit, numbers, lines)),
            None => (message, None),
        },
        None => {
            (log.lines().find(|line| !line.trim().is_empty()).unwrap_or("the compiler gave no reason"), None)
        }
    };
    BuildError::Rejected { message: message.trim().to_owned(), position, log: log.to_owned() }
}

/// Whether the first error is in the code that names the entries, rather than in the text or a header.
pub fn blames_entries(log: &str) -> bool {
    let place = log.lines().find_map(split_error).map_or("", |(place, _)| place);
    place.starts_with(ENTRIES_NAME) || place.starts_with("__nv_name_map")
}

pub fn errors_mention(log: &str, text: &str) -> bool {
    log.lines().filter_map(split_error).any(|(_, message)| message.contains(text))
}

fn split_error(line: &str) -> Option<(&str, &str)> {
    // Quoted source is indented, and may say anything.
    if line.starts_with(' ') {
        return None;
    }
    SEVERITIES.iter().find_map(|severity| {
        let (place, rest) = line.split_once(severity)?;
        Some((place, if severity.ends_with('#') { rest.split_once(": ")?.1 } else { rest }))
    })
}

/// Reads `:LINE:COLUMN`, `:LINE`, or NVRTC's `(LINE)`, whose column is a caret in the lines that follow.
fn position<'a>(unit: &Unit, numbers: &str, following: impl Iterator<Item = &'a str>) -> Option<(u32, u32)> {
    let (line, column) = if let Some(line) = numbers.strip_prefix('(') {
        (line.strip_suffix(')')?.parse().ok()?, caret_column(following))
    } else {
        let mut numbers = numbers.strip_prefix(':')?.split(':').map(|number| number.parse().ok());
        (numbers.next()??, numbers.next().flatten())
    };
    // An error at the end of the input is reported after the last line.
    let last_line = unit.text.lines().count().max(1) as u32;
    Some(if line > last_line { (last_line, 1) } else { (line, column.unwrap_or(1)) })
}

/// NVRTC quotes the line after two spaces, with a caret below it.
fn caret_column<'a>(following: impl Iterator<Item = &'a str>) -> Option<u32> {
    let caret = following.take_while(|line| !line.is_empty()).find(|line| line.trim() == "^")?;
    Some(caret.find('^')?.checked_sub(2)? as u32 + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_error(log: &str) -> (String, Option<(u32, u32)>) {
        let unit = Unit {
            text: "one\ntwo\nthree\n",
            path: "/my dir/k.hip".as_ref(),
            settings: &Default::default(),
            entries: &[],
        };
        let BuildError::Rejected { message, position, .. } = rejection(&unit, log) else { unreachable!() };
        (message, position)
    }

    #[test]
    fn the_first_error_is_read_from_each_compiler() {
        for (log, message, position) in [
            ("/my dir/k.hip: In function 'k':\n/my dir/k.hip:3:8: error: no\n", "no", Some((3, 8))),
            (
                "/my dir/k.hip:1:2: warning: hm\n    1 | x: error: y\n/my dir/k.hip:2:1: error: no",
                "no",
                Some((2, 1)),
            ),
            ("/my dir/k.hip:1:10: fatal error: 'a.h' file not found", "'a.h' file not found", Some((1, 10))),
            ("/my dir/k.hip:9:4: error: expected '}'", "expected '}'", Some((3, 1))),
            ("/my dir/k.hip.h:1:1: error: in a header", "in a header", None),
            ("/my dir/k.hip(3): error: undefined\n  \t  x = nope;\n  \t      ^\n", "undefined", Some((3, 8))),
            ("/my dir/k.hip(2): error #20-D: numbered", "numbered", Some((2, 1))),
            ("k(1): warning #1-D: hm\nptxas fatal   : Unresolved extern", "Unresolved extern", None),
            ("\nsomething else\n", "something else", None),
        ] {
            assert_eq!(first_error(log), (message.to_owned(), position), "{log}");
        }
    }

    #[test]
    fn only_the_first_error_can_blame_the_entries() {
        assert!(blames_entries("<entries>:2:70: error: use of undeclared identifier 'j'"));
        assert!(blames_entries("__nv_name_map(2): error: identifier \"j\" is undefined"));
        assert!(!blames_entries("k.hip:1:1: error: no\n<entries>:2:70: error: so neither"));
    }
}
