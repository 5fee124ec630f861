//! Where a case's data paths may lead. This guards against mistakes, and is no sandbox: kernels are native code.

use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

/// As many as Linux follows in one path.
const MOST_LINKS: u32 = 40;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct DataPaths {
    /// Whether a step uses a file or the file library, so that the case needs a scratch folder.
    pub are_used: bool,
    /// The folders given with `--allow-path`, with their links resolved.
    pub allowed: Vec<PathBuf>,
}

impl DataPaths {
    /// Refuses a path that leads out of every folder. `scratch` has its links resolved.
    pub fn check(&self, path: &str, scratch: &Path) -> Result<(), String> {
        self.check_from(path, Some(scratch))
    }

    /// Refuses what can be refused before there is a scratch folder.
    pub fn check_before_the_run(&self, path: &str) -> Result<(), String> {
        if Path::new(path).has_root() {
            return self.check_from(path, None);
        }
        let depth = Path::new(path).components().try_fold(0u32, |depth, component| match component {
            Component::ParentDir => depth.checked_sub(1),
            Component::Normal(_) => Some(depth + 1),
            _ => Some(depth),
        });
        // Whether it climbs into an allowed folder depends on where the scratch folder will be.
        if depth.is_none() && self.allowed.is_empty() {
            Err(outside(&format!("{path:?} is")))
        } else {
            Ok(())
        }
    }

    fn check_from(&self, path: &str, scratch: Option<&Path>) -> Result<(), String> {
        let mut target = scratch.map(Path::to_owned).unwrap_or_default();
        follow(&mut target, Path::new(path), &mut { MOST_LINKS })
            .ok_or_else(|| format!("{path:?} leads through more than {MOST_LINKS} links"))?;
        let mut folders = self.allowed.iter().map(PathBuf::as_path).chain(scratch);
        if folders.any(|folder| target.starts_with(folder)) {
            Ok(())
        } else if target == Path::new(path) {
            Err(outside(&format!("{path:?} is")))
        } else {
            Err(outside(&format!("{path:?} leads to {},", target.display())))
        }
    }
}

fn outside(subject: &str) -> String {
    format!("{subject} outside the scratch folder and any folder given with --allow-path")
}

/// Walks `path` from `place`. Unlike `canonicalize`, it also says where a dangling link would create its file.
fn follow(place: &mut PathBuf, path: &Path, links_left: &mut u32) -> Option<()> {
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = place.pop(),
            _ => {
                place.push(component);
                if let Ok(target) = place.read_link() {
                    *links_left = links_left.checked_sub(1)?;
                    place.pop();
                    follow(place, &target, links_left)?;
                }
            }
        }
    }
    Some(())
}
