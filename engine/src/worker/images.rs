//! Kernel code in the forms that calls take it, made ready before the first step.

use std::ptr;

use super::thread::Thread;
use crate::api::Backend;
use crate::backend;
use crate::board::{Aborted, FailureKind};
use crate::program::{Built, Code};

/// The forms of an image that some call takes, besides its path and symbols.
#[derive(Clone, Copy, Default)]
pub struct ImageNeeds {
    pub bytes: bool,
    pub fat_binary: bool,
}

/// Its methods give addresses, which last as long as it does.
pub struct LoadedImage {
    path: Vec<u8>,
    symbols: Vec<Vec<u8>>,
    /// A file that cannot be read fails only the step that wants it, which may never be reached.
    contents: Result<Contents, String>,
}

/// Addresses, or zero for a form that no call takes.
#[derive(Default)]
struct Contents {
    bytes: u64,
    fat_binary: u64,
}

impl LoadedImage {
    pub fn load(backend: Backend, built: &Built, needs: ImageNeeds) -> Self {
        let with_nul = |text: &[u8]| [text, b"\0"].concat();
        let read = || {
            let file = std::fs::read(&built.path)
                .map_err(|error| format!("cannot read {}: {error}", built.path.display()))?;
            // A runtime may keep pointers into it until exit.
            let bytes: &'static [u8] = &with_nul(&file).leak()[..file.len()];
            let wrapper = needs.fat_binary.then(|| backend::fat_binary(backend, bytes));
            Ok(Contents {
                bytes: bytes.as_ptr() as u64,
                fat_binary: wrapper.map_or(0, |wrapper| ptr::from_ref(wrapper) as u64),
            })
        };
        Self {
            path: with_nul(built.path.as_os_str().as_encoded_bytes()),
            symbols: built.entries.iter().map(|entry| with_nul(entry.symbol.as_bytes())).collect(),
            contents: if needs.bytes || needs.fat_binary { read() } else { Ok(Contents::default()) },
        }
    }

    pub fn path(&self) -> u64 {
        self.path.as_ptr() as u64
    }

    pub fn symbol(&self, entry: u32) -> u64 {
        self.symbols[entry as usize].as_ptr() as u64
    }

    pub fn bytes(&self) -> Result<u64, &String> {
        self.contents.as_ref().map(|contents| contents.bytes)
    }

    pub fn fat_binary(&self) -> Result<u64, &String> {
        self.contents.as_ref().map(|contents| contents.fat_binary)
    }
}

impl Thread<'_> {
    /// A binary that the scenario named is its own fault, and a file that the runner built is the machine's.
    #[cold]
    pub fn lack_image(&self, image: u32, reason: &str) -> Aborted {
        let kind = match self.process.program.images[image as usize].code {
            Code::Binary(_) => FailureKind::Fail,
            Code::Builtin(_) | Code::Source { .. } => FailureKind::Error,
        };
        self.stop(kind, reason.to_owned())
    }
}
