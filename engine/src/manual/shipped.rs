//! The scenarios that the binary carries.

use std::path::PathBuf;

use crate::backend::OwnLibrary;
use crate::span::Sources;
use crate::spec::{self, Node};

/// What `init` writes. Its first line names the schema.
pub const FIRST: &str = include_str!("first.yaml");

/// The path and the text of each file of the repository's `scenarios` folder.
pub fn files() -> Vec<(String, String)> {
    OwnLibrary::unpack(include_str!(concat!(env!("OUT_DIR"), "/scenarios.txt")))
}

/// The scripts for a user's own CI, in the same form.
pub fn recipes() -> Vec<(String, String)> {
    let recipes = [
        ("bisect.sh", include_str!("../../../recipes/bisect.sh")),
        ("shard.sbatch", include_str!("../../../recipes/shard.sbatch")),
        ("scenarios.yml", include_str!("../../../.github/workflows/scenarios.yml")),
    ];
    recipes.map(|(name, text)| (name.to_owned(), text.to_owned())).into()
}

/// A line for each scenario, with what it tests. The files that they only draw on have no description.
pub fn listing() -> String {
    let described = |(path, text): (String, String)| {
        let root = parse(&text).filter(|_| path.ends_with(".yaml"))?;
        Some((path, root.entry("description")?.value.as_scalar()?.text.trim().to_owned()))
    };
    let rows = Vec::from_iter(files().into_iter().filter_map(described));
    let width = rows.iter().map(|(path, _)| path.len()).max().unwrap_or_default();
    rows.iter().map(|(path, description)| format!("{path:width$}  {description}\n")).collect()
}

/// The shortest step that calls a function by one of these names and has to succeed, with its `FILE:LINE`.
pub fn call_of(names: &[&str]) -> Option<(String, String)> {
    let arguments_in = |line: &str| {
        let step = line.trim_start().strip_prefix("- ")?;
        let arguments = names.iter().find_map(|name| step.strip_prefix(name)?.strip_prefix(": "))?;
        let written = &arguments[..parse(arguments)?.span.end as usize];
        Some(written.to_owned()).filter(|it| !it.contains("${"))
    };
    let mut found = Vec::new();
    for (path, text) in files() {
        let lines = Vec::from_iter(text.lines());
        for (index, line) in lines.iter().enumerate() {
            let expects = lines.get(index + 1).is_some_and(|next| next.trim_start().starts_with("expect:"));
            if !expects && let Some(arguments) = arguments_in(line) {
                found.push((arguments, format!("{path}:{}", index + 1)));
            }
        }
    }
    // One that leaves arguments out teaches less.
    found.into_iter().min_by_key(|(arguments, _)| (arguments.matches("null").count(), arguments.len()))
}

fn parse(text: &str) -> Option<Node> {
    let mut sources = Sources::default();
    let file = sources.add(PathBuf::new(), text.to_owned());
    spec::parse(&sources, file).ok()
}
