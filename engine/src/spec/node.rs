//! The tree. An alias shares its anchor's node, so cloning is cheap.

use std::sync::Arc;

use crate::span::{Checked, Diagnostic, Excerpt, Span};

#[derive(Clone, Debug)]
pub struct Node {
    pub span: Span,
    pub value: Value,
}

#[derive(Clone, Debug)]
pub enum Value {
    /// A key with nothing after it.
    Empty,
    Scalar {
        text: Arc<str>,
        quoted: bool,
        verbatim: bool,
    },
    List(Arc<[Node]>),
    Map(Arc<[Entry]>),
}

#[derive(Clone, Debug)]
pub struct Entry {
    /// Always a scalar.
    pub key: Node,
    pub value: Node,
}

/// Stands for options that were left out.
pub static NOTHING: Node = Node { span: Span { file: 0, start: 0, end: 0 }, value: Value::Empty };

impl Entry {
    pub fn name(&self) -> Excerpt<'_> {
        self.key.as_scalar().expect("the reader refuses other keys")
    }
}

impl Node {
    pub fn as_scalar(&self) -> Option<Excerpt<'_>> {
        match &self.value {
            Value::Scalar { text, verbatim, .. } => {
                Some(Excerpt { text, span: self.span, verbatim: *verbatim })
            }
            _ => None,
        }
    }

    pub fn as_map(&self) -> Option<&[Entry]> {
        match &self.value {
            Value::Map(entries) => Some(entries),
            _ => None,
        }
    }

    pub fn as_list(&self) -> Option<&[Self]> {
        match &self.value {
            Value::List(items) => Some(items),
            _ => None,
        }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self.value, Value::Empty)
    }

    pub fn is_quoted(&self) -> bool {
        matches!(self.value, Value::Scalar { quoted: true, .. })
    }

    /// Nothing if it is no map, or lacks the key.
    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.as_map()?.iter().find(|entry| entry.name().text == key)
    }

    /// The key and value of a map that has exactly one.
    pub fn as_single_entry(&self) -> Option<&Entry> {
        match self.as_map()? {
            [entry] => Some(entry),
            _ => None,
        }
    }

    /// `wanted` says what belongs here, for the error.
    pub fn scalar(&self, wanted: &str) -> Checked<Excerpt<'_>> {
        self.as_scalar().ok_or_else(|| self.mismatch(wanted).into())
    }

    pub fn map(&self, wanted: &str) -> Checked<&[Entry]> {
        self.as_map().ok_or_else(|| self.mismatch(wanted).into())
    }

    pub fn list(&self, wanted: &str) -> Checked<&[Self]> {
        self.as_list().ok_or_else(|| self.mismatch(wanted).into())
    }

    /// A list's items, or else the node alone.
    pub fn one_or_many(&self) -> &[Self] {
        self.as_list().unwrap_or(std::slice::from_ref(self))
    }

    pub fn fault(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(self.span, message)
    }

    pub fn mismatch(&self, wanted: &str) -> Diagnostic {
        let found = match self.value {
            Value::Empty => "nothing",
            Value::Scalar { .. } => "a single value",
            Value::List(_) => "a list",
            Value::Map(_) => "a map",
        };
        self.fault(format!("expected {wanted}, found {found}"))
    }
}
