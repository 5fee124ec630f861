//! The C++ libraries in `engine/tests`, built when a test first needs one.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{Finish, full_size, repository, runner};

/// The shared library made from a folder of `engine/tests`. It is built again only when a file there is newer.
pub fn library(name: &str) -> PathBuf {
    library_with_flags(name, &[])
}

fn library_with_flags(name: &str, flags: &[&str]) -> PathBuf {
    let entries = fs::read_dir(repository("engine/tests").join(name)).expect("a folder of sources");
    let files: Vec<_> = entries.map(|entry| entry.expect("an entry").path()).collect();
    let library = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{DLL_PREFIX}{name}{DLL_SUFFIX}"));

    let turn = File::create(library.with_extension("lock")).expect("a lock file");
    turn.lock().expect("the lock");
    let modified = |path: &PathBuf| fs::metadata(path).and_then(|file| file.modified()).ok();
    if files.iter().any(|file| modified(file) > modified(&library)) {
        // Renamed into place, since another run of the tests may have the old one loaded.
        let partial = library.with_extension("partial");
        let mut compiler = compiler();
        compiler.args(["-std=c++17", "-shared", "-fPIC", "-pthread", "-o"]).arg(&partial).args(flags);
        // As one unit, since reading the standard headers again for each source takes most of the time.
        let mut sources = files.iter().filter(|file| file.extension() == Some("cpp".as_ref()));
        compiler.arg(sources.next().expect("a source"));
        compiler.args(sources.flat_map(|source| ["-include".as_ref(), source.as_os_str()])).finish().exits(0);
        fs::rename(partial, &library).expect("the library");
    }
    library
}

/// On Windows it must be MinGW-w64's, with POSIX threads. `TEST_LIBRARY_CXX` names another.
fn compiler() -> Command {
    let line = std::env::var("TEST_LIBRARY_CXX").unwrap_or_else(|_| "c++".to_owned());
    let mut words = line.split(' ');
    let mut compiler = Command::new(words.next().expect("a program"));
    compiler.args(words).args(cfg!(windows).then_some("-static"));
    compiler
}

/// A folder in which the loader finds the test library under hipFile's name.
#[cfg(unix)]
pub fn file_library() -> PathBuf {
    let built = library("file-library");
    let folder = built.with_file_name("file-library");
    fs::create_dir_all(&folder).expect("a folder");
    let linked = std::os::unix::fs::symlink("../libfile-library.so", folder.join("libhipfile.so.0"));
    assert!(linked.is_ok() || folder.join("libhipfile.so.0").exists(), "{linked:?}");
    folder
}

/// Preloads the library that keeps what HIP's compiler makes, after the ones in `first`. Most of a short case's time
/// on HIP 6 is that compiler's. A run at full size does without it.
pub fn cache_compilations(command: &mut Command, first: &[PathBuf]) {
    let exports =
        format!("--version-script={}", repository("engine/tests/compiler-cache/exports.map").display());
    let flags = ["-static-libstdc++", "-static-libgcc", "-Xlinker", &exports];
    let cache = (!full_size()).then(|| library_with_flags("compiler-cache", &flags));
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("compiler-cache");
    fs::create_dir_all(&folder).expect("a folder");
    let preloaded = std::env::join_paths(first.iter().chain(&cache)).expect("no path has a colon");
    command.env("LD_PRELOAD", preloaded).env("COMPILER_CACHE", folder);
}

/// The library in `engine/tests/export-executor`. `cargo test` builds it, but not when it is given one test's name.
#[cfg(unix)]
pub fn export_executor() -> PathBuf {
    static BUILT: std::sync::Once = std::sync::Once::new();
    let folder = Path::new(env!("CARGO_BIN_EXE_scenario-runner")).parent().expect("a profile's folder");
    BUILT.call_once(|| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--offline", "--example", "export_executor"]).current_dir(repository(""));
        cargo.arg("--target-dir").arg(folder.parent().expect("the target folder"));
        cargo.args(folder.ends_with("release").then_some("--release")).finish().exits(0);
    });
    folder.join("examples/libexport_executor.so")
}

/// The runtime that goes wrong on request. `engine/tests/faulty-runtime/README.md` has its settings.
pub struct FaultyRuntime;

impl FaultyRuntime {
    /// The faults that spare ordinary use. Each has a scenario, named after its first word, in the runtime's folder.
    pub const SUBTLE_FAULTS: [&str; 10] = [
        "reused hipStreamWaitEvent",
        "stale hipGraphExecKernelNodeSetParams",
        "short hipMemcpyAsync",
        "pitch hipMemcpy2DAsync",
        "unlink hipStreamWaitEvent",
        "abandon hipStreamDestroy",
        "aloof hipStreamCreateWithPriority",
        "half hipMemsetD16Async",
        "noisy hipEventQuery",
        "dangle hipGraphDestroy",
    ];

    pub fn library() -> PathBuf {
        library("faulty-runtime")
    }

    /// The binary on this runtime, with faults such as `hang hipMemcpy 2`, or none.
    pub fn runner<S: AsRef<OsStr>>(faults: &str, arguments: impl IntoIterator<Item = S>) -> Command {
        let mut command = runner(arguments);
        command.args(["--backend", "hip", "--library"]).arg(Self::library());
        command.env("FAULTY_PLANT", faults).env_remove("HIP_VISIBLE_DEVICES");
        command
    }
}
