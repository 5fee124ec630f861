//! Files that every user of a machine shares.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

/// Everybody may create files below `ProgramData`, and read those of others.
pub fn machine_wide_folder() -> PathBuf {
    PathBuf::from(std::env::var_os("ProgramData").unwrap_or_else(|| r"C:\ProgramData".into()))
        .join("scenario-runner")
}

pub fn open_for_everybody(path: &Path) -> io::Result<File> {
    match File::create_new(path) {
        Err(fault) if fault.kind() == io::ErrorKind::AlreadyExists => File::open(path),
        created => created,
    }
}
