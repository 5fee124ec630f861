//! Bytes to a tree with spans. This is the only user of the YAML reader.
//!
//! Scalars stay text: the field that holds one decides what it means, so YAML's own typing sets no traps.

mod hints;
mod node;
mod reader;

use std::io::Read;
use std::path::Path;

pub use hints::in_braces;
pub use node::{Entry, NOTHING, Node, Value};

use crate::limits;
use crate::span::{Checked, Diagnostic, Sources, Span};

/// Reads a text file, however it was saved.
pub fn read_text(path: &Path) -> Result<String, String> {
    let mut bytes = Vec::new();
    let read =
        std::fs::File::open(path).and_then(|file| file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes));
    read.map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    if bytes.len() as u64 > limits::FILE_BYTES {
        return Err(format!(
            "{} is over the file size limit of {} MiB",
            path.display(),
            limits::FILE_BYTES >> 20
        ));
    }
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    let unreadable = |character| character == '\0' || (malformed && character == char::REPLACEMENT_CHARACTER);
    if let Some(at) = text.find(unreadable) {
        let line = text[..at].matches('\n').count() + 1;
        return Err(format!(
            "{}:{line}: this is not UTF-8, nor UTF-16 with a byte order mark; save the file as UTF-8",
            path.display()
        ));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// Parses one of the sources, which must hold a single document.
pub fn parse(sources: &Sources, file: u32) -> Checked<Node> {
    match reader::read(&sources.file(file).text, file)? {
        Some(node) if !matches!(node.value, Value::Empty) => Ok(node),
        _ => Diagnostic::new(Span { file, start: 0, end: 0 }, "the file is empty").into(),
    }
}
