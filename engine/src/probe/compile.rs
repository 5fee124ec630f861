//! Compiles a unit, and compiles it again where the first error is not the source's own.

use super::includes;
use crate::backend::language::{OWN_PREFIX, declared_names};
use crate::backend::{Compiled, Toolchain, Unit, compiler_log, members};
use crate::program::BuildError;

/// A kernel may declare a name that its compiler has too. Only the compiler knows whether that declaration is in
/// force and clashes, so the kernel's name is changed only after an error that mentions it.
pub(super) fn compile(toolchain: &dyn Toolchain, unit: &Unit) -> Result<Compiled, BuildError> {
    let plain = compile_entries(toolchain, unit);
    let Err(BuildError::Rejected { log, .. }) = &plain else { return plain };
    let headers = includes::read_all(unit).unwrap_or_default();
    let headers = headers.values().map(|bytes| String::from_utf8_lossy(bytes));
    let text = Vec::from_iter(headers.chain([unit.text.into()])).join("\n");
    let clashing = Vec::from_iter(declared_names(&text).into_iter().filter(|name| log.contains(name)));
    if clashing.is_empty() {
        return plain;
    }
    let mut settings = unit.settings.clone();
    settings
        .defines
        .extend(clashing.into_iter().map(|name| (name.to_owned(), format!("{OWN_PREFIX}{name}"))));
    match compile_entries(toolchain, &Unit { settings: &settings, ..*unit }) {
        // The kernel's declaration was not in force.
        Err(BuildError::Rejected { log, .. }) if compiler_log::errors_mention(&log, OWN_PREFIX) => plain,
        renamed => renamed,
    }
}

/// When the error is in what was appended for the entries, finds out whose fault it is.
fn compile_entries(toolchain: &dyn Toolchain, unit: &Unit) -> Result<Compiled, BuildError> {
    let blames_entries = |result: &_| matches!(result, Err(BuildError::Rejected { log, .. }) if compiler_log::blames_entries(log));
    let result = toolchain.compile(unit);
    if blames_entries(&result) {
        // A missing brace in the text also shows up there.
        toolchain.compile(&Unit { entries: &[], ..*unit })?;
        for entries in unit.entries.chunks(1) {
            if unit.entries.len() == 1 || blames_entries(&toolchain.compile(&Unit { entries, ..*unit })) {
                return Err(BuildError::NoSuchEntry(entries[0].clone()));
            }
        }
    }
    result.map(|compiled| members::told(toolchain, unit, compiled))
}
