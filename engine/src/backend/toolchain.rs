//! What the three kernel compilers have in common.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::signature;
use crate::program::{BuildError, BuiltEntry, CompileSettings};
use crate::span::with_slashes;

/// What a compiler's log calls the code that follows a [`Unit::source`].
pub(super) const ENTRIES_NAME: &str = "<entries>";

/// Source to compile, and the kernels wanted from it.
#[derive(Clone, Copy)]
pub struct Unit<'a> {
    pub text: &'a str,
    /// Names the text in the compiler's log. Includes are looked up beside it. The file need not exist.
    pub path: &'a Path,
    pub settings: &'a CompileSettings,
    /// C++ names. A vendor's image holds the text's other kernels too.
    pub entries: &'a [String],
}

impl Unit<'_> {
    /// The text as a compiler is given it: after [`signature::TEMPLATE`] and its defines, with its own line numbers.
    /// Whatever a toolchain appends for the entries is not counted as part of it.
    pub fn source(&self) -> String {
        let ending =
            if self.entries.is_empty() { String::new() } else { format!("\n\n#line 1 \"{ENTRIES_NAME}\"\n") };
        let (template, defines) = (signature::TEMPLATE, self.settings.directives());
        format!(
            "{template}#line 1 \"<defines>\"\n{defines}#line 1 \"{}\"\n{}{ending}",
            self.name(),
            self.text
        )
    }

    /// The path as the compiler's log spells it, without what a `#line` directive would have to escape.
    pub fn name(&self) -> String {
        let needs_escape = |character: char| character.is_control() || matches!(character, '"' | '\\');
        with_slashes(self.path).replace(needs_escape, "_")
    }

    /// Where its includes are looked up.
    pub fn folder(&self) -> &Path {
        self.path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }
}

#[derive(Serialize, Deserialize)]
pub struct Compiled {
    pub image: Vec<u8>,
    /// In the order of [`Unit::entries`].
    pub entries: Vec<BuiltEntry>,
}

/// A compiler for one machine. Making one costs nothing.
pub trait Toolchain {
    /// Everything that shapes an image besides its [`Unit`] and the user's headers: the compiler, its
    /// options, the supplied headers and the architecture. The runner asks, so this loads no library and starts
    /// no process.
    fn identity(&self) -> Result<String, BuildError>;

    /// Runs in the helper process. An unknown entry may be `Rejected` like any other error: the helper
    /// then compiles again with fewer entries, to tell which is at fault.
    fn compile(&self, unit: &Unit) -> Result<Compiled, BuildError>;
}

/// Tells one build of a compiler from another, without reading it.
pub fn file_identity(path: &Path) -> Result<String, BuildError> {
    let describe = || {
        let real = path.canonicalize()?;
        let metadata = real.metadata()?;
        Ok(format!("{} {} {:?}", real.display(), metadata.len(), metadata.modified()?))
    };
    describe().map_err(|error: std::io::Error| {
        BuildError::Unavailable(format!("cannot read {}: {error}", path.display()))
    })
}
