//! Folders for files that will be run.

use std::io;
use std::path::Path;

/// It inherits its parent's permissions, which are not checked. The default is in the user's own profile.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    std::fs::create_dir_all(path)
}
