//! The paths on the command line to scenario files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::Problem;
use super::known_list::KnownList;
use crate::outcome::Warning;

/// Files as they are given, and folders' files in sorted order. One that is reached twice counts once.
///
/// A known-failure list may lie among the scenarios, and is none of them.
pub fn scenario_files(paths: &[PathBuf], lists: &[KnownList]) -> (Vec<PathBuf>, Vec<Problem>, Vec<Warning>) {
    let (mut files, mut problems, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let found_before = files.len();
        for entry in
            WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_visible)
        {
            match entry {
                Ok(entry) if entry.file_type().is_file() && is_yaml(entry.path()) => {
                    files.push(entry.into_path())
                }
                Ok(_) => {}
                Err(error) if error.loop_ancestor().is_some() => {}
                // A dangling link matters only if it was meant to be a scenario.
                Err(error) if error.path().is_some_and(|path| !path.exists() && !is_yaml(path)) => {}
                Err(error) => problems.push(Problem::General(error.to_string())),
            }
        }
        if files.len() == found_before {
            warnings
                .push(Warning::general(format!("the folder {} has no .yaml or .yml file", path.display())));
        }
    }
    let mut seen: HashSet<_> = lists.iter().flat_map(|list| list.path.canonicalize()).collect();
    files.retain(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));
    (files, problems, warnings)
}

fn is_visible(entry: &DirEntry) -> bool {
    entry.depth() == 0 || !is_hidden(entry.path())
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

pub fn is_yaml(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    !is_hidden(path) && (extension.eq_ignore_ascii_case("yaml") || extension.eq_ignore_ascii_case("yml"))
}
