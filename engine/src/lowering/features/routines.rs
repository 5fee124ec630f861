//! A file's routines, and which of them are in use.

use std::collections::{BTreeMap, HashSet};

use crate::limits;
use crate::lowering::reader::Reader;
use crate::span::{Checked, Diagnostic, Span};
use crate::spec::{Entry, Node};

pub struct Routine {
    pub written: Entry,
    /// Each name, with its default or nothing.
    pub params: Vec<(Node, Node)>,
    pub steps: Node,
    /// What it hands back to its caller.
    pub returns: Vec<Node>,
}

impl Routine {
    /// Of its name.
    pub fn span(&self) -> Span {
        self.written.key.span
    }
}

pub type Routines = BTreeMap<String, Routine>;

pub struct RoutineUses<'a> {
    routines: &'a Routines,
    /// Those that a step names, whether or not it runs.
    used: HashSet<&'a str>,
    /// Those being expanded, outermost first.
    expanding: Vec<&'a str>,
}

impl<'a> RoutineUses<'a> {
    pub fn new(routines: &'a Routines) -> Self {
        Self { routines, used: HashSet::new(), expanding: Vec::new() }
    }

    /// The routine that a step names.
    pub fn find(&mut self, read: &mut Reader, node: &Node) -> Checked<(&'a str, &'a Routine)> {
        let word = read.word(node, "a routine's name")?;
        match self.routines.get_key_value(word.excerpt().text) {
            Some((name, routine)) => {
                self.used.insert(name);
                Ok((name, routine))
            }
            None => {
                let known = read.scope.may_suggest().then(|| Vec::from_iter(self.routines.keys()));
                read.unknown_word(word.excerpt(), "routine", &known.unwrap_or_default()).into()
            }
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.routines.contains_key(name)
    }

    /// The routine of this name, if there is one and no step names it.
    pub fn unused(&self, name: &str) -> Option<&'a Routine> {
        self.routines.get(name).filter(|_| !self.used.contains(name))
    }

    /// Begins to expand a routine for the step at `span`.
    pub fn enter(&mut self, name: &'a str, span: Span) -> Checked<()> {
        if self.expanding.contains(&name) {
            let fault = Diagnostic::new(
                span,
                format!("`{name}` uses itself, which would pass the routine depth limit"),
            );
            return fault.help(format!("the chain is {} → {name}", self.expanding.join(" → "))).into();
        }
        if self.expanding.len() == limits::ROUTINE_DEPTH {
            let message = format!("this is past the routine depth limit of {}", limits::ROUTINE_DEPTH);
            return Diagnostic::new(span, message).into();
        }
        self.expanding.push(name);
        Ok(())
    }

    pub fn leave(&mut self) {
        self.expanding.pop();
    }
}
