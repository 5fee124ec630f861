//! The names of a function, and of its variants: the same call under another name.

use crate::functions::Function;
use crate::syntax::{Phrase, Result, Term};

/// The function itself, or one of its variants. Each becomes an `api::Function`.
pub struct Variant<'a> {
    /// What follows the function's own name in that of the variant.
    pub suffix: &'static str,
    lines: Vec<NameLine<'a>>,
}

struct NameLine<'a> {
    /// `hip`, `cuda`, `driver` or `c`.
    keyword: &'a str,
    name: &'a Term,
    /// How many terms stand before the options.
    skipped: usize,
    line: &'a [Phrase],
}

pub const PER_THREAD: &str = "PerThread";

/// The function itself comes first.
pub fn variants<'a>(function: &Function<'a>) -> Result<Vec<Variant<'a>>> {
    let mut variants = vec![Variant { suffix: "", lines: Vec::new() }];
    for line in function.lines() {
        let words: Vec<_> = line[0].terms.iter().map(|term| term.word.as_str()).collect();
        let (suffix, keyword, skipped) = match words[..] {
            [keyword @ ("hip" | "cuda" | "driver" | "c"), _, ..] => ("", keyword, 2),
            ["also", "driver", _, ..] => ("InDriver", "driver", 3),
            ["also", keyword @ ("hip" | "cuda"), _, ..] => ("Alias", keyword, 3),
            ["per_thread", keyword @ ("hip" | "cuda"), _, ..] => (PER_THREAD, keyword, 3),
            ["hip" | "cuda" | "driver" | "c" | "also" | "per_thread", ..] => {
                return line[0].first().fault("expected whose name it is, and the name");
            }
            _ => continue,
        };
        if variants.iter().all(|variant| variant.suffix != suffix) {
            variants.push(Variant { suffix, lines: Vec::new() });
        }
        let variant =
            variants.iter_mut().find(|variant| variant.suffix == suffix).expect("it has been added");
        variant.lines.push(NameLine { keyword, name: &line[0].terms[skipped - 1], skipped, line });
    }
    Ok(variants)
}

impl Variant<'_> {
    pub fn has(&self, keyword: &str) -> bool {
        self.lines.iter().any(|line| line.keyword == keyword)
    }

    /// An expression for the `api::Name`s on the lines with these keywords.
    pub fn names(&self, function: &Function, keywords: &[&str]) -> Result<String> {
        let mut names = String::new();
        for NameLine { name, skipped, line, .. } in
            self.lines.iter().filter(|it| keywords.contains(&it.keyword))
        {
            line[0].allow_after(*skipped, &["as", "since", "before", "header"])?;
            let header = match line[0].after("header").map(|header| header.word.as_str()) {
                None => "Usual".to_owned(),
                Some("none") => "None".to_owned(),
                Some(file) => format!("Own({file:?})"),
            };
            let mut types = String::new();
            for own in &line[1..] {
                let parameter = own.name()?;
                let Some(position) =
                    function.parameters().iter().position(|it| it.label.as_deref() == Some(parameter))
                else {
                    return own.first().fault(format!("`{parameter}` is no parameter"));
                };
                types += &format!("({position}, {:?}), ", own.first().word);
            }
            names += &format!(
                "Name {{ name: {:?}, symbol: {:?}, versions: {}, header: Header::{header}, types: &[{types}] }}, ",
                name.word,
                line[0].after("as").unwrap_or(name).word,
                line[0].versions_code()?
            );
        }
        Ok(format!("kept([{names}])"))
    }
}
