//! A function that a `call` step names, and the library to look for it in.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::api::Library;

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Symbol {
    pub name: String,
    pub library: SymbolSource,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SymbolSource {
    Known(Library),
    /// A file name, which is searched for as the runtime's companions are.
    Named(String),
    Path(PathBuf),
}
