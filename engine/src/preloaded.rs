//! Runs kernels on the simulated device in a program that is not the runner. The tests do so for exported programs.
//!
//! Twins are files in a folder, since such a program may compile in one process and launch in another.

use std::fs;
use std::path::{Path, PathBuf};

use crate::backend::simulation::{self, Client};
use crate::expr::format_hex;
use crate::probe::Twins;
use crate::program::{BuiltEntry, Code, CompileSettings, Image, Twin};

/// For a process that has preloaded the device, before its first call of HIP.
pub fn attach(twins: &Path) -> Result<(), String> {
    simulation::attach_to_preloaded(Box::new(Folder(twins.to_owned())))
}

/// Builds the twin of what hipRTC has made. `entries` are each kernel's C++ name and its symbol.
///
/// The program must call [`main`](crate::main) when it is started with the argument `__helper`.
pub fn add_twin(
    twins: &Path,
    source: &str,
    options: Vec<String>,
    entries: &[(String, String)],
    code_object: &[u8],
) -> Result<(), String> {
    let built = entries
        .iter()
        .map(|(name, symbol)| (name.clone(), BuiltEntry { symbol: symbol.clone(), parameters: None }));
    let (entries, built): (_, Vec<_>) = built.unzip();
    let settings = CompileSettings { options, are_a_vendors: true, ..Default::default() };
    let image = Image {
        code: Code::Source { text: source.to_owned(), path: "kernel.hip".into(), settings },
        entries,
    };
    let twin = Twins::new().of(&image, &built, code_object).map_err(|error| format!("{error:?}"))?;
    let bytes = postcard::to_stdvec(&twin).expect("it is plain data");
    let name = format_hex(&twin.code_object);
    fs::create_dir_all(twins)
        .and_then(|()| fs::write(twins.join(name), bytes))
        .map_err(|error| error.to_string())
}

struct Folder(PathBuf);

impl Client for Folder {
    fn twins(&self) -> Vec<Twin> {
        let files = self.0.read_dir().into_iter().flatten().flatten();
        files.filter_map(|file| postcard::from_bytes(&fs::read(file.path()).ok()?).ok()).collect()
    }

    fn binary_kernel(&self, text: String) {
        self.error(text);
    }

    fn error(&self, text: String) {
        eprintln!("simulated device: {text}");
        std::process::abort();
    }

    fn trapped(&self, text: String) {
        eprintln!("{text}");
    }
}
