//! The modules import only from the rows below their own in the architecture page's table.

use std::collections::HashMap;

use regex::Regex;

use crate::support::repository;

#[test]
fn modules_import_only_from_below() {
    let page = std::fs::read_to_string(repository("docs/architecture.md")).expect("the page");
    let table = page.split("## ").find(|section| section.starts_with("Modules")).expect("its table");
    let rows = table.lines().filter_map(|line| line.strip_prefix("| `")?.split('|').next());
    let names = |(row, cell): (usize, &str)| {
        cell.split(',').map(|name| (name.trim_matches([' ', '`']).to_owned(), row)).collect::<Vec<_>>()
    };
    let row_of: HashMap<_, _> = rows.enumerate().flat_map(names).collect();

    let (root, import) =
        (repository("engine/src"), Regex::new(r"\bcrate::\{?(\w+(?:, \w+)*)").expect("a pattern"));
    let mut upward = Vec::new();
    for file in walkdir::WalkDir::new(&root).into_iter().flatten().filter(|entry| entry.file_type().is_file())
    {
        let top =
            file.path().strip_prefix(&root).expect("inside").iter().next().expect("a name").to_string_lossy();
        let module = top.trim_end_matches(".rs");
        if matches!(module, "lib" | "main") {
            continue;
        }
        let text = std::fs::read_to_string(file.path()).expect("source");
        let product = text.split("#[cfg(test)]\nmod tests {").next().unwrap_or_default();
        for found in import.captures_iter(product) {
            let is_upward =
                |name: &&str| *name != module && row_of.get(*name).is_some_and(|row| *row <= row_of[module]);
            upward.extend(
                found[1]
                    .split(", ")
                    .filter(is_upward)
                    .map(|name| format!("{} → {name}", file.path().display())),
            );
        }
    }
    assert!(row_of.len() > 15 && upward.is_empty(), "{upward:#?}");
}
