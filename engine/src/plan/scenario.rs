//! A scenario file as it is read once for all of its cases: its keys, matrix and routines.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::loader::{Loader, file_keys};
use super::matrix::Matrix;
use super::{Problem, inheritance, keys};
use crate::lowering::{Fields, Routines};
use crate::ops::control::routines::how_to_use;
use crate::outcome::Warning;
use crate::span::{Checked, Diagnostic, Sources, with_slashes};
use crate::spec::{self, Entry, Node, Value};

pub struct Scenario {
    pub sources: Arc<Sources>,
    /// With the declarations and the routines that it takes from other files.
    pub root: Node,
    pub name: String,
    pub tags: Vec<String>,
    pub matrix: Matrix,
    pub routines: Routines,
    /// The files that it includes or extends, however indirectly, with their links resolved.
    pub included: HashSet<PathBuf>,
    /// Those of them that it extends.
    pub extended: HashSet<PathBuf>,
    /// Whether it has only routines, and so no case.
    pub is_library: bool,
    /// Whether it has no case if another file extends it.
    pub only_declares: bool,
    /// The names that `include` has left in other files, each with its file.
    left_behind: HashMap<String, u32>,
    /// Those that leave the rest worth checking.
    pub faults: Vec<Diagnostic>,
}

impl Scenario {
    /// A file that cannot be read gives nothing.
    pub fn load(path: &Path, overrides: &[(String, String)]) -> (Option<Self>, Vec<Problem>) {
        match spec::read_text(path) {
            Ok(text) => Self::of_text(path, text, overrides),
            Err(cause) => (None, vec![Problem::General(cause)]),
        }
    }

    pub fn of_text(
        path: &Path,
        text: String,
        overrides: &[(String, String)],
    ) -> (Option<Self>, Vec<Problem>) {
        let mut loader = Loader::default();
        let loaded = loader.file(path.to_owned(), text).and_then(|_| {
            let root = inheritance::whole_file(&loader.files)?;
            let fields = file_keys(&root);
            let name = match fields.get("name") {
                Some(name) => label(name)?,
                None => path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            };
            let tags = fields
                .get("tags")
                .map_or(&[][..], Node::one_or_many)
                .iter()
                .map(label)
                .collect::<Checked<_>>()?;
            let matrix = Matrix::read(fields.get("matrix"), overrides)?;
            Ok((root, name, tags, matrix))
        });
        let Loader { sources, routines, mut faults, files, positions, .. } = loader;
        let sources = Arc::new(sources);
        match loaded {
            Ok((root, name, tags, matrix)) if faults.is_empty() || !is_library(&files[0].root) => {
                let lineage = HashSet::<u32>::from_iter(inheritance::lineage(&files));
                let extended = positions.iter().filter(|(_, file)| lineage.contains(file));
                let only_included = (0..).zip(&files).filter(|(file, _)| !lineage.contains(file));
                let left_behind = only_included
                    .flat_map(|(file, it)| inheritance::names_in(&it.root).map(move |name| (name, file)));
                let scenario = Self {
                    sources,
                    root: if files.len() == 1 { root } else { with_routines(&root, &routines) },
                    name,
                    tags,
                    matrix,
                    routines,
                    extended: extended.map(|(path, _)| path.clone()).collect(),
                    included: positions.into_keys().collect(),
                    is_library: is_library(&files[0].root),
                    only_declares: inheritance::only_declares(&files[0].root),
                    left_behind: left_behind.collect(),
                    faults,
                };
                return (Some(scenario), Vec::new());
            }
            Ok(_) => {}
            Err(refusal) => faults.extend(refusal.0),
        }
        faults.sort();
        (None, faults.into_iter().map(|fault| Problem::InFile(Arc::clone(&sources), fault)).collect())
    }

    fn fields(&self) -> Fields<'_> {
        file_keys(&self.root)
    }

    /// Whether it is one of these files, whose links are resolved.
    pub fn is_among(&self, paths: &HashSet<PathBuf>) -> bool {
        !paths.is_empty() && self.sources.file(0).path.canonicalize().is_ok_and(|path| paths.contains(&path))
    }

    /// The warning for a file of routines that no other file includes.
    pub fn unincluded(&self) -> Warning {
        let message =
            "this file gives no case, since it has only routines, and no other file here includes it";
        let mut own = keys::OF_STEPS.iter().filter_map(|key| self.routines.get(*key));
        let warning = match own.find(|routine| routine.span().file == 0) {
            Some(routine) => Diagnostic::new(routine.span(), message).help(keys::INDENTED),
            None => self.root.fault(message),
        };
        Warning::in_file(&self.sources, &warning)
    }

    /// The warning for a file of which `exclude` leaves nothing.
    pub fn all_excluded(&self) -> Warning {
        let at = self.matrix.exclude.first().unwrap_or(&self.root);
        Warning::in_file(
            &self.sources,
            &at.fault("this file gives no case here, since `exclude` drops them all"),
        )
    }

    pub fn problem(&self, mut fault: Diagnostic) -> Problem {
        if fault.message.starts_with("unknown ")
            && let name = self.sources.text(fault.span)
            && let Some(&file) = self.left_behind.get(name)
        {
            let (own, other) = (&self.sources.file(0).path, &self.sources.file(file).path);
            let path = with_slashes(other.strip_prefix(own.with_file_name("")).unwrap_or(other));
            fault.help = Some(format!(
                "{path} declares `{name}`, but `include` takes only a file's routines\n\
                 to take its declarations too, write `extends: {path}`"
            ));
        }
        let is_taken_for_an_op = ["unknown op", "unknown function", "`use` has no key"]
            .iter()
            .any(|it| fault.message.starts_with(it));
        if is_taken_for_an_op
            && let Some((name, _)) = self.routines.get_key_value(self.sources.text(fault.span))
        {
            fault.help = Some(how_to_use(name));
        }
        Problem::InFile(Arc::clone(&self.sources), fault)
    }

    /// What `--set` may name.
    pub fn settable_names(&self) -> impl Iterator<Item = &str> {
        let params = self.fields().get("params").and_then(Node::as_map).unwrap_or_default();
        params.iter().map(|param| param.name().text).chain(self.matrix.axis_names())
    }
}

/// The file's own come first, and the others follow in the order of their files.
fn with_routines(root: &Node, routines: &Routines) -> Node {
    let mut all = Vec::from_iter(routines.values().map(|routine| routine.written.clone()));
    all.sort_by_key(|entry| entry.key.span);
    let node = |value| Node { span: root.span, value };
    let key = node(Value::Scalar { text: "routines".into(), quoted: false, verbatim: false });
    let others = root.as_map().unwrap_or_default().iter().filter(|entry| entry.name().text != "routines");
    node(Value::Map(others.cloned().chain([Entry { key, value: node(Value::Map(all.into())) }]).collect()))
}

fn is_library(root: &Node) -> bool {
    let mut names = root.as_map().unwrap_or_default().iter().map(|entry| entry.name().text);
    names.clone().any(|name| name == "routines") && names.all(|name| keys::LIBRARY.contains(&name))
}

/// Text that stands on one line of a listing.
fn label(node: &Node) -> Checked<String> {
    let text = node.scalar("text")?.text;
    if text.trim().is_empty() || text.contains(['\n', '\r']) {
        return node.fault("this must be one line of text").into();
    }
    Ok(text.to_owned())
}
