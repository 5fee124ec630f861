//! What to write instead, where YAML reads a line differently from a person.

use crate::span::{Checked, Diagnostic, Span};

/// Adds the likeliest cause, judged from the line that the parser stopped on.
pub fn for_syntax_error(text: &str, fault: Diagnostic) -> Diagnostic {
    if let Some(at) = text.find(":\u{a0}").or(text.find("-\u{a0}")).or(text.find("\n\u{a0}")) {
        return no_break_space(Span { start: at as u32 + 1, end: at as u32 + 3, ..fault.span });
    }
    let at = fault.span.start as usize;
    let line =
        text[text[..at].rfind('\n').map_or(0, |newline| newline + 1)..].lines().next().unwrap_or_default();
    let indentation = &line[..line.len() - line.trim_start().len()];
    let indexes = line.as_bytes().windows(2).any(|pair| pair[0].is_ascii_alphanumeric() && pair[1] == b'[');
    let help = if indentation.contains('\t') || fault.message.contains("tab") {
        "indent with spaces: YAML does not allow tabs there"
    } else if line.starts_with("```") {
        "take out the lines of the Markdown code fence"
    } else if line.replace("\"${", "").contains("${") && line.replace("${", "").contains(['{', '[']) {
        "inside `{…}` or `[…]`, put text that holds `${…}` in quotes: `{path: \"${name}\"}`"
    } else if indexes {
        "write an array's element as `pool(i)`: brackets break inside YAML's `{…}` and `[…]`"
    } else if fault.message.contains("quoted scalar") {
        "a value that starts with a quote ends at the next: put the whole value in the other kind of quotes"
    } else if line.matches(": ").count() > 1 && !line.contains('{') {
        "put text that holds `: ` in quotes, and an op's fields in braces: `record: {event: e}`"
    } else {
        return fault;
    };
    fault.help(help)
}

/// Text that was copied from a web page often has them.
fn no_break_space(span: Span) -> Diagnostic {
    Diagnostic::new(span, "this has a no-break space, which YAML takes as a letter")
        .help("type a plain space")
}

/// Refuses unquoted values that are valid YAML but cannot be what was meant.
pub fn check_plain_scalar(text: &str, span: Span, ended_by_comma: bool) -> Checked<()> {
    if text.starts_with(['“', '”', '„', '‘', '’']) {
        let fault =
            Diagnostic::new(span, "this starts with a typographic quote, which YAML takes as a letter");
        return fault.help("write a straight quote: \" or '").into();
    }
    if text.starts_with('\u{a0}') || text.contains(":\u{a0}") {
        return no_break_space(span).into();
    }
    if ended_by_comma && text.matches('(').count() > text.matches(')').count() {
        let fault = Diagnostic::new(span, "inside `{…}` or `[…]`, YAML ends a value at its first comma");
        return fault.help("put the whole value in quotes: `[\"min(n, 4)\"]`").into();
    }
    Ok(())
}

/// Text as it must be written inside `{…}` or `[…]`, for a hint to quote.
pub fn in_braces(text: &str) -> String {
    let needs_quotes = text.contains([',', '[', ']', '{', '}']) || text.starts_with(['"', '\'']);
    if needs_quotes { format!("'{}'", text.replace('\'', "''")) } else { text.to_owned() }
}
