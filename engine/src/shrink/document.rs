//! A scenario as a tree that can be edited.

use std::path::Path;

use crate::program::Case;
use crate::span::{Checked, Sources, Span};
use crate::spec::{self, Node, Value};

#[derive(Clone)]
pub struct Tree {
    /// Where the first file had it, which tells a step from others like it.
    pub origin: Span,
    pub shape: Shape,
}

#[derive(Clone)]
pub enum Shape {
    Empty,
    Scalar { text: String, quoted: bool },
    List(Vec<Tree>),
    Map(Vec<(String, Tree)>),
}

/// They say nothing about how the case runs, or would hide its failure.
const LEFT_OUT: [&str; 6] = ["name", "description", "tags", "known_failures", "runs", "include"];

impl Tree {
    pub fn plain(text: impl Into<String>) -> Self {
        Self { origin: Span::default(), shape: Shape::Scalar { text: text.into(), quoted: false } }
    }

    fn of(shape: Shape) -> Self {
        Self { origin: Span::default(), shape }
    }

    /// One case as a file of its own, to be kept at `path`: with its values, and the routines that it includes.
    pub fn of_case(case: &Case, overridden: &[String], path: &Path) -> Checked<Self> {
        let mut root = Self::read(&spec::parse(&case.sources, 0)?, &case.sources, path);
        for file in 1..case.sources.texts().count() as u32 {
            let mut included = Self::read(&spec::parse(&case.sources, file)?, &case.sources, path);
            let mut routines = root.get_mut("routines").map(Self::take_entries).unwrap_or_default();
            routines.extend(included.get_mut("routines").map(Self::take_entries).unwrap_or_default());
            root.set("routines", Self::of(Shape::Map(routines)));
        }
        let mut entries = root.take_entries();
        entries.retain(|(key, _)| !LEFT_OUT.contains(&key.as_str()));
        root.shape = Shape::Map(entries);
        for (name, label) in &case.heading.params {
            if let Some(axis) = root.get_mut("matrix").and_then(|matrix| matrix.get_mut(name)) {
                axis.pin(label);
            } else if overridden.contains(name) {
                root.get_mut("params")
                    .and_then(|params| params.get_mut(name))
                    .into_iter()
                    .for_each(|it| it.assign(label));
            }
        }
        if let Some(Shape::Map(axes)) = root.get_mut("matrix").map(|matrix| &mut matrix.shape) {
            axes.retain(|(axis, _)| axis != "exclude");
        }
        Ok(root)
    }

    fn read(node: &Node, sources: &Sources, path: &Path) -> Self {
        let entry = |entry: &spec::Entry| {
            let (key, mut value) = (entry.name().text, Self::read(&entry.value, sources, path));
            let home = &sources.file(node.span.file).path;
            if let ("source" | "binary" | "library", Shape::Scalar { text, .. }) = (key, &mut value.shape)
                && home.parent() != path.parent()
                && let Ok(file) = dunce::canonicalize(home.with_file_name(&*text))
            {
                *text = file.display().to_string();
            }
            (key.to_owned(), value)
        };
        let shape = match &node.value {
            Value::Empty => Shape::Empty,
            Value::Scalar { text, quoted, .. } => Shape::Scalar { text: text.to_string(), quoted: *quoted },
            Value::List(items) => {
                Shape::List(items.iter().map(|item| Self::read(item, sources, path)).collect())
            }
            Value::Map(entries) => Shape::Map(entries.iter().map(entry).collect()),
        };
        Self { origin: node.span, shape }
    }

    /// Keeps an axis's one value.
    fn pin(&mut self, label: &str) {
        let own = self.children().into_iter().map(|(_, value)| value).find(|value| value.label() == label);
        self.shape = Shape::List(vec![own.cloned().unwrap_or_else(|| Self::plain(label))]);
    }

    /// As a case's id spells it.
    fn label(&self) -> String {
        let children = self.children();
        match (&self.shape, children.iter().find(|(key, _)| *key == "name")) {
            (Shape::Scalar { text, .. }, _) => text.clone(),
            (_, Some((_, name))) => name.label(),
            _ => children.iter().map(|(_, child)| child.label()).collect::<Vec<_>>().join("/"),
        }
    }

    /// Gives a param a value, in the form of its default.
    fn assign(&mut self, value: &str) {
        match &mut self.shape {
            Shape::Map(_) => {
                self.set("text", Self::of(Shape::Scalar { text: value.replace("${", "$${"), quoted: true }))
            }
            Shape::List(items) if let Some(first) = items.first().cloned() => {
                *items = vec![first; value.split(',').count()];
                items.iter_mut().zip(value.split(',')).for_each(|(item, value)| item.assign(value));
            }
            Shape::Scalar { text, .. } if text.starts_with(['"', '\'']) => *text = format!("{value:?}"),
            _ => *self = Self::plain(value),
        }
    }

    fn take_entries(&mut self) -> Vec<(String, Self)> {
        if let Shape::Map(entries) = &mut self.shape { std::mem::take(entries) } else { Vec::new() }
    }

    fn get_mut(&mut self, wanted: &str) -> Option<&mut Self> {
        let position = self.children().iter().position(|(key, _)| *key == wanted)?;
        Some(self.at_mut(&[position]))
    }

    /// A new key goes first.
    pub fn set(&mut self, key: &str, value: Self) {
        if let Some(old) = self.get_mut(key) {
            *old = value;
        } else if let Shape::Map(entries) = &mut self.shape {
            entries.insert(0, (key.to_owned(), value));
        }
    }

    /// Each with its key, which is empty in a list.
    pub fn children(&self) -> Vec<(&str, &Self)> {
        match &self.shape {
            Shape::List(items) => items.iter().map(|item| ("", item)).collect(),
            Shape::Map(entries) => entries.iter().map(|(key, value)| (key.as_str(), value)).collect(),
            Shape::Empty | Shape::Scalar { .. } => Vec::new(),
        }
    }

    pub fn at(&self, path: &[usize]) -> &Self {
        path.iter().fold(self, |tree, &position| tree.children()[position].1)
    }

    pub fn at_mut(&mut self, path: &[usize]) -> &mut Self {
        path.iter().fold(self, |tree, &position| match &mut tree.shape {
            Shape::List(items) => &mut items[position],
            Shape::Map(entries) => &mut entries[position].1,
            Shape::Empty | Shape::Scalar { .. } => unreachable!("a path leads through lists and maps"),
        })
    }

    pub fn remove(&mut self, position: usize) {
        match &mut self.shape {
            Shape::List(items) => drop(items.remove(position)),
            Shape::Map(entries) => drop(entries.remove(position)),
            Shape::Empty | Shape::Scalar { .. } => {}
        }
    }
}
