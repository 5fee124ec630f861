//! Finds the user's headers that a kernel may include, without running a preprocessor.
//!
//! Conditions are ignored, so it may find too many. That costs at most a needless compilation.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::backend::Unit;

/// Every such header and its contents, or `None` if a macro names one, or an option other than `-I` may.
pub(super) fn read_all(unit: &Unit) -> Option<BTreeMap<PathBuf, Vec<u8>>> {
    let may_name_files = ["-i", "--include", "--pre-include", "--sysroot", "-Wp,", "-X", "@"];
    if unit.settings.options.iter().any(|option| may_name_files.iter().any(|start| option.starts_with(start)))
    {
        return None;
    }
    let mut headers = BTreeMap::new();
    let mut pending = candidates(unit.text, unit.folder(), unit)?;
    while let Some(path) = pending.pop() {
        // Resolving the folder gives each header one name, so a cycle through `..` ends.
        let folder = path.parent().and_then(|folder| dunce::canonicalize(folder).ok());
        let (Some(folder), Some(name)) = (folder, path.file_name()) else { continue };
        let path = folder.join(name);
        if path.is_file() && !headers.contains_key(&path) {
            let contents = fs::read(&path).ok()?;
            pending.extend(candidates(&String::from_utf8_lossy(&contents), &folder, unit)?);
            headers.insert(path, contents);
        }
    }
    Some(headers)
}

/// Where a compiler looks for what a text in `folder` includes.
fn candidates(text: &str, folder: &Path, unit: &Unit) -> Option<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for line in text.lines() {
        let directive = line.split_once('#').and_then(|(before, directive)| {
            // A comment or a byte order mark may come first.
            let before = before.trim_matches([' ', '\t', '\u{feff}']);
            directive
                .trim_start()
                .strip_prefix("include")
                .filter(|_| before.is_empty() || before.ends_with("*/"))
        });
        let tests = line.split("__has_include(").skip(1);
        for operand in directive.into_iter().chain(tests) {
            let (name, _) = operand.trim_start().strip_prefix(['"', '<'])?.split_once(['"', '>'])?;
            let folders = [folder, unit.folder()].into_iter().chain(unit.settings.include_folders());
            paths.extend(folders.map(|folder| folder.join(name)));
        }
    }
    Some(paths)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headers_are_followed_through_folders_and_cycles() {
        let folder = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap();
        fs::create_dir(root.join("deep")).unwrap();
        for (name, text) in [
            ("deep/first.h", "\u{feff}#include \"second.h\"\r\n /* why */ # include <top.h>"),
            ("deep/second.h", "#include \"../deep/first.h\"\n#if __has_include(\"optional.h\")"),
            ("optional.h", ""),
            ("top.h", "// #include \"unused.h\""),
            ("unused.h", ""),
        ] {
            fs::write(root.join(name), text).unwrap();
        }
        let text = "#include <cuda_runtime.h>\n#include \"deep/first.h\"";
        let found = read_all(&Unit {
            text,
            path: &root.join("kernel.hip"),
            settings: &Default::default(),
            entries: &[],
        })
        .unwrap();
        let expected = ["deep/first.h", "deep/second.h", "optional.h", "top.h"].map(|name| root.join(name));
        assert_eq!(found.into_keys().collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_header_that_a_macro_names_cannot_be_told() {
        assert!(
            read_all(&Unit {
                text: "#include CHOSEN",
                path: Path::new("kernel.hip"),
                settings: &Default::default(),
                entries: &[]
            })
            .is_none()
        );
    }
}
