//! A place in a file, with enough of the file to show it anywhere.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::span::{Location, Sources, Span};

/// A generated file may be one line of megabytes, which every failing case would copy.
const WIDEST_LINE: usize = 500;

/// A range of one line, and the lines around it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Excerpt {
    /// The scenario's file, or one that it includes.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    /// The range's first character, counted from 1.
    pub column: usize,
    /// The column just after the range.
    pub end_column: usize,
    /// The line that `source` starts at.
    pub source_line: usize,
    /// The line and its neighbours, without their endings. Empty if they are very long.
    pub source: Vec<String>,
}

impl Excerpt {
    pub fn new(sources: &Sources, span: Span) -> Self {
        let file = sources.file(span.file);
        let location = sources.location(span);
        let marked = sources.text(span).lines().next().unwrap_or_default();
        let column = sources.column(span);
        Self::around(location, column, marked.chars().count(), |number| file.line(number))
    }

    /// `line` gives the file's line with that number.
    pub fn around<'a>(
        location: Location,
        column: usize,
        width: usize,
        line: impl Fn(usize) -> Option<&'a str>,
    ) -> Self {
        let source_line = location.line.saturating_sub(1).max(1);
        let near: Vec<&str> = (source_line..=location.line.saturating_add(1)).map_while(line).collect();
        let readable = near.iter().all(|line| line.len() <= WIDEST_LINE);
        Self {
            file: location.file,
            line: location.line,
            column,
            end_column: column.saturating_add(width),
            source_line,
            source: near.into_iter().filter(|_| readable).map(str::to_owned).collect(),
        }
    }
}
