//! Gives one of the runner's own libraries: from the cache, or else built in the helper process.

use std::fs::{File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::cache::{Cache, Key};
use super::request;
use crate::backend::{Compiled, OwnLibrary};
use crate::interrupt;
use crate::program::BuildError;

const RETRY: Duration = Duration::from_millis(50);

pub fn own_library(library: OwnLibrary) -> Result<PathBuf, String> {
    let key = Key::of(&library.identity()?);
    let cache = Cache::of_user().map_err(cause)?;
    let cached = || key.and_then(|key| cache.find(key));
    if let Some(built) = cached() {
        return Ok(built.path);
    }
    let lock = format!("{}.lock", library.title.replace(' ', "-"));
    let _turn = wait_for_turn(&cache.folder().with_file_name(lock));
    if let Some(built) = cached() {
        return Ok(built.path);
    }
    let _ = writeln!(std::io::stderr(), "Building the {}, which the cache then keeps", library.title);
    let image = request::build(library)?;
    Ok(cache.store(key, Compiled { image, entries: Vec::new() }).map_err(cause)?.path)
}

/// Runners that start together leave the work to the first. Without the lock each builds its own, which is as good.
fn wait_for_turn(lock: &Path) -> Option<File> {
    let file = File::create(lock).ok()?;
    while matches!(file.try_lock(), Err(TryLockError::WouldBlock)) && interrupt::received().is_none() {
        std::thread::sleep(RETRY);
    }
    Some(file)
}

fn cause(error: BuildError) -> String {
    match error {
        BuildError::Unavailable(cause) => cause,
        other => unreachable!("the cache gave {other:?}"),
    }
}
