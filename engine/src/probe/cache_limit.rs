//! Keeps the cache within its limit, by removing the files that were used longest ago.
//!
//! A file's modification time says when it was last used. A sweep looks at every file, so a ledger keeps count
//! between sweeps, and each sweep makes room for many more files.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::cache_claims::Frozen;
use crate::expr::{self, Form, Type};
use crate::interrupt::PARTIAL_PREFIX;
use crate::span::{Excerpt, Span};

const VARIABLE: &str = "SCENARIO_RUNNER_CACHE_LIMIT";
const DEFAULT_BYTES: u64 = 1 << 30;
/// A file takes whole blocks of a disk, however small it is.
const BLOCK_BYTES: u64 = 4096;
/// A sweep leaves one part in this many free.
const HEADROOM_PARTS: u64 = 8;
/// The ledger misses what older runners store, and what people delete.
const LEDGER_LIFE: Duration = Duration::from_secs(24 * 3600);
/// A younger partial file may be one that a runner is still writing.
const PARTIAL_LIFE: Duration = Duration::from_secs(3600);

pub(super) struct Limit {
    bytes: u64,
    ledger: PathBuf,
    has_swept: AtomicBool,
}

#[derive(Serialize, Deserialize)]
struct Ledger {
    swept_at: SystemTime,
    bytes_after_sweep: u64,
    bytes: u64,
}

/// What a file in the cache's folder is.
pub(super) enum Kind {
    Image,
    /// With the path of its image, unless it is too damaged to have one.
    Record(Option<PathBuf>),
}

struct Entry {
    path: PathBuf,
    kind: Kind,
    used_at: SystemTime,
    bytes: u64,
}

/// The limit that the environment sets, or else the default.
pub(super) fn bytes_allowed() -> Result<u64, String> {
    let Some(value) = std::env::var_os(VARIABLE).filter(|value| !value.is_empty()) else {
        return Ok(DEFAULT_BYTES);
    };
    let text = value.to_string_lossy();
    match expr::parse(Excerpt::derived(&text, Span::default())).map(|syntax| syntax.form) {
        Ok(Form::Literal(Type::Integer, bytes)) => Ok(bytes),
        _ => Err(format!("{VARIABLE} is `{text}`, which is not a size such as 500MiB or 2GiB")),
    }
}

/// Failing only makes the file look older than it is.
pub(super) fn note_use(path: &Path) {
    _ = fs::File::options().write(true).open(path).and_then(|file| file.set_modified(SystemTime::now()));
}

fn bytes_on_disk(metadata: &fs::Metadata) -> u64 {
    metadata.len().next_multiple_of(BLOCK_BYTES)
}

/// A time in the future is as doubtful as one long ago.
fn is_older_than(time: SystemTime, age: Duration) -> bool {
    time.elapsed().unwrap_or_else(|ahead| ahead.duration()) > age
}

impl Limit {
    pub fn new(bytes: u64, ledger: PathBuf) -> Self {
        Self { bytes, ledger, has_swept: false.into() }
    }

    /// Counts files that have just been stored in the folder, and sweeps it if that is due.
    pub fn admit(
        &self,
        stored: &[&Path],
        folder: &Path,
        claims: &Frozen,
        kind_of: impl Fn(&Path) -> Option<Kind>,
    ) -> io::Result<()> {
        let added: u64 = stored.iter().flat_map(fs::metadata).map(|file| bytes_on_disk(&file)).sum();
        let known = fs::read(&self.ledger).ok().and_then(|text| serde_json::from_slice::<Ledger>(&text).ok());
        let ledger = match known.map(|old| Ledger { bytes: old.bytes.saturating_add(added), ..old }) {
            Some(ledger) if !self.is_sweep_due(&ledger) => ledger,
            _ => {
                let bytes = self.sweep(folder, claims, kind_of)?;
                Ledger { swept_at: SystemTime::now(), bytes_after_sweep: bytes, bytes }
            }
        };
        fs::write(&self.ledger, serde_json::to_vec(&ledger)?)
    }

    fn is_sweep_due(&self, ledger: &Ledger) -> bool {
        // Where the files in use are over the limit by themselves, a sweep after each new one would be in vain.
        let growth = ledger.bytes.saturating_sub(ledger.bytes_after_sweep);
        let may_help = !self.has_swept.load(Relaxed) || growth > ledger.bytes_after_sweep / HEADROOM_PARTS;
        ledger.bytes > self.bytes && may_help || is_older_than(ledger.swept_at, LEDGER_LIFE)
    }

    /// Gives the bytes that are left.
    fn sweep(
        &self,
        folder: &Path,
        claims: &Frozen,
        kind_of: impl Fn(&Path) -> Option<Kind>,
    ) -> io::Result<u64> {
        self.has_swept.store(true, Relaxed);
        let claimed = claims.claimed()?;
        let remove = |entry: &Entry| {
            entry.path.file_name().is_some_and(|name| !claimed.contains(name))
                && fs::remove_file(&entry.path).is_ok()
        };
        let remove_if_orphan = |entry: &Entry| {
            matches!(&entry.kind, Kind::Record(image) if !image.as_deref().is_some_and(Path::exists))
                && remove(entry)
        };
        let total = |entries: &[Entry]| entries.iter().map(|entry| entry.bytes).sum::<u64>();

        let mut entries = list_and_remove_partials(folder, kind_of)?;
        entries.retain(|entry| !remove_if_orphan(entry));
        let mut bytes = total(&entries);
        if bytes > self.bytes {
            let wanted = self.bytes - self.bytes / HEADROOM_PARTS;
            entries.sort_by_key(|entry| entry.used_at);
            entries.retain(|entry| {
                let is_removed = bytes > wanted && remove(entry);
                bytes -= if is_removed { entry.bytes } else { 0 };
                !is_removed
            });
            entries.retain(|entry| !remove_if_orphan(entry));
        }
        Ok(total(&entries))
    }
}

/// A file that is not the cache's own is left alone, and not counted.
fn list_and_remove_partials(
    folder: &Path,
    kind_of: impl Fn(&Path) -> Option<Kind>,
) -> io::Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for file in fs::read_dir(folder)? {
        let file = file?;
        // Another runner may have renamed its partial file since.
        let Ok(metadata) = file.metadata() else { continue };
        let (path, used_at) = (file.path(), metadata.modified()?);
        if let Some(kind) = kind_of(&path) {
            entries.push(Entry { path, kind, used_at, bytes: bytes_on_disk(&metadata) });
        } else if file.file_name().to_string_lossy().starts_with(PARTIAL_PREFIX)
            && is_older_than(used_at, PARTIAL_LIFE)
        {
            _ = fs::remove_file(path);
        }
    }
    Ok(entries)
}
