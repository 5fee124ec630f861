//! The C++ helpers of an export. It gets only the definitions that it uses.
//!
//! A file in `support/` is a list of definitions, with an empty line between them. Each may use those before it, in
//! the order of [`FILES`]. Lines under `#if USES(a, b)` are kept if the test's own code has one of those words.

use std::collections::{BTreeSet, HashSet};

use crate::api::Backend;

macro_rules! files {
    ($($name:literal $(for $backend:ident)?,)*) => {&[$(
        (include_str!(concat!("support/", $name)), &[$(Backend::$backend)?]),
    )*]};
}

/// Each file's text, and its vendor if it is not for both.
const FILES: &[(&str, &[Backend])] = files![
    "clock.h",
    "text.h",
    "shared_memory.h",
    "verdict.h",
    "arithmetic.h",
    "waiting.h",
    "short_floats.h",
    "data.h",
    "files.h",
    "process_facts.h",
    "processes.h",
    "stalls.h",
    "positions.h",
    "calls.h",
    "arguments.h",
    "found_texts.h",
    "any_function.h",
    "launches.h",
    "barriers.h",
    "threads.h",
    "thread_faults.h",
    "deferred.h",
    "metrics.h",
    "supervisor.h",
    "restarts.h",
    "signals.h",
    "children.h",
    "ipc.h",
    "compiled_code.h",
    "hiprtc.h" for Hip,
    "nvrtc.h" for Cuda,
    "device_code.h",
    "binary_file.h",
    "hip_registration.h" for Hip,
    "cuda_registration.h" for Cuda,
    "roctx.h" for Hip,
    "hip_file.h" for Hip,
    "hip_update_info.h" for Hip,
];

/// The headers for what the test's own code takes from the standard library.
const STANDARD_HEADERS: [(&str, &[&str]); 14] = [
    ("algorithm", &["min", "max"]),
    ("array", &["array"]),
    ("atomic", &["atomic", "atomic_signal_fence"]),
    ("cerrno", &["EXPECT"]),
    ("cmath", &["fabs", "fmod", "NAN", "INFINITY"]),
    ("cstdint", &["int64_t"]),
    ("cstdlib", &["abs", "free", "posix_memalign"]),
    ("cstring", &["memcpy"]),
    ("dlfcn.h", &["RTLD_DEFAULT"]),
    ("string", &["string"]),
    ("string_view", &["string_view"]),
    ("tuple", &["tie"]),
    ("unistd.h", &["getpid"]),
    ("vector", &["vector"]),
];

#[derive(Default)]
pub struct Support {
    pub headers: BTreeSet<&'static str>,
    pub definitions: String,
}

/// What any helper is called.
pub fn names() -> impl Iterator<Item = String> {
    let all = FILES.iter().flat_map(|(text, _)| definitions(text, &|_| true));
    all.map(|definition| name_of(&definition).to_owned())
}

pub fn needed_by(code: &str, backend: Backend) -> Support {
    let spoken: HashSet<&str> = words(code).map(|word| word.text).collect();
    let mut wanted: HashSet<String> = free_names(code).into_iter().map(str::to_owned).collect();
    let mut support = Support::default();
    let mut taken = Vec::new();
    for (text, _) in
        FILES.iter().rev().filter(|(_, vendors)| vendors.is_empty() || vendors.contains(&backend))
    {
        for definition in definitions(text, &|word| spoken.contains(word)).into_iter().rev() {
            if wanted.contains(name_of(&definition)) {
                wanted.extend(free_names(&definition).into_iter().map(str::to_owned));
                support.headers.extend(
                    text.lines().filter_map(|line| line.strip_prefix("#include <")?.strip_suffix('>')),
                );
                taken.push(definition);
            }
        }
    }
    support.definitions = taken.iter().rev().map(|definition| format!("{definition}\n")).collect();
    let standard =
        STANDARD_HEADERS.iter().filter(|(_, names)| names.iter().any(|name| spoken.contains(name)));
    support.headers.extend(standard.map(|(header, _)| header));
    support
}

/// A file's definitions, each ending with a line break, once `is_used` has settled its conditions.
fn definitions(text: &str, is_used: &dyn Fn(&str) -> bool) -> Vec<String> {
    let (mut found, mut conditions, mut follows_a_gap) = (Vec::<String>::new(), Vec::<bool>::new(), true);
    for line in text.lines().filter(|line| !line.starts_with("#include")) {
        if let Some(list) = line.strip_prefix("#if USES(") {
            conditions.push(list.trim_end_matches(')').split(", ").any(is_used));
        } else if line == "#else" {
            let holds = conditions.pop() == Some(false);
            conditions.push(holds);
        } else if line == "#endif" {
            conditions.pop();
        } else if !conditions.contains(&false) {
            match found.last_mut() {
                _ if line.is_empty() => {}
                Some(last) if !follows_a_gap => *last += &format!("{line}\n"),
                Some(last) if line.starts_with(' ') => *last += &format!("\n{line}\n"),
                _ => found.push(format!("{line}\n")),
            }
            follows_a_gap = line.is_empty();
        }
    }
    found
}

fn name_of(definition: &str) -> &str {
    let head = definition.lines().find(|line| !line.starts_with("//") && !line.starts_with("template"));
    let head = head.unwrap_or_default().trim_start_matches("[[noreturn]]");
    let before_the_rest = head.split(['(', '=', '{', '[', ';']).next().unwrap_or_default();
    let mut names = words(before_the_rest).map(|word| word.text);
    match names.next() {
        Some("enum") => names.next(),
        _ => names.last(),
    }
    .expect("each definition names something")
}

/// The identifiers in some code that are not members of anything.
pub fn free_names(code: &str) -> HashSet<&str> {
    words(code).filter(|word| !word.is_member).map(|word| word.text).collect()
}

struct Word<'a> {
    text: &'a str,
    is_member: bool,
}

/// Those outside comments and string literals, which hold the scenario's own text.
fn words(code: &str) -> impl Iterator<Item = Word<'_>> {
    let is_in_a_word = |character: char| character.is_ascii_alphanumeric() || character == '_';
    let mut position = 0;
    std::iter::from_fn(move || {
        loop {
            let (before, rest) = code.split_at(position);
            let first = rest.chars().next()?;
            if is_in_a_word(first) {
                let text = rest.split(|character| !is_in_a_word(character)).next()?;
                position += text.len();
                return Some(Word {
                    text,
                    is_member: [".", "->", "::"].iter().any(|mark| before.ends_with(mark)),
                });
            }
            position += match first {
                '"' => literal_length(rest),
                '/' if rest.starts_with("//") => rest.find('\n')?,
                _ => first.len_utf8(),
            };
        }
    })
}

/// Of the string literal that the code starts with.
fn literal_length(code: &str) -> usize {
    let mut bytes = code.bytes().enumerate().skip(1);
    while let Some((position, byte)) = bytes.next() {
        match byte {
            b'"' => return position + 1,
            b'\\' => _ = bytes.next(),
            _ => {}
        }
    }
    code.len()
}
