//! Compiled kernels on disk, which any number of runners may share.
//!
//! An image's file is named by the hash of its bytes. A record, named by its key, points to an image and lists
//! its entries. Each appears by a rename, the image first, and each is verified whenever it is read.
//! A file that a runner has found or stored stays for as long as that runner lives.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::cache_claims::Claims;
use super::cache_limit::{self, Kind, Limit};
use crate::backend::Compiled;
use crate::expr::format_hex;
use crate::interrupt::Temporary;
use crate::os;
use crate::program::{BuildError, Built, BuiltEntry};

const FOLDER_VARIABLE: &str = "SCENARIO_RUNNER_CACHE";
/// The folder, inside the cache's, that has the claims and the ledger.
const ACCOUNTS: &str = "accounts.d";

type Hash = [u8; 32];

/// The hash of everything that shapes an image.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Key(Hash);

impl Key {
    pub fn of(inputs: &impl Serialize) -> Option<Self> {
        Some(Self(hash(&postcard::to_stdvec(inputs).ok()?)))
    }
}

/// Its file holds the hash of its bytes, then those bytes.
#[derive(Serialize, Deserialize)]
struct Record {
    /// It comes first in every version's records, so that a sweep can follow any of them.
    image: Hash,
    entries: Vec<BuiltEntry>,
}

pub(super) struct Cache {
    folder: PathBuf,
    claims: Claims,
    limit: Limit,
}

impl Cache {
    pub fn of_user() -> Result<&'static Self, BuildError> {
        static CACHE: LazyLock<Result<Cache, BuildError>> = LazyLock::new(Cache::from_environment);
        CACHE.as_ref().map_err(BuildError::clone)
    }

    fn from_environment() -> Result<Self, BuildError> {
        let named = std::env::var_os(FOLDER_VARIABLE).filter(|root| !root.is_empty()).map(PathBuf::from);
        let root = named.or_else(|| Some(dirs::cache_dir()?.join("scenario-runner"))).ok_or_else(|| {
            BuildError::Unavailable(format!(
                "this user has no cache folder for kernels; set {FOLDER_VARIABLE}"
            ))
        })?;
        Self::open(&root.join("kernels"), cache_limit::bytes_allowed().map_err(BuildError::Unavailable)?)
    }

    fn open(folder: &Path, bytes_allowed: u64) -> Result<Self, BuildError> {
        let created = os::create_private_folder(folder).and_then(|()| dunce::canonicalize(folder));
        let folder = created.map_err(|error| unusable(folder, &error))?;
        let accounts = folder.join(ACCOUNTS);
        let limit = Limit::new(bytes_allowed, accounts.join("ledger.json"));
        Ok(Self { folder, claims: Claims::new(accounts), limit })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// A damaged entry is not found, and storing it again mends it.
    pub fn find(&self, key: Key) -> Option<Built> {
        let record_path = self.path(&key.0, "record");
        let file = fs::read(&record_path).ok()?;
        let (_, bytes) = file.split_first_chunk().filter(|(checksum, bytes)| **checksum == hash(bytes))?;
        let record: Record = postcard::from_bytes(bytes).ok()?;
        let path = self.path(&record.image, "image");
        let files = [&*record_path, &*path];
        self.claim(&files);
        files.into_iter().for_each(cache_limit::note_use);
        (hash(&fs::read(&path).ok()?) == record.image).then_some(Built { path, entries: record.entries })
    }

    /// Without a key, the image gets a file but is not found again.
    pub fn store(&self, key: Option<Key>, compiled: Compiled) -> Result<Built, BuildError> {
        let record = Record { image: hash(&compiled.image), entries: compiled.entries };
        let path = self.path(&record.image, "image");
        let record_path = key.map(|key| self.path(&key.0, "record"));
        let files = Vec::from_iter([&*path].into_iter().chain(record_path.as_deref()));
        let publish_both = || {
            // Somebody may have deleted it since it was opened.
            os::create_private_folder(&self.folder)?;
            self.claim(&files);
            self.publish(&path, &compiled.image)?;
            let Some(record_path) = &record_path else { return Ok(()) };
            let bytes = postcard::to_stdvec(&record).map_err(io::Error::other)?;
            self.publish(record_path, &[&hash(&bytes), &bytes[..]].concat())
        };
        publish_both().map_err(|error| unusable(&self.folder, &error))?;
        // A cache that cannot be swept still serves.
        let admit = |claims| self.limit.admit(&files, &self.folder, &claims, |path| self.kind_of(path));
        _ = self.claims.freeze().and_then(admit);
        Ok(Built { path, entries: record.entries })
    }

    /// It fails where the folder cannot be written or has no locks, and there no runner removes anything.
    fn claim(&self, files: &[&Path]) {
        _ = self.claims.add(files);
    }

    fn kind_of(&self, path: &Path) -> Option<Kind> {
        let image_of_record = || {
            let mut checksum_and_image = [Hash::default(); 2];
            fs::File::open(path).ok()?.read_exact(checksum_and_image.as_flattened_mut()).ok()?;
            Some(self.path(&checksum_and_image[1], "image"))
        };
        match path.extension()?.to_str()? {
            "image" => Some(Kind::Image),
            "record" => Some(Kind::Record(image_of_record())),
            _ => None,
        }
    }

    fn publish(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let (mut file, partial) = Temporary::file_in(&self.folder)?;
        file.write_all(bytes)?;
        drop(file);
        match fs::rename(partial.path(), path) {
            // Windows does not replace a file that is being read, and another runner may have been first.
            Err(refused) if !fs::read(path).is_ok_and(|stored| stored == bytes) => Err(refused),
            _ => Ok(()),
        }
    }

    fn path(&self, name: &Hash, extension: &str) -> PathBuf {
        self.folder.join(format_hex(name)).with_extension(extension)
    }
}

fn hash(bytes: &[u8]) -> Hash {
    Sha256::digest(bytes).into()
}

fn unusable(folder: &Path, error: &io::Error) -> BuildError {
    let folder = folder.display();
    BuildError::Unavailable(format!(
        "cannot keep kernels in {folder}: {error}; set {FOLDER_VARIABLE} to another folder"
    ))
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, SystemTime};

    use super::*;

    /// What [`store`] adds: an image of 60 KiB, and the block of its record.
    const ENTRY_BYTES: u64 = 64 << 10;

    fn compiled() -> Compiled {
        let entries = vec![BuiltEntry { symbol: "scale".to_owned(), parameters: None }];
        Compiled { image: b"machine code".to_vec(), entries }
    }

    #[test]
    fn any_damage_is_a_miss_that_storing_mends() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::open(&folder.path().join("kernels"), u64::MAX).unwrap();
        let key = Key::of(&"inputs").unwrap();
        let image = cache.store(Some(key), compiled()).unwrap().path;

        for file in [image, cache.path(&key.0, "record")] {
            let whole = fs::read(&file).unwrap();
            for index in 0..whole.len() {
                let mut altered = whole.clone();
                altered[index] ^= 1;
                for damaged in [&whole[..index], &altered] {
                    fs::write(&file, damaged).unwrap();
                    assert!(cache.find(key).is_none(), "{} at byte {index}", file.display());
                }
            }
            cache.store(Some(key), compiled()).unwrap();
            let found = cache.find(key).unwrap();
            assert_eq!(fs::read(found.path).unwrap(), compiled().image);
            assert_eq!(found.entries[0].symbol, "scale");
        }
    }

    fn key(number: u32) -> Key {
        Key::of(&number).unwrap()
    }

    fn store(cache: &Cache, number: u32) -> PathBuf {
        let image = number.to_le_bytes().repeat(15 << 10);
        cache.store(Some(key(number)), Compiled { image, ..compiled() }).unwrap().path
    }

    fn make_old(path: &Path, hours: u64) {
        let time = SystemTime::now() - Duration::from_secs(hours * 3600);
        fs::File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
    }

    /// The numbers below `end` that a new runner finds.
    fn found(folder: &Path, end: u32) -> Vec<u32> {
        let cache = Cache::open(folder, u64::MAX).unwrap();
        (0..end).filter(|&number| cache.find(key(number)).is_some()).collect()
    }

    #[test]
    fn what_was_used_longest_ago_goes_first() {
        let folder = tempfile::tempdir().unwrap();
        let runner = || Cache::open(&folder.path().join("kernels"), 8 * ENTRY_BYTES).unwrap();
        let first = runner();
        for number in 0..8 {
            for file in [store(&first, number), first.path(&key(number).0, "record")] {
                make_old(&file, (20 - number).into());
            }
        }
        drop(first);
        let second = runner();
        assert!(second.find(key(0)).is_some());
        drop(second);

        let third = runner();
        store(&third, 8);
        assert_eq!(found(&third.folder, 9), [0, 3, 4, 5, 6, 7, 8]);
    }

    #[test]
    fn a_runner_keeps_what_it_found_or_stored_until_it_ends() {
        let folder = tempfile::tempdir().unwrap();
        let runner = || Cache::open(&folder.path().join("kernels"), 0).unwrap();
        let (storer, finder) = (runner(), runner());
        let [shared, own] = [0, 1].map(|number| store(&storer, number));
        let without_key = storer.store(None, compiled()).unwrap().path;
        assert!(finder.find(key(0)).is_some());
        store(&runner(), 2);
        assert!(own.exists() && without_key.exists());

        drop(storer);
        store(&runner(), 3);
        assert!(shared.exists() && !own.exists() && !without_key.exists());
        drop(finder);
        store(&runner(), 4);
        assert_eq!(found(&folder.path().join("kernels"), 5), [4]);
    }

    #[test]
    fn leftovers_go_from_a_cache_that_has_no_ledger() {
        let folder = tempfile::tempdir().unwrap();
        let runner = || Cache::open(&folder.path().join("kernels"), u64::MAX).unwrap();
        let earlier = runner();
        store(&earlier, 0);
        fs::remove_file(store(&earlier, 1)).unwrap();
        drop(earlier);
        let cache = runner();
        fs::remove_dir_all(cache.folder.join(ACCOUNTS)).unwrap();
        let [abandoned, being_written, foreign, cut_short] =
            [".partial-old", ".partial-new", "notes.txt", "cut.record"].map(|name| cache.folder.join(name));
        for (file, hours) in [(&abandoned, 2), (&being_written, 0), (&foreign, 2), (&cut_short, 0)] {
            fs::write(file, "bytes").unwrap();
            make_old(file, hours);
        }

        store(&cache, 2);
        assert!(!abandoned.exists() && !cut_short.exists() && !cache.path(&key(1).0, "record").exists());
        assert!(being_written.exists() && foreign.exists());
        assert_eq!(found(&cache.folder, 3), [0, 2]);
    }

    /// Each sweep shows by removing a record that has no image.
    #[test]
    fn few_stores_sweep_even_when_all_files_are_in_use() {
        for (limit, most_sweeps) in [(0, 40), (u64::MAX, 1)] {
            let folder = tempfile::tempdir().unwrap();
            let cache = Cache::open(&folder.path().join("kernels"), limit).unwrap();
            let bait = cache.folder.join("bait.record");
            let sweeps = (0..200).filter(|&number| {
                fs::write(&bait, "").unwrap();
                store(&cache, number);
                !bait.exists()
            });
            assert!((1..=most_sweeps).contains(&sweeps.count()));
        }
    }

    #[test]
    fn a_folder_that_cannot_be_made_is_named() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let folder = file.path().join("kernels");
        let Err(BuildError::Unavailable(reason)) = Cache::open(&folder, 0) else { panic!("it opened") };
        assert!(reason.contains(folder.to_str().unwrap()), "{reason}");
    }
}
