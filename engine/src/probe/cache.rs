//! Compiled kernels on disk, which any number of runners may share.
//!
//! An image's file is named by the hash of its bytes. A record, named by its key, points to an image and lists
//! its entries. Each appears by a rename, the image first, and each is verified whenever it is read.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::backend::Compiled;
use crate::interrupt::Temporary;
use crate::os;
use crate::program::{BuildError, Built, BuiltEntry};

const FOLDER_VARIABLE: &str = "SCENARIO_RUNNER_CACHE";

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
    image: Hash,
    entries: Vec<BuiltEntry>,
}

pub(super) struct Cache {
    folder: PathBuf,
}

impl Cache {
    pub fn of_user() -> Result<Self, BuildError> {
        let named = std::env::var_os(FOLDER_VARIABLE).filter(|root| !root.is_empty()).map(PathBuf::from);
        let root = named.or_else(|| Some(dirs::cache_dir()?.join("scenario-runner"))).ok_or_else(|| {
            BuildError::Unavailable(format!(
                "this user has no cache folder for kernels; set {FOLDER_VARIABLE}"
            ))
        })?;
        Self::open(&root.join("kernels"))
    }

    fn open(folder: &Path) -> Result<Self, BuildError> {
        let created = os::create_private_folder(folder).and_then(|()| dunce::canonicalize(folder));
        created.map(|folder| Self { folder }).map_err(|error| unusable(folder, &error))
    }

    /// A damaged entry is not found, and storing it again mends it.
    pub fn find(&self, key: Key) -> Option<Built> {
        let file = fs::read(self.path(&key.0, "record")).ok()?;
        let (_, bytes) = file.split_first_chunk().filter(|(checksum, bytes)| **checksum == hash(bytes))?;
        let record: Record = postcard::from_bytes(bytes).ok()?;
        let path = self.path(&record.image, "image");
        (hash(&fs::read(&path).ok()?) == record.image).then_some(Built { path, entries: record.entries })
    }

    /// Without a key, the image gets a file but is not found again.
    pub fn store(&self, key: Option<Key>, compiled: Compiled) -> Result<Built, BuildError> {
        let record = Record { image: hash(&compiled.image), entries: compiled.entries };
        let path = self.path(&record.image, "image");
        let publish_both = || {
            self.publish(&path, &compiled.image)?;
            let Some(key) = key else { return Ok(()) };
            let bytes = postcard::to_stdvec(&record).map_err(io::Error::other)?;
            self.publish(&self.path(&key.0, "record"), &[&hash(&bytes), &bytes[..]].concat())
        };
        publish_both().map_err(|error| unusable(&self.folder, &error))?;
        Ok(Built { path, entries: record.entries })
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
        let digits: String = name.iter().map(|byte| format!("{byte:02x}")).collect();
        self.folder.join(digits).with_extension(extension)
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
    use super::*;

    fn compiled() -> Compiled {
        let entries = vec![BuiltEntry { symbol: "scale".to_owned(), parameters: None }];
        Compiled { image: b"machine code".to_vec(), entries }
    }

    #[test]
    fn any_damage_is_a_miss_that_storing_mends() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::open(&folder.path().join("kernels")).unwrap();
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

    #[test]
    fn a_folder_that_cannot_be_made_is_named() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let folder = file.path().join("kernels");
        let Err(BuildError::Unavailable(reason)) = Cache::open(&folder) else { panic!("it opened") };
        assert!(reason.contains(folder.to_str().unwrap()), "{reason}");
    }
}
