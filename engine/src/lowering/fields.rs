//! A map read against a field list.

use super::field::{Field, Kind, STATUS_KEYS, STEP_KEYS};
use crate::span::{Checked, Diagnostic, Refusal, Span};
use crate::spec::{Entry, NOTHING, Node};

pub struct Fields<'a> {
    /// Of the key that these belong to.
    pub span: Span,
    values: Vec<(&'static str, &'a Node)>,
    /// What was wrong with the map. The values are those that were right.
    faults: Vec<Diagnostic>,
    /// The op whose fields they are. Its step's own keys may have strayed into the map.
    pub op: Option<&'static str>,
}

impl<'a> Fields<'a> {
    pub fn new(span: Span) -> Self {
        Self { span, values: Vec::new(), faults: Vec::new(), op: None }
    }

    /// Reads a map of fields; or nothing; or the first field's value alone.
    pub fn read<'f>(
        owner: &str,
        span: Span,
        node: &'a Node,
        known: impl IntoIterator<Item = &'f Field, IntoIter: Clone>,
    ) -> Self {
        Self::new(span).filled(owner, node, known)
    }

    /// The same, for the value of a step's op.
    pub(super) fn read_op(op: &'static str, span: Span, node: &'a Node, known: &[Field]) -> Self {
        Self { op: Some(op), ..Self::new(span) }.filled(op, node, known)
    }

    fn filled<'f>(
        mut self,
        owner: &str,
        node: &'a Node,
        known: impl IntoIterator<Item = &'f Field, IntoIter: Clone>,
    ) -> Self {
        let known = known.into_iter();
        match (node.as_map(), known.clone().next()) {
            _ if node.is_empty() => {}
            (_, Some(first @ Field { kind: Kind::Arguments, .. })) => self.set(first.name, node),
            (Some(_), Some(first @ Field { kind: Kind::Map(_), .. })) if known.clone().count() == 1 => {
                self.set(first.name, node);
            }
            (Some(entries), _) => entries.iter().for_each(|entry| self.take(owner, entry, known.clone())),
            (None, Some(first)) => self.set(first.name, node),
            (None, None) => self.faults.push(node.fault(format!("`{owner}` takes no value"))),
        }
        self.require(owner, known);
        self
    }

    /// As [`Self::read`], where only a map will do.
    pub fn read_map<'f>(
        owner: &str,
        span: Span,
        node: &'a Node,
        known: impl IntoIterator<Item = &'f Field, IntoIter: Clone>,
    ) -> Self {
        if node.is_empty() || node.as_map().is_some() {
            return Self::read(owner, span, node, known);
        }
        Self { faults: vec![node.mismatch(&format!("a map of options for `{owner}`"))], ..Self::new(span) }
    }

    fn take<'f>(&mut self, owner: &str, entry: &'a Entry, known: impl Iterator<Item = &'f Field> + Clone) {
        let name = entry.name();
        if let Some(field) = known.clone().find(|field| field.name == name.text) {
            return self.set(field.name, &entry.value);
        }
        let fault = name.fault(format!("`{owner}` has no key `{}`", name.text));
        let is_step_key = name.text == "save" || STEP_KEYS.iter().any(|key| key.name == name.text);
        self.faults.push(if is_step_key && self.op.is_some() {
            fault.help(format!("`{}` goes beside `{owner}`, not inside it", name.text))
        } else if entry.value.is_empty() && name.text.contains(':') {
            fault.help("YAML needs a space after `:`")
        } else {
            fault.suggest(name.text, known.map(|field| field.name))
        });
    }

    pub fn require<'f>(&mut self, owner: &str, known: impl IntoIterator<Item = &'f Field>) {
        // A misspelled key is likely the missing one, and has its error already.
        if !self.faults.is_empty() {
            return;
        }
        for field in known.into_iter().filter(|field| field.is_required) {
            if self.get(field.name).is_none() {
                let fault = Diagnostic::new(self.span, format!("`{owner}` needs `{}`", field.name));
                self.faults.push(fault.help(format!("{}: {}", field.name, field.doc)));
            }
        }
    }

    pub fn set(&mut self, name: &'static str, value: &'a Node) {
        self.values.push((name, value));
    }

    pub fn refuse(&mut self, fault: Diagnostic) {
        self.faults.push(fault);
    }

    /// Succeeds if the map was right, after which every required field can be indexed.
    pub fn verify(&self) -> Checked<&Self> {
        if self.faults.is_empty() { Ok(self) } else { Err(Refusal(self.faults.clone())) }
    }

    /// The value of a key that needs the step's call to have a status, and what the key does with that.
    pub fn use_of_status(&self) -> Option<(&'a Node, &'static str)> {
        STATUS_KEYS.into_iter().find_map(|(key, verb)| Some((self.get(key)?, verb)))
    }

    pub fn get(&self, name: &str) -> Option<&'a Node> {
        self.values.iter().find(|(known, _)| *known == name).map(|(_, value)| *value)
    }

    /// Reads an optional field.
    pub fn map<T>(&self, name: &str, read: impl FnOnce(&'a Node) -> Checked<T>) -> Checked<Option<T>> {
        self.get(name).map(read).transpose()
    }

    /// The one field that was given, of several that exclude each other.
    pub fn one_of(&self, names: &[&'static str]) -> Checked<(&'static str, &'a Node)> {
        let mut given = self.values.iter().filter(|(name, _)| names.contains(name));
        match (given.next(), given.next()) {
            (Some(&only), None) => Ok(only),
            (Some((first, _)), Some((second, value))) => {
                value.fault(format!("`{first}` and `{second}` cannot both be given")).into()
            }
            (None, _) => self.fault(format!("one of these is needed: `{}`", names.join("`, `"))).into(),
        }
    }

    pub fn fault(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(self.span, message)
    }
}

impl std::ops::Index<&str> for Fields<'_> {
    type Output = Node;

    fn index(&self, name: &str) -> &Node {
        self.get(name).expect("only required fields are indexed, and only after `verify`")
    }
}

/// Each name with its options, from a list of names or a map.
pub fn declarations(node: &Node) -> Vec<(&Node, &Node)> {
    let mut found = Vec::new();
    for item in node.one_or_many() {
        match item.as_map() {
            Some(entries) => found.extend(entries.iter().map(|entry| (&entry.key, &entry.value))),
            None => found.push((item, &NOTHING)),
        }
    }
    found
}
