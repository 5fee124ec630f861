//! Writes a tree as people write scenarios: a step a line, with short values in brackets.

use super::layout::{self, Yaml};
use super::model::{Origin, Scenario};
use super::scalar::Scalar;

/// Outside a step, a wider list or map takes a line for each of its parts.
const WIDEST_VALUE: usize = 90;
/// YAML allows 1,024 characters, unless a `?` announces the key.
const LONGEST_SIMPLE_KEY: usize = 1000;

/// What a line belongs to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Owner {
    Step(Origin),
    /// A group of threads, outside its steps.
    Group(String),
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

pub fn write(scenario: &Scenario) -> Written {
    let mut written = Written::default();
    for (key, value) in layout::of_scenario(scenario) {
        let is_section = matches!(&value, Yaml::Map(entries) if entries.len() > 1);
        let owner = Owner::Key(key.to_owned());
        written.entry("", key, &value, &owner, !is_section && fits_on_a_line(&value, &owner));
    }
    written
}

impl Written {
    /// Lines count from 1.
    pub fn owner(&self, line: usize) -> Option<&Owner> {
        self.owners.get(line.checked_sub(1)?)
    }

    fn line(&mut self, text: &str, owner: &Owner) {
        self.text += text.trim_end_matches(' ');
        self.text.push('\n');
        self.owners.push(owner.clone());
    }

    /// `lead` is what stands before the key: spaces, and the dash of each item that starts on this line.
    fn entry(&mut self, lead: &str, key: &str, value: &Yaml, owner: &Owner, is_one_line: bool) {
        let (key, indent) = (Scalar::key(key).on_one_line(), " ".repeat(lead.len()));
        let head = if key.len() > LONGEST_SIMPLE_KEY {
            self.line(&format!("{lead}? {key}"), owner);
            format!("{indent}:")
        } else {
            format!("{lead}{key}:")
        };
        if is_one_line {
            self.line(&format!("{head} {}", one_line(value)), owner);
        } else if let Yaml::Scalar(_) = value {
            self.block(&format!("{head} "), &format!("{indent}  "), value, owner);
        } else {
            self.line(&head, owner);
            let inner = format!("{indent}  ");
            self.block(&inner, &inner, value, owner);
        }
    }

    /// `lead` ends with the item's dash.
    fn item(&mut self, lead: &str, item: &Yaml, owner: &Owner) {
        let needs_no_braces = matches!(item, Yaml::Map(entries) if entries.len() == 1);
        if fits_on_a_line(item, owner) && !needs_no_braces {
            self.line(&format!("{lead}{}", one_line(item)), owner);
        } else {
            self.block(lead, &" ".repeat(lead.len()), item, owner);
        }
    }

    /// Writes a value without brackets. `lead` starts its first line, and `indent` the others.
    fn block(&mut self, lead: &str, indent: &str, value: &Yaml, owner: &Owner) {
        let leads = std::iter::once(lead).chain(std::iter::repeat(indent));
        match value {
            Yaml::Empty => self.line(lead, owner),
            Yaml::Scalar(code) => {
                self.line(&format!("{lead}|"), owner);
                code.text().lines().for_each(|line| self.line(&format!("{indent}{line}"), owner));
            }
            Yaml::List(items) => {
                leads.zip(items).for_each(|(lead, item)| self.item(&format!("{lead}- "), item, owner));
            }
            Yaml::Map(entries) => {
                let are_groups = matches!(owner, Owner::Key(key) if key == "threads");
                for (lead, (key, value)) in leads.zip(entries) {
                    let owner = if are_groups { &Owner::Group((*key).to_owned()) } else { owner };
                    self.entry(lead, key, value, owner, fits_on_a_line(value, owner));
                }
            }
            Yaml::Steps(steps) => {
                self.steps += steps.len();
                for (lead, (origin, step)) in leads.zip(steps) {
                    self.item(&format!("{lead}- "), step, &Owner::Step(*origin));
                }
            }
        }
    }
}

fn fits_on_a_line(value: &Yaml, owner: &Owner) -> bool {
    let may_be_wide = matches!(owner, Owner::Step(_)) || matches!(value, Yaml::Scalar(_));
    !needs_lines(value) && (may_be_wide || one_line(value).len() <= WIDEST_VALUE)
}

fn needs_lines(value: &Yaml) -> bool {
    match value {
        Yaml::Empty => false,
        Yaml::Scalar(scalar) => scalar.is_block(),
        // Brackets have no way to show an empty item.
        Yaml::List(items) => items.iter().any(|item| matches!(item, Yaml::Empty) || needs_lines(item)),
        Yaml::Map(entries) => entries.iter().any(|(key, value)| {
            Scalar::key(key).on_one_line().len() > LONGEST_SIMPLE_KEY || needs_lines(value)
        }),
        Yaml::Steps(steps) => !steps.is_empty(),
    }
}

/// Only for a value that does not need lines.
fn one_line(value: &Yaml) -> String {
    match value {
        Yaml::Empty => String::new(),
        Yaml::Scalar(scalar) => scalar.on_one_line(),
        Yaml::List(items) => format!("[{}]", Vec::from_iter(items.iter().map(one_line)).join(", ")),
        Yaml::Map(entries) => {
            let entry = |(key, value): &(&str, Yaml)| {
                format!("{}: {}", Scalar::key(key).on_one_line(), one_line(value))
            };
            format!("{{{}}}", Vec::from_iter(entries.iter().map(entry)).join(", "))
        }
        Yaml::Steps(_) => "[]".to_owned(),
    }
}
