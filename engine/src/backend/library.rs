//! Finds and opens shared libraries. None is ever closed: its threads and exit handlers outlive any owner.

use std::path::{Path, PathBuf};

use super::installation::{Installation, LibraryName};
use crate::os::loader;

#[derive(Clone)]
pub(super) struct SharedLibrary {
    handle: &'static libloading::Library,
    pub path: PathBuf,
}

impl SharedLibrary {
    /// A bare file name is looked up on the loader's path. The error is the loader's.
    pub fn open(path: &Path) -> Result<Self, String> {
        Ok(Self { handle: Box::leak(Box::new(loader::open(path)?)), path: path.to_owned() })
    }

    pub fn address(&self, symbol: &str) -> Option<usize> {
        // SAFETY: the symbol is only taken as an address.
        unsafe { self.function(symbol) }.ok().filter(|address| *address != 0)
    }

    /// # Safety
    /// `Pointer` must be the function's pointer type.
    pub unsafe fn function<Pointer: Copy>(&self, symbol: &str) -> Result<Pointer, String> {
        // SAFETY: the caller promises the type, and the library stays loaded.
        let found = unsafe { self.handle.get::<Pointer>(symbol) };
        found.map(|pointer| *pointer).map_err(|_| format!("{} has no {symbol}", self.path.display()))
    }

    /// The file, with links resolved.
    pub fn real_path(&self) -> PathBuf {
        dunce::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone())
    }

    /// This library under its full path, if it is the one that `name` describes.
    fn identified_as(self, name: &LibraryName) -> Result<Self, String> {
        let Some(address) = self.address(name.symbol) else {
            return Err(format!("{} is not {}: it has no {}", self.path.display(), name.title, name.symbol));
        };
        let path = if self.path.is_absolute() { None } else { loader::library_containing(address) };
        let path = path.and_then(|path| std::path::absolute(path).ok()).unwrap_or(self.path);
        loader::look_for_companions_of(&path);
        Ok(Self { path, ..self })
    }
}

/// A vendor's runtime library, which the others are found from.
pub(super) struct Libraries {
    pub installation: &'static Installation,
    pub runtime: SharedLibrary,
}

impl Libraries {
    /// Opens the named library, or else searches for one.
    pub fn open(installation: &'static Installation, named: Option<&Path>) -> Result<Self, String> {
        let name = &installation.runtime;
        let runtime = match named {
            Some(path) => {
                // The loader would not look for a bare name in the working folder.
                let here = std::path::absolute(path).ok().filter(|path| path.exists());
                SharedLibrary::open(here.as_deref().unwrap_or(path))
                    .map_err(|error| format!("cannot open {}: {error}", name.title))?
                    .identified_as(name)?
            }
            None => search(installation, name, installation.majors, &[])
                .map_err(|error| format!("{error}; {}", installation.advice()))?,
        };
        Ok(Self { installation, runtime })
    }

    /// Looks in the runtime library itself, then beside it, then in the usual places.
    pub fn companion(&self, name: &LibraryName, majors: &[u32]) -> Result<SharedLibrary, String> {
        if self.runtime.address(name.symbol).is_some() {
            return Ok(self.runtime.clone());
        }
        let (given, real) = (&self.runtime.path, self.runtime.real_path());
        let beside: Vec<&Path> = [given.parent(), real.parent()].into_iter().flatten().collect();
        // PyTorch's wheels have their libraries under names with no version.
        let files = majors.iter().filter_map(|major| name.file(*major));
        let mut unversioned =
            files.filter_map(|file| Some(real.with_file_name(file.split_inclusive(".so").next()?)));
        match unversioned.find(|path| path.exists() && real.extension() == Some("so".as_ref())) {
            Some(path) => SharedLibrary::open(&path)?.identified_as(name),
            None => search(self.installation, name, majors, &beside),
        }
    }

    /// A library that a scenario names: beside the runtime, or else on the loader's path.
    pub fn named(&self, file: &str) -> Result<SharedLibrary, String> {
        let beside = self.runtime.path.with_file_name(file);
        SharedLibrary::open(if beside.exists() { &beside } else { Path::new(file) })
    }

    pub fn markers(&self) -> Result<SharedLibrary, String> {
        let ([current, former], majors) = (&self.installation.markers, self.installation.majors);
        self.companion(current, majors).or_else(|missing| self.companion(former, majors).map_err(|_| missing))
    }

    pub fn files(&self) -> Result<SharedLibrary, String> {
        self.companion(&self.installation.files, self.installation.majors)
    }

    pub fn driver(&self) -> Result<SharedLibrary, String> {
        self.companion(&self.installation.driver, self.installation.majors)
    }
}

/// Tries `first`, the loader's path, then the installation's folders. The first folder with any of the versions wins.
///
/// A file that is there but does not load ends the search, because testing another runtime than the intended one
/// is worse than testing none.
fn search(
    installation: &Installation,
    name: &LibraryName,
    majors: &[u32],
    first: &[&Path],
) -> Result<SharedLibrary, String> {
    let mut files: Vec<String> = majors.iter().filter_map(|major| name.file(*major)).collect();
    files.dedup();
    if files.is_empty() {
        return Err(format!("{} is not made for this operating system", name.title));
    }
    let first = first.iter().map(|folder| Some(folder.to_path_buf()));
    let mut places: Vec<Option<PathBuf>> = Vec::new();
    for place in first.chain([None]).chain(installation.folders().map(Some)) {
        if !places.contains(&place) {
            places.push(place);
        }
    }

    // The loader is asked for one name at a time, so a newer version in a later folder would win.
    let loaders_folders = loader::search_folders();
    let first_folder_of =
        |file: &String| loaders_folders.iter().position(|folder| folder.join(file).exists());
    let mut on_loaders_path = files.clone();
    on_loaders_path.sort_by_key(|file| first_folder_of(file).unwrap_or(usize::MAX));

    for place in &places {
        for file in if place.is_some() { &files } else { &on_loaders_path } {
            let Some(path) = candidate(place.as_deref(), file) else { continue };
            match SharedLibrary::open(&path) {
                Ok(library) => return library.identified_as(name),
                Err(error) if place.is_none() && loader::is_absent(file, &error) => {}
                Err(_) if place.is_some() && !path.exists() => {}
                Err(error) => return Err(format!("cannot open {}: {error}", path.display())),
            }
        }
    }
    let folders: Vec<_> = places.iter().flatten().map(|folder| folder.to_string_lossy()).collect();
    let elsewhere = if folders.is_empty() { String::new() } else { format!(" or in {}", folders.join(", ")) };
    Err(format!(
        "{} was not found: there is no {} on the loader's path{elsewhere}",
        name.title,
        files.join(" or ")
    ))
}

/// What to open for a file in a folder, or else on the loader's path. Of several that a `*` matches, the last.
fn candidate(folder: Option<&Path>, file: &str) -> Option<PathBuf> {
    let Some((start, end)) = file.split_once('*') else {
        return Some(folder.map_or_else(|| file.into(), |folder| folder.join(file)));
    };
    let matches = |name: &str| name.starts_with(start) && name.ends_with(end);
    let last_in = |folder: &Path| {
        let entries = folder.read_dir().ok()?.flatten();
        entries
            .filter(|entry| entry.file_name().to_str().is_some_and(matches))
            .map(|entry| entry.path())
            .max()
    };
    match folder {
        Some(folder) => last_in(folder),
        // Only Windows has such names, and there the loader's path is this one.
        None => std::env::split_paths(&std::env::var_os("PATH")?).find_map(|folder| last_in(&folder)),
    }
}
