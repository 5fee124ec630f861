//! One runner per GPU on a machine, by advisory locks that end with their holder.

use std::fs::{File, TryLockError};
use std::path::PathBuf;
use std::time::Duration;

use crate::outcome::{Event, Events};
use crate::program::Machine;
use crate::{interrupt, os};

const FOLDER_VARIABLE: &str = "SCENARIO_RUNNER_LOCKS";
const RETRY: Duration = Duration::from_millis(50);

/// Waits until every visible GPU is this runner's, or a signal stops the run.
pub fn acquire(machine: &Machine, events: &Events) -> Result<Vec<File>, String> {
    if !machine.runtime.has_real_gpus() {
        return Ok(Vec::new());
    }
    let folder = std::env::var_os(FOLDER_VARIABLE).map_or_else(os::machine_wide_folder, PathBuf::from);
    // In one order for everybody, so that two runners cannot each hold what the other waits for.
    let identities: std::collections::BTreeSet<_> =
        machine.devices.iter().map(|device| &device.identity).collect();
    let lock = |identity: &String| {
        let path = folder.join(format!("scenario-runner-gpu-{}.lock", identity.replace([':', '/'], "-")));
        let refused = |cause| {
            format!("cannot lock {}: {cause}; {FOLDER_VARIABLE} names another folder", path.display())
        };
        let file =
            std::fs::create_dir_all(&folder).and_then(|()| os::open_for_everybody(&path)).map_err(refused)?;
        let mut notice = Some(format!("Waiting for GPU {identity}: another runner holds {}", path.display()));
        loop {
            match file.try_lock() {
                Err(TryLockError::WouldBlock) if interrupt::received().is_none() => std::thread::sleep(RETRY),
                Ok(()) | Err(TryLockError::WouldBlock) => return Ok(file),
                Err(TryLockError::Error(cause)) => return Err(refused(cause)),
            }
            if let Some(notice) = notice.take() {
                let _ = events.send(Event::Notice(notice));
            }
        }
    };
    identities.into_iter().map(lock).collect()
}
