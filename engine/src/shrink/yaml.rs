//! Writes a tree as people write scenarios: a step a line, with short values in flow style.

use super::document::{Shape, Tree};
use crate::span::Span;

const WIDEST_VALUE: usize = 90;

/// What a line belongs to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Owner {
    Step(Span),
    /// A top-level key.
    Key(String),
}

#[derive(Clone, Default)]
pub struct Written {
    pub text: String,
    /// Of each line.
    pub owners: Vec<Owner>,
    pub steps: usize,
}

pub fn holds_steps(key: &str) -> bool {
    matches!(key, "steps" | "setup" | "teardown")
}

pub fn write(root: &Tree) -> Written {
    let mut written = Written::default();
    for (key, value) in root.children() {
        written.entry("", "", key, value, &Owner::Key(key.to_owned()));
    }
    written
}

impl Written {
    fn line(&mut self, text: &str, owner: &Owner) {
        self.text += text.trim_end_matches(' ');
        self.text.push('\n');
        self.owners.push(owner.clone());
    }

    /// `lead` starts the first line, and is as wide as `indent`.
    fn entry(&mut self, lead: &str, indent: &str, key: &str, value: &Tree, owner: &Owner) {
        let (head, inner) = (format!("{lead}{}:", scalar(key, false)), format!("{indent}  "));
        let in_routines = *owner == Owner::Key("routines".to_owned());
        let is_steps =
            holds_steps(key) || in_routines && indent.len() == 2 && matches!(value.shape, Shape::List(_));
        let is_section = indent.is_empty()
            && matches!(value.shape, Shape::Map(_))
            && (value.children().len() > 1 || in_routines);
        match (&value.shape, flow(value).filter(|_| !is_steps && !is_section || value.children().is_empty()))
        {
            (_, Some(short)) => self.line(&format!("{head} {short}"), owner),
            (Shape::Scalar { text, .. }, _) => {
                self.line(&format!("{head} |"), owner);
                text.lines().for_each(|line| self.line(&format!("{inner}{line}"), owner));
            }
            (Shape::List(items), _) => {
                self.line(&head, owner);
                for item in items {
                    self.steps += usize::from(is_steps);
                    self.item(&inner, item, &if is_steps { Owner::Step(item.origin) } else { owner.clone() });
                }
            }
            _ => {
                self.line(&head, owner);
                value
                    .children()
                    .into_iter()
                    .for_each(|(key, value)| self.entry(&inner, &inner, key, value, owner));
            }
        }
    }

    fn item(&mut self, indent: &str, item: &Tree, owner: &Owner) {
        let (lead, inner) = (format!("{indent}- "), format!("{indent}  "));
        match (&item.shape, flow(item)) {
            (Shape::Map(entries), short) if short.is_none() || entries.len() == 1 => {
                for (position, (key, value)) in entries.iter().enumerate() {
                    self.entry(if position == 0 { &lead } else { &inner }, &inner, key, value, owner);
                }
            }
            _ => self.line(&format!("{lead}{}", one_line(item)), owner),
        }
    }
}

/// Nothing if it reads better as a block.
fn flow(tree: &Tree) -> Option<String> {
    fn needs_block(tree: &Tree) -> bool {
        let is_code = |text: &str| {
            let is_plain = |character: char| character == '\n' || !character.is_control();
            text.ends_with('\n')
                && !text.ends_with("\n\n")
                && !text.starts_with([' ', '\n'])
                && text.chars().all(is_plain)
                && !text.contains(" \n")
        };
        matches!(&tree.shape, Shape::Scalar { text, .. } if is_code(text))
            || tree
                .children()
                .into_iter()
                .any(|(key, child)| needs_block(child) || holds_steps(key) && !child.children().is_empty())
    }
    let line = (!needs_block(tree)).then(|| one_line(tree))?;
    (line.len() <= WIDEST_VALUE || tree.children().is_empty()).then_some(line)
}

fn one_line(tree: &Tree) -> String {
    let joined = |parts: Vec<String>| parts.join(", ");
    match &tree.shape {
        Shape::Empty => String::new(),
        Shape::Scalar { text, quoted } => scalar(text, *quoted),
        Shape::List(items) => format!("[{}]", joined(items.iter().map(one_line).collect())),
        Shape::Map(entries) => {
            let entry =
                |(key, value): &(String, Tree)| format!("{}: {}", scalar(key, false), one_line(value));
            format!("{{{}}}", joined(entries.iter().map(entry).collect()))
        }
    }
}

/// JSON's strings are YAML's too.
fn scalar(text: &str, quoted: bool) -> String {
    let is_safe = |character: char| !character.is_control() && !",[]{}:#".contains(character);
    let starts_well = text.starts_with(|first: char| first.is_alphanumeric() || "_(./".contains(first))
        || text.starts_with('-') && text[1..].starts_with(char::is_alphanumeric);
    if !quoted && starts_well && !text.ends_with(' ') && text.chars().all(is_safe) {
        return text.to_owned();
    }
    serde_json::Value::from(text).to_string()
}
