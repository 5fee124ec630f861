//! A scenario file as it is read once for all of its cases: its keys, matrix, routines and includes.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::matrix::Matrix;
use super::{Problem, keys};
use crate::limits;
use crate::lowering::{Fields, Routine, Routines, check_shape, declarations};
use crate::ops;
use crate::ops::control::routines::ROUTINE_KEYS;
use crate::outcome::Warning;
use crate::span::{Checked, Diagnostic, Sources};
use crate::spec::{self, Node};

pub struct Scenario {
    pub sources: Arc<Sources>,
    root: Node,
    pub name: String,
    pub tags: Vec<String>,
    pub matrix: Matrix,
    pub routines: Routines,
    /// The files that it includes, however indirectly, with their links resolved.
    pub included: HashSet<PathBuf>,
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
        let file = loader.sources.add(path.to_owned(), text);
        let loaded = loader.file(file).and_then(|root| {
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
        let Loader { sources, routines, mut faults, included, .. } = loader;
        let sources = Arc::new(sources);
        match loaded {
            Ok((root, name, tags, matrix)) if faults.is_empty() || !is_library(&root) => {
                return (
                    Some(Self { sources, root, name, tags, matrix, routines, included, faults }),
                    Vec::new(),
                );
            }
            Ok(_) => {}
            Err(refusal) => faults.extend(refusal.0),
        }
        faults.sort();
        (None, faults.into_iter().map(|fault| Problem::InFile(Arc::clone(&sources), fault)).collect())
    }

    pub fn fields(&self) -> Fields<'_> {
        file_keys(&self.root)
    }

    /// Whether it has only routines, and so no case.
    pub fn is_library(&self) -> bool {
        is_library(&self.root)
    }

    /// The warning for a file of routines that no other file includes.
    pub fn unincluded(&self) -> Warning {
        let message =
            "this file gives no case, since it has only routines, and no other file here includes it";
        let mut own = keys::OF_STEPS.iter().filter_map(|key| self.routines.get(*key));
        let warning = match own.find(|routine| routine.span.file == 0) {
            Some(routine) => Diagnostic::new(routine.span, message).help(keys::INDENTED),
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

    pub fn problem(&self, fault: Diagnostic) -> Problem {
        Problem::InFile(Arc::clone(&self.sources), fault)
    }

    /// What `--set` may name.
    pub fn settable_names(&self) -> impl Iterator<Item = &str> {
        let params = self.fields().get("params").and_then(Node::as_map).unwrap_or_default();
        params.iter().map(|param| param.name().text).chain(self.matrix.axis_names())
    }
}

fn file_keys(root: &Node) -> Fields<'_> {
    Fields::read("scenario", root.span, root, keys::FILE)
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

/// Reads a file and all that it includes.
#[derive(Default)]
struct Loader {
    sources: Sources,
    routines: Routines,
    faults: Vec<Diagnostic>,
    /// The files being read, outermost first.
    including: Vec<PathBuf>,
    included: HashSet<PathBuf>,
}

impl Loader {
    fn file(&mut self, file: u32) -> Checked<Node> {
        let root = spec::parse(&self.sources, file)?;
        root.map("a map of keys, such as `steps`")?;
        let fields = file_keys(&root);
        if let Some(version) =
            fields.get("version").filter(|node| node.as_scalar().is_none_or(|it| it.text != "1"))
        {
            return version.fault("this runner reads version 1 of the language").into();
        }
        self.keep(fields.verify().map(drop));

        let path = &self.sources.file(file).path;
        self.including.push(path.canonicalize().unwrap_or_else(|_| path.clone()));
        for include in fields.get("include").map_or(&[][..], Node::one_or_many) {
            self.include(include)?;
        }
        self.including.pop();

        for entry in fields.map("routines", |node| node.map("a map of routines"))?.unwrap_or_default() {
            let routine = self.routine(entry);
            self.keep(routine);
        }
        Ok(root)
    }

    fn keep(&mut self, checked: Checked<()>) {
        self.faults.extend(checked.err().into_iter().flat_map(|refusal| refusal.0));
    }

    fn include(&mut self, node: &Node) -> Checked<()> {
        let path = self.sources.file(node.span.file).path.with_file_name(node.scalar("a path")?.text);
        let identity = path.canonicalize().unwrap_or_else(|_| path.clone());
        if self.including.contains(&identity) {
            return node.fault(format!("{} includes itself, through this line", path.display())).into();
        }
        if self.including.len() > limits::INCLUDE_DEPTH {
            return node
                .fault(format!("this is past the include depth limit of {}", limits::INCLUDE_DEPTH))
                .into();
        }
        if self.included.insert(identity) {
            let text = spec::read_text(&path).map_err(|cause| node.fault(cause))?;
            let file = self.sources.add(path, text);
            self.file(file)?;
        }
        Ok(())
    }

    fn routine(&mut self, entry: &spec::Entry) -> Checked<()> {
        let name = entry.name();
        let fields = Fields::read(name.text, name.span, &entry.value, ROUTINE_KEYS);
        let steps = fields.verify()?["steps"].clone();
        let params = fields.get("params").map(declarations).unwrap_or_default();
        let params = params.into_iter().map(|(param, default)| (param.clone(), default.clone())).collect();
        // Its names mean something only where it is used, but its ops and keys can be wrong already.
        check_shape(ops::CATALOG, &steps, &mut self.faults);
        match self.routines.insert(name.text.to_owned(), Routine { span: name.span, params, steps }) {
            Some(other) => name
                .fault(format!(
                    "there is a routine `{}` at {} too",
                    name.text,
                    self.sources.location(other.span)
                ))
                .into(),
            None => Ok(()),
        }
    }
}
