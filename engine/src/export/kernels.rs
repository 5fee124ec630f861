//! Device code in an export: sources, made whole so that they need no other file, and the files of binaries.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt::Write;
use std::path::{Path, PathBuf};

use super::literals::raw_literal;
use super::symbols::{Symbols, Thing};
use crate::api::Backend;
use crate::backend::language::{self, OWN_PREFIX, Preamble};
use crate::program::{Code, CompileSettings, Image, builtin};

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

    pub fn name_of(&mut self, path: &Path) -> &str {
        self.names.entry(path.to_owned()).or_insert_with(|| {
            let own = path.file_name().map_or("binary".into(), |name| name.to_string_lossy());
            let mut candidates =
                [own.to_string()].into_iter().chain((2..).map(|number| format!("{number}-{own}")));
            candidates.find(|name| self.taken.insert(name.clone())).expect("numbers do not run out")
        })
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
    /// What nvcc is told for the sources that it compiles.
    pub nvcc_options: Vec<String>,
}

pub fn sources(symbols: &Symbols) -> Sources {
    let (program, mut sources, mut included) =
        (symbols.notation().program, Sources::default(), BTreeSet::new());
    for (thing, name) in symbols.things() {
        let whole = |image: u32| Whole::of(&program.images[image as usize], program.backend);
        match thing {
            Thing::KernelNamespace(image) => {
                let whole = whole(image);
                let (text, options) = whole.for_nvcc();
                _ = writeln!(sources.definitions, "namespace {name} {{\n{text}}}  // namespace {name}\n");
                sources.nvcc_options.extend(options);
                included.extend(whole.system_headers);
            }
            Thing::Source(image) => {
                let text = raw_literal(&whole(image).for_runtime_compiler());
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

/// Those that an export still needs, once it holds the scenario's own headers.
pub fn options_of(settings: &CompileSettings) -> impl Iterator<Item = &String> {
    settings.options.iter().filter(|option| !option.starts_with("-I"))
}

/// A source with the runner's headers and the scenario's own in place of their `#include` lines.
struct Whole {
    backend: Backend,
    settings: CompileSettings,
    entries: Vec<String>,
    text: String,
    /// Those that are left to the compiler.
    system_headers: Vec<String>,
    /// The supplied names that it declares for itself.
    renamed: Vec<String>,
    /// The folder of the source itself.
    folder: PathBuf,
    /// Those that are being copied, and those that guard against a second inclusion.
    closed: HashSet<PathBuf>,
}

impl Whole {
    fn of(Image { code, entries }: &Image, backend: Backend) -> Self {
        let (text, folder, settings) = match code {
            Code::Builtin(name) => (
                builtin::find(name).expect("the planner has checked it").source,
                None,
                CompileSettings::default(),
            ),
            Code::Source { text, path, settings } => (text.as_str(), path.parent(), settings.clone()),
            Code::Binary(_) => unreachable!("a binary has no source"),
        };
        let folder = folder.unwrap_or(Path::new(""));
        let (system_headers, renamed, closed) = Default::default();
        let mut whole = Self {
            backend,
            settings,
            entries: entries.clone(),
            text: String::new(),
            system_headers,
            renamed,
            folder: folder.to_owned(),
            closed,
        };
        whole.add(text, folder);
        whole
    }

    fn for_runtime_compiler(&self) -> String {
        let preamble = String::from_iter(self.preambles().map(|preamble| preamble.text));
        format!("{preamble}{}{}", self.settings.directives(), self.text)
    }

    /// The body of its namespace, and the options that are left for nvcc's line.
    fn for_nvcc(&self) -> (String, Vec<String>) {
        // Two namespaces could not each have a C function of the same name.
        let text = self.text.replace("extern \"C\" __global__", "__global__");
        // The program has the system's integers.
        let preambles = self.preambles().map(|preamble| preamble.text);
        let preamble = String::from_iter(preambles.filter(|&text| text != language::INTEGERS.text));
        // nvcc hands its options to a shell unquoted, so macros go in the text.
        let (mut settings, mut options) = (self.settings.clone(), Vec::new());
        for option in options_of(&self.settings) {
            match option.strip_prefix("-D").map(|it| it.split_once('=').unwrap_or((it, "1"))) {
                Some((name, text)) => settings.defines.push((name.to_owned(), text.to_owned())),
                None => options.push(option.clone()),
            }
        }
        let macros = settings.defines.iter().map(|(name, _)| name).chain(&self.renamed);
        let undefines = String::from_iter(macros.map(|name| format!("#undef {name}\n")));
        (format!("{preamble}{}{text}{undefines}", settings.directives()), options)
    }

    /// Those whose names it or its entries use.
    fn preambles(&self) -> impl Iterator<Item = Preamble> {
        let texts =
            self.settings.defines.iter().map(|(_, text)| text).chain(&self.entries).chain([&self.text]);
        let used = HashSet::<&str>::from_iter(texts.flat_map(|text| language::words(text)));
        let mut preambles = language::preambles(self.backend);
        preambles.retain(|preamble| used.iter().any(|word| (preamble.declares)(word)));
        preambles.into_iter()
    }

    /// Before a line that declares a supplied name. There the macro is in force only if that line is.
    fn rename_own_names(&mut self, line: &str) {
        for name in language::declared_names(line) {
            let is_supplied =
                language::preambles(self.backend).iter().any(|preamble| (preamble.declares)(name));
            if is_supplied && !self.text.ends_with("\\\n") {
                _ = writeln!(self.text, "#undef {name}\n#define {name} {OWN_PREFIX}{name}");
                self.renamed.push(name.to_owned());
            }
        }
    }

    fn add(&mut self, text: &str, folder: &Path) {
        for line in text.trim_start_matches('\u{feff}').lines() {
            let operand = directive(line, "include").filter(|rest| !rest.starts_with("_next"));
            let header = operand.and_then(|rest| rest.split(['"', '<', '>']).nth(1));
            let is_copied = header.is_some_and(|name| self.include(name, folder));
            if !is_copied && !is_pragma_once(line) {
                self.rename_own_names(line);
                _ = writeln!(self.text, "{line}");
            }
        }
    }

    /// False if the header is left to the compiler.
    fn include(&mut self, name: &str, folder: &Path) -> bool {
        let own = [folder, &self.folder]
            .into_iter()
            .chain(self.settings.include_folders())
            .find_map(|folder| dunce::canonicalize(folder.join(name)).ok().filter(|path| path.is_file()));
        // nvcc comes with its toolkit's headers.
        let is_found = own.is_some()
            || self.backend == Backend::Cuda && language::prefers_the_toolkits(Backend::Cuda, name);
        let supplied =
            language::headers(self.backend, |_| is_found).into_iter().find(|(known, _)| *known == name);
        let found = supplied.map(|(_, text)| (name.into(), text.to_owned())).or_else(|| {
            let path = own?;
            let text = String::from_utf8_lossy(&std::fs::read(&path).ok()?).into_owned();
            Some((path, text))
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
