//! Finding a program.

use std::env;
use std::path::{Path, PathBuf};

/// Finds a program as a shell would.
pub fn find_program(name: &Path) -> Option<PathBuf> {
    let file = |path: PathBuf| {
        [path.with_added_extension(env::consts::EXE_EXTENSION), path].into_iter().find(|it| it.is_file())
    };
    if name.components().count() > 1 {
        return file(name.to_owned());
    }
    env::split_paths(&env::var_os("PATH")?).find_map(|folder| file(folder.join(name)))
}
