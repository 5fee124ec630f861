//! Builds the device from the sources that this binary carries.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde::Serialize;

use super::{HsaHeaders, SONAME};
use crate::backend::file_identity;
use crate::backend::host_toolchain::Compiler;

/// As the build script packs them. One text needs no work from the loader, where a table of files would.
const SOURCES: &str = include_str!(concat!(env!("OUT_DIR"), "/simulated_device.txt"));

const OPTIONS: &str = "-std=c++17 -O1 -w -pthread -shared -fPIC -Wl,-z,nodelete,-z,defs";
/// The system's C++ library would hide a newer one that HIP brings with it, since the device is loaded first.
const OWN_CXX_LIBRARY: [&str; 2] = ["-static-libstdc++", "-static-libgcc"];
const QUOTED_LINES: usize = 20;

fn compiler() -> Result<Compiler, String> {
    Compiler::locate()
        .map_err(|cause| format!("the simulated device is built with a C++17 compiler, and {cause}"))
}

/// Everything that shapes the device. This starts no process.
pub fn device_identity(headers: &HsaHeaders) -> Result<impl Serialize, String> {
    let Compiler { program, arguments } = compiler()?;
    let program = file_identity(&program).map_err(|_| format!("cannot read {}", program.display()))?;
    Ok((SOURCES, OPTIONS, OWN_CXX_LIBRARY, program, arguments, headers))
}

/// Gives the shared library.
pub fn build_device(headers: &HsaHeaders) -> Result<Vec<u8>, String> {
    let compiler = compiler()?;
    let cannot =
        |error| format!("cannot build the simulated device with {}: {error}", compiler.program.display());
    let folder = tempfile::tempdir().map_err(cannot)?;
    let folder = folder.path();
    write_sources(folder, headers).map_err(cannot)?;

    let command = || {
        let mut command = Command::new(&compiler.program);
        command.args(&compiler.arguments);
        command
    };
    // Some systems have it in a package of its own. The answer is a full path only if it is there.
    let archive = command().arg("-print-file-name=libstdc++.a").output().map_err(cannot)?;
    let has_archive = archive.stdout.starts_with(b"/");
    let library = folder.join(SONAME);
    let mut build = command();
    build.args(OPTIONS.split_whitespace()).args(OWN_CXX_LIBRARY.iter().filter(|_| has_archive));
    build.arg("-I").arg(folder).arg(folder.join("all.cpp")).arg("-o").arg(&library);
    build.args(["-Xlinker", "--version-script", "-Xlinker"]).arg(folder.join("exports.map"));
    let built = build.arg(format!("-Wl,-soname,{SONAME}")).output().map_err(cannot)?;
    if !built.status.success() {
        let log = String::from_utf8_lossy(&built.stderr);
        let start = Vec::from_iter(log.lines().take(QUOTED_LINES)).join("\n");
        return Err(cannot(std::io::Error::other(format!("it ended with {}\n{start}", built.status))));
    }
    fs::read(library).map_err(cannot)
}

/// The headers are copied, because the folder above them may hold others that would hide the compiler's own.
fn write_sources(folder: &Path, headers: &HsaHeaders) -> std::io::Result<()> {
    fs::create_dir(folder.join("hsa"))?;
    for (name, text) in &headers.0 {
        fs::write(folder.join("hsa").join(name), text)?;
    }
    // One translation unit builds several times faster than one for each file.
    let (mut parts, mut all) = (SOURCES.split_terminator('\0'), String::new());
    while let (Some(name), Some(text)) = (parts.next(), parts.next()) {
        fs::write(folder.join(name), text)?;
        if name.ends_with(".cpp") {
            all += &format!("#include \"{name}\"\n");
        }
    }
    fs::write(folder.join("all.cpp"), all)
}
