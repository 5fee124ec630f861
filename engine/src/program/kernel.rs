//! Kernel code before and after it is compiled.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::ParameterType;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Code {
    /// One of [`builtin::ALL`](super::builtin::ALL), by name.
    Builtin(String),
    /// `path` names it in messages, and its `#include "…"` lines are looked up beside that path.
    Source { text: String, path: PathBuf, settings: CompileSettings },
    /// A code object that is loaded as it is. The file need not exist.
    Binary(PathBuf),
}

/// What a scenario asks of the compiler, besides the source.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CompileSettings {
    /// Headers that are included unasked, before the macros.
    pub headers: Vec<String>,
    /// Each macro's name, and its text of one line.
    pub defines: Vec<(String, String)>,
    /// A folder of headers is always one word, `-IFOLDER`.
    pub options: Vec<String>,
    /// Whether the options are for hipRTC or NVRTC, even if the host's compiler stands in for it.
    pub are_a_vendors: bool,
}

impl CompileSettings {
    pub fn include_folders(&self) -> impl Iterator<Item = &Path> {
        self.options.iter().filter_map(|option| option.strip_prefix("-I")).map(Path::new)
    }

    /// Lines of C++. As options, the macros would also reach the compiler's own headers, where `T` or `N` may be a name.
    pub fn directives(&self) -> String {
        let includes = self.headers.iter().map(|name| format!("#include <{name}>\n"));
        let defines =
            self.defines.iter().map(|(name, text)| format!("#undef {name}\n#define {name} {text}\n"));
        includes.chain(defines).collect()
    }
}

/// Code, and the kernels that a scenario takes from it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Image {
    pub code: Code,
    /// C++ names such as `scale` or `ns::sum<float>`; for a binary, symbols. There may be none.
    pub entries: Vec<String>,
}

/// An image that the runtime can load.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Built {
    /// Absolute.
    pub path: PathBuf,
    /// In the order of [`Image::entries`].
    pub entries: Vec<BuiltEntry>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BuiltEntry {
    pub symbol: String,
    /// Unknown for a binary.
    pub parameters: Option<Vec<ParameterType>>,
}

/// What the simulated device runs in place of an AMD code object: the same source, built for the host.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Twin {
    /// From [`Self::hash_of`].
    pub code_object: [u8; 32],
    /// Or why there is none.
    pub host_code: Result<HostCode, String>,
}

impl Twin {
    pub fn hash_of(code_object: &[u8]) -> [u8; 32] {
        Sha256::digest(code_object).into()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HostCode {
    pub path: PathBuf,
    /// The C++ name of each kernel, by its symbol in the code object.
    pub entries: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum BuildError {
    /// The compiler refused the code.
    Rejected {
        /// The first error, without its position.
        message: String,
        /// Its line and column in the code's own text, from 1, if it is there and not in a header.
        position: Option<(u32, u32)>,
        log: String,
    },
    /// The code compiles, but has no kernel of this name.
    NoSuchEntry(String),
    /// The machine's fault, such as a missing compiler. It says what to install.
    Unavailable(String),
}

/// Builds images for one machine. Each is built once, however often it is asked for.
pub trait Compiler: Sync {
    /// For the first device, and those that are like it.
    fn build(&self, image: &Image) -> Result<Arc<Built>, BuildError>;

    /// One file with code for each of the machine's architectures.
    fn build_for_every_device(&self, image: &Image) -> Result<Arc<Built>, BuildError> {
        self.build(image)
    }

    /// On a simulated machine, one for each code object in the first device's build, or in that for every device.
    fn twins(&self, _image: &Image, _of_every_device: bool) -> Result<Vec<Twin>, BuildError> {
        Ok(Vec::new())
    }
}

/// For planning that needs no kernel's signature.
pub struct NoCompiler;

impl Compiler for NoCompiler {
    fn build(&self, _: &Image) -> Result<Arc<Built>, BuildError> {
        Err(BuildError::Unavailable("no compiler was asked for".to_owned()))
    }
}
