//! Files that every user of a machine shares.

use std::fs::{File, Permissions};
use std::io;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

/// Not `TMPDIR`, which a batch system sets for each job.
pub fn machine_wide_folder() -> PathBuf {
    PathBuf::from("/tmp")
}

/// Opens an empty file that anybody can lock, creating it if need be. It follows no link that somebody left there.
pub fn open_for_everybody(path: &Path) -> io::Result<File> {
    match File::create_new(path) {
        Ok(file) => file.set_permissions(Permissions::from_mode(0o444)).map(|()| file),
        Err(fault) if fault.kind() == io::ErrorKind::AlreadyExists => {
            File::options().read(true).custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK).open(path)
        }
        Err(fault) => Err(fault),
    }
}
