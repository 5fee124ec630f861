//! Reads a page of the manual as a list of examples. `docs/architecture.md` explains their forms.

use regex::Regex;

#[derive(Debug)]
pub enum Example {
    /// A block whose first line is a comment with a file's name.
    File { name: String, text: String },
    /// A `sh` block. Each of its commands must succeed.
    Script(String),
    /// A `console` block.
    Transcript(Vec<Typed>),
    /// A block after `<!-- from PATH -->`, which shows a part of that file.
    Excerpt { path: String, text: String },
    /// A block after `<!-- run by PATH -->`, whose commands need more than a test of the manual has.
    RunElsewhere { path: String },
    /// A block after `<!-- diagram -->`.
    Diagram,
}

#[derive(Debug)]
pub struct Typed {
    pub command: String,
    pub shown: String,
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

pub fn examples(page: &str) -> Vec<Example> {
    let block = pattern(r"(?ms)(?:^<!-- ([^\n]*) -->\n)?^```(\w*)\n(.*?)^```$");
    let file_name = pattern(r"\A(?:#|//) ([\w./-]+\.\w+)\n");
    assert!(!pattern(r"(?m)^ +```").is_match(page), "a block that is indented would not be run");
    let example = |found: regex::Captures| {
        let (marker, language, text) = (found.get(1).map_or("", |it| it.as_str()), &found[2], &found[3]);
        if let Some(path) = marker.strip_prefix("from ") {
            Example::Excerpt { path: path.to_owned(), text: text.to_owned() }
        } else if let Some(path) = marker.strip_prefix("run by ") {
            Example::RunElsewhere { path: path.to_owned() }
        } else if marker == "diagram" {
            Example::Diagram
        } else if let Some(name) = file_name.captures(text) {
            Example::File { name: name[1].to_owned(), text: text.to_owned() }
        } else if language == "sh" {
            Example::Script(text.to_owned())
        } else if language == "console" {
            Example::Transcript(transcript(text))
        } else {
            panic!("no test can run this block:\n{text}")
        }
    };
    block.captures_iter(page).map(example).collect()
}

fn transcript(text: &str) -> Vec<Typed> {
    let mut typed: Vec<Typed> = Vec::new();
    for line in text.split_inclusive('\n') {
        match (line.strip_prefix("$ "), typed.last_mut()) {
            (Some(command), _) => typed.push(Typed { command: command.to_owned(), shown: String::new() }),
            (None, Some(last)) if last.command.ends_with("\\\n") => last.command += line,
            (None, Some(last)) => last.shown += line,
            (None, None) => panic!("a console block starts with a command:\n{text}"),
        }
    }
    typed
}

/// Whether a page's text is the real one. `…` stands for any text within a line, and for any lines when it is alone.
/// Durations, blank lines and the width of spaces may differ.
pub fn shows(shown: &str, real: &str) -> bool {
    let duration = pattern(r"\b\d+(\.\d+)? ?(ns|µs|us|ms|s)\b");
    let plain = |text: &str| -> Vec<String> {
        let text = duration.replace_all(text, "DURATION");
        let lines = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
        lines.filter(|line| !line.is_empty()).map(|line| line + "\n").collect()
    };
    let as_pattern = |line: &String| match line.as_str() {
        "…\n" => "(?:.*\n)*".to_owned(),
        line => regex::escape(line).replace('…', ".*"),
    };
    let wanted: String = plain(shown).iter().map(as_pattern).collect();
    pattern(&format!(r"\A{wanted}\z")).is_match(&plain(real).concat())
}

#[test]
fn shown_text_may_leave_out_only_what_it_marks() {
    let real = "PASS a (0.012s)\n\n  seed   17\nsecond\nthird\n";
    assert!(shows("PASS a (1.5s)\nseed …\n…\n", real));
    assert!(shows("…\nsecond\n…\nthird\n", real));
    assert!(!shows("FAIL a (0.012s)\n…\n", real));
    assert!(!shows("PASS a (0.012s)\nseed 18\n…\n", real));
    assert!(!shows("PASS a …\nseed …\nthird\n", real));
}
