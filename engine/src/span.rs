//! Source files, positions in them, and diagnostics that point there.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, NamedSource};
use serde::{Deserialize, Serialize};

/// A run of bytes in one of a scenario's [`Sources`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Span {
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The part of this span at these offsets from its start.
    pub fn part(self, range: std::ops::Range<usize>) -> Self {
        let clamp = |offset: usize| (self.start + offset as u32).min(self.end);
        Self { file: self.file, start: clamp(range.start), end: clamp(range.end) }
    }
}

#[derive(Debug)]
pub struct Source {
    /// As the user named it.
    pub path: PathBuf,
    pub text: Arc<String>,
    line_starts: Vec<u32>,
}

impl Source {
    /// The line that holds a byte, counted from 1.
    pub fn line_number(&self, offset: u32) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    /// A line without its ending, or nothing past the last.
    pub fn line(&self, number: usize) -> Option<&str> {
        let start = *self.line_starts.get(number.checked_sub(1)?)?;
        self.text[start as usize..].lines().next()
    }
}

/// A scenario file, and after it the files that it includes.
#[derive(Debug, Default)]
pub struct Sources(Vec<Source>);

impl Sources {
    pub fn add(&mut self, path: PathBuf, text: String) -> u32 {
        let later_starts = text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        let line_starts = std::iter::once(0).chain(later_starts).collect();
        self.0.push(Source { path, text: Arc::new(text), line_starts });
        self.0.len() as u32 - 1
    }

    pub fn file(&self, index: u32) -> &Source {
        &self.0[index as usize]
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(|source| source.path.as_path())
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|source| source.text.as_str())
    }

    /// Each file's name as reports spell it, with its lines.
    pub fn lines(&self) -> impl Iterator<Item = (String, Vec<String>)> {
        self.0.iter().map(|file| (with_slashes(&file.path), file.text.lines().map(str::to_owned).collect()))
    }

    pub fn text(&self, span: Span) -> &str {
        &self.file(span.file).text[span.start as usize..span.end as usize]
    }

    pub fn location(&self, span: Span) -> Location {
        let source = self.file(span.file);
        Location { file: with_slashes(&source.path), line: source.line_number(span.start) }
    }

    /// That of its first character, counted from 1.
    pub fn column(&self, span: Span) -> usize {
        let before = self.file(span.file).text[..span.start as usize].rsplit('\n').next().unwrap_or_default();
        before.chars().count() + 1
    }
}

/// A path as reports spell it, so that those of two systems agree. Windows takes slashes too.
pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// A line of a file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Location {
    pub file: String,
    /// Counted from 1.
    pub line: usize,
}

impl std::fmt::Display for Location {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}:{}", self.file, self.line)
    }
}

/// A fault in a file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Diagnostic {
    pub span: Span,
    pub message: String,
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), help: None }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// After any help that it has.
    pub fn add_help(&mut self, line: &str) {
        self.help = Some(self.help.take().map_or_else(|| line.to_owned(), |help| format!("{help}\n{line}")));
    }

    /// For an unknown name, where the number that it stands for would do.
    pub fn or_an_integer(mut self) -> Self {
        self.add_help("an integer is accepted too");
        self
    }

    /// Suggests the candidate nearest to what was written, or else lists a short set whole.
    pub fn suggest<S: AsRef<str>>(self, written: &str, candidates: impl IntoIterator<Item = S>) -> Self {
        const LISTED: usize = 12;
        let candidates: Vec<S> = candidates.into_iter().collect();
        let names = || candidates.iter().map(AsRef::as_ref);
        match nearest(written, names()) {
            Some(name) => self.help(format!("did you mean `{name}`?")),
            None if (1..=LISTED).contains(&candidates.len()) => {
                self.help(format!("the choices are: {}", names().collect::<Vec<_>>().join(", ")))
            }
            None => self,
        }
    }

    /// `FILE:LINE: message`, then the line with the span marked.
    pub fn render(&self, sources: &Sources, color: bool) -> String {
        // Drawing a line of megabytes helps nobody, and takes long.
        const WIDEST_LINE: usize = 2000;
        let source = sources.file(self.span.file);
        let location = sources.location(self.span);
        let mut diagnostic = MietteDiagnostic::new(format!("{location}: {}", self.message));
        diagnostic.help.clone_from(&self.help);
        let near = location.line - 1..=location.line + 1;
        if near.filter_map(|number| source.line(number)).all(|line| line.len() <= WIDEST_LINE) {
            let marked = sources.text(self.span).lines().next().unwrap_or_default();
            diagnostic =
                diagnostic.with_label(LabeledSpan::underline((self.span.start as usize, marked.len())));
        }
        let report = miette::Report::new(diagnostic)
            .with_source_code(NamedSource::new(location.file, Arc::clone(&source.text)));
        let theme = if color { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
        let mut text = String::new();
        let handler = GraphicalReportHandler::new_themed(theme).with_wrap_lines(false);
        handler.render_report(&mut text, report.as_ref()).expect("a String takes any text");
        text
    }
}

/// Why something could not be read. It is empty when the cause has been reported already.
#[derive(Debug, Default)]
pub struct Refusal(pub Vec<Diagnostic>);

impl From<Diagnostic> for Refusal {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl<T> From<Diagnostic> for Checked<T> {
    fn from(diagnostic: Diagnostic) -> Self {
        Err(diagnostic.into())
    }
}

pub type Checked<T> = Result<T, Refusal>;

/// Text from a file, with where it stands.
#[derive(Clone, Copy, Debug)]
pub struct Excerpt<'a> {
    pub text: &'a str,
    pub span: Span,
    /// Whether the span holds exactly this text, with no escapes or folding, so that its parts have spans too.
    pub verbatim: bool,
}

impl<'a> Excerpt<'a> {
    /// Text that was made from what stands at `span`.
    pub fn derived(text: &'a str, span: Span) -> Self {
        Self { text, span, verbatim: false }
    }

    pub fn part(self, range: std::ops::Range<usize>) -> Self {
        let span = if self.verbatim { self.span.part(range.clone()) } else { self.span };
        Self { text: &self.text[range], span, ..self }
    }

    pub fn fault(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(self.span, message)
    }
}

/// The candidate that a typo most likely meant.
pub fn nearest<'a>(written: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_NAME: usize = 100;
    if written.len() > LONGEST_NAME {
        return None;
    }
    let written = written.to_lowercase();
    let length = written.chars().count();
    // Any letter is one change away from any other.
    let allowed = length.div_ceil(3).min(length.saturating_sub(1));
    candidates
        .filter(|name| name.chars().count().abs_diff(length) <= allowed)
        .map(|name| (strsim::damerau_levenshtein(&written, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= allowed)
        .min()
        .map(|(_, name)| name)
}
