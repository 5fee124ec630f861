//! Gives the simulated device's library.

use std::path::{Path, PathBuf};

use super::own_library;
use crate::backend::simulation::{self, HsaHeaders};
use crate::os::on_linux_or_windows;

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
    own_library(simulation::device(HsaHeaders::find(hip)?))
}
