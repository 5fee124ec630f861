//! A failure's line, drawn as the faults in an invalid file are.

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, MietteError, MietteSpanContents,
    SourceCode, SourceSpan, SpanContents,
};

use super::text::harmless;
use crate::outcome::Excerpt;

/// A few lines that keep the numbers they have in their file.
struct Fragment {
    file: String,
    text: String,
    lines_above: usize,
}

impl SourceCode for Fragment {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        lines_before: usize,
        lines_after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let found = self.text.read_span(span, lines_before, lines_after)?;
        Ok(Box::new(MietteSpanContents::new_named(
            self.file.clone(),
            found.data(),
            *found.span(),
            found.line() + self.lines_above,
            found.column(),
            found.line_count(),
        )))
    }
}

/// The excerpt in a frame, with its range underlined.
pub fn draw(excerpt: &Excerpt) -> Vec<String> {
    let lines: Vec<String> = excerpt.source.iter().map(|line| harmless(line) + "\n").collect();
    let marked = excerpt.line.saturating_sub(excerpt.source_line);
    let Some(line) = lines.get(marked) else { return Vec::new() };
    let line_start: usize = lines[..marked].iter().map(String::len).sum();
    let offset = |column: usize| {
        line_start + line.chars().take(column.saturating_sub(1)).map(char::len_utf8).sum::<usize>()
    };
    let label = LabeledSpan::underline(offset(excerpt.column)..offset(excerpt.end_column));
    let fragment = Fragment {
        file: harmless(&excerpt.file),
        text: lines.concat(),
        lines_above: excerpt.source_line.saturating_sub(1),
    };
    let report = miette::Report::new(MietteDiagnostic::new("").with_label(label)).with_source_code(fragment);
    let theme =
        if console::colors_enabled() { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let mut drawn = String::new();
    let handler = GraphicalReportHandler::new_themed(theme).with_wrap_lines(false);
    handler.render_report(&mut drawn, report.as_ref()).expect("a String takes any text");
    // What comes before the frame is the empty message.
    drawn.lines().skip_while(|line| !line.contains('╭')).map(|line| line.trim_end().to_owned()).collect()
}
