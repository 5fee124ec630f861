//! Gives the simulated device's library: from the cache, or else built in the helper process.

use std::fs::{File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::cache::{Cache, Key};
use super::request;
use crate::backend::Compiled;
use crate::backend::simulation::{HsaHeaders, device_identity};
use crate::interrupt;
use crate::os::on_linux_or_windows;
use crate::program::BuildError;

const RETRY: Duration = Duration::from_millis(50);

/// `hip` is the library that was named, if one was.
pub(super) fn library(hip: Option<&Path>) -> Result<PathBuf, String> {
    if on_linux_or_windows(false, true) {
        return Err("--simulate needs Linux, since HIP for Windows has no layer that the simulated device \
                    could stand in for; --backend cpu needs no GPU either"
            .to_owned());
    }
    if let Some(absent) = hip.filter(|hip| hip.components().count() > 1 && !hip.exists()) {
        return Err(format!("cannot open the HIP runtime: there is no {}", absent.display()));
    }
    if let Some(folder) = hip.filter(|hip| hip.is_dir()) {
        return Err(format!(
            "{} is a folder; --library names the file, such as libamdhip64.so",
            folder.display()
        ));
    }
    let headers = HsaHeaders::find(hip)?;
    let key = Key::of(&device_identity(&headers)?);
    let cache = Cache::of_user().map_err(cause)?;
    let cached = || key.and_then(|key| cache.find(key));
    if let Some(built) = cached() {
        return Ok(built.path);
    }
    let _turn = wait_for_turn(&cache.folder().with_file_name("simulated-device.lock"));
    if let Some(built) = cached() {
        return Ok(built.path);
    }
    let _ = writeln!(std::io::stderr(), "Building the simulated device, which the cache then keeps");
    let image = request::build_device(headers)?;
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
