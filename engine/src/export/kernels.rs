//! Device code in an export: sources, made whole so that they need no other file, and the files of binaries.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt::Write;
use std::path::{Path, PathBuf};

use super::literals::raw_literal;
use super::symbols::{Symbols, Thing};
use crate::backend::headers;
use crate::program::{Code, builtin};

/// The `binary` files that a program looks for in its own folder.
pub struct Binaries {
    /// By the path that the scenario has for each.
    names: BTreeMap<PathBuf, String>,
    taken: HashSet<String>,
}

impl Binaries {
    /// `neighbours` are the other files in that folder.
    pub fn beside(neighbours: [&str; 2]) -> Self {
        Self { names: BTreeMap::new(), taken: neighbours.map(str::to_owned).into() }
    }

    /// Nothing unless the code is a binary.
    pub fn name_of(&mut self, code: &Code) -> Option<String> {
        let Code::Binary(path) = code else { return None };
        let name = self.names.entry(path.clone()).or_insert_with(|| {
            let own = path.file_name().map_or("binary".into(), |name| name.to_string_lossy());
            let mut candidates =
                [own.to_string()].into_iter().chain((2..).map(|number| format!("{number}-{own}")));
            candidates.find(|name| self.taken.insert(name.clone())).expect("numbers do not run out")
        });
        Some(name.clone())
    }

    pub fn into_names(self) -> BTreeMap<PathBuf, String> {
        self.names
    }
}

/// The sources that the steps have used.
#[derive(Default)]
pub struct Sources {
    /// The `#include` lines of those that nvcc compiles, since a header must not first be read inside a namespace.
    pub includes: String,
    pub definitions: String,
}

pub fn sources(symbols: &Symbols) -> Sources {
    let (program, mut sources, mut included) =
        (symbols.notation().program, Sources::default(), BTreeSet::new());
    for (thing, name) in symbols.things() {
        match thing {
            Thing::KernelNamespace(image) => {
                let whole = Whole::of(&program.images[image as usize].code);
                // Two namespaces could not each have a C function of the same name.
                let text = whole.text.replace("extern \"C\" __global__", "__global__");
                _ = writeln!(sources.definitions, "namespace {name} {{\n{text}}}  // namespace {name}\n");
                included.extend(whole.system_headers);
            }
            Thing::Source(image) => {
                let text = raw_literal(&Whole::of(&program.images[image as usize].code).text);
                _ = writeln!(sources.definitions, "constexpr char {name}[] = {text};\n");
            }
            _ => {}
        }
    }
    for header in included {
        _ = writeln!(sources.includes, "#if __has_include(<{header}>)\n#include <{header}>\n#endif");
    }
    sources
}

/// A source with the runner's headers and the scenario's own in place of their `#include` lines.
#[derive(Default)]
struct Whole {
    text: String,
    /// Those that are left to the compiler.
    system_headers: Vec<String>,
    /// The folder of the source itself.
    folder: PathBuf,
    /// Those that are being copied, and those that guard against a second inclusion.
    closed: HashSet<PathBuf>,
}

impl Whole {
    fn of(code: &Code) -> Self {
        let (text, folder) = match code {
            Code::Builtin(name) => (builtin::find(name).expect("the planner has checked it").source, None),
            Code::Source { text, path } => (text.as_str(), path.parent()),
            Code::Binary(_) => unreachable!("a binary has no source"),
        };
        let folder = folder.unwrap_or(Path::new(""));
        let mut whole = Self { folder: folder.to_owned(), ..Self::default() };
        whole.add(text, folder);
        whole
    }

    fn add(&mut self, text: &str, folder: &Path) {
        for line in text.trim_start_matches('\u{feff}').lines() {
            let header = directive(line, "include").and_then(|rest| rest.split(['"', '<', '>']).nth(1));
            let is_copied = header.is_some_and(|name| self.include(name, folder));
            if !is_copied && !is_pragma_once(line) {
                _ = writeln!(self.text, "{line}");
            }
        }
    }

    /// False if the header is left to the compiler.
    fn include(&mut self, name: &str, folder: &Path) -> bool {
        let built_in =
            headers().find(|(known, _)| *known == name).map(|(_, text)| (name.into(), text.to_owned()));
        let found = built_in.or_else(|| {
            [folder, &self.folder].into_iter().find_map(|folder| {
                let path = dunce::canonicalize(folder.join(name)).ok()?;
                let text = String::from_utf8_lossy(&std::fs::read(&path).ok()?).into_owned();
                Some((path, text))
            })
        });
        let Some((path, text)): Option<(PathBuf, _)> = found else {
            self.system_headers.push(name.to_owned());
            return false;
        };
        if self.closed.insert(path.clone()) {
            self.add(&text, path.parent().unwrap_or(folder));
            let first_directive = text.lines().find(|line| directive(line, "").is_some()).unwrap_or_default();
            if directive(first_directive, "ifndef").is_none() && !text.lines().any(is_pragma_once) {
                self.closed.remove(&path);
            }
        }
        true
    }
}

/// What follows a preprocessor directive, if the line has that one.
fn directive<'t>(line: &'t str, name: &str) -> Option<&'t str> {
    line.trim_start().strip_prefix('#')?.trim_start().strip_prefix(name)
}

fn is_pragma_once(line: &str) -> bool {
    directive(line, "pragma").is_some_and(|rest| rest.trim() == "once")
}
