//! What planning finds wrong with its input.

use std::sync::Arc;

use crate::span::{Diagnostic, Excerpt, Refusal, Sources};

/// Why nothing can run.
#[derive(Debug)]
pub enum Problem {
    /// It has no line to point at.
    General(String),
    InFile(Arc<Sources>, Diagnostic),
}

impl Problem {
    /// Equal for two that would be shown alike.
    pub fn identity(&self) -> impl Eq + std::hash::Hash {
        match self {
            Self::InFile(sources, fault) => (
                Some((&sources.file(fault.span.file).path, fault.span.start)),
                &fault.message,
                fault.help.as_ref(),
            ),
            Self::General(message) => (None, message, None),
        }
    }

    pub fn render(&self, color: bool) -> String {
        match self {
            Self::General(message) => format!("  × {message}\n"),
            Self::InFile(sources, diagnostic) => diagnostic.render(sources, color),
        }
    }
}

/// Says that a fault is in the command line's value, though it points at the file's name.
pub fn overridden(name: Excerpt, written: &str, mut refusal: Refusal) -> Refusal {
    for fault in &mut refusal.0 {
        fault.message = format!("--set {}={written}: {}", name.text, fault.message);
    }
    refusal
}
