//! Which files of the cache the runners that are alive are using.
//!
//! Each runner locks a numbered seat for as long as it lives, and lists its files beside that. So it needs two
//! descriptors however many files it uses, and its claims end with it even if it is killed.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

pub(super) struct Claims {
    folder: PathBuf,
    seat: Mutex<Option<Seat>>,
}

/// Closing alone would leave the lock with any child that another thread has forked and not yet started.
struct Lock(File);

impl Drop for Lock {
    fn drop(&mut self) {
        _ = self.0.unlock();
    }
}

/// The list is a file of its own, since on Windows nobody else can read a file that is locked.
struct Seat {
    _lock: Lock,
    list: File,
}

/// While one of these lasts, no runner adds a claim.
pub(super) struct Frozen<'a> {
    claims: &'a Claims,
    _lock: Lock,
}

impl Claims {
    /// The folder is made when it is first needed.
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, seat: Mutex::default() }
    }

    /// From now until this is dropped, no runner removes these files. They need not exist yet.
    pub fn add(&self, files: &[&Path]) -> io::Result<()> {
        let mut seat = self.seat.lock().unwrap_or_else(PoisonError::into_inner);
        let lock = self.common_lock()?;
        lock.0.lock_shared()?;
        let seat = match &mut *seat {
            Some(seat) => seat,
            empty => empty.insert(self.take_seat()?),
        };
        let names = files.iter().filter_map(|file| file.file_name());
        seat.list.write_all(String::from_iter(names.map(|name| format!("{}\n", name.display()))).as_bytes())
    }

    pub fn freeze(&self) -> io::Result<Frozen<'_>> {
        let lock = self.common_lock()?;
        lock.0.lock()?;
        Ok(Frozen { claims: self, _lock: lock })
    }

    fn common_lock(&self) -> io::Result<Lock> {
        fs::create_dir_all(&self.folder)?;
        open_to_lock(&self.folder.join("all.lock")).map(Lock)
    }

    /// The first that is free, so there are never more seats than there have been runners at once.
    fn take_seat(&self) -> io::Result<Seat> {
        let mut number = 0;
        loop {
            if let Some(lock) = lock_if_free(&self.path(number, "lock"))? {
                return Ok(Seat { _lock: lock, list: File::create(self.path(number, "list"))? });
            }
            number += 1;
        }
    }

    fn path(&self, seat: u32, extension: &str) -> PathBuf {
        self.folder.join(format!("{seat}.{extension}"))
    }
}

impl Frozen<'_> {
    /// The names of the files that any runner has claimed, this one included.
    pub fn claimed(&self) -> io::Result<HashSet<OsString>> {
        let mut names = HashSet::new();
        for seat in (0..).take_while(|&seat| self.claims.path(seat, "lock").exists()) {
            let list = self.claims.path(seat, "list");
            if lock_if_free(&self.claims.path(seat, "lock"))?.is_none() {
                names.extend(fs::read_to_string(list)?.lines().map(OsString::from));
            } else {
                _ = fs::remove_file(list);
            }
        }
        Ok(names)
    }
}

/// NFS gives each kind of lock only on a file that is open for that kind of access.
fn open_to_lock(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

fn lock_if_free(path: &Path) -> io::Result<Option<Lock>> {
    let file = open_to_lock(path)?;
    match file.try_lock() {
        Ok(()) => Ok(Some(Lock(file))),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error),
    }
}
