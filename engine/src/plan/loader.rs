//! Reads a scenario file, with the files that it includes and extends.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use super::keys;
use crate::limits;
use crate::lowering::{Fields, Routine, Routines, check_shape, declarations};
use crate::ops;
use crate::ops::control::routines::ROUTINE_KEYS;
use crate::span::{Checked, Diagnostic, Sources};
use crate::spec::{self, Entry, Node};

#[derive(Default)]
pub struct Loader {
    pub sources: Sources,
    pub routines: Routines,
    /// Those that leave the rest worth checking.
    pub faults: Vec<Diagnostic>,
    /// In the order of the sources.
    pub files: Vec<File>,
    /// The position of each file but the first, by its path with links resolved.
    pub positions: HashMap<PathBuf, u32>,
    /// The files being read, outermost first.
    reading: Vec<PathBuf>,
    /// The files that those extend, whose routines a later one may replace.
    replaceable: HashSet<u32>,
}

pub struct File {
    pub root: Node,
    /// Each file that it extends, with the path that names it.
    pub bases: Vec<(u32, Node)>,
}

pub fn file_keys(root: &Node) -> Fields<'_> {
    Fields::read("scenario", root.span, root, keys::FILE)
}

impl Loader {
    /// Gives the file's position.
    pub fn file(&mut self, path: PathBuf, text: String) -> Checked<u32> {
        let identity = path.canonicalize().unwrap_or_else(|_| path.clone());
        let file = self.sources.add(path, text);
        let root = spec::parse(&self.sources, file)?;
        root.map("a map of keys, such as `steps`")?;
        self.files.push(File { root: root.clone(), bases: Vec::new() });
        let fields = file_keys(&root);
        if let Some(version) =
            fields.get("version").filter(|node| node.as_scalar().is_none_or(|it| it.text != "1"))
        {
            return version.fault("this runner reads version 1 of the language").into();
        }
        self.keep(fields.verify().map(drop));

        self.reading.push(identity);
        let mut own_bases = Vec::new();
        for path in fields.get("extends").map_or(&[][..], Node::one_or_many) {
            let first_new = self.files.len() as u32;
            let base = self.named_file(path, "extends")?;
            let taken_over = (first_new..self.files.len() as u32).chain([base]);
            own_bases.extend(taken_over.filter(|&other| self.replaceable.insert(other)));
            self.files[file as usize].bases.push((base, path.clone()));
        }
        for path in fields.get("include").map_or(&[][..], Node::one_or_many) {
            self.named_file(path, "includes")?;
        }
        self.reading.pop();

        for entry in fields.map("routines", |node| node.map("a map of routines"))?.unwrap_or_default() {
            let routine = self.routine(entry);
            self.keep(routine);
        }
        own_bases.iter().for_each(|base| _ = self.replaceable.remove(base));
        Ok(file)
    }

    fn keep(&mut self, checked: Checked<()>) {
        self.faults.extend(checked.err().into_iter().flat_map(|refusal| refusal.0));
    }

    /// Reads the file that a path names, unless another path has named it already.
    fn named_file(&mut self, node: &Node, verb: &str) -> Checked<u32> {
        let path = self.sources.file(node.span.file).path.with_file_name(node.scalar("a path")?.text);
        let identity = path.canonicalize().unwrap_or_else(|_| path.clone());
        if self.reading.contains(&identity) {
            return node.fault(format!("{} {verb} itself, through this line", path.display())).into();
        }
        if self.reading.len() > limits::INCLUDE_DEPTH {
            return node
                .fault(format!("this is past the include depth limit of {}", limits::INCLUDE_DEPTH))
                .into();
        }
        if let Some(&known) = self.positions.get(&identity) {
            return Ok(known);
        }
        let text = spec::read_text(&path).map_err(|cause| node.fault(cause))?;
        let file = self.file(path, text)?;
        self.positions.insert(identity, file);
        Ok(file)
    }

    fn routine(&mut self, entry: &Entry) -> Checked<()> {
        let name = entry.name();
        let fields = Fields::read(name.text, name.span, &entry.value, ROUTINE_KEYS);
        let steps = fields.verify()?["steps"].clone();
        let params = fields.get("params").map(declarations).unwrap_or_default();
        let params = params.into_iter().map(|(param, default)| (param.clone(), default.clone())).collect();
        // Its names mean something only where it is used, but its ops and keys can be wrong already.
        check_shape(ops::CATALOG, &steps, &mut self.faults);
        let returns = fields.get("returns").map_or(&[][..], Node::one_or_many).to_vec();
        let routine = Routine { written: entry.clone(), params, steps, returns };
        match self.routines.insert(name.text.to_owned(), routine).map(|other| other.span()) {
            Some(other) if !self.replaceable.contains(&other.file) => name
                .fault(format!("there is a routine `{}` at {} too", name.text, self.sources.location(other)))
                .into(),
            _ => Ok(()),
        }
    }
}
