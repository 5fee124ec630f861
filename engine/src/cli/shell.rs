//! Words as the user's shell takes them: a POSIX shell on Linux, and PowerShell on Windows.

use std::ffi::OsStr;

use crate::os::on_linux_or_windows;
use crate::report::harmless;

pub fn quoted(word: &OsStr) -> String {
    on_linux_or_windows::<fn(&OsStr) -> String>(for_posix, for_powershell)(word)
}

/// The first word of a command. PowerShell would print a quoted one.
pub fn program(path: &OsStr) -> String {
    let word = quoted(path);
    let call = if *word == *path { "" } else { on_linux_or_windows("", "& ") };
    format!("{call}{word}")
}

/// Nothing if a terminal or XML would not give it back as it is.
fn printable(word: &OsStr) -> Option<&str> {
    word.to_str().filter(|text| harmless(text) == *text && !text.contains(['\t', '\u{fffe}', '\u{ffff}']))
}

fn for_posix(word: &OsStr) -> String {
    match printable(word).map(shlex::try_quote) {
        Some(Ok(quoted)) => quoted.into_owned(),
        _ => format!("$'{}'", word.as_encoded_bytes().escape_ascii()),
    }
}

fn for_powershell(word: &OsStr) -> String {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || r"\/:._=-".contains(letter);
    // It takes typographic quotes for plain ones.
    let is_quote = |letter: char| matches!(letter, '\'' | '\u{2018}'..='\u{201b}');
    match printable(word) {
        Some(text) if text.chars().all(is_plain) && !text.is_empty() && !text.starts_with('-') => {
            text.to_owned()
        }
        Some(text) => {
            let doubled = text
                .chars()
                .flat_map(|letter| std::iter::repeat_n(letter, 1 + usize::from(is_quote(letter))));
            format!("'{}'", String::from_iter(doubled))
        }
        None => {
            let spell = |unit: u16| match char::from_u32(unit.into()).filter(|&letter| is_plain(letter)) {
                Some(letter) => letter.to_string(),
                None => format!("$([char]{unit})"),
            };
            format!("\"{}\"", String::from_iter(word.to_string_lossy().encode_utf16().map(spell)))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn powershell_is_given_text_and_never_code() {
        for (word, expected) in [
            (r"C:\tests\a.yaml", r"C:\tests\a.yaml"),
            ("case[gpus=2,lanes=1]", "'case[gpus=2,lanes=1]'"),
            ("it's $(exit) ’", "'it''s $(exit) ’’'"),
            ("-1.5", "'-1.5'"),
            ("", "''"),
            ("a\u{1b}$b", "\"a$([char]27)$([char]36)b\""),
        ] {
            assert_eq!(for_powershell(word.as_ref()), expected);
        }
    }
}
