//! Builds a shared library from C++ that this binary carries.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde::{Deserialize, Serialize};

use super::file_identity;
use super::host_toolchain::Compiler;

const OPTIONS: &str = "-std=c++17 -w -pthread -shared -fPIC -Wl,-z,nodelete,-z,defs";
/// The system's C++ library would hide a newer one that a runtime brings with it, since these are loaded first.
const OWN_CXX_LIBRARY: [&str; 2] = ["-static-libstdc++", "-static-libgcc"];
const QUOTED_LINES: usize = 20;

#[derive(Serialize, Deserialize)]
pub struct OwnLibrary {
    /// Such as `simulated device`.
    pub title: String,
    /// Each one's path and text. `exports.map` is the linker's list of the symbols to export.
    pub files: Vec<(String, String)>,
    pub options: Vec<String>,
}

impl OwnLibrary {
    /// Takes a folder as the build script packs it. One text needs no work from the loader, where a table of files would.
    pub fn unpack(packed: &str) -> Vec<(String, String)> {
        let parts = Vec::from_iter(packed.split_terminator('\0'));
        parts.as_chunks().0.iter().map(|&[name, text]| (name.to_owned(), text.to_owned())).collect()
    }

    fn compiler(&self) -> Result<Compiler, String> {
        Compiler::locate()
            .map_err(|cause| format!("the {} is built with a C++17 compiler, and {cause}", self.title))
    }

    /// Everything that shapes it. This starts no process.
    pub fn identity(&self) -> Result<impl Serialize, String> {
        let Compiler { program, arguments } = self.compiler()?;
        let program = file_identity(&program).map_err(|_| format!("cannot read {}", program.display()))?;
        Ok((self, OPTIONS, OWN_CXX_LIBRARY, program, arguments))
    }

    pub fn build(&self) -> Result<Vec<u8>, String> {
        let compiler = self.compiler()?;
        let cannot =
            |error| format!("cannot build the {} with {}: {error}", self.title, compiler.program.display());
        let folder = tempfile::tempdir().map_err(cannot)?;
        let folder = folder.path();
        self.write_files(folder).map_err(cannot)?;

        let command = || {
            let mut command = Command::new(&compiler.program);
            command.args(&compiler.arguments);
            command
        };
        // Some systems have it in a package of its own. The answer is a full path only if it is there.
        let archive = command().arg("-print-file-name=libstdc++.a").output().map_err(cannot)?;
        let has_archive = archive.stdout.starts_with(b"/");
        let library = folder.join("library.so");
        let mut build = command();
        build.args(OPTIONS.split_whitespace()).args(OWN_CXX_LIBRARY.iter().filter(|_| has_archive));
        build.arg("-I").arg(folder).arg(folder.join("all.cpp")).arg("-o").arg(&library);
        build.args(["-Xlinker", "--version-script", "-Xlinker"]).arg(folder.join("exports.map"));
        let built = build.args(&self.options).output().map_err(cannot)?;
        if !built.status.success() {
            let log = String::from_utf8_lossy(&built.stderr);
            let start = Vec::from_iter(log.lines().take(QUOTED_LINES)).join("\n");
            return Err(cannot(std::io::Error::other(format!("it ended with {}\n{start}", built.status))));
        }
        fs::read(library).map_err(cannot)
    }

    fn write_files(&self, folder: &Path) -> std::io::Result<()> {
        // One translation unit builds several times faster than one for each file.
        let mut all = String::new();
        for (name, text) in &self.files {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::write(path, text)?;
            if name.ends_with(".cpp") {
                all += &format!("#include \"{name}\"\n");
            }
        }
        fs::write(folder.join("all.cpp"), all)
    }
}
