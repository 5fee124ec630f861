//! The grammar of a description file, which knows nothing of what its words mean.
//!
//! ```text
//! line   = phrase { "," phrase }
//! phrase = [ word ":" ] term { term }
//! term   = word [ "(" [ line ] ")" ]
//! ```
//!
//! An entry is a line at the margin and the indented lines under it. A line goes on while a parenthesis is open, and
//! after a comma. Quotes make one word of several.

use std::iter::Peekable;
use std::path::Path;
use std::vec::IntoIter;

/// The error starts with the file and line.
pub type Result<T> = std::result::Result<T, String>;

const KINDS_OF_ENTRY: [&str; 6] = ["function", "handle", "enum", "flags", "struct", "union"];

pub struct Entry {
    /// The name of its file, without the extension.
    pub family: String,
    pub kind: String,
    /// Its name, and what follows that in parentheses.
    pub head: Term,
    /// The rest of its first line.
    pub rest: Vec<Term>,
    pub lines: Vec<Vec<Phrase>>,
}

pub struct Phrase {
    pub label: Option<String>,
    /// At least one.
    pub terms: Vec<Term>,
}

pub struct Term {
    pub word: String,
    pub arguments: Vec<Phrase>,
    place: String,
}

impl Term {
    pub fn fault<T>(&self, message: impl std::fmt::Display) -> Result<T> {
        Err(format!("{}: {message}", self.place))
    }

    /// An expression for its arguments as `api::TypeNames`: HIP's name, CUDA's, and perhaps that of CUDA's driver.
    pub fn type_names(&self) -> Result<String> {
        let names = self.arguments.iter().map(|it| Some(&it.first().word).filter(|word| *word != "none"));
        match Vec::from_iter(names)[..] {
            [] => Ok("TypeNames([None; 3])".to_owned()),
            [hip, cuda] => Ok(format!("TypeNames({:?})", [hip, cuda, cuda])),
            [hip, cuda, driver] => Ok(format!("TypeNames({:?})", [hip, cuda, driver])),
            _ => self.fault("expected HIP's type, CUDA's, and perhaps that of CUDA's driver"),
        }
    }

    /// The first term of each argument, which must be as many as `wanted` names.
    pub fn takes<const COUNT: usize>(&self, wanted: [&str; COUNT]) -> Result<[&Self; COUNT]> {
        let terms: Vec<_> = self.arguments.iter().map(Phrase::first).collect();
        terms.try_into().or_else(|_| self.fault(format!("expected {}({})", self.word, wanted.join(", "))))
    }

    pub fn integer(&self) -> Option<i128> {
        match self.word.strip_prefix("0x") {
            Some(digits) => i128::from_str_radix(digits, 16).ok(),
            None => self.word.parse().ok(),
        }
    }
}

impl Phrase {
    pub fn first(&self) -> &Term {
        &self.terms[0]
    }

    pub fn name(&self) -> Result<&str> {
        self.label.as_deref().map_or_else(|| self.first().fault("expected a name and `:`"), Ok)
    }

    /// The term after a keyword, such as `since`.
    pub fn after(&self, keyword: &str) -> Option<&Term> {
        self.terms.iter().skip_while(|term| term.word != keyword).nth(1)
    }

    /// Refuses anything after the first `skipped` terms but those keywords, each with its value.
    pub fn allow_after(&self, skipped: usize, keywords: &[&str]) -> Result<()> {
        for pair in self.terms.get(skipped..).unwrap_or_default().chunks(2) {
            if pair.len() < 2 || !keywords.contains(&pair[0].word.as_str()) {
                return pair[0].fault(format!("expected one of {keywords:?}, with its value"));
            }
        }
        Ok(())
    }

    /// An expression for its `api::Versions`.
    pub fn versions_code(&self) -> Result<String> {
        let std::ops::Range { start, end } = self.versions()?;
        Ok(format!("Versions {{ since: {start}, before: {end} }}"))
    }

    /// Its `since` and `before`, each as major × 100 + minor.
    pub fn versions(&self) -> Result<std::ops::Range<u32>> {
        let read = |keyword, otherwise| {
            let Some(term) = self.after(keyword) else { return Ok(otherwise) };
            match term.word.split_once('.').map(|(major, minor)| (major.parse::<u32>(), minor.parse::<u32>()))
            {
                Some((Ok(major), Ok(minor))) => Ok(major * 100 + minor),
                _ => term.fault("expected a version such as 7.2"),
            }
        };
        Ok(read("since", 0)?..read("before", u32::MAX)?)
    }
}

pub fn parse(path: &Path, text: &str) -> Result<Vec<Entry>> {
    let mut parser = Parser { tokens: tokens(path, text).into_iter().peekable() };
    let mut entries: Vec<Entry> = Vec::new();
    while let Some(start) = parser.tokens.next() {
        let fault = |message| Err(format!("{}: {message}", start.place));
        match (start.text.as_str(), entries.last_mut()) {
            (MARGIN, _) => {
                let mut terms = parser.phrase(&start.place)?.terms.into_iter();
                let (Some(kind), Some(head)) = (terms.next(), terms.next()) else {
                    return fault("expected a kind of entry, and a name");
                };
                if !KINDS_OF_ENTRY.contains(&kind.word.as_str()) {
                    return kind.fault(format!("expected one of {KINDS_OF_ENTRY:?}"));
                }
                let family = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
                entries.push(Entry {
                    family,
                    kind: kind.word,
                    head,
                    rest: terms.collect(),
                    lines: Vec::new(),
                });
            }
            (INDENT, Some(entry)) => entry.lines.push(parser.line(&start.place)?),
            _ => return fault("expected the end of the line"),
        }
    }
    Ok(entries)
}

/// The tokens that start a line.
const MARGIN: &str = "\n";
const INDENT: &str = "\t";
const PUNCTUATION: [&str; 6] = ["(", ")", ",", ":", MARGIN, INDENT];

struct Token {
    text: String,
    place: String,
}

fn tokens(path: &Path, text: &str) -> Vec<Token> {
    let (mut tokens, mut depth) = (Vec::<Token>::new(), 0);
    for (index, line) in text.lines().enumerate() {
        let code = line.split('#').next().unwrap_or_default().trim_end();
        let goes_on = depth > 0 || tokens.last().is_some_and(|token| token.text == ",");
        let place = format!("{}:{}", path.display(), index + 1);
        let mut push = |text: &str| tokens.push(Token { text: text.to_owned(), place: place.clone() });
        if !code.is_empty() && !goes_on {
            push(if code.starts_with(char::is_whitespace) { INDENT } else { MARGIN });
        }
        for (number, part) in code.split('"').enumerate() {
            if number % 2 == 1 {
                push(part);
                continue;
            }
            depth += part.matches('(').count() as i32 - part.matches(')').count() as i32;
            let spaced =
                PUNCTUATION.iter().fold(part.to_owned(), |part, it| part.replace(it, &format!(" {it} ")));
            spaced.split_whitespace().for_each(&mut push);
        }
    }
    tokens
}

/// Each method takes the place to blame if nothing is there.
struct Parser {
    tokens: Peekable<IntoIter<Token>>,
}

impl Parser {
    fn skip(&mut self, punctuation: &str) -> bool {
        self.tokens.next_if(|token| token.text == punctuation).is_some()
    }

    fn line(&mut self, place: &str) -> Result<Vec<Phrase>> {
        let mut phrases = vec![self.phrase(place)?];
        while self.skip(",") {
            phrases.push(self.phrase(place)?);
        }
        Ok(phrases)
    }

    fn phrase(&mut self, place: &str) -> Result<Phrase> {
        let (mut label, mut terms) = (None, Vec::new());
        while let Some(Token { text: word, place }) =
            self.tokens.next_if(|token| !PUNCTUATION.contains(&token.text.as_str()))
        {
            if terms.is_empty() && label.is_none() && self.skip(":") {
                label = Some(word);
                continue;
            }
            let mut arguments = Vec::new();
            if self.skip("(") && !self.skip(")") {
                arguments = self.line(&place)?;
                if !self.skip(")") {
                    return Err(format!("{place}: expected `)` after the arguments of `{word}`"));
                }
            }
            terms.push(Term { word, arguments, place });
        }
        if terms.is_empty() { Err(format!("{place}: expected a word")) } else { Ok(Phrase { label, terms }) }
    }
}
