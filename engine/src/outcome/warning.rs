//! What is valid, but tests less than it seems to.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::span::{Diagnostic, Location, Sources};

/// A sign that less was tested than it seems. It changes no verdict, and fails a command only under `--strict`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Warning {
    /// Absent if it is about the machine or the command line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// What is doubtful.
    pub message: String,
    /// What to do about it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
}

impl Warning {
    pub fn general(message: impl Into<String>) -> Self {
        Self { location: None, message: message.into(), help: None }
    }

    pub fn in_file(sources: &Sources, Diagnostic { span, message, help }: &Diagnostic) -> Self {
        Self { location: Some(sources.location(*span)), message: message.clone(), help: help.clone() }
    }
}

/// One line, as `warning: FILE:LINE: message; help`.
impl std::fmt::Display for Warning {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("warning: ")?;
        if let Some(location) = &self.location {
            write!(formatter, "{location}: ")?;
        }
        formatter.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(formatter, "; {help}"))
    }
}
